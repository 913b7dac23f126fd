package rehearsal

import "strings"

// The warnings with which the webhook answers doctor's dry run.
const canStart, cannotStart = "a rehearsal can start here", "a rehearsal cannot start here: "

// ProbeAnswer says whether a pod can be made, and why not.
func ProbeAnswer(refusal error) string {
	if refusal == nil {
		return canStart
	}
	return cannotStart + refusal.Error()
}

// ReadProbe finds the answer among a dry run's warnings. The reason is empty if a pod can be made.
func ReadProbe(warnings []string) (reason string, found bool) {
	for _, warning := range warnings {
		if reason, refused := strings.CutPrefix(warning, cannotStart); refused {
			return reason, true
		}
		found = found || warning == canStart
	}
	return "", found
}
