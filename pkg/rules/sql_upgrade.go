package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var sqlUpgrade = rule.Rule{
	ID:      "sql-upgrade",
	Class:   rule.StateLoss,
	Actions: rule.Always(rule.Warn),
	Summary: "a stateful SQL job moves to a newer Flink, or its operators get other UIDs",
	Why: "Flink plans a SQL or Table job anew at each start. Another release may plan other operators, which the old state does not fit. " +
		"A compiled plan prevents that, but by default it gives the operators UIDs, so the state of a job that ran without a plan no longer maps. " +
		"A job counts as SQL if it sets a `table.` key, takes a `.sql` file, or has `sql` as a word in its jar's or class's name.",
	Fix: "Test the restore on a copy of the job, or first run it from a plan that the old version compiled (`COMPILE PLAN`, `EXECUTE PLAN`). " +
		"If it has run without a plan so far, set `" + string(uidGeneration) + ": DISABLED` in that same update.",
	On:            workload.Jobs,
	When:          rule.OnUpdate,
	StreamingOnly: true,
	Inherited:     true,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		old, generation := s.Change.Old, s.Config.Get(uidGeneration)
		if old.Version.Known() && s.Version.Compare(old.Version) > 0 && looksLikeSQL(s.Workload) {
			fix := "test the restore on a copy of the job first"
			if generation.IsUnset() {
				fix += ", or run it from a plan that the old version compiled; if it has had no plan so far, that needs " + generation.Key + ": DISABLED"
			}
			r.At("flinkVersion").If(s.Change.State().Restores()).Fix("%s", fix).
				Problem("this looks like a SQL job, and Flink %s may plan it with other operators than those that hold its state", s.Version)
		}
		// The other two modes differ only for a compiled plan, which a spec does not show.
		if generation.Is("ALWAYS") != old.Config.Get(uidGeneration).Is("ALWAYS") && !generation.IsUnknown() && !s.Inherited {
			if state := s.Change.State(); state.Own() && generation.Is("ALWAYS") != state.Writer().Config.Get(uidGeneration).Is("ALWAYS") {
				r.AtValue(generation).If(state.Restores()).Fix("leave it as it was for as long as the job keeps its state").
					Problem("this gives a SQL job's operators other ids, so unless it runs from a compiled plan its state no longer maps")
			}
		}
	},
}

const uidGeneration config.Setting = "table.exec.uid.generation"

var sqlWord = lazy.Regexp(`(^|[^A-Za-z])(sql|Sql|SQL)([^a-z]|$)|Flink(Sql|SQL)|flinksql`)

func looksLikeSQL(w *workload.Workload) bool {
	for v := range w.Config.Own() {
		if strings.HasPrefix(v.Key, "table.") {
			return true
		}
	}
	job := w.Spec.Job
	return (job.JarURI != nil && sqlWord().MatchString(path.Base(*job.JarURI))) || sqlWord().MatchString(job.EntryClass) ||
		slices.ContainsFunc(job.Args, func(arg api.Scalar) bool { return strings.HasSuffix(arg.Text, ".sql") })
}
