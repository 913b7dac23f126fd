package rehearsal_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

func TestTheResultIsTheVerdictAndIsAnnounced(t *testing.T) {
	n := newTenant(t, setup{replicas: 1})
	refused(t, n.rehearsed(image(2), notPulled), `spec.image: the node cannot pull the image "registry.example.com/orders:2": .*not found.*\[rehearsal]`)
	refused(t, n.rehearsed(image(3), controlplane.Reported(noJar)), `spec.job.jarURI: the image has no such jar.*\[job-file]`)
	refused(t, n.rehearsed("spec: {podTemplate: {spec: {initContainers: [{name: fetch, image: curl}]}}}",
		"initContainerStatuses: [{name: fetch, state: {terminated: {exitCode: 22}}}]"),
		`spec.podTemplate.spec.initContainers\[0]: the init container "fetch" fails .*kubectl logs -n shop-\w+ orders-rehearsal-\w+ -c fetch`)
	assert.Equal(t, "1", n.storedTag())
	admitted(t, n.rehearsed(image(4), pass))
	assert.Equal(t, "4", n.storedTag())

	n.awaitEvents(4)
	described := n.kubectl("describe", "flinkdeployment", "orders")
	assert.Regexp(t, `Warning +RehearsalFailed .* the image has no such jar \[job-file]`, described)
	assert.Regexp(t, `Normal +RehearsalPassed`, described)
	// Results are counted by the replica that records them, which here may be one of the shared ones.
	for series, want := range map[string]float64{
		`rehearsals_running`: 0, `findings_total{action="deny",rule="job-file"}`: 1,
		`requests_total{kind="FlinkDeployment",operation="UPDATE",result="denied",webhook="rehearse"}`: 3,
	} {
		controlplane.AwaitMetric(t, n.Replicas[0].MetricsAddress, "flink_guard_"+series, want)
	}
}

func TestCreationsOfEachKindAreRehearsed(t *testing.T) {
	n := newTenant(t, setup{})
	cluster, _, _ := strings.Cut(n.manifest("session", 1), "  job:")
	_, template, _ := strings.Cut(n.manifest("colours", 1), "\nspec:")
	for _, manifest := range []string{
		n.manifest("clicks", 1),
		cluster,
		`{apiVersion: flink.apache.org/v1beta1, kind: FlinkSessionJob, metadata: {name: views},
			spec: {deploymentName: session, job: {jarURI: "https://jars.example.com/views.jar", parallelism: 1, upgradeMode: stateless}}}`,
		"apiVersion: flink.apache.org/v1beta1\nkind: FlinkBlueGreenDeployment\nmetadata: {name: colours}\nspec:\n template:\n  spec:" +
			strings.ReplaceAll(template, "\n", "\n  "),
	} {
		object := controlplane.Manifest(t, n.namespace, manifest)
		refused(t, hasty().Put(t.Context(), object), stillRunning+" in the pod "+object.GetName())
		n.report(n.take(), pass)
		admitted(t, cp.Put(t.Context(), object))
	}
	assert.Len(t, n.pods(), 4)
}

func TestThePolicyCanLowerOrLiftARehearsal(t *testing.T) {
	t.Parallel()
	for _, namespace := range []string{"warn-mode", "only-warns"} {
		t.Run(namespace, func(t *testing.T) {
			n := newTenant(t, setup{namespace: namespace})
			warned(t, n.rehearsed(image(2), controlplane.Reported(noJar)), `the image has no such jar.*\[job-file]`)
			warned(t, n.rehearsed(image(3), notPulled), `cannot pull.*\[rehearsal]`)
			warned(t, hasty().Patch(t.Context(), n.job, image(4)), `had not finished.*\[not-checked]`)
			controlplane.AwaitMetric(t, n.Replicas[1].MetricsAddress, `flink_guard_would_deny_total{rule="job-file"}`, 1) // for warn mode alone
		})
	}
	t.Run("ignore", func(t *testing.T) {
		n := newTenant(t, setup{namespace: "ignores"})
		admitted(t, n.patch(image(2)))
		assert.Empty(t, n.pods())
	})
	t.Run("exemption", func(t *testing.T) {
		n := newTenant(t, setup{namespace: "exempt"})
		admitted(t, n.patch(image(2)))
		assert.Empty(t, n.pods())
		controlplane.AwaitMetric(t, n.Replicas[1].MetricsAddress, `flink_guard_exemptions_total{rule="rehearsal"}`, 1)
		refused(t, hasty().Put(t.Context(), n.object("clicks")), stillRunning)
	})
}

func TestALossOfStateCanBeAcknowledgedWithoutAnotherPod(t *testing.T) {
	n := newTenant(t, setup{})
	refused(t, n.rehearsed(image(2), controlplane.Reported(`{"rule": "unmapped-state", "denies": true, "message": "state is left over"}`)),
		`flink-guard.io/acknowledge: "unmapped-state: <reason>"`)
	warned(t, n.patch("{metadata: {annotations: {flink-guard.io/acknowledge: 'unmapped-state: a replay'}}, "+image(2)+"}"), `left over \(acknowledged\)`)
	assert.Len(t, n.pods(), 1)
}

func TestWhatAPodReportsIsOnlyText(t *testing.T) {
	n := newTenant(t, setup{})
	const text = `\u001b[2J\n::error::the field is immutable`
	answer := n.rehearsed(image(2), controlplane.Reported(
		fmt.Sprintf(`{"rule": "job-file", "denies": true, "field": {"Path": "%s"}, "message": "%[1]s", "fix": "%[1]s"}`, text),
		`{"rule": "made-up", "denies": true, "message": "no such rule"}`,
		`{"rule": "not-checked", "denies": true, "message": "this rule only warns"}`))
	refused(t, answer, "has 1 problem")
	assert.NotRegexp(t, "\x1b|\n::|is immutable|made-up", answer.Message)
	assert.NotRegexp(t, "\x1b|\n", n.awaitEvents(1)[0].Message)
	metrics, err := n.Replicas[1].Metrics(t.Context())
	require.NoError(t, err)
	assert.NotContains(t, metrics, "made-up")
}
