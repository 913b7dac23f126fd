package policy

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// Exemption lifts rules from some resources, or raises their limits.
type Exemption struct {
	Namespace, Name string // globs
	Rules           []string
	Reason          string
	Expires         time.Time // the first instant at which it no longer holds; zero is never

	limits edits
}

// Expired reports whether the exemption has run out.
func (e Exemption) Expired(now time.Time) bool {
	return !e.Expires.IsZero() && !now.Before(e.Expires)
}

// Exemption returns the first exemption that still lifts a rule from the resource.
func (p *Policy) Exemption(ref api.Ref, now time.Time, id string) (Exemption, bool) {
	for _, e := range p.exemptions {
		if e.covers(ref, now) && slices.Contains(e.Rules, id) {
			return e, true
		}
	}
	return Exemption{}, false
}

// Exemptions returns every exemption, expired or not.
func (p *Policy) Exemptions() []Exemption { return p.exemptions }

func matchesGlob(glob, name string) bool {
	matched, _ := path.Match(glob, name) // Parse has refused malformed globs.
	return matched
}

// RaisedLimits gives a resource's limits after its exemptions have raised them, and those exemptions.
func (p *Policy) RaisedLimits(ref api.Ref, now time.Time, settings *Settings) (limits *rule.Limits, by []Exemption) {
	limits = &settings.Limits
	for _, e := range p.exemptions {
		if len(e.limits) > 0 && e.covers(ref, now) {
			limits, by = new(widerLimits(*limits, e.limits.applyTo(settings).Limits)), append(by, e)
		}
	}
	return limits, by
}

func (e Exemption) covers(ref api.Ref, now time.Time) bool {
	return e.matches(ref) && !e.Expired(now)
}

func (e Exemption) matches(ref api.Ref) bool {
	return matchesGlob(e.Namespace, ref.Namespace) && matchesGlob(e.Name, ref.Name)
}

// IdleExemptions words each exemption that does nothing. If refs are all the resources there are, that is each that has
// expired or matches none. Otherwise it is each that has expired and matches one. Nil refs stand for any resource.
func (p *Policy) IdleExemptions(refs []api.Ref, all bool, now time.Time) (remarks []string) {
	for _, e := range p.exemptions {
		name := fmt.Sprintf("the exemption of %s/%s from %s", e.Namespace, e.Name, cmp.Or(strings.Join(e.Rules, ", "), "its limits"))
		switch matched := slices.ContainsFunc(refs, e.matches); {
		case e.Expired(now) && (all || matched || refs == nil):
			remarks = append(remarks, name+" has expired; remove or extend it")
		case all && !matched:
			remarks = append(remarks, name+" matches no resource; correct or remove it")
		}
	}
	return remarks
}
