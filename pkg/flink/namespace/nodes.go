package namespace

import (
	"maps"
	"math"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
)

// Placement is how a group's pods fare on today's nodes. Each count is at most the one before.
type Placement struct {
	Group
	// Selected nodes match the selector and the required affinity, Tolerated ones have no taint
	// in the way, and Large ones could hold one pod if they were empty.
	Selected, Tolerated, Large int
	// Taint is one that keeps the pods off a selected node.
	Taint corev1.Taint
	// Short is a resource that a tolerated node has too little of.
	Short corev1.ResourceName
	// Placed is how many of the pods find room.
	Placed int64
}

// Place fills the nodes with the new pods, after the held ones have left unless both sides run at once.
// It leaves out affinity between pods, spread constraints and volumes, so it may find room where the scheduler does not.
func (f Fit) Place(nodes []Node) (placements []Placement) {
	free := make(map[string]map[corev1.ResourceName]float64, len(nodes))
	for _, node := range nodes {
		room := make(map[corev1.ResourceName]float64, len(node.Status.Allocatable))
		for name, amount := range node.Status.Allocatable {
			if room[name] = milli(amount); f.Measured {
				room[name] -= milli(node.Requested[name])
			}
		}
		free[node.Name] = room
	}
	for _, held := range f.Held {
		if room := free[held.Pod.Spec.NodeName]; room != nil && !f.BothSides {
			for name, amount := range needs(held.Pod) {
				room[name] += amount
			}
		}
	}
	// The larger pods go first, so that a JobManager does not take the one place that a TaskManager fits.
	for _, group := range slices.Backward(f.New) {
		placements = append(placements, place(group, nodes, free))
	}
	return placements
}

func needs(p *corev1.Pod) map[corev1.ResourceName]float64 {
	all := map[corev1.ResourceName]float64{corev1.ResourcePods: 1000}
	for name, amount := range Requests(p) {
		if !amount.IsZero() {
			all[name] = milli(amount)
		}
	}
	return all
}

func place(group Group, nodes []Node, free map[string]map[corev1.ResourceName]float64) Placement {
	p, wanted, affinity := Placement{Group: group}, needs(group.Pod), nodeaffinity.GetRequiredNodeAffinity(group.Pod)
	names := slices.Sorted(maps.Keys(wanted))
	for _, node := range nodes {
		if selected, _ := affinity.Match(node.Node); !selected || (group.Pod.Spec.NodeName != "" && group.Pod.Spec.NodeName != node.Name) {
			continue
		}
		p.Selected++
		if taint, found := node.KeepsOff(&group.Pod.Spec); found {
			p.Taint = taint
			continue
		}
		p.Tolerated++
		if i := slices.IndexFunc(names, func(name corev1.ResourceName) bool { return wanted[name] > milli(node.Status.Allocatable[name]) }); i >= 0 {
			p.Short = names[i]
			continue
		}
		p.Large++
		room, fits := free[node.Name], float64(group.Count-p.Placed)
		for name, amount := range wanted {
			fits = max(min(fits, math.Floor(room[name]/amount)), 0)
		}
		for name, amount := range wanted {
			room[name] -= fits * amount
		}
		p.Placed += int64(fits)
	}
	return p
}

// KeepsOff finds a taint of n that p does not tolerate.
func (n Node) KeepsOff(p *corev1.PodSpec) (taint corev1.Taint, found bool) {
	binding := func(t *corev1.Taint) bool { return t.Effect != corev1.TaintEffectPreferNoSchedule }
	return scheduling.FindMatchingUntoleratedTaint(logr.Discard(), n.Spec.Taints, p.Tolerations, binding, true)
}

// Selected gives the nodes that a pod's selector and required affinity match. It is empty if no source lists nodes.
func Selected(e *lookup.Evidence, p *pod.Pod) []Node {
	nodes, _ := AskNodes.Ask(e, struct{}{})
	affinity := nodeaffinity.GetRequiredNodeAffinity(p.Object())
	return slices.DeleteFunc(slices.Clone(nodes), func(node Node) bool {
		selected, _ := affinity.Match(node.Node)
		return !selected
	})
}
