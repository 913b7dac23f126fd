package rules

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var manifestField = rule.Rule{
	ID:      "manifest-field",
	Class:   rule.Invalid,
	Summary: "a field that the API server would refuse or drop",
	Why: "The API server refuses a value of the wrong type, and refuses or silently drops a field that the CRD lacks: " +
		"a misspelled `upgradeMode` leaves the job stateless. Only files are checked, their pod templates too. " +
		"A field that is not a near miss of a real one warns, as a newer operator or a vendor's may have it.",
	Fix: "Spell the field as the message says, or move or remove it.",
	Check: func(s *rule.Subject, r *rule.Reporter) {
		for _, fault := range s.Resource.SchemaFaults() {
			switch {
			case fault.Quotable:
				r.AtField(fault.Field).Problem("must be a string").Fix("put quotes around the value")
			case strings.HasSuffix(fault.Want, " number") || fault.Want == "a boolean":
				r.AtField(fault.Field).Problem("must be %s", fault.Want).Fix("write one, without quotes")
			case fault.Want != "":
				r.AtField(fault.Field).Problem("must be %s", fault.Want).Fix("correct the value")
			case fault.NearMiss != "":
				r.AtField(fault.Field).Problem("%s has no such field", s.Resource.Kind).Fix("spell it %s", fault.NearMiss)
			case fault.BelongsIn != "":
				r.AtField(fault.Field).Problem("this field does not belong here").Fix("move it to %s", fault.BelongsIn)
			case !s.OnVendor():
				r.AtField(fault.Field).Problem("%s has no such field up to operator 1.15", s.Resource.Kind).Fix("remove it").
					UnsureUnless(s.Operator.AtLeast(1, 16) == truth.No)
			}
		}
	},
}
