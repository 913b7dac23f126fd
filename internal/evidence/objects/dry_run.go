package objects

import (
	"context"
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// coveredRefusals are the API server's reasons that rules find in the objects themselves, where files can override them.
var coveredRefusals = []string{
	"exceeded quota", "failed quota", "status unknown for quota", "violates PodSecurity", " usage per ", " limit to request ratio per ",
	"error looking up service account", "because it is being terminated", "must be less than or equal to",
}

// DryRun sends a pod that the API server then discards.
func (l *Live) DryRun(ctx context.Context, p *pod.Pod) (namespace.Admission, error) {
	if !l.options.DryRun {
		return namespace.Admission{}, lookup.ErrUnknown
	}
	ctx, cancel := context.WithTimeout(ctx, l.timeout)
	defer cancel()
	object := p.Object()
	object.APIVersion, object.Kind = "v1", "Pod"
	object.ObjectMeta = metav1.ObjectMeta{
		Name: p.Labels["app"] + "-dry-run", Namespace: p.Namespace, Labels: p.Labels, Annotations: p.Annotations,
		// Policies often refuse a pod that no controller owns, and Flink's all have one.
		OwnerReferences: []metav1.OwnerReference{{
			APIVersion: "apps/v1", Kind: "Deployment", Name: p.Labels["app"], UID: "00000000-0000-0000-0000-000000000000", Controller: new(true),
		}},
	}
	_, err := l.client.Create(ctx, kube.Core("pods", p.Namespace, ""), true, object)
	if err == nil {
		return namespace.Admission{Admitted: true}, nil
	}
	status, answered := errors.AsType[*apierrors.StatusError](err)
	if !answered || status.ErrStatus.Code >= 500 || apierrors.IsTooManyRequests(err) || apierrors.IsUnauthorized(err) {
		return namespace.Admission{}, err
	}
	reason := status.ErrStatus.Message
	switch {
	case strings.Contains(reason, `cannot create resource "pods"`):
		return namespace.Admission{}, l.optional(err, "the cluster's other admission policies were", "create pods, for a dry run")
	case strings.Contains(reason, "does not support dry run"):
		return namespace.Admission{}, err
	case apierrors.IsNotFound(err), apierrors.IsAlreadyExists(err),
		slices.ContainsFunc(coveredRefusals, func(covered string) bool { return strings.Contains(reason, covered) }):
		return namespace.Admission{}, nil
	}
	for _, start := range [...]string{`pods "` + object.Name + `" is forbidden: `, `Pod "` + object.Name + `" is invalid: `} {
		reason = strings.TrimPrefix(reason, start)
	}
	absent := strings.Contains(reason, "no PriorityClass") || strings.Contains(reason, "RuntimeClass")
	return namespace.Admission{Refusal: withoutValues(reason, p), Certain: !absent}, nil
}

// withoutValues hides the pod's credentials, which a policy's message may quote.
func withoutValues(text string, p *pod.Pod) string {
	for container := range p.Containers() {
		for _, variable := range container.Env {
			if redact.IsCredential(variable.Name, variable.Value) {
				text = strings.ReplaceAll(text, variable.Value, redact.Hidden)
			}
		}
	}
	return text
}
