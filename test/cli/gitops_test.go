package cli_test

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

// gitOps is a repository with a chart and overlays, whose main branch is applied to the cluster.
type gitOps struct{ *repository }

func newGitOps(t *testing.T) gitOps {
	g := gitOps{newRepository(t)}
	g.install(controlplane.Tool, "helm", "kubectl")
	g.install(controlplane.Binary, "flink-guard")
	g.sh("git worktree add -q --detach .base").Must(t)
	require.NoError(t, os.CopyFS(g.dir, os.DirFS("testdata/repository")))
	g.write("check", example(t, "Helm", "sh"))
	return g
}

// verdicts are the rules that deny a pull request: in CI from files, in CI with --cluster, and at admission.
type verdicts struct{ files, cluster, webhook []string }

func agreed(rules ...string) verdicts { return verdicts{rules, rules, rules} }

var ruleID = regexp.MustCompile(`(?m)^(?:.*: deny: |\* ).* \[([a-z0-9-]+)\]$`)

func denying(text string) []string {
	var rules []string
	for _, match := range ruleID.FindAllStringSubmatch(text, -1) {
		rules = append(rules, match[1])
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// review judges the working tree as a pull request, and returns what CI printed without and with the cluster.
func (g gitOps) review(name string, want verdicts) (files, cluster string) {
	g.t.Helper()
	fromFiles, withCluster := g.sh("bash check"), g.sh("bash check --cluster")
	webhook := g.sh("kubectl apply --dry-run=server -f .rendered/new")

	got := verdicts{denying(fromFiles.Stdout), denying(withCluster.Stdout), denying(webhook.Stderr)}
	require.Equal(g.t, want, got, "%s\n%v\n%v\n%v", name, fromFiles, withCluster, webhook)
	require.Equal(g.t, []int{min(1, len(want.files)), min(1, len(want.cluster)), min(1, len(want.webhook))},
		[]int{fromFiles.ExitCode, withCluster.ExitCode, webhook.ExitCode}, "%s\n%v\n%v\n%v", name, fromFiles, withCluster, webhook)
	return fromFiles.Stdout, withCluster.Stdout
}

func (g gitOps) abandon() { g.sh("git checkout -q .").Must(g.t) }

// merge commits and applies the working tree, and writes the status that the operator would.
func (g gitOps) merge(becomesStable bool) {
	g.sh("git add -A && git commit -qm merged && git -C .base checkout -q --detach main && kubectl apply -f .rendered/new").Must(g.t)
	for line := range strings.Lines(g.sh(`kubectl get -f .rendered/new -o jsonpath='{range .items[*]}{.metadata.namespace} {.metadata.name}{"\n"}{end}'`).Must(g.t)) {
		namespace, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		object, err := cp.Get(g.t.Context(), controlplane.Manifest(g.t, namespace, "{apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, metadata: {name: "+name+"}}"))
		require.NoError(g.t, err)
		lastStable, _, _ := unstructured.NestedString(object.Object, "status", "reconciliationStatus", "lastStableSpec")
		require.NoError(g.t, cp.MarkStable(g.t.Context(), object))
		switch state, _, _ := unstructured.NestedString(object.Object, "spec", "job", "state"); {
		case state == "suspended":
			cp.Patch(g.t.Context(), object, `{"status": {"lifecycleState": "SUSPENDED", "jobManagerDeploymentStatus": "MISSING",
				"jobStatus": {"state": "FINISHED", "upgradeSavepointPath": "`+savepoint+`"}}}`, "status").Must(g.t)
		case !becomesStable:
			cp.Patch(g.t.Context(), object, `{"status": {"lifecycleState": "DEPLOYED", "jobManagerDeploymentStatus": "ERROR",
				"jobStatus": {"state": "RECONCILING"}, "reconciliationStatus": {"lastStableSpec": `+strconv.Quote(lastStable)+`}}}`, "status").Must(g.t)
		}
	}
	require.NoError(g.t, cp.Settle(g.t.Context()))
}

const savepoint = "s3://flink-state/orders/savepoints/savepoint-1"

func TestCIAgreesWithTheWebhookThroughTheLifeOfARepository(t *testing.T) {
	cp.Guard(t, controlplane.WebhookOptions{})
	for _, namespace := range []string{"shop", "search", "search-staging"} {
		require.NoError(t, cp.CreateNamespace(t.Context(), namespace, nil))
	}
	g := newGitOps(t)
	const values, base = "chart/values.yaml", "base/indexer.yaml"

	files, _ := g.review("the first pull request", agreed())
	assert.Contains(t, files, "3 of 3 Flink resources changed")
	g.merge(true)

	g.edit("chart/Chart.yaml", "1.0.0", "1.0.1")
	files, cluster := g.review("a new version of the chart", agreed())
	assert.Contains(t, files, "0 of 3 Flink resources changed")
	assert.Contains(t, cluster, "0 of 3 Flink resources changed")
	g.merge(true)

	g.edit(values, "parallelism: 8", "parallelism: 100")
	files, _ = g.review("a scale-up", agreed())
	assert.Contains(t, files, "pods 5 → 51")
	g.merge(true)

	g.edit(values, "parallelism: 100", "parallelism: 200")
	files, _ = g.review("a scale-up past the max parallelism, which no file has", verdicts{nil, []string{"parallelism-range"}, []string{"parallelism-range"}})
	assert.Contains(t, files, "--cluster")
	g.abandon()

	assert.Contains(t, g.sh("flink-guard fix --cluster --diff .rendered/old").Must(t), `pipeline.max-parallelism: "128"`)
	g.edit(values, "config:\n", "config:\n  pipeline.max-parallelism: \"128\"\n")
	g.review("writing down the live max parallelism", agreed())
	g.merge(true)

	g.edit(values, "parallelism: 100", "parallelism: 200")
	g.review("a scale-up past the max parallelism in the file", agreed("parallelism-range"))
	g.abandon()

	g.edit(values, "name: orders", "name: checkout")
	g.review("a rename, which the webhook cannot see", verdicts{[]string{"stateful-rename"}, []string{"stateful-rename"}, nil})
	g.abandon()

	g.edit(values, "state: running", "state: suspended", "last-state", "savepoint")
	g.review("the recipe's first step", agreed())
	g.merge(true)
	g.edit(values, "name: orders", "name: checkout", "suspended", "running", "Mode: savepoint", "Mode: last-state", `""`, savepoint)
	files, cluster = g.review("the recipe's second step", agreed())
	assert.NotContains(t, files+cluster, "stateful-")
	g.merge(true)
	g.sh("kubectl delete flinkdeployment orders --namespace shop").Must(t)

	assert.Contains(t, g.sh("flink-guard audit --flink-version v2_1 -n shop,search,search-staging").Stdout, "Moving 3 jobs to Flink 2.1: 2 blocked")
	assert.Contains(t, g.sh("flink-guard check .rendered/new --flink-version v2_1").Stdout, "Moving 3 jobs to Flink 2.1: 2 blocked")
	toFlink2, back := []string{"v1_20", "v2_1", "indexer:2.0.0", "indexer:3.0.0"}, []string{"v2_1", "v1_20", "indexer:3.0.0", "indexer:2.0.0"}
	g.edit(base, toFlink2...)
	g.review("Flink 2 with the old keys", agreed("config-shape"))
	g.abandon()

	g.sh("flink-guard fix --keys base").Must(t)
	g.review("new keys", agreed())
	g.merge(true)
	g.sh("flink-guard audit --flink-version v2_1 -n shop,search,search-staging").Must(t)

	g.edit(base, toFlink2...)
	g.review("Flink 2", agreed())
	g.merge(false)
	g.edit(base, back...)
	g.review("the revert of the failed upgrade", agreed())
	g.merge(true)

	g.edit(base, toFlink2...)
	g.review("Flink 2 again", agreed())
	g.merge(true)
	g.edit(base, back...)
	files, _ = g.review("the revert of an upgrade that ran", verdicts{nil, []string{"flink-downgrade"}, []string{"flink-downgrade"}})
	assert.Contains(t, files, "--cluster")
}

func TestTheHelmRecipeFailsIfTheOldSideDoesNotRender(t *testing.T) {
	g := newGitOps(t)
	g.sh("cp -r chart .base/ && echo '{{ fail \"broken\" }}' >.base/chart/templates/broken.yaml").Must(t)

	assert.NotZero(t, g.sh("bash check").ExitCode)
	assert.Equal(t, 2, g.sh("flink-guard check <(helm template orders chart) --old <(helm template orders .base/chart)").ExitCode)
}
