// Package reporter_test runs `flink-guard report` against a real API server, with the chart's own account.
package reporter_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/job/flinkrest"
	"github.com/flink-guard/flink-guard/test/sample"
)

var (
	cp      *controlplane.ControlPlane
	account *controlplane.Client
)

func TestMain(m *testing.M) {
	controlplane.Main(m, &cp, func(ctx context.Context) (err error) {
		rbac := cp.Helm("", "template", "flink-guard", controlplane.Path("charts", "flink-guard"), "-n", "default", "-s", "templates/reporter/rbac.yaml")
		if err := errors.Join(rbac.Err(), cp.Kubectl(rbac.Stdout, "apply", "-f", "-").Err(), installReportCRD()); err != nil {
			return err
		}
		account, err = cp.ServiceAccount(ctx, "default", "flink-guard-reporter")
		return err
	})
}

func installReportCRD() error {
	if err := cp.Kubectl("", "apply", "-f", "testdata/reports.yaml").Err(); err != nil {
		return err
	}
	return controlplane.Until(context.Background(), func() error { return cp.Kubectl("", "get", "--raw", "/apis/openreports.io/v1alpha1/reports").Err() })
}

// team is a namespace, with a policy and with stand-ins for its jobs. Its reporter sees no other namespace.
type team struct {
	t         *testing.T
	namespace string
	policy    string
	jobs      *flinkrest.Server
	// accountRights is the action of that rule.
	accountRights string
}

func newTeam(t *testing.T) *team {
	team := &team{t: t, namespace: cp.Namespace(t), policy: filepath.Join(t.TempDir(), "policy.yaml"), jobs: flinkrest.Start(), accountRights: "ignore"}
	t.Cleanup(team.jobs.Close)
	team.setPolicy("")
	return team
}

// setPolicy keeps to the rules that these tests are about, and to any that the text adds.
func (tm *team) setPolicy(text string) {
	text = "apiVersion: flink-guard.io/v1alpha1\nkind: Policy\nprofile: minimal\n" + text + `
rules: {last-state-without-ha: deny, checkpoint-missing: warn, account-rights: ` + tm.accountRights + `}`
	require.NoError(tm.t, os.WriteFile(tm.policy+".new", []byte(text), 0o600))
	require.NoError(tm.t, os.Rename(tm.policy+".new", tm.policy))
}

func (tm *team) application(name string, edits ...func(sample.Object)) sample.Object {
	o := sample.Small(tm.namespace + "-" + name)
	sample.At(o, "metadata")["name"] = name
	for _, edit := range edits {
		edit(o)
	}
	return o
}

func (tm *team) put(o sample.Object) *controlplane.Object {
	return cp.Put(tm.t.Context(), controlplane.Manifest(tm.t, tm.namespace, string(sample.JSON(o)))).Must(tm.t)
}

// run stores an application with the status of a running job.
func (tm *team) run(o sample.Object) *controlplane.Object {
	return cp.Patch(tm.t.Context(), tm.put(o), string(sample.JSON(sample.Object{"status": sample.Status(o)})), "status").Must(tm.t)
}

func (tm *team) stalled() string {
	return fmt.Sprintf(`flink_guard_job_checkpoints_stalled{kind="FlinkDeployment",name="orders",namespace=%q}`, tm.namespace)
}

type process struct {
	t       *testing.T
	cmd     *exec.Cmd
	address string
}

// start starts a reporter. Unless args say otherwise, only a change makes it judge a resource again.
func (tm *team) start(args ...string) *process {
	t := tm.t
	binary, err := controlplane.Binary("flink-guard")
	require.NoError(t, err)
	ports, err := controlplane.FreePorts(1)
	require.NoError(t, err)
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)

	p := &process{t: t, address: "127.0.0.1:" + ports[0]}
	p.cmd = exec.Command(binary, append([]string{
		"report", "--policy", tm.policy, "--interval", "1h", "--metrics-bind-address", p.address,
		"--flink-rest-url", tm.jobs.Template(), "--namespace-selector", "kubernetes.io/metadata.name=" + tm.namespace,
	}, args...)...)
	p.cmd.Env, p.cmd.Stderr = account.Environ(), log
	require.NoError(t, p.cmd.Start())
	t.Cleanup(func() {
		_ = p.cmd.Process.Kill() // It may have been stopped.
		_ = p.cmd.Wait()
		if said, _ := os.ReadFile(log.Name()); t.Failed() {
			t.Logf("the reporter's log:\n%s", said)
		}
		log.Close()
	})
	return p
}

func (p *process) stop() {
	require.NoError(p.t, p.cmd.Process.Signal(syscall.SIGTERM))
	require.NoError(p.t, p.cmd.Wait())
}

// scrape is empty while the reporter is starting.
func (p *process) scrape() string {
	text, _ := controlplane.ReadURL(p.t.Context(), "http://"+p.address+"/metrics")
	return text
}

func (p *process) value(series string) float64 { return controlplane.Metric(p.scrape(), series) }

func (p *process) await(series string, want float64) {
	p.t.Helper()
	controlplane.AwaitMetric(p.t, p.address, series, want)
}

// awaitPass waits until a pass has ended after a time, which is 0 for the first pass.
func (p *process) awaitPass(after float64) (ended float64) {
	p.t.Helper()
	controlplane.Eventually(p.t, func() error {
		if ended = p.value("flink_guard_reporter_last_pass_timestamp_seconds"); ended <= after {
			return errors.New("the pass has not ended")
		}
		return nil
	})
	return ended
}

func (p *process) writes(kind string) float64 {
	return p.value(`flink_guard_reporter_writes_total{kind="`+kind+`",result="success"}`) +
		p.value(`flink_guard_reporter_writes_total{kind="`+kind+`",result="failure"}`)
}

// get prints the team's objects of one kind.
func (tm *team) get(kind, jsonPath string) string {
	return cp.Kubectl("", "get", kind, "-n", tm.namespace, "-o", "jsonpath={range .items[*]}"+jsonPath+`{"\n"}{end}`).Must(tm.t)
}

func (tm *team) await(kind, jsonPath, pattern string) {
	tm.t.Helper()
	controlplane.Eventually(tm.t, func() error {
		if got := tm.get(kind, jsonPath); !regexp.MustCompile(pattern).MatchString(got) {
			return fmt.Errorf("%s do not match %s:\n%s", kind, pattern, got)
		}
		return nil
	})
}

func (tm *team) findings(action, rule string) string {
	return fmt.Sprintf(`flink_guard_fleet_findings{action=%q,namespace=%q,rule=%q}`, action, tm.namespace, rule)
}
