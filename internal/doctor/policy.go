package doctor

import (
	"context"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/policy"
)

// checkPolicy returns the installed policy, or nil if it cannot be known.
func (e *examination) checkPolicy(ctx context.Context, in installation) *policy.Policy {
	p, key := e.part("policy"), in.Annotations[kube.PolicyAnnotation]
	if key == "" {
		p.say(Warning, "%s has no %s annotation, so the policy cannot be found", in.Name, kube.PolicyAnnotation)
		return nil
	}
	configMap, err := get[struct {
		Data map[string]string `json:"data"`
	}](ctx, e.api, configMaps, key)
	if err != nil {
		p.unreadable(err, "ConfigMap", key)
		return nil
	}
	text, found := configMap.Data[kube.PolicyEntry]
	if !found {
		p.say(Broken, "ConfigMap %s has no entry %s", key, kube.PolicyEntry).fix(reinstall)
		return nil
	}
	installed, err := policy.Parse([]byte(text), e.Rules)
	if err != nil {
		p.say(Broken, "ConfigMap %s is not a valid policy: %s", key, strings.ReplaceAll(err.Error(), "\n", "; ")).
			fix("correct it: running pods keep their last good policy, but new ones will not start")
		return nil
	}
	settings := installed.For(e.Namespace, e.namespaceEvidence(ctx))
	p.say(OK, "ConfigMap %s gives namespace %s profile %s and mode %s", key, e.Namespace, settings.Profile, settings.Mode)
	var refs []api.Ref
	listed := false
	if len(installed.Exemptions()) > 0 {
		refs, listed = e.allResources(ctx)
	}
	for _, remark := range installed.IdleExemptions(refs, listed, e.Now) {
		p.say(Warning, "%s", remark)
	}
	return installed
}

// allResources gives none unless every kind can be listed.
func (e *examination) allResources(ctx context.Context) (refs []api.Ref, listed bool) {
	for _, kind := range api.Kinds {
		objects, err := list[metav1.PartialObjectMetadata](ctx, e.api.Resource(kind.Resource()), "")
		if err != nil && !apierrors.IsNotFound(err) {
			return nil, false
		}
		for _, object := range objects {
			refs = append(refs, api.Ref{Kind: kind, Namespace: object.Namespace, Name: object.Name})
		}
	}
	return refs, true
}

// namespaceEvidence holds the labels of the probe's namespace, if they can be read.
func (e *examination) namespaceEvidence(ctx context.Context) *lookup.Evidence {
	index := fleet.NewIndex()
	namespace, err := get[struct {
		Metadata struct {
			Labels map[string]string `json:"labels"`
		} `json:"metadata"`
	}](ctx, e.api, namespaces, "/"+e.Namespace)
	if err == nil {
		index.SetNamespace(e.Namespace, workload.Namespace{Labels: namespace.Metadata.Labels})
	}
	return workload.Among(ctx, index)
}
