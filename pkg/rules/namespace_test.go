package rules_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/fixture"
)

// liveCluster is a cluster's sources with fixed answers. It counts what it is asked.
type liveCluster struct {
	workload.UnknownFleet
	limits    namespace.Limits
	pods      map[string][]*corev1.Pod
	nodes     []namespace.Node
	admission namespace.Admission
	operator  *config.Operator

	limitsAsked, readsMade int
}

func (c *liveCluster) Limits(context.Context, string) (namespace.Limits, error) {
	c.limitsAsked++
	return c.limits, nil
}

func (c *liveCluster) Object(context.Context, namespace.Ref) (namespace.Object, error) {
	c.readsMade++
	return namespace.Object{}, nil
}

func (*liveCluster) Similar(context.Context, namespace.Ref) (namespace.Ref, error) {
	return namespace.Ref{}, lookup.ErrUnknown
}

func (c *liveCluster) Lacks(context.Context, namespace.Need) (namespace.Lack, error) {
	c.readsMade++
	return namespace.Lack{}, nil
}

func (c *liveCluster) FlinkPods(context.Context, string) (map[string][]*corev1.Pod, error) {
	if c.pods == nil {
		return nil, lookup.ErrUnknown
	}
	return c.pods, nil
}

func (c *liveCluster) Nodes(context.Context, struct{}) ([]namespace.Node, error) { return c.nodes, nil }

func (c *liveCluster) DryRun(context.Context, *pod.Pod) (namespace.Admission, error) {
	return c.admission, nil
}

func (c *liveCluster) Operator(context.Context, string) (*config.Operator, error) {
	return c.operator, nil
}

func fromYAML[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(text), &value))
	return value
}

// review judges a change to a base as the CLI would, and gives one rule's findings. old is empty for a create.
func (c *liveCluster) review(t *testing.T, id, base, old, change string) string {
	t.Helper()
	sound := fixtures(t).Sound[slices.IndexFunc(fixtures(t).Sound, func(c *fixture.Case) bool { return c.Base == base })].Object
	patched := func(from fixture.Object, patch string) (fixture.Object, *api.Resource) {
		object := from.Patched(fromYAML[fixture.Object](t, patch))
		resource, err := api.Decode(object.JSON())
		require.NoError(t, err)
		return object, resource
	}
	req := guard.Request{Operation: rule.Create, Sources: guard.Sources{Fleet: c, Objects: c, Nodes: c, DryRuns: c}, WholeCommit: true}
	if old != "" {
		req.Operation = rule.Update
		sound, req.Old = patched(sound, old)
	}
	_, req.Object = patched(sound, change)
	return text(only(review(t, req), id))
}

func TestOnlyAnUpdateThatReplacesThePodsLooksUpTheirNamespace(t *testing.T) {
	const old = "podTemplate: {spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}"
	for change, want := range map[string]bool{
		"metadata: {labels: {team: shop}}":                          false,
		"job: {upgradeMode: savepoint, savepointTriggerNonce: 1}":   false,
		"flinkConfiguration: {job.autoscaler.enabled: 'false'}":     false,
		"job: {state: suspended}":                                   false,
		"image: registry.example.com/orders:2":                      true,
		"job: {parallelism: 8}":                                     true,
		"serviceAccount: orders":                                    true,
		"flinkConfiguration: {high-availability.type: zookeeper}":   true,
		"podTemplate: {spec: {volumes: [{name: a, emptyDir: {}}]}}": true,
	} {
		c := &liveCluster{}
		c.review(t, "", "application", old, change)
		assert.Equal(t, want, c.limitsAsked > 0, "limits for %s", change)
		assert.Equal(t, want, c.readsMade > 0, "reads for %s", change)
	}
}

// running is n pods on node a.
func running(n int, cpu string) []*corev1.Pod {
	container := corev1.Container{Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{"cpu": resource.MustParse(cpu)}}}
	return slices.Repeat([]*corev1.Pod{{Spec: corev1.PodSpec{NodeName: "a", Containers: []corev1.Container{container}}}}, n)
}

