package reporter_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/job/flinkrest"
	"github.com/flink-guard/flink-guard/test/sample"
)

const (
	reports = "reports.openreports.io"
	noHA    = "last-state-without-ha"
	none    = controlplane.NoSeries
)

func TestAFindingAppearsAndClears(t *testing.T) {
	team := newTeam(t)
	p := team.start()
	p.awaitPass(0)

	stored := team.put(team.application("orders", sample.WithoutHA))
	p.await(team.findings("deny", noHA), 1)
	p.await(fmt.Sprintf(`flink_guard_fleet_resources{flink_version="1.20",kind="FlinkDeployment",namespace=%q}`, team.namespace), 1)
	team.await(reports, "{.metadata.name} {.metadata.ownerReferences[0].uid} {.scope.name} {.summary.fail} {.results[*].policy} {.results[*].result}",
		fmt.Sprintf("^flink-guard-flinkdeployment-orders %s orders 1 %s fail\n$", stored.GetUID(), noHA))
	assert.Regexp(t, `Warning +PolicyViolation .* flink-guard +spec\..*\[`+noHA+`]`,
		cp.Kubectl("", "describe", "flinkdeployment", "orders", "-n", team.namespace).Must(t))
	assert.Equal(t, stored.GetResourceVersion()+"\n", team.get("flinkdeployments", "{.metadata.resourceVersion}"), "the resource is not written")

	team.put(team.application("orders"))
	p.await(team.findings("deny", noHA), none)
	team.await(reports, "{.metadata.name}", "^$")

	team.put(team.application("orders", sample.WithoutHA))
	p.await(`flink_guard_reporter_writes_total{kind="Event",result="success"}`, 2)
	team.await(reports, "{.summary.fail}", "^1\n$")

	cp.Delete(t.Context(), stored).Must(t)
	p.await(team.findings("deny", noHA), none)
	team.await(reports, "{.metadata.name}", "^$")
	assert.Zero(t, p.value("flink_guard_reporter_errors_total"))
}

func TestANewPolicyJudgesEverythingAgainAndWarnModeSaysWouldDeny(t *testing.T) {
	team := newTeam(t)
	team.put(team.application("orders", sample.WithoutHA))
	p := team.start()
	p.await(team.findings("deny", noHA), 1)

	team.setPolicy("mode: warn")
	p.await(team.findings("would-deny", noHA), 1)
	p.await(team.findings("deny", noHA), none)
	team.await(reports, "{.results[*].properties.action} {.results[*].message}", `^would-deny .*would deny`)
	team.await("events", "{.message}", `would deny`)
	assert.Equal(t, 1, strings.Count(team.get(reports, "{.results[*].message}"), "would deny"))
}

func TestARestartRewritesNothing(t *testing.T) {
	const resources = 40
	team := newTeam(t)
	var fill errgroup.Group
	fill.SetLimit(4)
	for i := range resources {
		object := controlplane.Manifest(t, team.namespace, string(sample.JSON(team.application(fmt.Sprint("job-", i), sample.WithoutHA))))
		fill.Go(func() error { return cp.Put(t.Context(), object).Err() })
	}
	require.NoError(t, fill.Wait())
	defer cp.Kubectl("", "delete", "--raw", "/apis/flink.apache.org/v1beta1/namespaces/"+team.namespace+"/flinkdeployments")

	first := team.start("--writes-per-second", "500")
	first.awaitPass(0)
	assert.EqualValues(t, resources, first.writes("Report"))
	assert.EqualValues(t, resources, first.writes("Event"))
	first.stop()
	before := team.get(reports, "{.metadata.resourceVersion}")
	require.Equal(t, resources, strings.Count(before, "\n"))
	// Events expire after an hour.
	cp.Kubectl("", "delete", "--raw", "/api/v1/namespaces/"+team.namespace+"/events").Must(t)

	second := team.start()
	second.awaitPass(0)
	assert.EqualValues(t, resources, second.value(team.findings("deny", noHA)))
	assert.Zero(t, second.writes("Report"))
	assert.Zero(t, second.writes("Event"))
	assert.Equal(t, before, team.get(reports, "{.metadata.resourceVersion}"))
}

