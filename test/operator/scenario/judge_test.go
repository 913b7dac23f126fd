package scenario

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestJudge(t *testing.T) {
	type step struct {
		Step
		outcome Outcome
		denied  string
		want    Agreement
	}
	edit, restart, fail := Step{}, Step{Action: Action{Restart: true}}, Step{Action: Action{Event: "fail"}}
	reset, unseen := Step{Marks: Marks{Intended: "a reset"}}, Step{Marks: Marks{Unseen: "the code"}}
	for name, steps := range map[string][]step{
		"an admitted loss":            {{edit, Lost, "", FalseAdmit}},
		"an admitted refusal":         {{edit, NotApplied, "", FalseAdmit}},
		"a denied upgrade that works": {{edit, Kept, "rule", FalseDenial}},
		"a denial by policy":          {{edit, Kept, "last-state-without-ha", PolicyDenial}},
		"harm at the next restart":    {{edit, NotRestarted, "rule", RightDenial}, {restart, Lost, "", Foretold}},
		"no harm at the next restart": {{edit, NotRestarted, "rule", FalseDenial}, {restart, Kept, "", RightAdmit}},
		"harm after a good restart":   {{edit, Kept, "rule", RightDenial}, {restart, Dead, "", Foretold}},
		"a denial that is undone":     {{edit, NotRestarted, "rule", Untested}, {edit, Kept, "", RightAdmit}},
		"an old denial excuses nothing": {
			{edit, Dead, "rule", RightDenial}, {edit, Kept, "", RightAdmit}, {edit, Lost, "", FalseAdmit},
		},
		"a revert that does not help":    {{edit, Dead, "rule", RightDenial}, {edit, Dead, "", LeftDead}},
		"a denied repair":                {{unseen, Dead, "", Unseen}, {edit, Kept, "rule", FalseDenial}},
		"a reset":                        {{reset, Lost, "", Intended}},
		"a denied reset":                 {{reset, Lost, "rule", FalseDenial}},
		"a reset that kills the job":     {{reset, Dead, "", FalseAdmit}},
		"a fix that kills a failing job": {{fail, Dead, "", ""}, {edit, Dead, "", FalseAdmit}},
	} {
		t.Run(name, func(t *testing.T) {
			recording := Recording{Records: []Record{{Target: "orders", Outcome: Started}}}
			verdicts, want := []Verdict{{}}, []Agreement{RightAdmit}
			for _, s := range steps {
				record, verdict := Record{Step: s.Step, Outcome: s.outcome}, Verdict{}
				if s.Event == "" {
					record.Target = "orders"
				}
				if s.denied != "" {
					verdict.Denied = []string{s.denied}
				}
				recording.Records, verdicts, want = append(recording.Records, record), append(verdicts, verdict), append(want, s.want)
			}
			assert.Equal(t, want, recording.Judge(verdicts))
		})
	}
}