func TestAQuotaCountsWhatTheOldPodsFree(t *testing.T) {
	// The job's own pods request 5 CPU, and others 3.
	quota := fromYAML[*corev1.ResourceQuota](t, "{metadata: {name: team}, spec: {hard: {cpu: 10}}, status: {used: {cpu: 8}}}")
	estimated := &liveCluster{limits: namespace.Limits{Quotas: []*corev1.ResourceQuota{quota}}}
	measured := &liveCluster{limits: estimated.limits, pods: map[string][]*corev1.Pod{"orders": running(5, "1"), "orders-blue": running(5, "1")}}
	const id, restart = "resource-quota", "restartNonce: 1"

	for _, c := range []*liveCluster{estimated, measured} {
		assert.Empty(t, c.review(t, id, "application", "{}", restart))
		assert.Empty(t, c.review(t, id, "application", "{}", "job: {parallelism: 6}"), "7 and 3 just fit")
		assert.Contains(t, c.review(t, id, "application", "", "{}"), "deny spec.taskManager: the 3 pods need 5 of cpu, and other pods use 8")
		assert.Contains(t, c.review(t, id, "blue-green", "{}", restart), "deny spec.template.spec.taskManager: the 3 pods need 5 of cpu, while the other side holds 5, and other pods use 3")
	}
	assert.Contains(t, measured.review(t, id, "application", "{}", "job: {parallelism: 8}"), "deny spec.taskManager: the 5 pods need 9 of cpu, and other pods use 3")
	assert.Contains(t, estimated.review(t, id, "application", "{}", "job: {parallelism: 8}"), "warn spec.taskManager: the 5 pods need 9")
}

func TestPodsNeedANodeThatTakesThem(t *testing.T) {
	node := func(text, requested string) namespace.Node {
		return namespace.Node{Node: fromYAML[*corev1.Node](t, text), Requested: fromYAML[corev1.ResourceList](t, requested)}
	}
	c := &liveCluster{
		pods: map[string][]*corev1.Pod{"orders": running(5, "1")},
		nodes: []namespace.Node{
			node("{metadata: {name: a}, status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}}", "{cpu: 6}"),
			node("{metadata: {name: b, labels: {pool: spot}}, spec: {taints: [{key: spot, effect: NoSchedule}]}, status: {allocatable: {cpu: 64, memory: 256Gi, pods: 110}}}", "{}"),
		},
	}
	const id = "node-capacity"
	for change, want := range map[string]string{
		"restartNonce: 1":       "",
		"job: {parallelism: 8}": "room for 3 of the 4 TaskManager pods",
		"podTemplate: {spec: {nodeSelector: {pool: gpu}}}":                                                "none of the 2 nodes matches",
		"podTemplate: {spec: {nodeSelector: {pool: spot}}}":                                               `"spot:NoSchedule"`,
		"podTemplate: {spec: {nodeSelector: {pool: spot}, tolerations: [{key: spot, operator: Exists}]}}": "",
		"taskManager: {resource: {memory: 40g}}":                                                          "large enough for its 40Gi of memory",
	} {
		got := c.review(t, id, "application", "{}", change)
		assert.Contains(t, got, want, change)
		assert.Equal(t, want == "", got == "", "%s: %s", change, got)
	}
	assert.Contains(t, c.review(t, id, "application", "", "{}"), "room for 1 of the 2 TaskManager pods", "a new job frees nothing")
}

func TestADryRunOutranksTheModel(t *testing.T) {
	limitRange := fromYAML[*corev1.LimitRange](t, "{spec: {limits: [{type: Container, max: {cpu: 1}}]}}")
	c := &liveCluster{limits: namespace.Limits{Ranges: []*corev1.LimitRange{limitRange}}}
	assert.NotEmpty(t, c.review(t, "limit-range", "application", "", "{}"))
	c.admission = namespace.Admission{Admitted: true}
	assert.Empty(t, c.review(t, "limit-range", "application", "", "{}"))

	c.admission = namespace.Admission{Refusal: "the label team\nis required.", Certain: true}
	assert.Equal(t, "deny spec.podTemplate: the API server refuses the JobManager's pod: the label team is required. Change the pod, or what refuses it [pod-admission]\n",
		c.review(t, "pod-admission", "application", "", "{}"))
}

func TestANamespaceThatNoOperatorWatchesDrawsAWarning(t *testing.T) {
	assert.Empty(t, (&liveCluster{}).review(t, "unwatched-namespace", "application", "", "{}"))
	elsewhere := config.NewOperator(release.V(1, 15), map[string]string{config.FlatConfigKey: "kubernetes.operator.watched.namespaces: bank"}, "")
	assert.Contains(t, (&liveCluster{operator: config.NewOperators([]*config.Operator{elsewhere}, nil).For("shop")}).review(t, "unwatched-namespace", "application", "", "{}"), "warn metadata.namespace")
}
