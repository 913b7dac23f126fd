package doctor

import (
	"context"
	"slices"

	registration "k8s.io/api/admissionregistration/v1"
)

type service struct {
	Spec struct {
		ExternalName string            `json:"externalName"`
		Ports        []servicePort     `json:"ports"`
		Selector     map[string]string `json:"selector"`
	} `json:"spec"`
}

type servicePort struct {
	Port int32 `json:"port"`
}

type endpointSlice struct {
	AddressType string `json:"addressType"`
	Endpoints   []struct {
		Conditions struct {
			Ready *bool `json:"ready"` // nil means ready
		} `json:"conditions"`
	} `json:"endpoints"`
}

func (e *examination) checkService(ctx context.Context, entry registration.ValidatingWebhook) {
	p, target := e.part("service"), entry.ClientConfig.Service
	if target == nil {
		p.say(OK, "the API server calls %s", *entry.ClientConfig.URL)
		return
	}
	key := target.Namespace + "/" + target.Name
	found, err := get[service](ctx, e.api, services, key)
	switch {
	case err != nil:
		p.unreadable(err, "Service", key)
		return
	case found.Spec.ExternalName != "":
		p.say(OK, "%s is an ExternalName for %s", key, found.Spec.ExternalName)
		return
	case !slices.Contains(found.Spec.Ports, servicePort{*target.Port}):
		p.say(Broken, "the API server calls port %d, which %s does not have", *target.Port, key).fix(reinstall)
		return
	}
	switch ready, err := e.readyPods(ctx, target.Namespace, target.Name); {
	case err != nil:
		p.unreadable(err, "the endpoints of", key)
	case ready == 0:
		p.say(Broken, "%s has no ready pod", key).
			fix("see why with: kubectl -n %s describe pods -l app.kubernetes.io/name=%s", target.Namespace, found.Spec.Selector["app.kubernetes.io/name"])
	case ready == 1:
		p.say(Warning, "%s has one ready pod, so losing it stops the webhook", key).fix("run two replicas")
	default:
		p.say(OK, "%s has %d ready pods", key, ready)
	}
}

func (e *examination) readyPods(ctx context.Context, namespace, service string) (int, error) {
	found, err := list[endpointSlice](ctx, e.api.Resource(endpointSlices).Namespace(namespace), "kubernetes.io/service-name="+service)
	// A dual-stack Service lists each pod once per address family.
	byFamily, most := map[string]int{}, 0
	for _, slice := range found {
		for _, endpoint := range slice.Endpoints {
			if ready := endpoint.Conditions.Ready; ready == nil || *ready {
				byFamily[slice.AddressType]++
				most = max(most, byFamily[slice.AddressType])
			}
		}
	}
	return most, err
}
