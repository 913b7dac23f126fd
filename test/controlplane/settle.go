package controlplane

import (
	"context"
	"errors"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
)

// Settle returns once the API server acts on every change made so far to webhook configurations.
// It learns of them in order, through one watch for each kind, so Settle adds a marker of each
// kind and waits for that to take effect. No request reaches the webhook under test.
func (cp *ControlPlane) Settle(ctx context.Context) error {
	api := cp.Clientset.AdmissionregistrationV1()

	m := newMarker()
	_, err := api.ValidatingWebhookConfigurations().Create(ctx, &admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: m.metadata, Webhooks: []admissionv1.ValidatingWebhook{m.webhook},
	}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	err = errors.Join(cp.await(ctx, m), api.ValidatingWebhookConfigurations().Delete(ctx, m.metadata.Name, metav1.DeleteOptions{}))
	if err != nil {
		return err
	}

	m = newMarker()
	_, err = api.MutatingWebhookConfigurations().Create(ctx, &admissionv1.MutatingWebhookConfiguration{
		ObjectMeta: m.metadata,
		Webhooks: []admissionv1.MutatingWebhook{{
			Name: m.webhook.Name, ClientConfig: m.webhook.ClientConfig, Rules: m.webhook.Rules, ObjectSelector: m.webhook.ObjectSelector,
			SideEffects: m.webhook.SideEffects, AdmissionReviewVersions: m.webhook.AdmissionReviewVersions,
		}},
	}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	return errors.Join(cp.await(ctx, m), api.MutatingWebhookConfigurations().Delete(ctx, m.metadata.Name, metav1.DeleteOptions{}))
}

// A marker is a webhook for one ConfigMap. Its Service does not exist, so it refuses that without a call.
type marker struct {
	metadata metav1.ObjectMeta
	webhook  admissionv1.ValidatingWebhook
}

func newMarker() marker {
	name := "marker-" + rand.String(8)
	labels := map[string]string{"marker": name}
	return marker{
		metadata: metav1.ObjectMeta{Name: name, Labels: labels},
		webhook: admissionv1.ValidatingWebhook{
			Name:         name + ".flink-guard.test",
			ClientConfig: admissionv1.WebhookClientConfig{Service: &admissionv1.ServiceReference{Namespace: metav1.NamespaceDefault, Name: name}},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Create},
				Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"configmaps"}},
			}},
			ObjectSelector:          &metav1.LabelSelector{MatchLabels: labels},
			SideEffects:             new(admissionv1.SideEffectClassNone),
			AdmissionReviewVersions: []string{"v1"},
		},
	}
}

func (cp *ControlPlane) await(ctx context.Context, m marker) error {
	return Until(ctx, func() error {
		_, err := cp.Clientset.CoreV1().ConfigMaps(metav1.NamespaceDefault).Create(ctx,
			&corev1.ConfigMap{ObjectMeta: m.metadata}, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		if err != nil && strings.Contains(err.Error(), m.webhook.Name) {
			return nil
		}
		return errors.Join(errors.New("the API server has not noticed a new webhook configuration"), err)
	})
}
