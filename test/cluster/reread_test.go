package cluster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

func TestAStateLossIsRefusedWhileTheAPIServerCannotBeRead(t *testing.T) {
	const jobs = 40
	ns, link := cp.Namespace(t), newLink(t)
	withMaximum := func(n string) *controlplane.Object {
		return deployment(t, ns, "session", haIn(ns)+`, pipeline.max-parallelism: "`+n+`"`, "null")
	}
	require.NoError(t, cp.MarkStable(t.Context(), cp.Put(t.Context(), withMaximum("720")).Must(t)))
	for i := range jobs {
		job := sessionJob(t, ns, "session")
		job.SetName(fmt.Sprint("job-", i))
		require.NoError(t, cp.MarkStable(t.Context(), cp.Put(t.Context(), job).Must(t)))
	}
	cp.Guard(t, controlplane.WebhookOptions{Args: []string{"--kubeconfig", link.kubeconfig(t)}})

	assertDenied(t, cp.DryRun(t.Context(), withMaximum("256")), "max-parallelism-change")
	assert.Less(t, link.jobReads.Load(), int64(jobs/2), "a few jobs are enough to confirm a denial")

	link.goDown()
	answer := cp.DryRun(t.Context(), withMaximum("256"))
	assertDenied(t, answer, "max-parallelism-change")
	assert.Contains(t, strings.Join(answer.Warnings, "\n"), "[not-checked]")
}

func TestACustomRuleSeesWhatTheCacheLeavesOut(t *testing.T) {
	ns, link := cp.Namespace(t), newLink(t)
	cp.Put(t.Context(), deployment(t, ns, "session", haIn(ns)+", env.java.opts.all: -Dfast=1, plugin.key: x", "null")).Must(t)
	cp.Guard(t, controlplane.WebhookOptions{
		Args: []string{"--kubeconfig", link.kubeconfig(t)},
		Policy: `{customRules: [{id: no-options, action: ignore, expression: "!('env.java.opts.all' in config)"}],
			overrides: [{namespaceSelector: {matchLabels: {tier: gold}}, rules: {no-options: deny}}]}`,
	})
	before := link.reads.Load()
	cp.DryRun(t.Context(), sessionJob(t, ns, "session")).Must(t)
	assert.Equal(t, before, link.reads.Load(), "the built-in rules need only the cache")

	cp.Kubectl("", "label", "namespace", ns, "tier=gold").Must(t)
	eventually(t, "the rule denies", func() bool {
		return strings.Contains(cp.DryRun(t.Context(), sessionJob(t, ns, "session")).Message, "[no-options]")
	})
}
