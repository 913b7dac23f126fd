package cli_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/job/flinkrest"
)

// complete needs no default, so it can be stored while no webhook is installed.
func complete(t *testing.T, namespace, name, ha string) string {
	return orders(t, namespace, "name: orders", "name: "+name, "spec:\n", "spec:\n  serviceAccount: flink\n",
		haLine, ha+"    high-availability.storageDir: s3://state/ha/"+namespace+"\n")
}

func TestAuditNeedsOnlyToRead(t *testing.T) {
	ns := cp.Namespace(t)
	deploy(t, ns, complete(t, ns, "sound", haLine))
	deploy(t, ns, complete(t, ns, "risky", ""))
	user := reader(t, "auditor", "")

	result := user.CLI("", "audit", "-o", "json")

	assert.Equal(t, 1, result.ExitCode)
	assert.NotContains(t, result.Stderr, "forbidden")
	assert.Equal(t, map[string][]string{"sound": nil, "risky": {"last-state-without-ha"}}, denials(t, result, ns))
	assert.Contains(t, user.CLI("", "audit", "-n", ns).Stdout,
		"  deny last-state-without-ha\n    FlinkDeployment \"risky\": spec.job.upgradeMode: ")
}

func TestAuditReadsTheOperatorsDefaults(t *testing.T) {
	ns := cp.Namespace(t)
	cp.TrustOperatorIn(t, ns)
	deploy(t, ns, complete(t, ns, "inherits", ""))
	configMap := cp.Put(t.Context(), controlplane.Manifest(t, ns, `
apiVersion: v1
kind: ConfigMap
metadata: {name: flink-operator-config}
data: {flink-conf.yaml: "high-availability.type: kubernetes"}`)).Must(t)
	t.Cleanup(func() { require.NoError(t, cp.Delete(context.Background(), configMap).Err()) })

	assert.Equal(t, map[string][]string{"inherits": nil}, denials(t, cp.CLI("", "audit", "-n", ns, "-o", "json"), ns))
}

func TestAuditSaysWhatATenantCannotRead(t *testing.T) {
	ns := cp.Namespace(t)
	deploy(t, ns, complete(t, ns, "sound", haLine))
	tenant := reader(t, "tenant", ns)

	own := tenant.CLI("", "audit", "-n", ns)
	assert.Equal(t, 0, own.ExitCode, own.Stderr)
	assert.Contains(t, own.Stderr, "assuming that the operator has no defaults")

	for _, all := range []controlplane.Result{tenant.CLI("", "audit"), cp.CLI("", "audit", "--as", "tenant")} {
		assert.Equal(t, 2, all.ExitCode)
		assert.Contains(t, all.Stderr, "is forbidden")
	}
}

func TestAuditReadsPastOnePageAndShowsProgress(t *testing.T) {
	const pastOnePage = 501
	ns := cp.Namespace(t)
	for i := range pastOnePage {
		cp.Put(t.Context(), controlplane.Manifest(t, ns, fmt.Sprintf(`
apiVersion: flink.apache.org/v1beta1
kind: FlinkStateSnapshot
metadata: {name: s%d}
spec: {savepoint: {alreadyExists: true, path: "s3://state/savepoint"}}`, i))).Must(t)
	}

	result := cp.CLI("", "audit", "-n", ns, "-o", "json")

	assert.Len(t, denials(t, result, ns), pastOnePage)
	assert.Contains(t, result.Stderr, "read 500 resources")
}

func TestAuditOfOneNamespaceSeesTheOthersWhereItMay(t *testing.T) {
	first, second := cp.Namespace(t), cp.Namespace(t)
	deploy(t, first, complete(t, first, "twin", haLine))
	time.Sleep(time.Second) // creation times are in whole seconds
	deploy(t, second, strings.ReplaceAll(complete(t, second, "twin", haLine), "ha/"+second, "ha/"+first))

	assert.Equal(t, map[string][]string{"twin": nil}, denials(t, cp.CLI("", "audit", "-n", first, "-o", "json"), first))
	later := cp.CLI("", "audit", "-n", second, "-o", "json")
	assert.Equal(t, map[string][]string{"twin": {"shared-state"}}, denials(t, later, second))
	assert.Empty(t, denials(t, later, first))
	assert.Contains(t, reader(t, "neighbour", second).CLI("", "audit", "-n", second).Stderr, "state that is shared with them is not checked")
}

