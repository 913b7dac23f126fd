package controlplane_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

func TestRegistrationTakesEffectBeforeItReturns(t *testing.T) {
	cp := controlplane.New(t, controlplane.Options{})
	job := controlplane.Manifest(t, cp.Namespace(t), `{apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, metadata: {name: orders}, spec: {job: {}}}`)
	cp.Put(t.Context(), job).Must(t)
	require.NoError(t, cp.MarkStable(t.Context(), job))
	ports, err := controlplane.FreePorts(1)
	require.NoError(t, err)

	require.NoError(t, cp.Register(t.Context(), controlplane.Registration{URL: "https://127.0.0.1:" + ports[0]}))
	refused := cp.Patch(t.Context(), job, `{spec: {image: "flink:2.1"}}`)
	assert.Equal(t, http.StatusInternalServerError, refused.Code)
	assert.Contains(t, refused.Message, "mutate.flink-guard.io")
	cp.Patch(t.Context(), job, `{metadata: {labels: {a: b}}}`).Must(t)
	cp.Kubectl("", "get", "flinkdep", "-A").Must(t)

	require.NoError(t, cp.Unregister(t.Context()))
	cp.Patch(t.Context(), job, `{spec: {image: "flink:2.1"}}`).Must(t)
}
