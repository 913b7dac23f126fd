package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var unknownValue = rule.Rule{
	ID:           "unknown-value",
	Class:        rule.Invalid,
	Actions:      rule.Always(rule.Warn),
	SupersededBy: []string{"unwatched-namespace"},
	Summary:      "something could not be checked because its value is unknown",
	Why: "A value is unknown if it is a placeholder in a file, such as `${BUCKET}`, or an operator default that flink-guard cannot read or be sure of. " +
		"An unknown value never causes a denial, and no default is made from it. This warning tells you that the checks on it were skipped.",
	Fix: "Check the file after its values are filled in, or let flink-guard read the operator's ConfigMap.",
	On:  workload.Runnable,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if s.Operator.Unreadable() {
			r.At("flinkConfiguration").Problem("the operator's defaults could not be read, so what they may set was not checked").
				Fix("check operator.configMap in the policy")
		}
		var unresolved []api.Field
		var doubtful []string
		for v := range s.Config.All() {
			// Flink and the shell have placeholders of their own.
			if !v.IsUnknown() || v.Option == nil || strings.HasPrefix(v.Key, "metrics.") || strings.HasPrefix(v.Key, "env.") {
				continue
			}
			if v.Origin == config.FromManifest {
				unresolved = append(unresolved, s.ConfigField(v.Key))
			} else if v.Origin == config.FromOperator && s.Config.Wins(v) {
				doubtful = append(doubtful, v.Key)
			}
		}
		reportDoubtfulDefaults(s, r, doubtful)
		if s.Resource.FromFile() {
			reportPlaceholders(r, append(unresolvedFields(s.Workload), unresolved...))
		}
	},
}

func reportDoubtfulDefaults(s *rule.Subject, r *rule.Reporter, keys []string) {
	why, isDoubt := doubts[s.Operator.Doubt()]
	if !isDoubt || len(keys) == 0 {
		return
	}
	// Flink's own keys go first, since they are the ones that most checks depend on.
	var flinks, operators []string
	for _, key := range keys {
		if strings.HasPrefix(key, "kubernetes.operator.") {
			operators = append(operators, key)
		} else {
			flinks = append(flinks, key)
		}
	}
	keys = slices.Concat(flinks, operators)
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = redact.Plain(key)
	}
	report := r.AtField(s.ConfigField(keys[0])).
		Problem("the operator's default for %s is unknown and was not checked, because %s", listed(names), why.because).Fix("%s", why.fix)
	if s.Operator.Doubt() == config.NotWatched {
		report.CausedBy(api.Field{Path: "metadata.namespace"})
	}
}

var doubts = map[config.Doubt]struct{ because, fix string }{
	config.TwoEntries:       {"its flink-conf.yaml and config.yaml differ and either may be mounted", "set operator.configKey in the policy"},
	config.SeveralOperators: {"several operators with different defaults watch this namespace", "set the value in flinkConfiguration"},
	config.NotWatched:       {"no trusted operator watches this namespace", "add it to an operator's watched namespaces, or name its operator in flink-guard's values"},
	config.Unverified:       {"flink-guard could not find out whether its ConfigMap is a real operator's", "set operator.configMap in the policy"},
}

func unresolvedFields(w *workload.Workload) (fields []api.Field) {
	note := func(text, parent, name string) {
		if api.HasPlaceholder(text) {
			fields = append(fields, w.Field(parent+name))
		}
	}
	if api.HasPlaceholder(w.Resource.Metadata.Name) {
		fields = append(fields, api.Field{Path: "metadata.name"})
	}
	note(w.Spec.FlinkVersion, "", "flinkVersion")
	note(w.Spec.Image, "", "image")
	note(w.Spec.DeploymentName, "", "deploymentName")
	for _, role := range workload.Roles {
		note(role.In(w.Spec).Resource.Memory.Text, role.Field, ".resource.memory")
		note(role.In(w.Spec).Replicas.Text, role.Field, ".replicas")
	}
	if job := w.Spec.Job; job != nil {
		note(job.Parallelism.Text, "job", ".parallelism")
		note(string(job.UpgradeMode), "job", ".upgradeMode")
		if job.JarURI != nil {
			note(*job.JarURI, "job", ".jarURI")
		}
	}
	return fields
}

func reportPlaceholders(r *rule.Reporter, fields []api.Field) {
	if len(fields) == 0 {
		return
	}
	report := r.AtField(fields[0]).Problem("holds a placeholder, so what depends on it was not checked").
		Fix("check the file after its values are filled in")
	if len(fields) > 1 {
		others := make([]string, 0, len(fields)-1)
		for _, field := range fields[1:] {
			others = append(others, cmp.Or(redact.Plain(field.Key), field.Path))
		}
		report.Problem("holds a placeholder, as do %s, so what depends on them was not checked", listed(others))
	}
}
