package history

import (
	"encoding/json"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

// document is a JSON object.
type document []byte

func (d document) merged(t require.TestingT, yamlPatch string) document {
	patch, err := yaml.YAMLToJSON([]byte(yamlPatch))
	require.NoError(t, err)
	merged, err := jsonpatch.MergePatch(d, patch)
	require.NoError(t, err)
	return merged
}

func (d document) fields(t require.TestingT) (fields map[string]any) {
	require.NoError(t, json.Unmarshal(d, &fields))
	return fields
}

func (d document) text(t require.TestingT, path ...string) string {
	text, _, _ := unstructured.NestedString(d.fields(t), path...)
	return text
}

func (d document) resource(t require.TestingT) *api.Resource {
	if d == nil {
		return nil
	}
	r, err := api.Decode(d)
	require.NoError(t, err)
	return r
}

func encode(t require.TestingT, v any) document {
	encoded, err := json.Marshal(v)
	require.NoError(t, err)
	return encoded
}
