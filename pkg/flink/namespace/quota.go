package namespace

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
)

// Excess is a resource of a quota that the pods do not fit into. Amounts are in thousandths.
type Excess struct {
	Quota    string
	Resource corev1.ResourceName
	// Need is that of the new pods, and Others what the namespace uses besides the pods that they replace.
	Need, Others, Hard float64
	// Beside is what a blue/green deployment's other side holds meanwhile.
	Beside float64
	// Planned is what the other clusters of the same commit add. It is negative if they shrink.
	Planned float64
	// Certain is false if the job can run on fewer pods, or if what the old pods free is only estimated.
	Certain bool
}

// Fit describes one start of a cluster's pods.
type Fit struct {
	// Of is the cluster, and Commit those that are applied with it.
	Of        api.Ref
	Commit    *Commit
	New, Held []Group
	// Measured is true when Held is what really runs.
	Measured bool
	// BothSides is true when the new pods start before the held ones stop.
	BothSides bool
	// Second asks about a later start instead, beside a copy of the new pods.
	Second bool
}

// Excesses lists the quotas that the new pods would exceed, each with the resource that is furthest over.
func (f Fit) Excesses(quotas []*corev1.ResourceQuota) (excesses []Excess) {
	for _, quota := range quotas {
		var worst Excess
		for _, name := range slices.Sorted(maps.Keys(quota.Spec.Hard)) {
			e, over := f.excess(quota, name)
			if over && (worst.Quota == "" || (e.Certain && !worst.Certain) || (e.Certain == worst.Certain && e.Total()*worst.Hard > worst.Total()*e.Hard)) {
				worst = e
			}
		}
		if worst.Quota != "" {
			excesses = append(excesses, worst)
		}
	}
	return excesses
}

// Total is the quota that would be enough.
func (e Excess) Total() float64 { return e.Need + e.Others + e.Beside + e.Planned }

func (f Fit) excess(quota *corev1.ResourceQuota, name corev1.ResourceName) (Excess, bool) {
	need, least := charge(f.New, quota, name)
	held, _ := charge(f.Held, quota, name)
	e := Excess{Quota: quota.Name, Resource: name, Need: need, Hard: milli(quota.Spec.Hard[name])}
	e.Others = max(milli(quota.Status.Used[name])-held, 0)
	if f.BothSides {
		e.Beside = held
	} else if f.Second {
		e.Beside = need
	}
	planned := f.Commit.growthOfOthers(f.Of, quota, name)
	e.Planned = max(planned.full, -e.Others)
	_, counted := quota.Status.Used[name]
	switch {
	case need == 0 || e.Total() <= e.Hard:
		return e, false
	case need <= held && e.Beside == 0 && e.Total()-e.Planned <= e.Hard: // it is for those that grow to hear of it
		return e, false
	case least > e.Hard:
		e.Certain = true
	case f.Measured || (f.BothSides && counted):
		e.Certain = least+e.Others+e.Beside+planned.least > e.Hard
	case need <= held && need <= e.Hard && e.Beside == 0:
		return e, false // the pods ask for no more than they had, so the rest may be theirs too
	default:
		e.Certain = !counted && least+planned.least > e.Hard
	}
	return e, true
}

// charge is what the groups count towards one resource of a quota, at their full and at their least number.
func charge(groups []Group, quota *corev1.ResourceQuota, name corev1.ResourceName) (full, least float64) {
	for _, group := range groups {
		if !inScope(group.Pod, quota) {
			continue
		}
		var each float64
		if limited, isLimit := strings.CutPrefix(string(name), "limits."); isLimit && !strings.Contains(limited, "/") {
			each = milli(resourcehelper.PodLimits(group.Pod, resourcehelper.PodResourcesOptions{})[corev1.ResourceName(limited)])
		} else if name == corev1.ResourcePods || name == "count/pods" {
			each = 1000
		} else if requested, isRequest := strings.CutPrefix(string(name), "requests."); isRequest || !strings.Contains(requested, "/") {
			each = milli(Requests(group.Pod)[corev1.ResourceName(requested)])
		}
		full, least = full+each*float64(group.Count), least+each*float64(group.Least)
	}
	return full, least
}

// inScope reports whether a quota counts a pod. Flink's pods always have requests, so none is BestEffort.
func inScope(p *corev1.Pod, quota *corev1.ResourceQuota) bool {
	var terms []corev1.ScopedResourceSelectorRequirement
	for _, scope := range quota.Spec.Scopes {
		terms = append(terms, corev1.ScopedResourceSelectorRequirement{ScopeName: scope, Operator: corev1.ScopeSelectorOpExists})
	}
	if quota.Spec.ScopeSelector != nil {
		terms = append(terms, quota.Spec.ScopeSelector.MatchExpressions...)
	}
	return !slices.ContainsFunc(terms, func(term corev1.ScopedResourceSelectorRequirement) bool { return !matchesScope(p, term) })
}

func matchesScope(p *corev1.Pod, term corev1.ScopedResourceSelectorRequirement) bool {
	switch class := p.Spec.PriorityClassName; term.ScopeName {
	case corev1.ResourceQuotaScopeTerminating:
		return p.Spec.ActiveDeadlineSeconds != nil
	case corev1.ResourceQuotaScopeNotTerminating:
		return p.Spec.ActiveDeadlineSeconds == nil
	case corev1.ResourceQuotaScopeNotBestEffort:
		return true
	case corev1.ResourceQuotaScopePriorityClass:
		// A pod that names no class may be given the cluster's default one, so it is not known to match.
		listed := slices.Contains(term.Values, class)
		return class != "" && (term.Operator == corev1.ScopeSelectorOpExists ||
			(term.Operator == corev1.ScopeSelectorOpIn && listed) || (term.Operator == corev1.ScopeSelectorOpNotIn && !listed))
	}
	return false
}

// Unstated finds a container that lacks a request or limit which a quota makes every container state.
func Unstated(p *corev1.Pod, quota *corev1.ResourceQuota) (container string, name corev1.ResourceName) {
	if !inScope(p, quota) || resourcehelper.IsPodLevelResourcesSet(p) {
		return "", ""
	}
	for _, name := range [...]corev1.ResourceName{"cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"} {
		if _, tracked := quota.Spec.Hard[name]; !tracked {
			continue
		}
		for _, c := range slices.Concat(p.Spec.Containers, p.Spec.InitContainers) {
			stated, short := c.Resources.Requests, strings.TrimPrefix(string(name), "requests.")
			if limited, isLimit := strings.CutPrefix(short, "limits."); isLimit {
				stated, short = c.Resources.Limits, limited
			}
			if _, has := stated[corev1.ResourceName(short)]; !has && c.Name != pod.MainContainer {
				return c.Name, name
			}
		}
	}
	return "", ""
}
