package doctor

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

//go:embed probe.yaml
var probeManifest []byte

// probe asks for a dry run of a FlinkDeployment that could never start.
func (e *examination) probe(ctx context.Context, in installation, installed *policy.Policy) {
	p, evidence := e.part("probe"), e.namespaceEvidence(ctx)
	selector, _ := metav1.LabelSelectorAsSelector(in.validator.NamespaceSelector) // The API server stores only valid ones.
	if namespace, outcome := workload.GetNamespace(evidence, e.Namespace); outcome == lookup.Found && !selector.Matches(labels.Set(namespace.Labels)) {
		p.say(Unchecked, "the webhook's namespaceSelector (%s) leaves out namespace %s", selector, e.Namespace).fix(chooseNamespace)
		return
	}
	e.warnings = nil
	err := e.sendProbe(ctx, in.validator.ObjectSelector)
	if err != nil {
		e.explainRefusal(p, err)
		return
	}
	switch warned := slices.ContainsFunc(e.warnings, e.namesARule); {
	case !warned:
		p.say(Broken, "a FlinkDeployment that cannot start was admitted in namespace %s without a warning", e.Namespace).
			fix("check that the webhook is up, that its rules and matchConditions do not skip your requests, and that the policy does not exempt the namespace")
	case installed.For(e.Namespace, evidence).Mode == policy.ModeWarn:
		p.say(Warning, "the webhook answered, but mode is warn in namespace %s, so nothing is denied", e.Namespace).
			fix("set mode: enforce in the policy when you are ready")
	default:
		p.say(Warning, "the webhook answered, but only warned of a FlinkDeployment that cannot start").
			fix("its pods run with mode: warn or with those rules relaxed; a new policy takes up to two minutes to reach them")
	}
}

const chooseNamespace = "pass --namespace with one where Flink jobs run and you may create them"

func (e *examination) explainRefusal(p part, err error) {
	switch message := err.Error(); {
	case strings.Contains(message, `admission webhook "`+validatorName+`" denied`):
		p.say(OK, "a dry run of a broken FlinkDeployment in namespace %s was refused", e.Namespace)
	case strings.Contains(message, "failed calling webhook") && strings.Contains(message, `.flink-guard.io"`):
		p.say(Broken, "the API server cannot call the webhook, so changes to Flink resources fail: %v", err).
			fix("fix what is broken above; if nothing is, let the control plane reach the pods' port: see Managed clusters in docs/install.md")
	case apierrors.IsNotFound(err) && !strings.Contains(message, "namespaces"):
		p.say(Warning, "the FlinkDeployment CRD is not installed, so there is nothing to guard yet").fix("install the Flink operator")
	default:
		p.say(Unchecked, "the probe was stopped before flink-guard could answer: %v", err).fix(chooseNamespace)
	}
}

func (e *examination) sendProbe(ctx context.Context, optIn *metav1.LabelSelector) error {
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal(probeManifest, &object.Object); err != nil {
		return err
	}
	object.SetLabels(labelsMatching(optIn))
	resource := api.KindDeployment.Resource()
	_, err := e.api.Resource(resource).Namespace(e.Namespace).Create(ctx, object, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	return err
}

// labelsMatching returns the labels with which an object opts in to a selector.
func labelsMatching(selector *metav1.LabelSelector) map[string]string {
	matching := labels.Merge(selector.MatchLabels, nil)
	for _, term := range selector.MatchExpressions {
		switch term.Operator {
		case metav1.LabelSelectorOpIn:
			matching[term.Key] = term.Values[0]
		case metav1.LabelSelectorOpExists:
			matching[term.Key] = "true"
		case metav1.LabelSelectorOpNotIn, metav1.LabelSelectorOpDoesNotExist:
		}
	}
	return matching
}

func (e *examination) namesARule(warning string) bool {
	return slices.ContainsFunc(e.Rules, func(r rule.Rule) bool { return strings.Contains(warning, "["+r.ID+"]") })
}

// warningLog keeps the warnings that come with the API server's answers.
type warningLog []string

func (w *warningLog) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	*w = append(*w, text)
}
