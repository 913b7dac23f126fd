package doctor

import (
	"context"
	"slices"
	"strings"

	registration "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
)

// rehearserName is the entry that waits for a rehearsal. Its twin has the secret path, and is never looked at.
const rehearserName = "rehearse.flink-guard.io"

// plainCluster is what is tried in a namespace without a FlinkDeployment. It passes every level of Pod Security.
const plainCluster = `
flinkVersion: v1_20
image: flink:1.20.1
serviceAccount: default
jobManager: {resource: {cpu: 1, memory: 2g}}
taskManager: {resource: {cpu: 1, memory: 2g}}
podTemplate:
  spec:
    containers:
      - name: flink-main-container
        securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}`

// checkRehearsals says nothing if they are off.
func (e *examination) checkRehearsals(ctx context.Context, in installation) {
	at := slices.IndexFunc(in.webhooks, func(w registration.ValidatingWebhook) bool { return w.Name == rehearserName })
	if at < 0 {
		return
	}
	p, entry := e.part("rehearsals"), in.webhooks[at]
	where, tried := "every guarded namespace", []string{e.Namespace}
	// The chart puts its list last, after the terms of webhook.namespaceSelector.
	for _, term := range entry.NamespaceSelector.MatchExpressions {
		if term.Key == corev1.LabelMetadataName && term.Operator == metav1.LabelSelectorOpIn {
			where, tried = strings.Join(term.Values, ", "), term.Values
		}
	}
	p.say(OK, "they are on in %s", where)
	e.checkService(ctx, entry)
	for _, namespace := range tried {
		if e.mayTendPods(ctx, p, entry.ClientConfig.Service, namespace) {
			e.probeRehearsal(ctx, p, namespace)
		}
	}
}

// mayTendPods asks for the rights that a dry run does not use. The chart names the account like its Service.
func (e *examination) mayTendPods(ctx context.Context, p part, service *registration.ServiceReference, namespace string) bool {
	if service == nil {
		return true
	}
	for _, verb := range []string{"patch", "delete"} {
		if allowed, err := e.cluster.May(ctx, service.Namespace, service.Name, kube.Action{Verb: verb, Resource: "pods", Namespace: namespace}); err == nil && !allowed {
			p.say(Broken, "ServiceAccount %s/%s may not %s pods in namespace %s", service.Namespace, service.Name, verb, namespace).fix(reinstall)
			return false
		}
	}
	return true
}

// probeRehearsal has the webhook make a dry run of a pod. One of the namespace's own specs shows best what its policies let through.
func (e *examination) probeRehearsal(ctx context.Context, p part, namespace string) {
	flinkDeployments, spec := e.api.Resource(api.KindDeployment.Resource()).Namespace(namespace), any(nil)
	_ = yaml.Unmarshal([]byte(plainCluster), &spec)
	if stored, err := flinkDeployments.List(ctx, metav1.ListOptions{Limit: 1}); err == nil && len(stored.Items) > 0 {
		spec = stored.Items[0].Object["spec"]
	}
	object := &unstructured.Unstructured{Object: map[string]any{"apiVersion": api.APIVersion, "kind": string(api.KindDeployment), "spec": spec}}
	object.SetGenerateName("flink-guard-doctor-")
	unstructured.RemoveNestedField(object.Object, "spec", "job", "state") // a suspended job is not rehearsed
	e.warnings = nil
	// The answer comes even if the copy is denied, as for sharing the original's state.
	_, err := flinkDeployments.Create(ctx, object, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldManager: running.ProbeManager})
	switch reason, answered := rehearsal.ReadProbe(e.warnings); {
	case answered && reason == "":
		p.say(OK, "one can start in namespace %s", namespace)
	case answered:
		p.say(Warning, "none can start in namespace %s: %s", namespace, reason).fix("until that is mended, changes there are admitted with a warning")
	case err == nil || strings.Contains(err.Error(), validatorName+`" denied`) || strings.Contains(err.Error(), rehearserName):
		p.say(Broken, "the replicas that rehearse gave no answer in namespace %s%s", namespace, failedCall(err)).
			fix("fix what is broken above; if nothing is, check that webhook.namespaceSelector takes in the namespace, and see the replicas' log")
	default:
		p.say(Unchecked, "a dry run in namespace %s was stopped before they could answer: %v", namespace, err)
	}
}

func failedCall(err error) string {
	if err == nil || !strings.Contains(err.Error(), rehearserName) {
		return ""
	}
	return ": " + err.Error()
}
