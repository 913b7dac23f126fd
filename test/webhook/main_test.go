// Package webhook_test drives the real webhook through the real API server, with kubectl.
package webhook_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/sample"
)

var cp *controlplane.ControlPlane

func TestMain(m *testing.M) { controlplane.Main(m, &cp) }

type edit = func(sample.Object)

// manifest is one resource as its author keeps it, in a namespace of its own.
type manifest struct {
	t *testing.T
	*controlplane.Object
}

// newJob is a sound last-state application, less what the edits take from it.
func newJob(t *testing.T, edits ...edit) manifest {
	namespace := cp.Namespace(t)
	// Jobs of one name that keep their state in one place would be refused as twins.
	o := sample.Small(namespace)
	sample.At(o, "metadata")["name"] = "tracking"
	return newManifest(t, namespace, o).with(edits...)
}

func newManifest(t *testing.T, namespace string, o sample.Object) manifest {
	return manifest{t, controlplane.Manifest(t, namespace, string(sample.JSON(o)))}
}

func (m manifest) with(edits ...edit) manifest {
	m.Object = m.DeepCopy()
	for _, edit := range edits {
		edit(m.Object.Object)
	}
	return m
}

// kubectl runs a command on the manifest, given as its file.
func (m manifest) kubectl(args ...string) controlplane.Result {
	return cp.Kubectl(string(sample.JSON(m.Object.Object)), append(args, "--namespace", m.GetNamespace(), "-f", "-")...)
}

// deploy applies the manifest and has the operator report it stable.
func (m manifest) deploy() manifest {
	m.t.Helper()
	m.kubectl("apply").Must(m.t)
	require.NoError(m.t, cp.MarkStable(m.t.Context(), m.Object))
	return m
}

func (m manifest) stored() *controlplane.Object {
	m.t.Helper()
	stored, err := cp.Get(m.t.Context(), m.Object)
	require.NoError(m.t, err)
	return stored
}

// set puts a value at a path in the spec, whose parts are separated by slashes. nil removes it.
func set(path string, value any) edit {
	parts := strings.Split("spec/"+path, "/")
	return func(o sample.Object) {
		parent, name := sample.At(o, parts[:len(parts)-1]...), parts[len(parts)-1]
		if parent[name] = value; value == nil {
			delete(parent, name)
		}
	}
}

func acknowledge(text string) edit {
	return func(o sample.Object) {
		sample.At(o, "metadata")["annotations"] = sample.Object{"flink-guard.io/acknowledge": text}
	}
}

func assertRefused(t *testing.T, result controlplane.Result, rule string) {
	t.Helper()
	assert.Equal(t, 1, result.ExitCode, result.Stdout)
	assert.Contains(t, result.Stderr, "(Forbidden)")
	assert.Regexp(t, `(?m)^\* .*\[`+rule+`]$`, result.Stderr)
}

func assertWarned(t *testing.T, result controlplane.Result, about string) {
	t.Helper()
	require.NoError(t, result.Err())
	assert.Regexp(t, `(?m)^Warning: .*`+about, result.Stderr)
}
