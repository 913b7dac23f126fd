package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/report"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

// fleet is n jobs, each with a warning and some notes.
func manyJobs(n int) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(edited(orders, ":1.4.0", ":latest"), "orders", fmt.Sprint("job-", i)) + "---\n")
	}
	return text.String()
}

func TestOneChangedJobInAFleetIsAllThatIsShown(t *testing.T) {
	old := manyJobs(300)
	input := files{"old.yaml": old, "new.yaml": edited(old, "parallelism: 10", "parallelism: 16")}

	text := input.run(t, "check new.yaml --old old.yaml --fail-on warn")

	assert.Equal(t, 0, text.code)
	assertGolden(t, "one-of-300.text", text.stdout)
	assertGolden(t, "one-of-300.markdown", run(t, "", "check new.yaml --old old.yaml -o markdown").stdout)
	for _, format := range []string{"github", "sarif", "junit"} {
		assert.NotContains(t, run(t, "", "check new.yaml --old old.yaml -o "+format).stdout, "job-7", format)
	}

	all := run(t, "", "check new.yaml --old old.yaml --fail-on warn --all")
	assert.Equal(t, 1, all.code)
	assert.Equal(t, 300, strings.Count(all.stdout, "[image]"))

	results := run(t, "", "check new.yaml --old old.yaml -o json").results(t)
	require.Len(t, results, 300)
	assert.Equal(t, &report.Size{Pods: 9, CPU: 17, Memory: 34 << 30}, results[0].Plan.After)
	assert.Nil(t, results[1].Plan)
	assert.True(t, results[1].Findings[0].Old)
}

func TestALabelOrAnotherLayoutIsNoChange(t *testing.T) {
	next := edited(orders, "metadata:\n", "metadata:\n  labels: {chart: v2}\n", haLine, "", configLine, "  mode: null\n"+configLine+haLine)

	got := files{"old.yaml": orders, "new.yaml": next}.run(t, "check new.yaml --old old.yaml")

	assert.Equal(t, "0 of 1 Flink resource changed: 0 denied; 0 new warnings\n", got.stdout)
}

func TestAnUnchangedJobIsShownIfItsSurroundingsGiveItANewFinding(t *testing.T) {
	got := files{
		"old/job.yaml": ordersWithoutHA, "old/operator.yaml": operatorConfigMap,
		"new/job.yaml": ordersWithoutHA, "new/operator.yaml": edited(operatorConfigMap, "type: kubernetes", "type: none"),
	}.run(t, "check new --old old")

	assert.Contains(t, got.stdout, "[last-state-without-ha]")
	assert.NotContains(t, got.stdout, "plan:")
}

func TestThePlanSaysWhetherAJobRestartsAndWhatItsPodsCost(t *testing.T) {
	for want, change := range map[string][2]string{
		`plan: no restart\n`:                          {orders, edited(orders, "last-state", "savepoint")},
		`plan: the job restarts, from .*checkpoint`:   {orders, edited(orders, "1.4.0", "1.4.1")},
		`plan: the job is suspended.*; pods 6 → 0`:    {orders, orders + "    state: suspended\n"},
		`plan: it is deleted; pods 6 → 0, CPU 11 → 0`: {orders + "---\n" + session, session},
		`plan: it is created, and starts from empty`:  {session, orders + "---\n" + session},
		`plan: the cluster restarts.*; CPU 9 → 5\n`:   {session, edited(session, "cpu: 4", "cpu: 2")},
	} {
		assert.Regexp(t, want, files{"old.yaml": change[0], "new.yaml": change[1]}.run(t, "check new.yaml --old old.yaml").stdout)
	}
}

func TestNotesTakeOneLineUnlessAskedFor(t *testing.T) {
	input := files{"job.yaml": orders}

	assert.Regexp(t, `\nNotes \(--notes shows them\): .*operator-uids`, input.run(t, "check job.yaml").stdout)
	assert.NotContains(t, input.run(t, "check job.yaml").stdout, "note: ")
	assert.Contains(t, input.run(t, "check job.yaml --notes").stdout, "note: ")
}

func TestWarnModeSaysWhatEnforcingWouldDeny(t *testing.T) {
	input := files{"job.yaml": edited(ordersWithoutHA, "spec:\n", "spec:\n  serviceAccount: flink\n"), "policy.yaml": "mode: warn"}

	got := input.run(t, "check job.yaml --policy policy.yaml")

	assert.Equal(t, 0, got.code)
	assert.Contains(t, got.stdout, ": would deny: spec.job.upgradeMode")
	assert.Contains(t, got.stdout, "0 denied (enforcing would deny 1)")
	assert.Contains(t, input.run(t, "check job.yaml --policy policy.yaml -o json").stdout, `"wouldDeny": true`)
}

// counter is a slow source that notes which resources it is asked about.
type counter struct{ asked sync.Map }

func (c *counter) Snapshot(_ context.Context, key upgrade.SnapshotKey) (*snapshot.Snapshot, error) {
	c.asked.Store(key.Job.Resource.Metadata.Name, true)
	return nil, lookup.ErrUnknown
}

func TestSlowSourcesAreAskedOnlyAboutWhatChanges(t *testing.T) {
	files{"old.yaml": manyJobs(3), "new.yaml": edited(manyJobs(3), "parallelism: 10", "parallelism: 16")}.write(t)
	for flags, want := range map[string][]string{"--old old.yaml": {"job-0"}, "--old old.yaml --all": {"job-0", "job-1", "job-2"}, "": {"job-0", "job-1", "job-2"}} {
		var check checkFlags
		var source counter
		cmd := &cobra.Command{RunE: func(cmd *cobra.Command, paths []string) error {
			return check.run(cmd, paths, func(*input) (func(*guard.Sources), error) {
				return func(to *guard.Sources) { to.Snapshots = &source }, nil
			})
		}}
		check.register(cmd)
		cmd.SetOut(io.Discard)
		cmd.SetArgs(strings.Fields("new.yaml " + flags))
		require.NoError(t, cmd.ExecuteContext(t.Context()))

		var asked []string
		for name := range source.asked.Range {
			asked = append(asked, name.(string))
		}
		assert.ElementsMatch(t, want, asked, flags)
	}
}
