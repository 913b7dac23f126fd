package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

func checkChange(t *testing.T, old, next string) outcome {
	return files{"old.yaml": old, "new.yaml": next}.run(t, "check new.yaml --old old.yaml -o json")
}

func atParallelism(text, n string) string { return edited(text, "parallelism: 10", "parallelism: "+n) }

// exported is text as kubectl get prints it.
func exported(text string) string { return edited(text, "metadata:\n", "metadata:\n  uid: 7c1e\n") }

func TestOldMakesCheckJudgeTheChange(t *testing.T) {
	pinned, stateless := edited(orders, haLine, haLine+pinLine), edited(orders, "last-state", "stateless")
	corrected := edited(orders, "metadata:\n", "metadata:\n  annotations: {flink-guard.io/state-max-parallelism: \"512\"}\n")
	for name, test := range map[string]struct {
		old, next string
		denied    []string
	}{
		"no change":                         {orders, orders, nil},
		"a dropped upgrade mode":            {orders, edited(orders, "    upgradeMode: last-state\n", ""), []string{"stateless-downgrade"}},
		"a changed pin":                     {pinned, edited(pinned, "720", "360"), []string{"max-parallelism-change"}},
		"the default written out":           {orders, edited(pinned, "720", "128"), nil},
		"an old problem":                    {ordersWithoutHA, edited(ordersWithoutHA, "1.4.0", "1.4.1"), nil},
		"scaling within the assumed pin":    {orders, atParallelism(orders, "100"), nil},
		"scaling past the assumed pin":      {orders, atParallelism(orders, "200"), nil},
		"scaling past a written pin":        {pinned, atParallelism(pinned, "800"), []string{"parallelism-range"}},
		"scaling a stateless job":           {stateless, atParallelism(stateless, "200"), nil},
		"scaling within a corrected record": {orders, atParallelism(corrected, "200"), nil},
	} {
		assert.Equal(t, test.denied, checkChange(t, test.old, test.next).rules(t, "deny"), name)
	}
}

func TestAnOldFileCarriesTheDefaultsOfItsCreation(t *testing.T) {
	got := checkChange(t, atParallelism(orders, "200"), edited(orders, "orders/checkpoints", "moved"))

	assert.Equal(t, 0, got.code)
	assert.Equal(t, map[string]string{
		"pipeline.max-parallelism":     "512",
		"high-availability.storageDir": "s3://state/orders/checkpoints/ha/shop",
		"spec.serviceAccount":          "flink",
	}, got.results(t)[0].fills())
}

func TestAnExportedObjectIsTakenAsItIs(t *testing.T) {
	assert.Empty(t, checkChange(t, exported(orders), orders).results(t)[0].fills())
}

func annotatedWith(text, annotation string) string {
	return edited(text, "metadata:\n", "metadata:\n  annotations: {flink-guard.io/"+annotation+"}\n")
}

func TestWhatTheOldFilesCannotTellIsAWarningThatPrescribesNothing(t *testing.T) {
	at100, pinned := atParallelism(orders, "100"), edited(orders, haLine, haLine+pinLine)
	pin := func(text, n string) string { return edited(text, haLine, haLine+edited(pinLine, "720", n)) }
	onHeap := edited(orders, "rocksdb", "hashmap")
	for name, change := range map[string][2]string{
		"writing the pin of a job that was created small":  {at100, pin(at100, "128")},
		"writing the pin that the old file suggests":       {at100, pin(at100, "256")},
		"scaling a job that may have been created large":   {orders, atParallelism(orders, "200")},
		"scaling a job that may have been created small":   {at100, atParallelism(orders, "200")},
		"reverting an upgrade of Flink":                    {edited(orders, "v1_20", "v2_1"), orders},
		"reverting a change that had to be acknowledged":   {annotatedWith(onHeap, `acknowledge: "state-backend-switch: trial"`), orders},
		"committing a change that was made by break-glass": {pinned, annotatedWith(edited(pinned, "720", "360"), "break-glass: INC-1")},
	} {
		got := files{"old.yaml": change[0], "new.yaml": change[1]}.run(t, "check new.yaml --old old.yaml")

		assert.Equal(t, 0, got.code, "%s: %s", name, got.stdout)
		assert.Regexp(t, `warn: .*\n(.*\n)?.*fix: .*--cluster`, got.stdout, name)
	}
}

func TestAHintOfDoubtLiftsNoOtherDenial(t *testing.T) {
	stateless := edited(orders, "last-state", "stateless")
	glass := annotatedWith(orders, "break-glass: INC-1")
	for name, change := range map[string][2]string{
		"a revert of Flink":            {edited(orders, "v1_20", "v2_1"), stateless},
		"another acknowledgement":      {annotatedWith(orders, `acknowledge: "ha-change: moved"`), stateless},
		"break-glass left in Git":      {glass, edited(glass, "last-state", "stateless")},
		"an old object of the cluster": {exported(orders), edited(glass, "last-state", "stateless")},
	} {
		assert.Contains(t, checkChange(t, change[0], change[1]).rules(t, "deny"), "stateless-downgrade", name)
	}
}

func TestAnOldSideThatFailedToRenderExitsWith2(t *testing.T) {
	input := files{
		"job.yaml": orders, "empty.yaml": "", "comment.yaml": "---\n# Source: x\n", "rendered/all.yaml": "", "none/README": "",
		"list.yaml": "{apiVersion: v1, kind: List, items: []}", "service.yaml": "{apiVersion: v1, kind: Service}",
	}
	for old, code := range map[string]int{
		"-": 2, "empty.yaml": 2, "comment.yaml": 2, "rendered": 2, "service.yaml --old empty.yaml": 2, "none": 0, "list.yaml": 0, "service.yaml": 0,
	} {
		assert.Equal(t, code, input.run(t, "check job.yaml --old "+old).code, old)
	}
}

