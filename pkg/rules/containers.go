package rules

import (
	"errors"
	"iter"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/container"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// containers yields the main container of each role whose image could be read.
func containers(s *rule.Subject) iter.Seq[*container.Container] {
	return func(yield func(*container.Container) bool) {
		for _, role := range workload.Roles {
			if c, outcome := container.Of(s.Workload, role); outcome == lookup.Found && !yield(c) {
				return
			}
		}
	}
}

// mayBeSupplied lists something as not checked, because the image need not be where it comes from.
func mayBeSupplied(s *rule.Subject, what, by string) {
	s.Evidence.Note(lookup.Failure{What: what, Err: errors.New(by + " may supply it"), Fix: "check it yourself, or build it into the image"})
}

// reportUnreadable words a file of the image that Flink may not read. It reports whether there is one.
func reportUnreadable(r *rule.Reporter, field api.Field, what string, refusal container.Refusal) bool {
	if refusal.Holds != truth.No {
		r.AtField(field).About("unreadable", what).If(refusal.Holds).Problem("Flink cannot open %s: %s", what, refusal.Why).
			Fix("let every user read it in the image, as with chmod -R a+rX")
	}
	return refusal.Holds != truth.No
}
