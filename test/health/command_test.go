package health_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/health/cases"
	"github.com/flink-guard/flink-guard/test/job/flinkrest"
)

var cp *controlplane.ControlPlane

func TestMain(m *testing.M) { controlplane.Main(m, &cp) }

// store gives a resource the spec and the status of the first case with this phase and truth, as of its own generation.
func store(t *testing.T, namespace, name, phase, truth string) *controlplane.Object {
	all := cases.Statuses(t)
	at := slices.IndexFunc(all, func(c cases.Case) bool { return strings.Contains(c.Name, phase) && c.Truth == truth })
	require.GreaterOrEqual(t, at, 0)
	recorded := all[at].Object
	object := controlplane.Manifest(t, namespace, fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}}", recorded.GetAPIVersion(), recorded.GetKind(), name))
	object.Object["spec"] = recorded.Object["spec"]
	generation := cp.Put(t.Context(), object).Must(t).GetGeneration()
	object.Object["status"] = recorded.Object["status"]
	text, err := object.MarshalJSON()
	require.NoError(t, err)
	cp.Patch(t.Context(), object, string(text), "status").Must(t)
	cp.Patch(t.Context(), object, fmt.Sprintf("status: {observedGeneration: %d, jobStatus: {updateTime: '1'}}", generation), "status").Must(t)
	return object
}

func TestExitCodesAndMessages(t *testing.T) {
	t.Parallel()
	namespace, flink := cp.Namespace(t), flinkrest.Start()
	t.Cleanup(flink.Close)
	for _, name := range []string{"sound", "silent", "edited", "late"} {
		store(t, namespace, name, "first deploy", cases.Healthy)
	}
	store(t, namespace, "paused", "suspend", cases.Suspended)
	store(t, namespace, "broken", "main throws", cases.Degraded)
	store(t, namespace, "loops", "a task fails in a loop", cases.Degraded)
	cp.Kubectl("", "patch", "flinkdep", "edited", "-n", namespace, "--type=merge", "-p", `{"spec":{"image":"orders:2"}}`).Must(t)
	sound := flinkrest.Job{Interval: time.Minute, LastCheckpoint: time.Second}
	flink.Set(namespace, "sound", sound)
	flink.Set(namespace, "edited", sound)
	flink.Set(namespace, "late", flinkrest.Job{Interval: time.Hour})
	sound.Exception = "outer\n\tat A.b\nCaused by: java.io.IOException: \x1b[2J token=hunter2\n\tat C.d"
	flink.Set(namespace, "loops", sound)

	for names, want := range map[string]struct {
		code int
		says string
	}{
		"sound flinkdep/paused":                  {0, "suspended: the job is suspended"},
		"flinkdeployment.flink.apache.org/sound": {0, "healthy: the job runs, and has completed a checkpoint"},
		"silent --flink-rest-url=off":            {0, "note: the job was not asked"},
		"sound late broken":                      {1, "told to fail\n  way back: "},
		"silent":                                 {2, "the job does not confirm it"},
		"edited":                                 {2, "has not carried out this spec"},
		"late":                                   {2, "has yet to complete a checkpoint; it takes one every 1h"},
		"loops":                                  {2, `cause: java.io.IOException: \x1b[2J token=***`},
		"sound typo":                             {2, `found no Flink deployment or session job named "typo"`},
		"sessionjob/sound":                       {2, "found no FlinkSessionJob"},
		"pod/sound":                              {2, "not a kind to wait for"},
		"../sound":                               {2, "not a kind to wait for"},
	} {
		t.Run(names, func(t *testing.T) {
			t.Parallel()
			said := cp.CLI("", append([]string{"wait", "-n", namespace, "--timeout=0", "--flink-rest-url", flink.Template()}, strings.Fields(names)...)...)
			assert.Equal(t, want.code, said.ExitCode, said.Stderr)
			assert.Contains(t, said.Stdout+said.Stderr, want.says)
		})
	}
}

func TestTheRightToGetTheResourceIsEnough(t *testing.T) {
	t.Parallel()
	namespace := cp.Namespace(t)
	store(t, namespace, "orders", "first deploy", cases.Healthy)
	user := cp.Grant(t, "pipeline", namespace, "--verb=get", "--resource=flinkdeployments")
	controlplane.Eventually(t, func() error { return user.Kubectl("", "get", "flinkdep", "orders", "-n", namespace).Err() })
	assert.Contains(t, user.CLI("", "wait", "orders", "-n", namespace, "--timeout=0").Must(t), "asking it takes the right to read services")
}

func TestAWaitFollowsTheResourceToItsEnd(t *testing.T) {
	t.Parallel()
	namespace, flink := cp.Namespace(t), flinkrest.Start()
	defer flink.Close()
	object := store(t, namespace, "orders", "first deploy", cases.Healthy)
	flink.Set(namespace, "orders", flinkrest.Job{Interval: time.Hour})
	ended := make(chan controlplane.Result)
	go func() { ended <- cp.CLI("", "wait", "orders", "-n", namespace, "--flink-rest-url", flink.Template()) }()
	require.Eventually(t, func() bool { return len(flink.Requests(namespace, "orders")) > 0 }, 10*time.Minute, 50*time.Millisecond)

	require.NoError(t, cp.Delete(t.Context(), object).Err())
	said := <-ended
	assert.Equal(t, 1, said.ExitCode)
	assert.Contains(t, said.Stdout, "it has been deleted")
}

func TestThePatchesApplyAsDocumented(t *testing.T) {
	t.Parallel()
	namespace := cp.Namespace(t)
	cp.Kubectl("", "create", "configmap", "argocd-cm", "-n", namespace, "--from-literal=url=kept").Must(t)
	patched := cp.Kubectl("", "patch", "configmap", "argocd-cm", "-n", namespace, "--patch-file", controlplane.Path("deploy", "health", "argocd-cm.yaml"), "-o", "yaml").Must(t)
	assert.Contains(t, patched, "url: kept")
	assert.Equal(t, 2, strings.Count(patched, `"The job runs"`))

	patched = cp.Kubectl("---\n{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: jobs}, spec: {path: kept}}",
		"patch", "--local", "-f", "-", "--type=merge", "--patch-file", controlplane.Path("deploy", "health", "flux.yaml"), "-o", "yaml").Must(t)
	assert.Contains(t, patched, "path: kept")
	assert.Equal(t, 3, strings.Count(patched, "current: "))
}
