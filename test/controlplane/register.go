package controlplane

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

const configurationName = "flink-guard"

// Registration points the chart's webhook configurations at a server.
type Registration struct {
	URL    string // without /mutate or /validate
	CA     []byte
	Policy string // the server's policy file, which decides whether deletes fail closed
	Values string // further chart values, in YAML
}

// Register installs the chart's own webhook configurations, with only their addresses changed,
// in place of any earlier ones. It returns once the API server acts on them.
func (cp *ControlPlane) Register(ctx context.Context, r Registration) error {
	rendered, err := cp.renderWebhooks(r)
	if err != nil {
		return err
	}
	if err := cp.deleteConfigurations(ctx); err != nil {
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
		toURL(&validating.Webhooks[i].ClientConfig)
	}
	if _, err := api.ValidatingWebhookConfigurations().Create(ctx, &validating, metav1.CreateOptions{}); err != nil {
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
		if _, err := api.MutatingWebhookConfigurations().Create(ctx, &mutating, metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	return cp.Settle(ctx)
}

// Unregister removes the webhook configurations, and returns once the API server has noticed.
func (cp *ControlPlane) Unregister(ctx context.Context) error {
	if err := cp.deleteConfigurations(ctx); err != nil {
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

func (cp *ControlPlane) deleteConfigurations(ctx context.Context) error {
	api := cp.Clientset.AdmissionregistrationV1()
	ours := metav1.ListOptions{FieldSelector: "metadata.name=" + configurationName}
	return errors.Join(
		api.ValidatingWebhookConfigurations().DeleteCollection(ctx, metav1.DeleteOptions{}, ours),
		api.MutatingWebhookConfigurations().DeleteCollection(ctx, metav1.DeleteOptions{}, ours))
}
