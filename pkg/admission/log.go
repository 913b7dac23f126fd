package admission

import (
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// remarks go to the API server's audit log and to our own log. A plain admission has none.
func (o *outcome) remarks() map[string]string {
	var remarks map[string]string
	note := func(key, value string) {
		if value == "" {
			return
		}
		if remarks == nil {
			remarks = map[string]string{}
		}
		remarks[key] = value
	}
	note("denied", ruleList(o.findings(rule.Deny)))
	note("warned", ruleList(o.findings(rule.Warn)))
	note("acknowledged", reasonList(o.Acknowledged, func(a guard.Acknowledgement) string { return a.Rule + ": " + a.Reason }))
	note("exempted", reasonList(o.Exempted, func(e policy.Exemption) string { return e.Rules[0] + ": " + e.Reason }))
	note("would-deny", ruleList(slices.DeleteFunc(slices.Clone(o.Findings), func(f rule.Finding) bool { return !f.WouldDeny })))
	note("break-glass", o.breakGlassReason)
	note("bypassed", ruleList(o.Bypassed))
	note("unchecked", o.skipped)
	return remarks
}

func ruleList(findings []rule.Finding) string {
	var rules []string
	for _, f := range findings {
		if !slices.Contains(rules, f.Rule) {
			rules = append(rules, f.Rule)
		}
	}
	return strings.Join(rules, ",")
}

func reasonList[T any](items []T, word func(T) string) string {
	var reasons []string
	for _, item := range items {
		reasons = append(reasons, oneLine(word(item)))
	}
	return strings.Join(reasons, "; ")
}

// logOutcome is silent on a plain admission. It does log warnings, because tools
// such as Argo CD do not show them to users.
func (h *Webhook) logOutcome(req *request, o *outcome, remarks map[string]string) {
	for _, failure := range o.Failures {
		h.log.Error("internal error", append(req.logFields(),
			zap.String("rule", failure.Rule), zap.Error(failure.Err), zap.String("stack", failure.Stack))...)
	}
	if len(remarks) == 0 {
		return
	}
	fields := req.logFields()
	for key, value := range remarks {
		fields = append(fields, zap.String(key, value))
	}
	switch {
	case !o.Allowed():
		h.log.Info("denied", fields...)
	case o.breakGlassReason != "":
		h.log.Warn("admitted by break-glass", fields...)
	case remarks["would-deny"] != "":
		h.log.Info("admitted, but would deny in mode enforce", fields...)
	default:
		h.log.Info("admitted", fields...)
	}
}

func (req *request) logFields() []zap.Field {
	return []zap.Field{
		zap.String("user", req.UserInfo.Username), zap.String("operation", string(req.Operation)), zap.String("kind", string(req.Kind.Kind)),
		zap.String("namespace", req.Namespace), zap.String("name", req.Name), zap.Bool("dryRun", req.DryRun), zap.String("uid", string(req.UID)),
	}
}
