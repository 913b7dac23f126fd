package guard

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"math"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// A tenant who may write the status can put any spec into lastStableSpec. So where a rule protects the platform
// from its tenants, the status alone makes no rollback: the record must show that the resource really had the
// breach. A job that shrinks from 150 pods to 120 under a limit of 100 gets {pods: 150}, and may go back to 150.

// mostBreaches bounds the record.
const mostBreaches = 32

const limitsRule = "policy-limits"

// protectsPlatform reports whether a rule guards the platform or other tenants, not the resource itself.
func (c check) protectsPlatform() bool {
	return c.When == rule.AnySpec && (c.Class == rule.Custom || c.ID == limitsRule || c.ID == "public-rest" || c.ID == "shared-state")
}

// platformChecks are those of such rules that may deny the subject.
func (e *evaluation) platformChecks() (checks []check) {
	for _, c := range e.guard.checks[e.settings.Profile] {
		if !c.protectsPlatform() || (c.ID == limitsRule && c.Class != rule.Custom && e.subject.Limits.None()) {
			continue
		}
		if c = c.under(e.settings, e.request.WholeCommit); c.action == rule.Deny {
			checks = append(checks, c)
		}
	}
	return checks
}

// breachKey holds none of the user's text, which may be a path with a password in it.
func breachKey(f rule.Finding) string {
	sum := sha256.Sum256([]byte(f.Rule + "|" + f.Identity))
	return hex.EncodeToString(sum[:8])
}

// recordedBreaches are those on the stored object. A canary's owner could write any, as it is not judged.
func (e *evaluation) recordedBreaches() map[string]float64 {
	if old := e.subject.Change.Old; old != nil && !old.Resource.Canary() {
		return api.BreachesIn(old.Resource.Annotations().StateRecord)
	}
	return nil
}

// believes reports whether the last stable spec may be taken at its word that it had a problem.
func (e *evaluation) believes(c check, f rule.Finding) bool {
	if !c.protectsPlatform() {
		return true
	}
	badness, recorded := e.recordedBreaches()[breachKey(f)]
	return recorded && f.Badness <= badness
}

// breaches are what the record must hold after this request: those that an update gives up, until the new spec is stable.
func (e *evaluation) breaches() map[string]float64 {
	old := e.subject.Change.Old
	if old == nil {
		return nil
	}
	var breaches map[string]float64
	if recorded := e.recordedBreaches(); recorded != nil && e.movedOnFromStable() {
		breaches = recorded
	}
	sameSettings := slices.Equal(old.Spec.FlinkConfiguration.Entries, e.subject.Spec.FlinkConfiguration.Entries)
	for _, c := range e.platformChecks() {
		if sameSettings && c.Class != rule.Custom && c.ID != limitsRule { // the others go by the settings alone
			continue
		}
		had := slices.DeleteFunc(e.run(c, e.subject.With(upgrade.Plan(nil, old))), func(f rule.Finding) bool { return !f.Denies() })
		if len(had) == 0 {
			continue
		}
		stillHas := e.hadIn(c, upgrade.Plan(nil, e.subject.Workload))
		for _, f := range had {
			key := breachKey(f)
			if badness, recorded := breaches[key]; stillHas(f) || (recorded && f.Badness <= badness) || (!recorded && len(breaches) == mostBreaches) ||
				math.IsInf(f.Badness, 0) || math.IsNaN(f.Badness) {
				continue
			}
			if breaches == nil {
				breaches = map[string]float64{}
			}
			breaches[key] = f.Badness
		}
	}
	return breaches
}

// refuseForgedBreaches matters where the defaults, which overwrite the record, have not seen the object.
func (e *evaluation) refuseForgedBreaches() {
	if e.request.Operation != rule.Create && e.request.Operation != rule.Update {
		return
	}
	sent := api.BreachesIn(e.subject.Resource.Annotations().StateRecord)
	if len(sent) > 0 && !maps.Equal(sent, e.recordedBreaches()) && !maps.Equal(sent, e.breaches()) {
		e.verdict.Findings = append(e.verdict.Findings, rule.Finding{
			Rule: "state-record", Class: rule.Invalid, Action: rule.Deny, Field: api.Field{Path: "metadata.annotations", Key: api.AnnotationStateRecord},
			Message: "its breaches are not those that flink-guard has recorded", Fix: "Leave the annotation as it was, or remove it",
		})
	}
}

// breaksPlatformRules reports whether the subject would be denied by such a rule if it were new.
func (e *evaluation) breaksPlatformRules() bool {
	return slices.ContainsFunc(e.platformChecks(), func(c check) bool {
		return slices.ContainsFunc(e.run(c, e.subject.With(upgrade.Plan(nil, e.subject.Workload))), rule.Finding.Denies)
	})
}
