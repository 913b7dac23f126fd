package fix

import (
	"fmt"
	"slices"
	"sync"

	"github.com/flink-guard/flink-guard/internal/dryrun"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/option"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/pkg/rules"
)

// respelling is what --keys makes of one resource.
type respelling struct {
	edits    []rule.Edit
	restarts bool
	skipped  []string
}

// respell chooses the renames that leave every setting of a resource, and of its session jobs, at the value it has.
func respell(r *dryrun.Run, s *dryrun.Step) (result respelling) {
	w := r.Resolve(s.Resource)
	if !w.Is(workload.Runnable) {
		return result
	}
	if !w.Version.Known() {
		if len(w.Spec.FlinkConfiguration.Entries) > 0 {
			result.skipped = []string{"keeps its keys, as its Flink version is unknown; for a session job, give its cluster's file too or use --cluster"}
		}
		return result
	}
	var revived []rule.Edit
	for v := range w.Config.Own() {
		edit, old := rules.Respell(w, v)
		var why string
		if old {
			why = objection(w, append(slices.Clone(result.edits), edit))
		} else if edit, why, old = replacement(r, s, w, v); old && why == "" {
			revived = append(revived, edit)
			continue
		}
		if why != "" {
			result.skipped = append(result.skipped, "keeps "+redact.Plain(v.Key)+": "+why)
		} else if old && !slices.Contains(result.edits, edit) {
			result.edits = append(result.edits, edit)
		}
	}
	if result.edits = append(result.edits, revived...); len(result.edits) > 0 {
		result.restarts = !w.Spec.Job.Suspended() && upgrade.Plan(w, edited(w, result.edits)).Effect() == upgrade.Restart
	}
	return result
}

// replacement is for a key that w's Flink no longer reads. Renaming it turns the setting on, so that is
// done only in the change that moves the job from a version that still read this value.
func replacement(r *dryrun.Run, s *dryrun.Step, w *workload.Workload, v config.Value) (edit rule.Edit, why string, found bool) {
	elsewhere, _ := w.Config.Options().Elsewhere(v.Key)
	if v.Option != nil || elsewhere.Instead == "" || !elsewhere.Until.Known() || !w.Config.Get(config.Setting(elsewhere.Instead)).IsUnset() {
		return edit, "", false
	}
	if s.Old != nil && len(w.SessionJobs()) == 0 {
		old := &r.Change(s).Old.Config
		if n := len(readersOf(old.Options(), v.Key)); n > 1 {
			return edit, fmt.Sprintf("Flink %s ignores it, and it stood for %d settings; set each of them", w.Version, n), true
		}
		if running := old.Get(config.Setting(v.Key)); running.Key == v.Key && running.IsSet() && running.Text == v.Text {
			return rule.Edit{Field: w.ConfigField(v.Key), RenameTo: elsewhere.Instead}, "", true
		}
	}
	return edit, fmt.Sprintf("Flink %s ignores it, so renaming it to %s would turn the setting on; if the job runs with it today, pass --old or --cluster", w.Version, elsewhere.Instead), true
}

// objection says why the last of some edits must not be made, given that the others are.
func objection(w *workload.Workload, edits []rule.Edit) string {
	last, after := edits[len(edits)-1], edited(w, edits)
	if known := option.For(release.InOperator); !last.Remove && known.Lookup(last.Field.Key) != nil && known.Lookup(last.RenameTo) == nil {
		return "the operator does not know its new spelling, " + last.RenameTo
	}
	if setting, differs := difference(w, after, last); differs {
		return "changing it would change the value of " + setting + " that the job runs with"
	}
	if !w.Is(workload.SessionCluster) {
		return ""
	}
	for _, job := range w.SessionJobs() {
		if setting, differs := difference(w.Hosting(job), after.Hosting(job), last); differs {
			return fmt.Sprintf("changing it would change %s for session job %s; rename and apply that job's key first", setting, redact.Quote(job.Metadata.Name))
		}
	}
	return ""
}

// difference finds a setting that reads the edit's old or new key, and has another value afterwards.
func difference(before, after *workload.Workload, edit rule.Edit) (string, bool) {
	for _, key := range []string{edit.Field.Key, edit.RenameTo} {
		for _, o := range readersOf(before.Config.Options(), key) {
			was, is := before.Config.Get(config.Setting(o.Key)), after.Config.Get(config.Setting(o.Key))
			if was.Text != is.Text || (was.Origin == config.FromNowhere) != (is.Origin == config.FromNowhere) {
				return o.Key, true
			}
		}
	}
	return "", false
}

// readers remembers Table.Readers, as a fleet repeats the same few keys.
var readers sync.Map

func readersOf(table *option.Table, key string) []*option.Option {
	id := [2]any{table, key}
	if _, known := readers.Load(id); !known {
		readers.Store(id, table.Readers(key))
	}
	found, _ := readers.Load(id)
	return found.([]*option.Option)
}

func edited(w *workload.Workload, edits []rule.Edit) *workload.Workload {
	c := w.Spec.FlinkConfiguration
	for _, edit := range edits {
		entries := c.Entries.All(edit.Field.Key)
		c = c.Without(func(e api.Entry) bool { return e.Key == edit.Field.Key })
		if !edit.Remove && len(entries) > 0 {
			c = c.With(edit.RenameTo, entries[len(entries)-1].Text)
		}
	}
	return w.Edited(w.Resource.WithConfiguration(c))
}
