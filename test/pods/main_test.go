package pods_test

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

var controlPlane struct {
	sync.Once
	*controlplane.ControlPlane
	err error
}

// sharedControlPlane starts on first use, so that the model's test needs none. It has no webhook.
func sharedControlPlane(t *testing.T) *controlplane.ControlPlane {
	t.Helper()
	controlPlane.Do(func() { controlPlane.ControlPlane, controlPlane.err = controlplane.Start(controlplane.Options{}) })
	require.NoError(t, controlPlane.err)
	return controlPlane.ControlPlane
}

func TestMain(m *testing.M) {
	code := m.Run()
	if controlPlane.ControlPlane != nil && controlPlane.Stop() != nil {
		code = 1
	}
	os.Exit(code)
}

var namespacesMade atomic.Int32

// emptyNamespace has no account and no role.
func emptyNamespace(t *testing.T, cp *controlplane.ControlPlane, labels map[string]string) string {
	t.Helper()
	home := fmt.Sprint("shop-", namespacesMade.Add(1))
	require.NoError(t, cp.CreateBareNamespace(t.Context(), home, labels))
	return home
}

func apply(t *testing.T, cp *controlplane.ControlPlane, home, manifests string) {
	t.Helper()
	cp.Kubectl(manifests, "apply", "--server-side", "--force-conflicts", "--namespace", home, "--filename=-").Must(t)
}
