package admission

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"unicode"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/test/sample"
)

// seeds are objects of every kind, and of every shape that a patch could trip over.
func seeds() []sample.Object {
	bare := small(sample.WithoutDefaults)
	objects := []sample.Object{
		bare, sample.Running(sample.Typical("tracking")), sample.SessionCluster("shared"), sample.SessionJob("returns", "shared"),
		sample.Running(small(annotate(api.AnnotationDefaulted, strings.Join(defaults.Keys, ",")))),
		small(annotate(api.AnnotationDefaulted, strings.Join(defaults.Keys, ","))),
		small(func(o sample.Object) { sample.Config(o)["pipeline"] = sample.Object{"max-parallelism": 64.0} }),
		small(sample.WithoutDefaults, func(o sample.Object) { sample.At(o, "metadata")["annotations"] = nil }),
		small(func(o sample.Object) { delete(o, "spec") }),
		small(func(o sample.Object) { o["spec"] = nil }),
		small(func(o sample.Object) {
			o["kind"], o["spec"] = "FlinkStateSnapshot", sample.Object{"savepoint": sample.Object{}}
		}),
		small(func(o sample.Object) {
			o["kind"], o["spec"] = "FlinkBlueGreenDeployment", sample.Object{"template": sample.Object{"spec": bare["spec"]}}
		}),
	}
	for _, config := range []any{nil, "a: b", []any{"a"}, sample.Object{}} {
		objects = append(objects, small(sample.WithoutDefaults, setSpec("flinkConfiguration", config)))
	}
	return objects
}

// FuzzReview holds that any bytes get an error or an answer that the API server
// can use, and that none makes any part panic.
func FuzzReview(f *testing.F) {
	f.Add(sample.Scale("tracking", 0, 3))
	for _, o := range seeds() {
		f.Add(sample.Create(o))
		f.Add(sample.Delete(o))
		f.Add(sample.Review("UPDATE", o, sample.Running(small())))
		f.Add(sample.Review("UPDATE", small(), o))
	}
	h := newHarness(f, "profile: strict")
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, handle := range []http.HandlerFunc{h.Mutate, h.Validate} {
			w := send(handle, newPost(body))
			require.Empty(t, h.logs.FilterMessage("internal error").All())
			h.logs.TakeAll()
			if w.Code != http.StatusOK {
				require.Equal(t, http.StatusBadRequest, w.Code)
				continue
			}
			var review admissionv1.AdmissionReview
			require.NoError(t, json.Unmarshal(w.Body.Bytes(), &review))
			require.NotEmpty(t, review.Response.UID)
			require.True(t, review.Response.Allowed || review.Response.Result.Code == http.StatusForbidden)
			warnings := strings.Join(review.Response.Warnings, "")
			require.LessOrEqual(t, len(warnings), validating.warningsSize)
			require.False(t, strings.ContainsFunc(warnings, unicode.IsControl))
		}
	})
}

// FuzzPatch holds that a patch always applies, alters only what we fill, and
// leaves nothing for a second call to do.
func FuzzPatch(f *testing.F) {
	for _, o := range seeds() {
		f.Add(sample.JSON(o), []byte("null"))
		for _, old := range seeds() {
			f.Add(sample.JSON(o), sample.JSON(old))
		}
	}
	h := newHarness(f, "")
	f.Fuzz(func(t *testing.T, objectJSON, oldJSON []byte) {
		object, old := asStored(objectJSON), asStored(oldJSON)
		if object == nil || (old != nil && old["kind"] != object["kind"]) {
			return
		}
		mutate := func(o sample.Object) []byte {
			h.logs.TakeAll()
			if old == nil {
				return ask(t, h.Mutate, sample.Review("CREATE", o, nil)).Patch
			}
			return ask(t, h.Mutate, sample.Review("UPDATE", o, old)).Patch
		}
		operations := mutate(object)
		if operations == nil {
			return
		}
		patch, err := jsonpatch.DecodePatch(operations) // the API server's own library
		require.NoError(t, err)
		patchedJSON, err := patch.Apply(sample.JSON(object))
		require.NoError(t, err, "%s", operations)
		patched := asStored(patchedJSON)
		require.Empty(t, string(mutate(patched)), "after %s", operations)
		require.Equal(t, withoutOurs(object), withoutOurs(patched), "%s", operations)
	})
}

// asStored is nil for what the API server would never pass on.
func asStored(data []byte) (o sample.Object) {
	if !jsontext.Value(data).IsValid() || json.Unmarshal(data, &o) != nil {
		return nil
	}
	_, hasKind := o["kind"].(string)
	if _, hasMetadata := o["metadata"].(sample.Object); !hasKind || !hasMetadata || o["apiVersion"] != api.APIVersion {
		return nil
	}
	return o
}

// withoutOurs removes what a patch may set, and the maps that it may create to hold that.
func withoutOurs(o sample.Object) sample.Object {
	remove := func(parent sample.Object, name string, keys ...string) {
		child, isMap := parent[name].(sample.Object)
		for _, key := range keys {
			delete(child, key)
		}
		if parent[name] == nil || (isMap && len(child) == 0) {
			delete(parent, name)
		}
	}
	remove(sample.At(o, "metadata"), "annotations", api.AnnotationDefaulted, api.AnnotationStateMaxParallelism,
		api.AnnotationStateRecord, api.AnnotationFillDigests, api.AnnotationLastBreakGlass)
	spec := sample.At(o, "spec")
	if o["kind"] == "FlinkBlueGreenDeployment" {
		spec = sample.At(spec, "template", "spec")
	}
	remove(spec, "flinkConfiguration", defaults.HAStorageDir, defaults.MaxParallelism)
	delete(spec, "serviceAccount")
	return o
}
