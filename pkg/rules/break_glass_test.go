package rules_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

func TestOnlyAnAuditShowsBreakGlass(t *testing.T) {
	shown := func(operation rule.Operation, object *api.Resource) []rule.Finding {
		return only(review(t, guard.Request{Operation: operation, Object: object}), "break-glass").Findings
	}
	used := flinktest.Stored(t, `metadata: {annotations: {flink-guard.io/break-glass: INC-1}}`)

	findings := shown(rule.Audit, used)

	require.Len(t, findings, 1)
	assert.Contains(t, findings[0].Message, `"INC-1"`)
	assert.Contains(t, findings[0].Message, "no record")
	recorded := flinktest.Stored(t, `metadata: {annotations: {flink-guard.io/break-glass: INC-1, flink-guard.io/last-break-glass: "2027-01-02T08:00:00Z by alice: INC-1"}}`)
	findings = shown(rule.Audit, recorded)
	require.Len(t, findings, 1)
	assert.Contains(t, findings[0].Message, "by alice")
	assert.Empty(t, shown(rule.Create, used))
	assert.Empty(t, shown(rule.Audit, flinktest.Stored(t)))
}
