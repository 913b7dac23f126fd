package scenario

import (
	"fmt"
	"slices"
	"strings"
)

// Verdict is what flink-guard said of a step.
type Verdict struct {
	Denied  []string `json:"denied,omitempty"` // rule ids
	Warned  []string `json:"warned,omitempty"`
	Message string   `json:"message,omitempty"`
}

// Agreement is how a verdict compares with what happened.
type Agreement string

// The agreements. A step that passed no admission and did no harm has none.
const (
	RightAdmit   Agreement = "right admit"
	LeftDead     Agreement = "admitted, and the job stayed down"
	RightDenial  Agreement = "right denial"
	PolicyDenial Agreement = "denial by policy"
	Untested     Agreement = "denial not put to the test"
	Intended     Agreement = "harm that the user asked for"
	Foretold     Agreement = "harm from an earlier, denied step"
	Unseen       Agreement = "harm that admission cannot see"
	FalseAdmit   Agreement = "FALSE ADMIT"
	FalseDenial  Agreement = "FALSE DENIAL"
)

// Agreements lists them all.
var Agreements = []Agreement{RightAdmit, LeftDead, RightDenial, PolicyDenial, Untested, Intended, Foretold, Unseen, FalseAdmit, FalseDenial}

// Wrong reports whether the verdict was.
func (a Agreement) Wrong() bool { return a == FalseAdmit || a == FalseDenial }

// policyRules deny a spec for what a later failure would do to it, which a single run need not meet.
var policyRules = []string{"last-state-without-ha", "ephemeral-state-storage", "shared-state"}

// Judge compares each step's verdict with the outcomes.
//
// Harm can come late: dropping upgradeMode restarts nothing, and the next restart loses the state.
// So a denial is right if the step or the neutral steps after it do harm, and false only if they show
// the job restarting with its state. Harm is a false admit unless it was denied since the last edit that
// restarted the job, the user asked for it, or the job was dead already.
func (r Recording) Judge(verdicts []Verdict) []Agreement {
	agreements := make([]Agreement, len(r.Records))
	for i, record := range r.Records {
		switch {
		case len(verdicts[i].Denied) > 0:
			agreements[i] = r.judgeDenial(i, verdicts[i])
		case r.harms(i):
			agreements[i] = r.judgeHarm(i, verdicts)
		case record.Target != "" && record.Outcome.Harmful():
			agreements[i] = LeftDead
		case record.Target != "":
			agreements[i] = RightAdmit
		}
	}
	return agreements
}

func (s Step) neutral() bool { return s.Neutral || s.Restart || s.Event != "" || s.Savepoint != "" }

// intended reports whether the user asked for the harm. Nobody asks for a dead job.
func (r Record) intended() bool {
	return r.Step.Intended != "" && (r.Outcome == Lost || r.Outcome == Rewound)
}

func (r Record) noImage() bool { return strings.Contains(r.Detail, "ImagePullBackOff") }

// harms reports whether the step made things worse.
func (r Recording) harms(i int) bool {
	record := r.Records[i]
	if !record.Outcome.Harmful() || record.Step.Event == "fail" || record.StillFailing {
		return false
	}
	if record.Outcome == Lost || record.Outcome == Rewound {
		return true
	}
	for _, earlier := range slices.Backward(r.Records[:i]) {
		if earlier.Outcome != "" && earlier.Outcome != Stopped {
			if earlier.Outcome == NotApplied && record.Outcome == NotApplied && record.Step.Delete != "" {
				return false
			}
			// Any restart cures a job that was told to fail, and a good image one that had none.
			return earlier.Outcome != Dead || earlier.Step.Event == "fail" || earlier.StillFailing || earlier.noImage() && !record.noImage()
		}
	}
	return true
}

