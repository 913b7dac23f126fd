package namespace

import (
	"math"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Group is some pods of one kind.
type Group struct {
	Role *workload.Role
	// Pod has the namespace's defaults.
	Pod *corev1.Pod
	// Count is how many the job asks for, and Least how many it can run on.
	Count, Least int64
}

// Demand is the pods of w, unless their size is unknown.
func Demand(w *workload.Workload, ranges []*corev1.LimitRange) (groups []Group, known bool) {
	const beyondAnyCluster = 1 << 20
	for _, role := range workload.Roles {
		p := pod.Of(w, role)
		if !p.Sized {
			return nil, false
		}
		count, counted := pod.Count(w, role)
		group := Group{Role: role, Pod: WithDefaults(p, ranges), Count: min(max(count, 1), beyondAnyCluster)}
		group.Least = group.Count
		switch {
		case !counted || (role == workload.TaskManager && w.Batch() && !w.Spec.Standalone()): // a batch job takes turns on one slot
			group.Count, group.Least = 1, 1
		case role == workload.JobManager, w.Is(workload.SessionCluster), w.Reactive(), w.Config.Get(config.Scheduler).Is("adaptive"),
			w.Config.Bool(config.AutoscalerEnabled) != truth.No:
			group.Least = 1
		default:
			needed, _ := w.NeededTaskManagers() // the job runs without its reserve
			group.Least = min(group.Count, needed)
		}
		groups = append(groups, group)
	}
	return groups, true
}

// Held is the pods that a stored cluster has now. They are measured if a source lists pods, and else taken from its spec.
// old may be nil.
func Held(w, old *workload.Workload, ranges []*corev1.LimitRange) (groups []Group, measured bool) {
	if old == nil {
		return nil, true
	}
	if byCluster, outcome := AskPods.Ask(w.Evidence, w.Resource.Metadata.Namespace); outcome == lookup.Found {
		for _, name := range w.ClusterNames() {
			for _, running := range byCluster[name] {
				groups = append(groups, Group{Pod: running, Count: 1, Least: 1})
			}
		}
		return groups, true
	}
	if old.Spec.Job.Suspended() {
		return nil, false // its JobManager may still be there
	}
	groups, _ = Demand(old, ranges)
	return groups, false
}

// milli is an amount in thousandths. A float holds any sum, and is exact up to 8 TiB and for whole mebibytes beyond.
func milli(q resource.Quantity) float64 {
	if approximate := q.AsApproximateFloat64(); approximate > 1e12 {
		return approximate * 1000
	}
	return float64(q.MilliValue())
}

// Amount words thousandths of a resource as Kubernetes would.
func Amount(name corev1.ResourceName, thousandths float64) string {
	text := string(name)
	switch inBytes := strings.HasSuffix(text, "memory") || strings.HasSuffix(text, "storage") || strings.Contains(text, "hugepages-"); {
	case inBytes && thousandths < 1e21:
		return resource.NewQuantity(int64(math.Ceil(thousandths/1000/(1<<20)))<<20, resource.BinarySI).String()
	default:
		return strconv.FormatFloat(thousandths/1000, 'f', -1, 64)
	}
}
