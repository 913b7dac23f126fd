package rules

import (
	"strconv"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var maxParallelismChange = rule.Rule{
	ID:      "max-parallelism-change",
	Class:   rule.StateLoss,
	Summary: "a max parallelism that the job's state does not have",
	Why: "State keeps the max parallelism that it was first written with, and a restore under any other fails. The operator then cannot even roll back. " +
		"Once a job has restored its state without `pipeline.max-parallelism`, its operators may differ, and then no value is safe. " +
		"A value that is added must be known to fit, so it is refused on a job that was created from a restore path. Removing the key warns.",
	Fix:           "Keep the state's value. If the job's code sets another and the job cannot be asked, record it in the annotation `" + api.AnnotationStateMaxParallelism + "`.",
	On:            workload.Jobs,
	When:          rule.OnChange,
	StreamingOnly: true,
	Inherited:     true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		state := s.Change.State()
		clash, found := state.Clash()
		switch v, m := s.Config.Get(config.MaxParallelism), clash.State; {
		case !found:
		case clash.Wanted == 0:
			why := "which the spec no longer shows"
			if m.N != workload.DefaultMaxParallelism(s.Parallelism().N) {
				why = "but its sources get Flink's default, and then the key can never be set again"
			}
			r.AtValue(v).Unsure().SetTo(strconv.FormatInt(m.N, 10)).Fix("keep it at %d", m.N).
				Problem("the job's state keeps %s, %s", describeMaxParallelism(m.N, m.Source), why)
		case clash.InCode:
			reportClash(s, r.At(jobCode).If(state.Restores()), clash)
		default:
			reportClash(s, r.AtValue(v).OfValue(v.Text).If(state.Restores()), clash)
		}
	},
}

func reportClash(s *rule.Subject, report rule.Report, clash upgrade.Clash) {
	state, m, n := s.Change.State(), clash.State, clash.Wanted
	remove := "leave the key out" + correctEstimate(m)
	if clash.InCode {
		remove = "remove setMaxParallelism from the job's code"
	}
	switch {
	case isGuess(state, m):
		report.Unsure().Problem("the restore fails unless the job's state has a max parallelism of %d, which depends on how the job was created", n).Fix(askTheCluster)
		return
	case !m.Known():
		report.Problem("this job was created from a restore path, so the max parallelism of its state is unknown, and a restore under any other fails").
			Fix("leave the key out, or let flink-guard preflight check the value against the job's checkpoint")
		return
	case m.Uniform == truth.Maybe:
		report.If(m.Accepts(n).Not()).Fix("%s", remove).
			Problem("%s has %s, but its sources may have another, and then no value can be restored", stateOf(state), describeMaxParallelism(m.N, m.Source))
	case m.Uniform == truth.No:
		report.Fix("%s", remove).
			Problem("the operators in %s differ in their max parallelism, as Flink gives a source its default when a job runs without this key, so no value can be restored", stateOf(state))
	default:
		report.Problem("%s has %s and cannot be restored under %d", stateIn(clash.Operator, state), describeMaxParallelism(m.N, m.Source), n)
		if clash.InCode {
			report.Fix("pass %d to setMaxParallelism in the job's code", m.N)
			break
		}
		// With no old version to go by, the value that the defaults fill in is not the one that the job has.
		filled := state.Path == "" && !state.Own() && s.Resource.Filled(string(config.MaxParallelism))
		report.UnsureUnless(!filled).SetTo(strconv.FormatInt(m.N, 10)).Fix("set it to %d%s", m.N, correctEstimate(m))
	}
	report.Fatal()
}
