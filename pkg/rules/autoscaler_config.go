package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var autoscalerConfig = rule.Rule{
	ID:      "autoscaler-config",
	Class:   rule.Invalid,
	Summary: "an autoscaler setting that the operator refuses",
	Why: "With the autoscaler on, the operator checks its scale factors, utilization bounds and excluded periods. " +
		"From 1.16 it also checks its memory and effectiveness thresholds, and refuses a metrics window that is shorter than its reconcile interval. " +
		"If flink-guard does not know the operator's version, a check that only some releases make is a warning, [unless a refusal could lose state](policy.md#what-the-operator-may-refuse).",
	Fix: "Use a value in the range that the message gives.",
	On:  workload.Runnable,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if s.Config.Bool(config.AutoscalerEnabled) != truth.Yes {
			return
		}
		for _, allowed := range workload.AutoscalerRanges {
			checkRange(s, r, allowed)
		}
		if periods := s.Config.Get("job.autoscaler.excluded.periods"); periods.IsGiven() {
			for _, period := range value.List(periods.Text) {
				if err := value.ExcludedPeriod(period); err != nil {
					r.AtValue(periods).OfValue(period).Problem("the operator cannot read %s: %v", redact.Quote(period), err).
						Fix("correct or remove it; several periods are separated by semicolons")
				}
			}
		}
		const metricsWindow, reconcileInterval = "job.autoscaler.metrics.window", "kubernetes.operator.reconcile.interval"
		window, ok := s.Config.Duration(metricsWindow)
		if interval, known := s.Config.Duration(reconcileInterval); ok && known && window < interval {
			report := r.AtValue(s.Config.Get(metricsWindow)).
				Problem("a window of %s is shorter than the operator's reconcile interval, so it never holds two samples", value.FormatDuration(window)).
				Fix("raise it to at least %s", value.FormatDuration(interval))
			ifRefused(s, report, s.Operator.AtLeast(1, 16), setsTheSame(s.Config.Get(metricsWindow), s.Config.Get(reconcileInterval)))
		}
	},
}

func checkRange(s *rule.Subject, r *rule.Reporter, allowed workload.Range) {
	number, ok := s.Config.Number(allowed.Setting)
	if !ok {
		return
	}
	const operatorsLimit, theTarget = "the operator's limit", "the utilization target"
	low, high := operatorsLimit, operatorsLimit
	if target, known := s.Config.Number(workload.UtilizationTarget); known && target >= 0 && target <= 1 {
		if allowed.AboveTarget {
			allowed.Low, low = target, theTarget
		} else if allowed.BelowTarget {
			allowed.High, high = target, theTarget
		}
	} else if allowed.BelowTarget {
		allowed.High = 1
	}
	var report rule.Report
	v := s.Config.Get(allowed.Setting)
	switch {
	case number < allowed.Low:
		report = r.AtValue(v).Measure(allowed.Low-number).Problem("%s is below %s of %g", v, low, allowed.Low).Fix("use %g or more", allowed.Low)
	case number > allowed.High:
		report = r.AtValue(v).Measure(number-allowed.High).Problem("%s is above %s of %g", v, high, allowed.High).Fix("use %g or less", allowed.High)
	default:
		return
	}
	bounds := []config.Value{v}
	if allowed.AboveTarget || allowed.BelowTarget {
		bounds = append(bounds, s.Config.Get(workload.UtilizationTarget))
	}
	ifRefused(s, report, allowed.CheckedBy(s.Workload), setsTheSame(bounds...))
}
