package rules

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var manifestField = rule.Rule{
	ID:      "manifest-field",
	Class:   rule.Invalid,
	Summary: "a field that the API server would refuse or drop",
	Why: "The API server refuses a value of the wrong type, and refuses or silently drops a field that the CRD lacks: " +
		"a misspelled `upgradeMode` leaves the job stateless. Only files are checked, their pod templates too. " +
		"A field that is not a near miss of a real one warns, as a newer operator or a vendor's may have it. With an operator after 1.15, so does any unknown field or choice.",
	Fix: "Spell the field as the message says, or move or remove it.",
	Check: func(s *rule.Subject, r *rule.Reporter) {
		// What looks like a slip may be a field or a choice that came after the releases that we know.
		known, newer := s.Operator.AtLeast(1, 16) == truth.No, s.Operator.AtLeast(1, 16) == truth.Yes
		for _, fault := range s.Resource.SchemaFaults() {
			switch {
			case fault.Quotable:
				r.AtField(fault.Field).Problem("must be a string").Fix("put quotes around the value")
			case strings.HasSuffix(fault.Want, " number") || fault.Want == "a boolean":
				r.AtField(fault.Field).Problem("must be %s", fault.Want).Fix("write one, without quotes")
			case fault.Want != "":
				r.AtField(fault.Field).Problem("must be %s", fault.Want).Fix("correct the value").UnsureUnless(!newer || !strings.HasPrefix(fault.Want, "one of "))
			case fault.NearMiss != "":
				r.AtField(fault.Field).Problem("%s has no such field", s.Resource.Kind).Fix("spell it %s", fault.NearMiss).UnsureUnless(!newer)
			case fault.BelongsIn != "" && !fault.Indented:
				r.AtField(fault.Field).Problem("this field does not belong here").Fix("move it to %s", fault.BelongsIn).UnsureUnless(!newer)
			case s.OnVendor():
			case fault.Indented:
				r.AtField(fault.Field).Problem("this field does not belong here").Fix("indent it so that it is under %s", fault.BelongsIn).UnsureUnless(known)
			default:
				r.AtField(fault.Field).Problem("%s has no such field up to operator 1.15", s.Resource.Kind).Fix("remove it").UnsureUnless(known)
			}
		}
		if s.Resource.Kind == api.KindBlueGreen && s.Resource.FromFile() && s.Operator.AtLeast(1, 14) == truth.No {
			r.AtField(api.Field{Path: "kind"}).Problem("operator %s has no blue/green deployments", s.Operator.Version()).
				Fix("upgrade the operator and its CRDs to 1.14 first, or use a FlinkDeployment")
		}
	},
}
