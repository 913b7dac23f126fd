package rules

import (
	"errors"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// mostReferences bounds the objects that one resource can have looked up.
const mostReferences = 64

var missingReference = rule.Rule{
	ID:      "missing-reference",
	Class:   rule.Cluster,
	Summary: "a Secret, ConfigMap, key or claim that the pods need is not there",
	Why: "The pods wait for it while the old job is already stopped. An object that lacks a key denies; one that is absent only warns, " +
		"as it may be applied next. The webhook looks up claims only, and never reads Secrets or ConfigMaps.",
	Fix:   "Create it, correct the name, or mark the reference `optional`.",
	Needs: lookup.Objects,
	On:    workload.Clusters,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if !startsPods(s) || !pod.Customized(s.Workload) {
			return
		}
		var seen seenOnce
		asked := map[namespace.Ref]bool{}
		for _, role := range workload.Roles {
			for _, reference := range namespace.References(s.Workload, pod.Of(s.Workload, role)) {
				if (reference.Kind != namespace.Claim && !s.Evidence.Has(lookup.Secrets)) || !seen.first(reference.Kind, reference.Name, reference.Key) {
					continue
				}
				if asked[reference.Ref] = true; len(asked) > mostReferences {
					s.Evidence.Note(lookup.Failure{What: "all that the pods refer to", Err: errTooManyReferences, Fix: "Refer to fewer objects"})
					return
				}
				checkReference(s, r, role, reference)
			}
		}
	},
}

var errTooManyReferences = errors.New("only the first 64 objects are looked up")

func checkReference(s *rule.Subject, r *rule.Reporter, role *workload.Role, reference namespace.Reference) {
	field := func() api.Field { return pod.Field(s.Workload, role, reference.Part, reference.Below) }
	object, outcome := namespace.Find(s.Evidence, reference.Ref)
	switch {
	case reference.Key == "" && reference.Part.List == pod.PullSecrets:
		reportAbsent(s, r, field, reference.Ref, outcome, "a private image cannot be pulled")
	case reference.Key == "":
		reportAbsent(s, r, field, reference.Ref, outcome, "the "+role.Name+" cannot start")
	case outcome == lookup.Found && !slices.Contains(object.Keys, reference.Key):
		// An object without any key is usually one that a controller is still to fill.
		report := r.AtField(field()).About(reference.Kind, reference.Name, reference.Key).UnsureUnless(len(object.Keys) > 0).
			Problem("%s has no key %s, so the %s cannot start", reference.Ref, redact.Quote(reference.Key), role.Name).Fix("add the key")
		if len(object.Keys) > 0 {
			keys := make([]string, len(object.Keys))
			for i, key := range object.Keys {
				keys[i] = redact.Quote(key)
			}
			report.Fix("add the key, or use one that it has: %s", listed(keys))
		}
	}
}
