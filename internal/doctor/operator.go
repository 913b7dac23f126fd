package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/internal/evidence/operator"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/policy"
)

const nameTheOperator = "set the chart's operator.namespace to its namespace, or list every operator's in operator.namespaces"

// checkOperators finds the operators and their defaults as the webhook does.
func (e *examination) checkOperators(ctx context.Context, settings policy.Operator, trust operator.Trust) {
	p := e.part("operator")
	found, err := operator.ConfigMaps(ctx, e.cluster, settings, trust)
	switch {
	case err != nil:
		p.say(Unchecked, "cannot look for the operator's ConfigMap: %v", err)
	case len(found) == 0 && settings.ConfigMap != "":
		p.say(Broken, "the policy names ConfigMap %s, which does not exist, so settings that a job leaves to the operator are not checked", settings.ConfigMap).
			fix("correct operator.configMap in the policy")
	case len(found) == 0:
		p.say(Warning, "there is no ConfigMap %s, so flink-guard assumes that the operator has no defaults", operator.DefaultConfigMap).
			fix("if yours has another name, set operator.configMap in the policy")
	}
	for _, configMap := range found {
		switch configMap.Trusted {
		case truth.Maybe:
			p.say(Unchecked, "cannot find out whether a trusted operator runs in the namespace of ConfigMap %s", configMap)
		case truth.No:
			p.say(Warning, "ConfigMap %s is ignored, and an operator in that namespace is not trusted", configMap).
				fix("if you installed an operator there, as with watchNamespaces, %s; if a tenant made it, do nothing", nameTheOperator)
		case truth.Yes:
			e.checkDefaults(ctx, p, settings, configMap)
			if settings.ConfigMap != "" && operator.TrustedIn(ctx, e.cluster, trust, configMap.Namespace) == truth.No {
				p.say(Warning, "no operator in namespace %s is trusted, so its writes are checked, and fail while the webhook is down", configMap.Namespace).
					fix(nameTheOperator)
			}
		}
	}
}

func (e *examination) checkDefaults(ctx context.Context, p part, settings policy.Operator, configMap *operator.ConfigMap) {
	operator := operator.From(settings, configMap)
	entries := slices.DeleteFunc(slices.Clone(policy.ConfigKeys), func(entry string) bool {
		_, present := configMap.Data[entry]
		return !present || (settings.ConfigKey != "" && entry != settings.ConfigKey)
	})
	scope := ""
	if watched, _ := operator.WatchedNamespaces(); watched != nil {
		scope = " for " + strings.Join(watched, ", ")
	}
	switch {
	case len(entries) == 0:
		p.say(Warning, "ConfigMap %s has no entry %s", configMap, cmp.Or(settings.ConfigKey, "flink-conf.yaml or config.yaml")).
			fix("correct operator.configMap or operator.configKey in the policy")
	case operator.Doubt() == config.TwoEntries:
		p.say(Warning, "flink-conf.yaml and config.yaml in ConfigMap %s differ, so the keys on which they differ are not checked", configMap).
			fix("set operator.configKey in the policy to %s", cmp.Or(e.mountedEntry(ctx, configMap), "the one that the operator's Deployment mounts"))
	default:
		p.say(OK, "defaults%s come from %s in ConfigMap %s", scope, entries[0], configMap)
	}
	if version := operator.Version(); version.Known() {
		p.say(OK, "its version is %s", version)
	} else {
		p.say(Warning, "its version is unknown, so checks that depend on it only warn").fix("set operator.version in the policy")
	}
}

// mountedEntry names the ConfigMap entry that the operator's Deployment mounts, or is empty if that is unclear.
// The webhook cannot do this itself, because it may not read Deployments.
func (e *examination) mountedEntry(ctx context.Context, configMap *operator.ConfigMap) string {
	found, _ := list[deployment](ctx, e.api.Resource(deployments).Namespace(configMap.Namespace), "")
	var mounted []string
	for _, d := range found {
		for _, volume := range d.Spec.Template.Spec.Volumes {
			for _, item := range volume.ConfigMap.Items {
				if volume.ConfigMap.Name == configMap.Name && slices.Contains(policy.ConfigKeys, item.Key) {
					mounted = append(mounted, item.Key)
				}
			}
		}
	}
	if len(mounted) != 1 {
		return ""
	}
	return mounted[0]
}