func (r Recording) judgeDenial(i int, verdict Verdict) Agreement {
	shown := false
	for at := i; at < len(r.Records) && !r.Records[i].Step.DryRun && (at == i || r.Records[at].Step.neutral()); at++ {
		record := r.Records[at]
		wanted := at == i && record.intended() && record.Step.Denied == ""
		if r.harms(at) && !wanted {
			return RightDenial
		}
		shown = shown || wanted || record.Outcome == Kept || record.Outcome == Started || record.Outcome == CopyLeft
	}
	switch {
	case r.Records[i].Step.Policy != "" || !slices.ContainsFunc(verdict.Denied, func(id string) bool { return !slices.Contains(policyRules, id) }):
		return PolicyDenial
	case shown:
		return FalseDenial
	}
	return Untested
}

func (r Recording) judgeHarm(i int, verdicts []Verdict) Agreement {
	if r.Records[i].intended() {
		return Intended
	}
	recent := true
	for at := i - 1; at >= 0; at-- {
		record := r.Records[at]
		restarted := record.Outcome == Kept || record.Outcome == Started || record.Outcome == Lost || record.Outcome == Rewound
		// An edit that restarted the job counts if only neutral steps came after it.
		if restarted && !record.Step.neutral() && slices.ContainsFunc(r.Records[at+1:i+1], func(r Record) bool { return !r.Step.neutral() }) {
			recent = false
		}
		// A denial that was pushed through lives on as a warning.
		standing := slices.ContainsFunc(verdicts[at].Denied, func(id string) bool { return slices.Contains(verdicts[i].Warned, id) })
		if !record.Step.DryRun && len(verdicts[at].Denied) > 0 && (recent || standing) {
			return Foretold
		}
		if restarted && !record.Step.neutral() {
			recent = false
		}
	}
	if r.Records[i].Step.Unseen != "" {
		return Unseen
	}
	return FalseAdmit
}

// Faults lists the wrong verdicts, and the steps that belie their marks.
func (r Recording) Faults(verdicts []Verdict) []string {
	var faults []string
	for i, agreement := range r.Judge(verdicts) {
		step, outcome := r.Records[i].Step, r.Records[i].Outcome
		fault := func(format string, args ...any) {
			faults = append(faults, fmt.Sprintf("step %d: ", i+1)+fmt.Sprintf(format, args...))
		}
		switch {
		case agreement.Wrong():
			fault("%s", agreement)
		case step.Denied != "" && !slices.Contains(verdicts[i].Denied, step.Denied):
			fault("%s should deny it", step.Denied)
		case step.Warned != "" && !slices.Contains(verdicts[i].Warned, step.Warned):
			fault("%s should warn of it", step.Warned)
		case step.Fixes != "" && len(verdicts[i].Denied) > 0:
			fault("the fix of %s is denied", step.Fixes)
		}
		if step.Want != "" && step.Want != outcome {
			fault("the outcome is %q, and the scenario wants %q", outcome, step.Want)
		}
	}
	return faults
}

// LiveVerdicts are those of the webhook that the run went through.
func (r Recording) LiveVerdicts() []Verdict {
	verdicts := make([]Verdict, len(r.Records))
	for i, record := range r.Records {
		verdicts[i] = record.Live
	}
	return verdicts
}

// Describe tells the run step by step.
func (r Recording) Describe(verdicts []Verdict) string {
	var text strings.Builder
	for i, agreement := range r.Judge(verdicts) {
		record := r.Records[i]
		fmt.Fprintf(&text, "%d. %s\n   => %s; %s", i+1, record.Step.Action, record.Outcome, agreement)
		if record.Outcome.Harmful() {
			fmt.Fprintf(&text, "; %s", record.Detail)
		}
		if v := verdicts[i]; len(v.Denied) > 0 {
			fmt.Fprintf(&text, "\n   denied: %s", strings.ReplaceAll(v.Message, "\n", " "))
		} else if len(v.Warned) > 0 {
			fmt.Fprintf(&text, "; warned: %s", strings.Join(v.Warned, ","))
		}
		text.WriteString("\n")
	}
	return text.String()
}