func TestAPinMayMoveFromASessionClusterToItsJob(t *testing.T) {
	session := func(clusterPin, jobPin string) string {
		return `{apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, metadata: {name: host, namespace: shop}, spec: {
  flinkVersion: v1_20, jobManager: {resource: {memory: 2g}}, taskManager: {resource: {memory: 2g}}, flinkConfiguration: {
    high-availability.type: kubernetes, state.checkpoints.dir: "s3://state/checkpoints", ` + clusterPin + `}}}
---
{apiVersion: flink.apache.org/v1beta1, kind: FlinkSessionJob, metadata: {name: orders, namespace: shop}, spec: {
  deploymentName: host, job: {parallelism: 4, upgradeMode: last-state}, flinkConfiguration: {` + jobPin + `}}}
`
	}
	const born, other = `pipeline.max-parallelism: "720"`, `pipeline.max-parallelism: "128"`

	assert.Empty(t, checkChange(t, session(born, ""), session("", born)).rules(t, "deny"))
	assert.Equal(t, []string{"max-parallelism-change"}, checkChange(t, session(born, ""), session("", other)).rules(t, "deny"))
	assert.Empty(t, checkChange(t, session(born, ""), session(other, born)).rules(t, "deny"), "the job can be pinned before its cluster changes")
	assert.Equal(t, []string{"max-parallelism-change"}, checkChange(t, session(born, ""), session(other, "")).rules(t, "deny"))
}

func TestAStatefulJobThatIsGoneOrRenamedIsReported(t *testing.T) {
	for next, want := range map[string]string{
		"": "it is gone from the new files",
		edited(orders, "name: orders", "name: orders-v2"): `renamed to FlinkDeployment "shop/orders-v2"`,
	} {
		results := checkChange(t, orders, next).results(t)

		gone := results[len(results)-1]
		require.True(t, gone.Removed)
		assert.Equal(t, "stateful-delete", gone.Findings[0].Rule)
		assert.Contains(t, gone.Findings[0].Message, want)
	}
}

func TestOnlyAStatefulJobThatIsCertainlyGoneDrawsAWarning(t *testing.T) {
	child := edited(orders, "metadata:\n", "metadata:\n  ownerReferences: [{kind: FlinkBlueGreenDeployment, name: parent}]\n", "name: orders", "name: parent-blue")

	assert.Empty(t, checkChange(t, exported(child), "").results(t))
	assert.Empty(t, checkChange(t, edited(orders, "last-state", "stateless"), "").rules(t, "warn"))
	assert.Empty(t, checkChange(t, orders, orders+" broken").results(t))
}

func TestOverlaysOfOneNamePairInOrder(t *testing.T) {
	large := edited(orders, haLine, haLine+pinLine)
	small := edited(large, "720", "60")

	got := files{"old/dev.yaml": small, "old/prod.yaml": large, "new/dev.yaml": edited(small, "1.4.0", "2"), "new/prod.yaml": large}.
		run(t, "check new --old old")

	assert.Equal(t, 0, got.code, got.stdout)
}

func TestAClusterRestartHarmsOnlyJobsThatAlreadyRun(t *testing.T) {
	before := edited(session, haLine, "")
	clusterAlone, _, _ := strings.Cut(before, "---\n")
	after := edited(before, "flink:1.20.1", "flink:1.20.2")

	assert.Equal(t, []string{"session-cluster-restart"}, checkChange(t, before, after).rules(t, "deny"))
	assert.Empty(t, checkChange(t, clusterAlone, after).rules(t, "deny"))
}

func TestAMaxParallelismBelowTheParallelismIsNoGuess(t *testing.T) {
	wide := atParallelism(orders, "200")

	got := checkChange(t, wide, edited(wide, haLine, haLine+edited(pinLine, "720", "128")))

	assert.Equal(t, []string{"parallelism-range"}, got.rules(t, "deny"))
	assert.True(t, got.results(t)[0].Plan.Restarts)
}

// stuck is text as kubectl get prints it once its job has failed to restore.
func stuck(t *testing.T, text string) string {
	object, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(t, err)
	return exported(text) + fmt.Sprintf(`status:
  jobManagerDeploymentStatus: READY
  jobStatus: {state: FAILED, jobId: 0123456789abcdef0123456789abcdef, upgradeSavepointPath: %s}
  reconciliationStatus: {state: DEPLOYED, lastReconciledSpec: %q, lastStableSpec: %[2]q}
`, api.InHAMetadata, object)
}

func TestAChangeToAStuckJobShowsTheWayOut(t *testing.T) {
	input := files{"live.yaml": stuck(t, orders), "same.yaml": orders, "new.yaml": edited(orders, "1.4.0", "1.3.0")}

	assert.Contains(t, input.run(t, "check new.yaml --old live.yaml").stdout, "[stuck-job]")
	assert.NotContains(t, input.run(t, "check same.yaml --old live.yaml").stdout, "[stuck-job]")
}

func TestExplainTakesAnExportedObjectAsItStands(t *testing.T) {
	assert.Regexp(t, `If restarted\n +Stuck .*\n +Way out `, files{"live.yaml": stuck(t, orders)}.run(t, "explain live.yaml").stdout)
}
