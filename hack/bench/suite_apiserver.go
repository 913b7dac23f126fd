package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/sample"
)

//go:embed peer.yaml
var peerAdmissionPolicy string

// Each kind of admission has a namespace to itself in one API server.
var admissions = []struct{ namespace, name string }{
	{"none", "None"},
	{"in-process", "ValidatingAdmissionPolicy with ten checks"},
	{"idle", "Two webhooks that do nothing"},
	{"idle-matched", "The same, with the chart's matchConditions and a canned patch"},
	{"guarded", "flink-guard"},
}

// The applies differ in how much the mutator has to do.
var applies = []struct {
	name   string
	object func(namespace string) sample.Object
}{
	{"a new job that needs no default", func(namespace string) sample.Object {
		return placed(namespace, sample.Small, "new")
	}},
	{"a new image for a job that has a default", func(namespace string) sample.Object {
		return sample.Edited(liveJob(namespace), sample.NewImage)
	}},
	{"a new parallelism for that job", func(namespace string) sample.Object {
		return sample.Edited(liveJob(namespace), func(o sample.Object) { sample.At(sample.At(o, "spec"), "job")["parallelism"] = 2 })
	}},
	{"a new job that gets a default", func(namespace string) sample.Object {
		return sample.Edited(placed(namespace, sample.Small, "new"), func(o sample.Object) { delete(sample.Config(o), pin) })
	}},
}

const pin = "pipeline.max-parallelism"

// liveJob is the stored job of a namespace. Its pin counts as a default of ours.
func liveJob(namespace string) sample.Object {
	o := placed(namespace, sample.Typical, "live")
	sample.At(o, "metadata")["annotations"] = sample.Object{"flink-guard.io/defaulted": pin}
	return o
}

// throughAPIServer times what a user waits for: a server-side apply, as a dry run.
func (b *bench) throughAPIServer(ctx context.Context) error {
	cp, err := b.startAdmissions(ctx)
	if err != nil {
		return err
	}
	rows := make([][]string, len(admissions))
	for i, a := range admissions {
		rows[i] = []string{a.name}
	}
	for _, apply := range applies {
		var contenders []contender
		for _, a := range admissions {
			contenders = append(contenders, dryRunApply(ctx, cp, a.namespace, apply.object(a.namespace)))
		}
		took, err := compare(50*b.rounds, contenders...)
		if err != nil {
			return err
		}
		b.report.ratio("Dry-run apply of "+apply.name+", against a bare server with the same matchConditions and patch", took["guarded"], took["idle-matched"], 0)
		for i, a := range admissions {
			rows[i] = append(rows[i], fmt.Sprintf("%s (%s)", took[a.namespace], times(took[a.namespace].over(took["none"]))))
		}
	}
	b.report.endToEnd = rows
	return nil
}

// placed makes a resource in a namespace, named after it so that no two share state.
func placed(namespace string, resource func(name string) sample.Object, name string) sample.Object {
	o := resource(namespace + "-" + name)
	sample.At(o, "metadata")["namespace"] = namespace
	return o
}

func dryRunApply(ctx context.Context, cp *controlplane.ControlPlane, name string, o sample.Object) contender {
	object, body := &controlplane.Object{Object: o}, sample.JSON(o)
	return contender{name, func() (time.Duration, error) {
		start := time.Now()
		_, err := cp.Resource(object).Patch(ctx, object.GetName(), types.ApplyPatchType, body,
			metav1.PatchOptions{FieldManager: "bench", Force: new(true), DryRun: []string{metav1.DryRunAll}})
		return time.Since(start), err
	}}
}

func (b *bench) startAdmissions(ctx context.Context, flags ...string) (*controlplane.ControlPlane, error) {
	cp, err := b.startCluster(ctx)
	if err != nil {
		return nil, err
	}
	for _, a := range admissions {
		if err := errors.Join(furnishNamespace(cp, a.namespace, "flink"), store(ctx, cp, liveJob(a.namespace))); err != nil {
			return nil, err
		}
	}
	webhook, err := b.startWebhook(ctx, append(flags, "--kubeconfig", cp.Kubeconfig)...)
	if err != nil {
		return nil, err
	}
	bare, err := b.startBare(ctx)
	if err != nil {
		return nil, err
	}
	if err := cp.Kubectl(peerAdmissionPolicy, "create", "-f", "-").Err(); err != nil {
		return nil, err
	}
	if err := cp.Register(ctx, controlplane.Registration{URL: webhook.url, CA: b.tls.CA}); err != nil {
		return nil, err
	}
	if err := splitRegistration(ctx, cp, webhook, bare); err != nil {
		return nil, err
	}
	// Both that can refuse must be seen to.
	return cp, controlplane.Until(ctx, func() error {
		for _, namespace := range []string{"in-process", "guarded"} {
			bad := sample.Edited(placed(namespace, sample.Small, "bad"), sample.WithoutHA)
			if _, err := dryRunApply(ctx, cp, namespace, bad).sample(); err == nil {
				return errors.New("a job without HA was admitted to " + namespace)
			}
		}
		return nil
	})
}

// splitRegistration confines the chart's webhooks to one namespace, and gives
// two others copies that lead to the bare server.
func splitRegistration(ctx context.Context, cp *controlplane.ControlPlane, webhook, bare *server) error {
	api := cp.Clientset.AdmissionregistrationV1()
	validating, err := api.ValidatingWebhookConfigurations().Get(ctx, "flink-guard", metav1.GetOptions{})
	if err != nil {
		return err
	}
	mutating, err := api.MutatingWebhookConfigurations().Get(ctx, "flink-guard", metav1.GetOptions{})
	if err != nil {
		return err
	}
	validators, mutators := validating.Webhooks, mutating.Webhooks
	validating.Webhooks, mutating.Webhooks = nil, nil
	for namespace, target := range map[string]string{"guarded": webhook.url, "idle": bare.url, "idle-matched": bare.url + pinningPath} {
		confine := func(name *string, selector **metav1.LabelSelector, client *admissionv1.WebhookClientConfig, conditions *[]admissionv1.MatchCondition) {
			*name = namespace + "." + *name
			*selector = &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}}
			client.URL = new(strings.Replace(*client.URL, webhook.url, target, 1))
			if namespace == "idle" {
				*conditions = nil
			}
		}
		for _, w := range validators {
			confine(&w.Name, &w.NamespaceSelector, &w.ClientConfig, &w.MatchConditions)
			validating.Webhooks = append(validating.Webhooks, w)
		}
		for _, w := range mutators {
			confine(&w.Name, &w.NamespaceSelector, &w.ClientConfig, &w.MatchConditions)
			mutating.Webhooks = append(mutating.Webhooks, w)
		}
	}
	_, validatingErr := api.ValidatingWebhookConfigurations().Update(ctx, validating, metav1.UpdateOptions{})
	_, mutatingErr := api.MutatingWebhookConfigurations().Update(ctx, mutating, metav1.UpdateOptions{})
	return errors.Join(validatingErr, mutatingErr, cp.Settle(ctx))
}
