package rules_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

type predecessor upgrade.Predecessor

func (p predecessor) Predecessor(context.Context, api.Ref) (upgrade.Predecessor, error) {
	return upgrade.Predecessor(p), nil
}

func TestASuccessorStartsFromTheSavepointThatTheOldJobStoppedWith(t *testing.T) {
	suspended := flinktest.Job("upgradeMode: savepoint, state: suspended")
	stopped := flinktest.File(t, suspended, flinktest.Stable(t, suspended), `status: {jobStatus: {state: FINISHED, upgradeSavepointPath: "s3://b/savepoint-2"}}`)
	for path, want := range map[string][]rule.Action{
		"": {rule.Deny}, "s3://b/savepoint-1": {rule.Warn}, "s3://b/savepoint-2": nil, "s3://b/savepoint-2/_metadata": nil,
	} {
		verdict := review(t, guard.Request{
			Operation: rule.Create, Object: flinktest.File(t, flinktest.Job(`initialSavepointPath: "`+path+`"`)),
			Sources: guard.Sources{Predecessors: predecessor{Job: workload.Resolve(stopped, nil), Certain: true}},
		})
		var got []rule.Action
		for _, f := range only(verdict, "stateful-rename").Findings {
			got = append(got, f.Action)
		}
		assert.Equal(t, want, got, path)
	}
}
