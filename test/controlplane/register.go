package controlplane

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

const configurationName = "flink-guard"

var ours = metav1.ListOptions{FieldSelector: "metadata.name=" + configurationName}

// Registration points the chart's webhook configurations at a server.
type Registration struct {
	URL    string // without /mutate or /validate
	CA     []byte
	Policy string // the server's policy file, which decides whether deletes fail closed
	Values string // further chart values, in YAML
	// Unjudged names a user whose writes get their defaults but skip validation.
	Unjudged string
}

// Register installs the chart's own webhook configurations, with only their addresses changed,
// in place of any earlier ones. It returns once the API server acts on them.
func (cp *ControlPlane) Register(ctx context.Context, r Registration) error {
	rendered, err := cp.renderWebhooks(r)
	if err != nil {
		return err
	}
	toURL := func(config *admissionv1.WebhookClientConfig) {
		*config = admissionv1.WebhookClientConfig{URL: new(r.URL + *config.Service.Path), CABundle: r.CA}
	}
	api := cp.Clientset.AdmissionregistrationV1()
	validatingYAML, mutatingYAML, mutates := strings.Cut(strings.TrimPrefix(rendered, "---\n"), "\n---\n")
	if mutates && strings.Contains(validatingYAML, "kind: MutatingWebhookConfiguration") {
		validatingYAML, mutatingYAML = mutatingYAML, validatingYAML
	}

	var validating admissionv1.ValidatingWebhookConfiguration
	if err := yaml.UnmarshalStrict([]byte(validatingYAML), &validating); err != nil {
		return err
	}
	for i := range validating.Webhooks {
		webhook := &validating.Webhooks[i]
		toURL(&webhook.ClientConfig)
		if r.Unjudged != "" {
			webhook.MatchConditions = append(webhook.MatchConditions,
				admissionv1.MatchCondition{Name: "judged", Expression: fmt.Sprintf("request.userInfo.username != %q", r.Unjudged)})
		}
	}
	if err := replace(ctx, api.ValidatingWebhookConfigurations(), &validating); err != nil {
		return err
	}
	if mutates {
		var mutating admissionv1.MutatingWebhookConfiguration
		if err := yaml.UnmarshalStrict([]byte(mutatingYAML), &mutating); err != nil {
			return err
		}
		for i := range mutating.Webhooks {
			toURL(&mutating.Webhooks[i].ClientConfig)
		}
		err = replace(ctx, api.MutatingWebhookConfigurations(), &mutating)
	} else {
		err = api.MutatingWebhookConfigurations().DeleteCollection(ctx, metav1.DeleteOptions{}, ours)
	}
	if err != nil {
		return err
	}
	return cp.Settle(ctx)
}

type writer[T any] interface {
	Get(context.Context, string, metav1.GetOptions) (T, error)
	Create(context.Context, T, metav1.CreateOptions) (T, error)
	Update(context.Context, T, metav1.UpdateOptions) (T, error)
}

// replace updates in place, so that no write slips through between one webhook and the next.
func replace[T metav1.Object](ctx context.Context, api writer[T], configuration T) error {
	stored, err := api.Get(ctx, configuration.GetName(), metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		_, err = api.Create(ctx, configuration, metav1.CreateOptions{})
	case err == nil:
		configuration.SetResourceVersion(stored.GetResourceVersion())
		_, err = api.Update(ctx, configuration, metav1.UpdateOptions{})
	}
	return err
}

// Unregister removes the webhook configurations, and returns once the API server has noticed.
func (cp *ControlPlane) Unregister(ctx context.Context) error {
	api := cp.Clientset.AdmissionregistrationV1()
	err := errors.Join(
		api.ValidatingWebhookConfigurations().DeleteCollection(ctx, metav1.DeleteOptions{}, ours),
		api.MutatingWebhookConfigurations().DeleteCollection(ctx, metav1.DeleteOptions{}, ours))
	if err != nil {
		return err
	}
	return cp.Settle(ctx)
}

func (cp *ControlPlane) renderWebhooks(r Registration) (string, error) {
	var policy struct {
		Rules     map[string]any   `json:"rules,omitempty"`
		Overrides []map[string]any `json:"overrides,omitempty"`
	}
	if err := yaml.Unmarshal([]byte(r.Policy), &policy); err != nil {
		return "", fmt.Errorf("reading the policy: %w", err)
	}
	policyJSON, err := json.Marshal(policy)
	if err != nil {
		return "", err
	}
	result := cp.Helm(r.Values, "template", configurationName, Path("charts", "flink-guard"), "--namespace", "flink-guard",
		"--show-only", "templates/webhooks.yaml", "--skip-schema-validation", "--values", "-", "--set-json", "policy="+string(policyJSON))
	return result.Stdout, result.Err()
}
