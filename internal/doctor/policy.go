package doctor

import (
	"context"
	"strings"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/policy"
)

const policyEntry = "policy.yaml"

// checkPolicy returns the installed policy, or nil if it cannot be known.
func (e *examination) checkPolicy(ctx context.Context, in installation) *policy.Policy {
	p, key := e.part("policy"), in.Annotations[policyAnnotation]
	if key == "" {
		p.say(Warning, "%s has no %s annotation, so the policy cannot be found", in.Name, policyAnnotation)
		return nil
	}
	configMap, err := get[struct {
		Data map[string]string `json:"data"`
	}](ctx, e.api, configMaps, key)
	if err != nil {
		p.unreadable(err, "ConfigMap", key)
		return nil
	}
	text, found := configMap.Data[policyEntry]
	if !found {
		p.say(Broken, "ConfigMap %s has no entry %s", key, policyEntry).fix(reinstall)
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
	for _, exemption := range installed.Exemptions() {
		if exemption.Expired(e.Now) {
			p.say(Warning, "the exemption of %s/%s from %s has expired", exemption.Namespace, exemption.Name, strings.Join(exemption.Rules, ", ")).
				fix("remove or extend it")
		}
	}
	return installed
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
