package doctor

import (
	"context"
	"slices"
	"strings"

	registration "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

const (
	validatorName = "validate.flink-guard.io"
	instanceLabel = "app.kubernetes.io/instance"

	// The chart leaves these on the validating configuration, each as namespace/name.
	secretAnnotation      = "flink-guard.io/secret"
	certificateAnnotation = "flink-guard.io/certificate"
)

// configuration fits mutating webhooks too, which have every field of validating ones.
type configuration struct {
	Metadata metav1.ObjectMeta                `json:"metadata"`
	Webhooks []registration.ValidatingWebhook `json:"webhooks"`
}

func isOurs(w registration.ValidatingWebhook) bool {
	return strings.HasSuffix(w.Name, ".flink-guard.io")
}

// installation is one release of the chart.
type installation struct {
	metav1.ObjectMeta // of the validating configuration
	validator         registration.ValidatingWebhook
	webhooks          []registration.ValidatingWebhook // all of them, the mutator included
	mutating          string                           // the mutating configuration's name, if there is one
}

func (e *examination) findInstallations(ctx context.Context) ([]installation, error) {
	validating, err := list[configuration](ctx, e.api.Resource(validatingConfigurations), "")
	if err != nil {
		return nil, err
	}
	mutating, err := list[configuration](ctx, e.api.Resource(mutatingConfigurations), "")
	if err != nil {
		return nil, err
	}
	var found []installation
	for _, v := range validating {
		at := slices.IndexFunc(v.Webhooks, func(w registration.ValidatingWebhook) bool { return w.Name == validatorName })
		if at < 0 {
			continue
		}
		in := installation{ObjectMeta: v.Metadata, validator: v.Webhooks[at], webhooks: v.Webhooks}
		for _, m := range mutating {
			if m.Metadata.Labels[instanceLabel] == in.Labels[instanceLabel] && slices.ContainsFunc(m.Webhooks, isOurs) {
				in.mutating, in.webhooks = m.Metadata.Name, slices.Concat(in.webhooks, m.Webhooks)
			}
		}
		found = append(found, in)
	}
	if len(found) == 0 {
		e.part("webhooks").say(Broken, "no ValidatingWebhookConfiguration has the webhook %s, so nothing is checked", validatorName).
			fix("install flink-guard; if it is installed, %s", reinstall)
	}
	return found, nil
}

func (e *examination) checkWebhooks(in installation) {
	p := e.part("webhooks")
	if in.mutating == "" {
		p.say(OK, "%s validates; there is no mutating configuration, so no defaults are filled", in.Name)
	} else {
		p.say(OK, "%s validates and %s fills defaults", in.Name, in.mutating)
	}
	for _, kind := range api.RunningKinds {
		for _, operation := range []registration.OperationType{registration.Create, registration.Update} {
			if !receives(in.validator, kind, operation) {
				p.say(Broken, "%s is not sent %s of %s", validatorName, operation, kind.Plural()).fix(reinstall)
			}
		}
	}
	if policy := in.validator.FailurePolicy; policy != nil && *policy == registration.Ignore {
		p.say(Warning, "failurePolicy is Ignore: while the webhook is down, everything is admitted")
	}
}

func receives(w registration.ValidatingWebhook, kind api.Kind, operation registration.OperationType) bool {
	return slices.ContainsFunc(w.Rules, func(r registration.RuleWithOperations) bool {
		return includes(r.APIGroups, api.Group) && includes(r.Resources, kind.Plural()) && includes(r.Operations, operation)
	})
}

func includes[T ~string](patterns []T, name T) bool {
	return slices.Contains(patterns, name) || slices.Contains(patterns, "*")
}
