package guard_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

const (
	limitOf100 = "limits: {maxTaskManagers: 100}"
	ruleOf100  = "customRules: [{id: at-most-100, expression: job.taskManagers <= 100, measure: job.taskManagers}]"
)

func sized(pods int) string {
	return fmt.Sprintf(`{"flinkVersion":"v1_20","serviceAccount":"flink","image":"orders:1","jobManager":{"resource":{"memory":"2g"}},
		"taskManager":{"resource":{"memory":"2g"}},"job":{"jarURI":"local:///job.jar","upgradeMode":"stateless","parallelism":%d}}`, pods)
}

// stored is a deployment as the API server holds it. The operator has acted on its spec, and stable last ran well.
func stored(t *testing.T, spec, stable, record string) *api.Resource {
	t.Helper()
	recorded := func(spec string) string { return strconv.Quote(`{"spec":` + spec + `}`) }
	r, err := api.Decode(fmt.Appendf(nil, `{"kind":"FlinkDeployment","metadata":{"name":"orders","namespace":"shop","annotations":{%q:%q}},"spec":%s,
		"status":{"reconciliationStatus":{"lastReconciledSpec":%s,"lastStableSpec":%s}}}`, api.AnnotationStateRecord, record, spec, recorded(spec), recorded(stable)))
	require.NoError(t, err)
	return r
}

// history applies specs to a deployment as both webhooks would.
type history struct {
	*testing.T
	policy               string
	fleet                workload.Fleet
	spec, stable, record string
}

func (h *history) apply(spec string) (admitted bool) {
	h.Helper()
	g, err := guard.Load([]byte(h.policy))
	require.NoError(h, err)
	req := g.Mutate(h.Context(), guard.Request{
		Operation: rule.Update, Old: stored(h.T, h.spec, h.stable, h.record), Object: stored(h.T, spec, h.stable, h.record), Sources: guard.Sources{Fleet: h.fleet},
	}).Request()
	if admitted = g.Validate(h.Context(), req).Allowed(); admitted {
		h.spec, h.record = spec, req.Object.Annotations().StateRecord
	}
	return admitted
}

func TestAJobMayGoBackOverALimitOnlyAsFarAsItHasBeen(t *testing.T) {
	for _, policy := range []string{limitOf100, ruleOf100} {
		h := history{T: t, policy: policy, spec: sized(150), stable: sized(150)}
		require.True(t, h.apply(sized(120)))
		require.True(t, h.apply(sized(90)))

		forged := h
		forged.stable = sized(151)
		assert.False(t, forged.apply(sized(151)), policy)

		settled := h
		settled.stable = sized(90)
		require.True(t, settled.apply(sized(80)))
		assert.Empty(t, settled.record, policy)

		assert.True(t, h.apply(sized(150)), policy)
	}
}

func TestTheStatusAloneMakesNoRollback(t *testing.T) {
	for _, policy := range []string{limitOf100, ruleOf100} {
		h := history{T: t, policy: policy, spec: sized(4), stable: sized(120)}
		assert.False(t, h.apply(sized(120)), policy)
	}
}

func TestATenantCannotWriteBreachesIntoTheRecord(t *testing.T) {
	other := history{T: t, policy: limitOf100, spec: sized(150), stable: sized(150)}
	require.True(t, other.apply(sized(4)))
	require.NotEmpty(t, other.record)

	g, err := guard.Load([]byte(limitOf100))
	require.NoError(t, err)
	copied := stored(t, sized(4), sized(150), other.record)
	for _, req := range []guard.Request{
		{Operation: rule.Create, Object: copied},
		{Operation: rule.Update, Old: stored(t, sized(4), sized(150), ""), Object: copied},
	} {
		assert.Empty(t, g.Mutate(t.Context(), req).Request().Object.Annotations().StateRecord)
		assert.False(t, g.Validate(t.Context(), req).Allowed(), "where the webhook only validates")
	}
}

func cluster(slots int) string {
	return fmt.Sprintf(`{"flinkVersion":"v1_20","serviceAccount":"flink","image":"flink:1.20","jobManager":{"resource":{"memory":"2g"}},
		"taskManager":{"resource":{"memory":"2g"}},"flinkConfiguration":{"taskmanager.numberOfTaskSlots":"%d"}}`, slots)
}

func withJob(t *testing.T, labels string) workload.Fleet {
	t.Helper()
	job, err := api.Decode(fmt.Appendf(nil, `{"kind":"FlinkSessionJob","metadata":{"name":"clicks","namespace":"shop","labels":{%s}},
		"spec":{"deploymentName":"orders","job":{"parallelism":400}}}`, labels))
	require.NoError(t, err)
	fleet := flinktest.NewCached()
	fleet.Put(job)
	return fleet
}

func TestAClusterMayGoBackToWhereItsJobWasOverALimit(t *testing.T) {
	for _, policy := range []string{limitOf100, ruleOf100} {
		h := history{T: t, policy: policy, fleet: withJob(t, ""), spec: cluster(2), stable: cluster(2)}
		assert.False(t, h.apply(cluster(1)), policy)
		require.True(t, h.apply(cluster(50)), policy)

		forged := h
		forged.stable = cluster(1)
		assert.False(t, forged.apply(cluster(1)), policy)
		assert.True(t, h.apply(cluster(2)), policy)
	}
}

func TestACustomRuleSeesAllOfAJobWhenItsClusterChanges(t *testing.T) {
	const policy = `customRules: [{id: large-by-leave, kinds: [FlinkSessionJob], expression: "job.taskManagers <= 100 || object.metadata.labels.size == 'large'"}]`
	for labels, admitted := range map[string]bool{`"size":"large"`: true, `"size":"small"`: false} {
		h := history{T: t, policy: policy, fleet: withJob(t, labels), spec: cluster(50), stable: cluster(50)}
		assert.Equal(t, admitted, h.apply(cluster(1)), labels)
	}
}
