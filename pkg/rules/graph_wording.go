package rules

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
)

// jobCode is where a finding about the job's code is reported.
const jobCode = "job.jarURI"

// operatorsShown is how many operators get a finding of their own from one rule.
const operatorsShown = 5

func describeNode(n *snapshot.Node) string { return describeOperator(n.Name, n.UID) }

// describeStates is as in: the state "count" of "tally".
func describeStates(s trial.States) string {
	if len(s.Names) == 0 {
		return "the state of " + describeNode(s.Operator)
	}
	return fmt.Sprintf("the state %s of %s", quotedList(s.Names), describeNode(s.Operator))
}

func quotedList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = redact.Quote(name)
	}
	return listed(quoted)
}

func describeOperator(name, uid string) string {
	switch {
	case uid == "" || uid == name:
		return redact.Quote(name)
	case name == "":
		return "the operator with UID " + redact.Quote(uid)
	}
	return fmt.Sprintf("%s (UID %s)", redact.Quote(name), redact.Quote(uid))
}

// savedUID is the UID of a saved operator, or "". Snapshots record it from Flink 2.0 on.
// Before that it can only be guessed, and many jobs use an operator's name as its UID.
func savedUID(m *upgrade.Mapping, saved *snapshot.Operator) string {
	if saved.UID != "" {
		return saved.UID
	}
	for _, node := range m.Graph.Nodes {
		if name := strings.TrimPrefix(strings.TrimPrefix(node.Name, "Source: "), "Sink: "); snapshot.IDOf(name) == saved.ID {
			return name
		}
	}
	return ""
}

func describeSaved(m *upgrade.Mapping, saved *snapshot.Operator) string {
	if uid := savedUID(m, saved); uid != "" || saved.Name != "" {
		return describeOperator(saved.Name, uid)
	}
	return "operator " + saved.ID.String()
}

// describeState says what is at stake, which also helps to tell an operator that has no name.
func describeState(saved *snapshot.Operator) string {
	switch size := describeSize(saved.Size); {
	case saved.HasKeyedState:
		return size + " of keyed state"
	case len(saved.StateNames) > 0:
		return fmt.Sprintf("%s of operator state (%s)", size, redact.Plain(listed(saved.StateNames)))
	case saved.HasInFlightData:
		return size + " of in-flight data"
	default:
		return size + " of state"
	}
}

func describeSize(bytes int64) string { return humanize.IBytes(uint64(bytes)) }
