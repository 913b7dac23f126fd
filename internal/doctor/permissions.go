package doctor

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/policy"
)

type deployment struct {
	Spec struct {
		Template struct {
			Spec struct {
				ServiceAccountName string `json:"serviceAccountName"`
				Volumes            []struct {
					ConfigMap struct {
						Name  string `json:"name"`
						Items []struct {
							Key string `json:"key"`
						} `json:"items"`
					} `json:"configMap"`
				} `json:"volumes"`
			} `json:"spec"`
		} `json:"template"`
	} `json:"spec"`
}

// checkPermissions matters because a webhook that lacks a right still serves, but checks less.
func (e *examination) checkPermissions(ctx context.Context, in installation, operator policy.Operator) {
	p, service := e.part("permissions"), in.validator.ClientConfig.Service
	if service == nil {
		return
	}
	selector := "app.kubernetes.io/name=flink-guard," + instanceLabel + "=" + in.Labels[instanceLabel]
	found, err := list[deployment](ctx, e.api.Resource(deployments).Namespace(service.Namespace), selector)
	if err != nil {
		p.unreadable(err, "the Deployments in", service.Namespace)
		return
	}
	if len(found) == 0 {
		p.say(Broken, "namespace %s has no Deployment labelled %s", service.Namespace, selector).fix(reinstall)
		return
	}
	account := cmp.Or(found[0].Spec.Template.Spec.ServiceAccountName, "default")
	needs := []kube.Action{
		{Verb: "create", Group: "authorization.k8s.io", Resource: "subjectaccessreviews"},
		{Verb: "get", Resource: "serviceaccounts"},
		{Verb: "get", Resource: "persistentvolumeclaims"},
		{Verb: "list", Resource: "limitranges"},
		{Verb: "watch", Resource: "limitranges"},
		{Verb: "list", Resource: "resourcequotas"},
		{Verb: "watch", Resource: "resourcequotas"},
	}
	for _, watched := range fleet.Watched(operator) {
		for _, verb := range []string{"get", "list", "watch"} {
			needs = append(needs, kube.Action{Verb: verb, Group: watched.Group, Resource: watched.Resource, Namespace: watched.Namespace, Name: watched.Name})
		}
	}
	var lacking []string
	for _, need := range needs {
		what := " " + path.Join(need.Namespace, need.Resource, need.Name)
		if len(lacking) > 0 && strings.HasSuffix(lacking[len(lacking)-1], what) {
			continue // one missing verb is enough to name
		}
		allowed, err := e.cluster.May(ctx, service.Namespace, account, need)
		if err != nil {
			p.say(Unchecked, "cannot ask what the webhook may do: %v", err)
			return
		}
		if !allowed {
			lacking = append(lacking, need.Verb+what)
		}
	}
	if len(lacking) > 0 {
		p.say(Broken, "ServiceAccount %s/%s may not %s", service.Namespace, account, strings.Join(lacking, ", ")).fix(reinstall)
		return
	}
	p.say(OK, "ServiceAccount %s/%s may read all that the rules need", service.Namespace, account)
}
