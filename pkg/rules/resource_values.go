package rules

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var resourceValues = rule.Rule{
	ID:      "resource-values",
	Class:   rule.Invalid,
	Summary: "an amount of memory, CPU or storage that the operator cannot use",
	Why: "Memory is a Flink size or a Kubernetes quantity without a fraction; storage is a Kubernetes quantity. " +
		"Under `resources`, CPU and memory are above zero and no request is above its limit. A standalone TaskManager must name its CPU.",
	Fix: "Use the spelling that the message gives.",
	On:  workload.Clusters,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		for _, role := range workload.Roles {
			process := role.In(s.Spec)
			checkAmount(s, r, role, "resource", "memory", process.Resource.Memory)
			checkAmount(s, r, role, "resource", "ephemeralStorage", process.Resource.EphemeralStorage)
			if process.Resources.InUse() {
				checkRequirements(s, r, role, process.Resources)
			}
		}
		// Flink reads its default of -1 as one core for each slot. The operator's standalone code does not.
		if s.Spec.Standalone() && !s.Spec.TaskManager.CPU().Set && s.Config.AsOperatorReads("kubernetes.taskmanager.cpu").IsUnset() {
			r.AtField(s.CPUField(workload.TaskManager)).UnsureUnless(!s.OnVendor()).
				Problem("is missing, so the operator asks for -1 CPU and the API server refuses the standalone TaskManagers").Fix("set it, for example to 1")
		}
	},
}

func checkRequirements(s *rule.Subject, r *rule.Reporter, role *workload.Role, wanted api.Requirements) {
	if s.Resource.FromFile() && s.Operator.AtLeast(1, 16) == truth.No {
		r.At(role.Field+".resources").Problem("operator %s does not have this field", s.Operator.Version()).
			Fix("use %s.resource, with cpu and memory", role.Field)
		return
	}
	limits := map[string]float64{}
	for _, name := range slices.Sorted(maps.Keys(wanted.Limits)) {
		limits[name] = checkAmount(s, r, role, "resources.limits", name, wanted.Limits[name])
	}
	for _, name := range slices.Sorted(maps.Keys(wanted.Requests)) {
		request := checkAmount(s, r, role, "resources.requests", name, wanted.Requests[name])
		if limit := limits[name]; limit > 0 && request > limit {
			r.At(role.Field+".resources.requests."+redact.Plain(name)).
				Problem("%s is above its limit of %s", redact.Quote(wanted.Requests[name].Text), redact.Quote(wanted.Limits[name].Text)).
				Fix("lower the request or raise the limit")
		}
	}
}

// checkAmount gives the amount, or zero if it is absent, unknown or reported.
func checkAmount(s *rule.Subject, r *rule.Reporter, role *workload.Role, parent, name string, amount api.Scalar) float64 {
	if !amount.Set || s.Resource.Unresolved(amount.Text) {
		return 0
	}
	number, want, meant := readAmount(name, amount.Text)
	mustBePositive := parent != "resource" && (name == "cpu" || name == "memory")
	if want == "" && (number > 0 || (number == 0 && !mustBePositive)) {
		return number
	}
	report := r.At(role.Field + "." + parent + "." + redact.Plain(name)).OfValue(amount.Text)
	if want == "" {
		report.Problem("the operator refuses %s", redact.Quote(amount.Text)).Fix("use an amount above zero")
	} else {
		report.Problem("%s is not %s", redact.Quote(amount.Text), want).Fix("%s", writeInstead(meant))
	}
	return 0
}

// readAmount says what text should be, and perhaps was meant to be, if it cannot be read.
func readAmount(name, text string) (number float64, want, meant string) {
	if name == "memory" {
		bytes, err := value.ResourceMemory(text)
		if err != nil {
			meant, _ = value.SuggestMemory(text)
			return 0, "a whole memory size such as 2g or 2Gi", meant
		}
		return float64(bytes), "", ""
	}
	number, ok := workload.ParseQuantity(text)
	if !ok {
		if bytes, err := value.Memory(text); err == nil && name != "cpu" {
			meant = resource.NewQuantity(bytes, resource.BinarySI).String()
		}
		return 0, "a Kubernetes quantity such as 2 or 20Gi", meant
	}
	return number, "", ""
}

// writeInstead is the fix for a value that cannot be read. meant may be empty.
func writeInstead(meant string) string {
	if meant == "" {
		return "correct the value"
	}
	return "write " + redact.Quote(meant)
}
