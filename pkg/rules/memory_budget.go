package rules

import (
	"math"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/memory"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var memoryBudget = rule.Rule{
	ID:      "memory-budget",
	Class:   rule.Invalid,
	Summary: "JobManager or TaskManager memory that does not add up",
	Why: "Flink divides a process's memory into heap, off-heap, network and other parts. " +
		"It does not start if they add up to more than the total, or if one is outside its minimum and maximum. " +
		"With default settings a TaskManager needs 982m and a JobManager 577m. The operator checks this only when `resource.memory` is absent.",
	Fix: "Use the size in the message, or shrink the parts that it lists.",
	On:  workload.Clusters,
	// Those rules say how to write a value that Flink cannot read, or a request of zero.
	SupersededBy: []string{"config-value", "resource-values"},
	Check: func(s *rule.Subject, r *rule.Reporter) {
		for _, role := range workload.Roles {
			switch fault := s.Memory(role).Fault; {
			case fault == nil:
			case fault.Class == memory.BadValue && s.Config.Literal(fault.Key).Origin == config.FromManifest:
				// Not the same problem as a wrong size, so an update that swaps one for the other is still denied.
				reportSetting(s, r, role, fault).About(role.Name, "unreadable")
			case fault.Class == memory.Missing:
				r.AtField(s.MemoryField(role)).About(role.Name).Measure(math.Inf(1)).
					Problem("nothing says how much memory a %s gets", role.Name).Fix("set it, for example to 2g").
					UnsureUnless(!s.OnVendor())
			default:
				reportMemory(s, r, role, fault)
			}
		}
	},
}

func reportMemory(s *rule.Subject, r *rule.Reporter, role *workload.Role, fault *memory.Error) {
	size, sized := s.ProcessSize(role)
	workable, found := s.WorkableMemory(role)
	if !sized || !found {
		reportSetting(s, r, role, fault)
		return
	}
	report := r.AtField(s.MemoryField(role)).About(role.Name).Measure(math.Abs(float64(workable - size)))
	if size > 0 {
		report.CausedBy(api.Field{}) // whatever resource-values says of this field is another problem
	}
	given, needed := value.FormatMemory(size), value.FormatMemory(workable)
	if workable > size {
		report.Problem("%s is below the %s that Flink needs with these settings: %s", given, needed, fault.Sum).Fix("raise it to %s", needed)
	} else {
		report.Problem("%s is above the %s that Flink can divide with these settings: %s", given, needed, fault.Sum).
			Fix("lower it to %s, or raise the fixed sizes", needed)
	}
}

// reportSetting is for a fault that no total size would cure.
func reportSetting(s *rule.Subject, r *rule.Reporter, role *workload.Role, fault *memory.Error) rule.Report {
	return r.AtValue(s.Config.Literal(fault.Key)).About(role.Name).Measure(math.MaxFloat64).
		Problem("the %s's memory cannot be divided: %s", role.Name, fault.Sum).Fix("correct or remove this setting")
}