func TestWritesAreBounded(t *testing.T) {
	team := newTeam(t)
	for i := range 5 {
		team.put(team.application(fmt.Sprint("job-", i), sample.WithoutHA))
	}
	p := team.start("--writes-per-second", "0.001")
	p.await(team.findings("deny", noHA), 5)
	team.await("events", "{.reason}", "^PolicyViolation\n$")
	assert.Empty(t, team.get(reports, "{.metadata.name}"), "the second write is a quarter of an hour away")
}

func TestWithoutTheCRDThereAreEventsAndThenReportsOnceItComes(t *testing.T) {
	cp.Kubectl("", "delete", "crd", reports).Must(t)
	team := newTeam(t)
	team.put(team.application("orders", sample.WithoutHA))
	for range 2 {
		p := team.start()
		p.awaitPass(0)
		assert.Equal(t, "PolicyViolation\n", team.get("events", "{.reason}"), "a restart makes no second Event")
		assert.Zero(t, p.value("flink_guard_reporter_errors_total"))
		p.stop()
	}

	p := team.start("--interval", "200ms")
	p.awaitPass(0)
	require.NoError(t, installReportCRD())
	team.await(reports, "{.summary.fail}", "^1\n$")
	cp.Kubectl("", "patch", reports, "flink-guard-flinkdeployment-orders", "-n", team.namespace, "--type=merge", "-p", `{"results": []}`).Must(t)
	team.await(reports, "{.results[*].policy}", "^"+noHA)
}

func TestAChangeToAnotherObjectShowsAtTheNextPass(t *testing.T) {
	team := newTeam(t)
	team.accountRights = "warn"
	team.setPolicy("")
	cp.Kubectl("", "delete", "serviceaccount", "flink", "-n", team.namespace).Must(t)
	team.put(team.application("orders"))
	p := team.start("--interval", "200ms")
	team.await("events", "{.reason} {.message}", `^PolicyWarning .*\[account-rights]`)

	cp.Kubectl("", "create", "serviceaccount", "flink", "-n", team.namespace).Must(t)
	p.await(team.findings("warn", "account-rights"), none)
	team.await(reports, "{.results[*].message}", "^$")
}

func TestOtherNamespacesAreLeftAlone(t *testing.T) {
	ours, theirs := newTeam(t), newTeam(t)
	theirs.put(theirs.application("orders", sample.WithoutHA))
	p := ours.start()
	p.awaitPass(0)
	assert.NotContains(t, p.scrape(), theirs.namespace)
	assert.Empty(t, theirs.get("events", "{.reason}")+theirs.get(reports, "{.metadata.name}"))
	p.stop()

	theirs.start().awaitPass(0)
	ours.start().awaitPass(0)
	assert.NotEmpty(t, theirs.get(reports, "{.metadata.name}"), "another installation's Report stays")
}

func TestAJobThatStopsCheckpointing(t *testing.T) {
	team := newTeam(t)
	team.run(team.application("orders"))
	job := flinkrest.Job{Parallelism: 6, MaxParallelism: 240, Pinned: true, Interval: 30 * time.Second, LastCheckpoint: 2 * time.Hour}
	team.jobs.Set(team.namespace, "orders", job)
	stalled := team.stalled()

	p := team.start("--interval", "1100ms") // longer than an answer is kept
	p.await(stalled, 1)
	team.await(reports, "{.results[0].policy} {.results[0].severity}", "^checkpoint-missing critical")
	assertQueriedMetricsAreIn(t, p.scrape())
	ended := p.awaitPass(0)
	written := p.writes("Report")
	job.LastCheckpoint = 3 * time.Hour
	team.jobs.Set(team.namespace, "orders", job)
	p.awaitPass(p.awaitPass(ended))
	assert.Equal(t, written, p.writes("Report"), "the passing of time is no change")

	job.LastCheckpoint = time.Second
	team.jobs.Set(team.namespace, "orders", job)
	p.await(stalled, none)
	team.await(reports, "{.metadata.name}", "^$")

	job.LastCheckpoint = time.Hour
	team.jobs.Set(team.namespace, "orders", job)
	p.await(stalled, 1)
	team.jobs.Set(team.namespace, "orders", flinkrest.Faults["garbage"])
	team.await(reports, "{.summary.error} {.results[*].policy}", "^1 checkpoint-missing .*not-checked")
	assert.EqualValues(t, 1, p.value(stalled), "a job that goes silent has not recovered")
	assert.NotContains(t, team.get("events", "{.message}"), "not-checked")
	assert.NotContains(t, team.get(reports, "{.results}"), flinkrest.Marker)

	p.stop()
	p = team.start()
	p.awaitPass(0)
	assert.EqualValues(t, 1, p.value(stalled), "nor has it when the reporter restarts")
	assert.Zero(t, p.writes("Report"))
}

