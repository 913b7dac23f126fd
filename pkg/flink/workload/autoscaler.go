package workload

import (
	"math"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
)

// UtilizationTarget is the load that the autoscaler aims for.
const UtilizationTarget config.Setting = "job.autoscaler.utilization.target"

// Range is the inclusive range that the operator holds a number to while the autoscaler is on.
type Range struct {
	Setting   config.Setting
	Low, High float64
	// AboveTarget and BelowTarget put the UtilizationTarget in the place of Low and High.
	AboveTarget, BelowTarget bool

	// since is the operator release that began the check, if not all supported ones make it.
	since release.Version
	// feature is a switch that spares the check while it is off, from operator 1.16.
	feature config.Setting
}

// AutoscalerRanges lists the operator's checks.
var AutoscalerRanges = []Range{
	{Setting: "job.autoscaler.scale-down.max-factor", High: math.Inf(1)},
	{Setting: "job.autoscaler.scale-up.max-factor", High: math.Inf(1)},
	{Setting: "job.autoscaler.target.utilization.boundary", High: math.Inf(1)},
	{Setting: UtilizationTarget, High: math.Inf(1)},
	{Setting: UtilizationTarget, Low: math.Inf(-1), High: 1, since: release.V(1, 11)},
	{Setting: "job.autoscaler.utilization.max", AboveTarget: true, High: 1, since: release.V(1, 11)},
	{Setting: "job.autoscaler.utilization.min", BelowTarget: true, since: release.V(1, 11)},
	{
		Setting: "job.autoscaler.observed-scalability.coefficient-min", Low: 0.01, High: 1,
		since: release.V(1, 12), feature: "job.autoscaler.observed-scalability.enabled",
	},
	{Setting: "job.autoscaler.memory.gc-pressure.threshold", High: 1, since: release.V(1, 16)},
	{Setting: "job.autoscaler.memory.heap-usage.threshold", High: 1, since: release.V(1, 16)},
	{Setting: "job.autoscaler.memory.tuning.overhead", High: 1, since: release.V(1, 16), feature: "job.autoscaler.memory.tuning.enabled"},
	{Setting: "job.autoscaler.scaling.effectiveness.threshold", High: 1, since: release.V(1, 16), feature: "job.autoscaler.scaling.effectiveness.detection.enabled"},
}

// CheckedBy reports whether w's operator makes the check.
func (r Range) CheckedBy(w *Workload) truth.Value {
	checked := truth.Yes
	if r.since.Known() {
		checked = w.Operator.AtLeast(r.since.Major, r.since.Minor)
	}
	if r.feature != "" {
		always := min(truth.Of(!r.since.AtLeast(1, 16)), w.Operator.AtLeast(1, 16).Not())
		checked = min(checked, max(w.Config.Bool(r.feature), always))
	}
	return checked
}

// RangeChecked reports whether w's operator holds a value to one of the AutoscalerRanges, and so must parse it.
func (w *Workload) RangeChecked(v config.Value) (checked truth.Value) {
	if w.Config.Wins(v) && w.Config.Bool(config.AutoscalerEnabled) == truth.Yes {
		for _, r := range AutoscalerRanges {
			if v.Option.Key == string(r.Setting) {
				checked = max(checked, r.CheckedBy(w))
			}
		}
	}
	return checked
}
