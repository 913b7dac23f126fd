package namespace

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// WithDefaults is the pod once the API server has filled in its containers' missing requests and limits.
func WithDefaults(p *pod.Pod, ranges []*corev1.LimitRange) *corev1.Pod {
	object := p.Object()
	for _, list := range [...]*[]corev1.Container{&object.Spec.Containers, &object.Spec.InitContainers} {
		*list = pod.WithRequests(*list)
		for i := range *list {
			wanted := &(*list)[i].Resources
			wanted.Limits = filled(wanted.Limits)
			for _, limits := range ranges {
				for _, item := range limits.Spec.Limits {
					if item.Type == corev1.LimitTypeContainer {
						// A stored LimitRange has these fallbacks written in. One from a file does not.
						wanted.Limits = filled(wanted.Limits, item.Default, item.Max)
						wanted.Requests = filled(wanted.Requests, item.DefaultRequest, item.Default, item.Max, item.Min)
					}
				}
			}
		}
	}
	return object
}

// filled takes each amount from the first list that has it.
func filled(lists ...corev1.ResourceList) corev1.ResourceList {
	all := corev1.ResourceList{}
	for _, list := range slices.Backward(lists) {
		maps.Copy(all, list)
	}
	return all
}

// Breach is a bound of a LimitRange that a pod does not keep.
type Breach struct {
	Range string
	// Container is empty for a bound on the whole pod.
	Container string
	Resource  corev1.ResourceName
	// Problem follows "its" or "the container's". Fix is what the pod could do.
	Problem, Fix string
}

// Breaches lists what the LimitRanges would refuse the pod for, at most one for each container and resource.
func Breaches(p *pod.Pod, ranges []*corev1.LimitRange) (breaches []Breach) {
	object := WithDefaults(p, ranges)
	check := func(name, container string, item *corev1.LimitRangeItem, requests, limits corev1.ResourceList) {
		for _, resource := range slices.Sorted(maps.Keys(filled(item.Min, item.Max, item.MaxLimitRequestRatio, item.Default))) {
			flinks := resource == corev1.ResourceCPU || resource == corev1.ResourceMemory
			if !p.Sized && flinks && (container == "" || container == pod.MainContainer) {
				continue
			}
			b := Breach{Range: name, Container: container, Resource: resource}
			b.Problem, b.Fix = outside(item, resource, requests, limits)
			if b.Problem != "" && !slices.ContainsFunc(breaches, func(known Breach) bool { return known.Container == container && known.Resource == resource }) {
				breaches = append(breaches, b)
			}
		}
	}
	const most = 10
	for _, limits := range ranges {
		for i := range limits.Spec.Limits {
			switch item := &limits.Spec.Limits[i]; item.Type {
			case corev1.LimitTypeContainer:
				for _, c := range slices.Concat(object.Spec.Containers, object.Spec.InitContainers) {
					if len(breaches) < most {
						check(limits.Name, c.Name, item, c.Resources.Requests, c.Resources.Limits)
					}
				}
			case corev1.LimitTypePod:
				check(limits.Name, "", item, Requests(object), resourcehelper.PodLimits(object, resourcehelper.PodResourcesOptions{}))
			}
		}
	}
	return breaches
}

// Requests is what the scheduler and quotas count for a pod.
func Requests(p *corev1.Pod) corev1.ResourceList {
	return resourcehelper.PodRequests(p, resourcehelper.PodResourcesOptions{})
}

func outside(item *corev1.LimitRangeItem, resource corev1.ResourceName, requests, limits corev1.ResourceList) (problem, fix string) {
	request, requested := requests[resource]
	limit, limited := limits[resource]
	name := redact.Plain(string(resource))
	if least, bounded := item.Min[resource]; bounded && (!requested || request.Cmp(least) < 0) {
		return fmt.Sprintf("%s request of %s is below the minimum of %s", name, &request, &least), "request at least " + least.String()
	}
	if most, bounded := item.Max[resource]; bounded && !limited {
		return fmt.Sprintf("%s has no limit, and the maximum is %s", name, &most), "set a limit of at most " + most.String()
	} else if bounded && limit.Cmp(most) > 0 {
		return fmt.Sprintf("%s limit of %s is above the maximum of %s", name, &limit, &most), "lower it to " + most.String()
	}
	if ratio, bounded := item.MaxLimitRequestRatio[resource]; bounded {
		if request.IsZero() || limit.IsZero() {
			return fmt.Sprintf("%s needs both a request and a limit", name), "set both"
		}
		if float64(limit.MilliValue())/float64(request.MilliValue())*1000 > float64(ratio.MilliValue()) {
			return fmt.Sprintf("%s limit of %s is more than %g times its request of %s", name, &limit, ratio.AsApproximateFloat64(), &request),
				"lower the limit or raise the request"
		}
	}
	if given, defaulted := filled(item.Default, item.Max)[resource]; item.Type == corev1.LimitTypeContainer && defaulted && limit.Cmp(given) == 0 && request.Cmp(limit) > 0 {
		return fmt.Sprintf("%s request of %s is above the default limit of %s", name, &request, &limit), "set a limit of its own"
	}
	return "", ""
}