func TestTheGaugeDoesNotPassToAnotherJob(t *testing.T) {
	for name, replace := range map[string]func(*team, sample.Object, *controlplane.Object){
		"another resource": func(team *team, o sample.Object, stored *controlplane.Object) {
			cp.Delete(t.Context(), stored).Must(t)
			team.run(o)
		},
		"another run": func(_ *team, _ sample.Object, stored *controlplane.Object) {
			cp.Patch(t.Context(), stored, `{"status": {"jobStatus": {"jobId": "0123456789abcdef0123456789abcdef"}}}`, "status").Must(t)
		},
	} {
		t.Run(name, func(t *testing.T) {
			team := newTeam(t)
			o := team.application("orders")
			stored := team.run(o)
			team.jobs.Set(team.namespace, "orders", flinkrest.Job{Interval: 30 * time.Second, LastCheckpoint: 2 * time.Hour})
			p := team.start("--interval", "1100ms")
			p.await(team.stalled(), 1)
			team.jobs.Set(team.namespace, "orders", flinkrest.Faults["garbage"])
			team.await(reports, "{.summary.error}", "^1")

			replace(team, o, stored)
			p.await(team.stalled(), none)
		})
	}
}

func TestNotesAreNoWarningsAndIdleExemptionsAreCounted(t *testing.T) {
	team := newTeam(t)
	team.accountRights = "note"
	team.setPolicy("exemptions: [{namespace: nowhere, rules: [image]}, {namespace: " + team.namespace + ", rules: [image]}]")
	cp.Kubectl("", "delete", "serviceaccount", "flink", "-n", team.namespace).Must(t)
	team.put(team.application("orders"))
	p := team.start()
	team.await(reports, "{.summary.warn} {.summary.skip} {.results[*].result}", "^0 1 skip\n$")
	p.await("flink_guard_idle_exemptions", 1)
}

func assertQueriedMetricsAreIn(t *testing.T, scrape string) {
	t.Helper()
	for _, file := range []string{"fleet-dashboard.json", "fleet-alerts.yaml"} {
		text, err := os.ReadFile(controlplane.Path("charts", "flink-guard", "files", file))
		require.NoError(t, err)
		for _, metric := range regexp.MustCompile(`flink_guard_\w+`).FindAllString(string(text), -1) {
			assert.Regexp(t, `(?m)^`+metric+`[{ ]`, scrape, file)
		}
	}
}

func TestTheAccountCannotWriteFlinkResources(t *testing.T) {
	for _, verb := range []string{"create", "update", "patch", "delete"} {
		assert.Equal(t, "no\n", account.Kubectl("", "auth", "can-i", verb, "flinkdeployments", "-A").Stdout, verb)
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	for flag, want := range map[string]string{
		"--interval=0s": "above zero", "--writes-per-second=0": "above zero", "--namespace-selector=a in b": "--namespace-selector",
		"--flink-rest-url=on": "want off", "--policy=missing.yaml": "reading the policy", "--metrics-bind-address=127.0.0.1:-1": "serving metrics",
	} {
		result := account.CLI("", "report", "--metrics-bind-address=0", flag)
		assert.Equal(t, 2, result.ExitCode, flag)
		assert.Contains(t, result.Stderr, want, flag)
	}
}