func TestAuditShowsBreakGlassAndWhatEnforcingWouldDeny(t *testing.T) {
	ns := cp.Namespace(t)
	deploy(t, ns, strings.Replace(complete(t, ns, "risky", ""), "metadata:\n", "metadata:\n  annotations: {flink-guard.io/break-glass: INC-7}\n", 1))
	policy := filepath.Join(t.TempDir(), "policy.yaml")
	require.NoError(t, os.WriteFile(policy, []byte("mode: warn"), 0o600))

	out := cp.CLI("", "audit", "-n", ns, "--policy", policy).Must(t)

	assert.Contains(t, out, "  would deny last-state-without-ha\n")
	assert.Regexp(t, `note break-glass\n.*"risky": .*"INC-7"`, out)
}

func TestIdleExemptionsAreNamed(t *testing.T) {
	ns := cp.Namespace(t)
	job := complete(t, ns, "sound", haLine)
	deploy(t, ns, job)
	policy := filepath.Join(t.TempDir(), "policy.yaml")
	require.NoError(t, os.WriteFile(policy, fmt.Appendf(nil, `exemptions:
- {namespace: %s, name: sound, rules: [image], expires: 2020-01-01}
- {namespace: %[1]s, name: suond, rules: [image]}
- {namespace: %[1]s, name: "s*", limits: {maxTaskManagers: 9}}`, ns), 0o600))
	expired, unmatched := "the exemption of "+ns+"/sound from image has expired", "the exemption of "+ns+"/suond from image matches no resource"

	whole := cp.CLI("", "audit", "--policy", policy).Stderr
	assert.Contains(t, whole, expired)
	assert.Contains(t, whole, unmatched)
	assert.NotContains(t, whole, "its limits")
	for _, partial := range [][]string{{"audit", "-n", ns}, {"check", "-"}, {"check"}} {
		said := cp.CLI(job, append(partial, "--policy", policy)...).Stderr
		assert.Contains(t, said, expired, partial)
		assert.NotContains(t, said, unmatched, partial)
	}
}

func TestAuditAndExplainAgreeWithTheRunningJob(t *testing.T) {
	ns, jobs := cp.Namespace(t), flinkrest.Start()
	defer jobs.Close()
	stored := deploy(t, ns, strings.Replace(complete(t, ns, "orders", haLine), "    state.backend.type: rocksdb\n", "", 1))
	cp.Patch(t.Context(), stored, `{"status": {"jobStatus": {"state": "RUNNING", "jobId": "`+flinkrest.JobID+`"}}}`, "status").Must(t)
	ask := func(job flinkrest.Job, backend string, args ...string) string {
		jobs.Set(ns, "orders", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			answer := httptest.NewRecorder()
			job.ServeHTTP(answer, r)
			fmt.Fprint(w, strings.ReplaceAll(answer.Body.String(), "HashMap", backend))
		}))
		return cp.CLI("", append(args, "-n", ns, "--flink-rest-url", jobs.Template())...).Stdout
	}
	healthy, stalled := flinkrest.Job{Interval: 7 * time.Second, LastCheckpoint: time.Second}, flinkrest.Job{Interval: time.Minute, LastCheckpoint: 3 * time.Hour}

	assert.Contains(t, ask(healthy, "HashMap", "audit"), "state-backend-unset")
	assert.NotContains(t, ask(healthy, "EmbeddedRocksDB", "audit", "--all"), "hashmap")
	assert.Contains(t, ask(healthy, "EmbeddedRocksDB", "explain", "orders"), "rocksdb (measured")

	assert.Contains(t, ask(healthy, "HashMap", "explain", "orders"), "a failure replays up to 7s of work")
	assert.Contains(t, ask(flinkrest.Job{}, "HashMap", "explain", "orders"), "everything since the job started, which is 1d by now")
	page := ask(stalled, "HashMap", "explain", "orders")
	assert.Contains(t, page, "a failure now replays 3h of work")
	assert.NotContains(t, page, "at most")
	assert.Regexp(t, `^Most urgent\n  warn checkpoint-missing\n.*has stopped checkpointing`, ask(stalled, "HashMap", "audit"))
}
