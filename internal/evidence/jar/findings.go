package jar

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
)

const (
	seeTheLog     = "see what the job prints with --run-job-log FILE"
	useASavepoint = "pass a canonical savepoint with --state"
	tryACopy      = "if it has changed, try the restore on a copy of the job"
)

// gaps are the findings that only say why something was not looked at.
var gaps = map[string]trial.Gap{
	"not-opened": {Why: "it may be a source or a sink, and those are never started", Fix: tryACopy},
	"later":      {Why: "open() does not declare it, so it is gone or is declared when a record comes", Fix: "declare it in open(), or keep its descriptor in a field"},
	"no-values":  {Why: "only values can show whether it fits, and none could be sampled", Fix: useASavepoint},
	"backend":    {Why: "ForSt's asynchronous state cannot be tried", Fix: tryACopy},
	"no-fence": {
		What: "the job's functions, and the types that they declare",
		Why:  "none was opened, as this Java cannot keep one from the network and the disk",
		Fix:  "run this with Java 23 or older, and set no security manager in main",
	},
}

// blockedActs finish "it ...", for each thing that the probe's fence stops.
var blockedActs = map[string]string{
	"network": "uses the network", "program": "starts a program", "write": "writes outside the temporary folder",
	"native": "loads native code", "exit": "tries to end or take over the JVM",
}

// record adds a finding about an operator to the result.
func (p *probe) record(r *trial.Result, node *snapshot.Node, f finding) {
	states := trial.States{Operator: node, Names: f.States}
	addGap := func(gap trial.Gap) {
		if gap.What == "" {
			gap.States = states
		}
		if !slices.ContainsFunc(r.Gaps, func(g trial.Gap) bool { return g.Operator == gap.Operator && g.Why == gap.Why }) {
			r.Gaps = append(r.Gaps, gap)
		}
	}
	act := blockedActs[f.Touched.Blocked]
	switch gap, isGap := gaps[f.Kind]; {
	case isGap:
		addGap(gap)
	case f.Kind == "kryo":
		r.Kryo = append(r.Kryo, states)
	case f.Kind == "unclaimed":
		r.Unclaimed = append(r.Unclaimed, trial.Unclaimed{States: states, Fresh: f.Fresh})
	case f.Kind == "missing" || f.Kind == "named":
		addFailure(r, p.missing(node, f))
	case slices.Contains([]string{"header", "key", "values", "use", "connector"}, f.Kind):
		r.Misfits = append(r.Misfits, p.misfit(states, f))
	case act != "":
		addGap(trial.Gap{Why: "it " + act + " as it starts, which is blocked here", Fix: "have open() declare its state first", Minor: f.leavesNoState()})
	case f.Kind == "stuck":
		addGap(trial.Gap{Why: "it did not finish starting", Fix: tryACopy})
	case f.Kind == "broke" || f.Ours:
		addGap(trial.Gap{Why: "the probe met " + p.shown(f.root().Class), Fix: seeTheLog})
	default:
		recordStart(r, f, p.failure(trial.AtStart, node, f), addGap)
	}
}

// recordStart is for an operator that threw as it was loaded or opened. It ran in a stand-in for a task, which may be to blame.
func recordStart(r *trial.Result, f finding, failure trial.Failure, addGap func(trial.Gap)) {
	if failure.Certain {
		addFailure(r, failure)
		return
	}
	addGap(trial.Gap{Why: "it did not start here: " + failure.String(), Fix: seeTheLog, Minor: failure.Doubt != "" && f.leavesNoState()})
}

// leavesNoState is true of an operator that failed to open, but has no state or had declared all of it by then.
func (f *finding) leavesNoState() bool { return f.Kind == "open" && len(f.States) == 0 }

// addFailure keeps the surest of those that have the same cause.
func addFailure(r *trial.Result, f trial.Failure) {
	i := slices.IndexFunc(r.Failures, func(known trial.Failure) bool { return known.Cause == f.Cause })
	if i < 0 {
		r.Failures = append(r.Failures, f)
	} else if f.Certain && (!r.Failures[i].Certain || f.Stage < r.Failures[i].Stage) {
		r.Failures[i] = f
	}
}

// missing is for what the probe found by reading code and options.
func (p *probe) missing(node *snapshot.Node, f finding) trial.Failure {
	name := p.shown(f.Name)
	failure := trial.Failure{Stage: trial.Later, Operator: node, At: p.shown(f.At), Fix: fixForClass(f.Name)}
	switch {
	case f.Kind == "named":
		failure.Cause, failure.Fix = fmt.Sprintf("the class %s, which %s names, is missing", name, p.shown(f.Option)), "correct the name, or add the jar that has it"
	case f.What == "implementation":
		failure.Cause, failure.At = fmt.Sprintf("%s does not implement %s", failure.At, name), ""
	case f.What == "class":
		failure.Cause = fmt.Sprintf("the class %s is missing", name)
	default:
		failure.Cause, failure.Fix = fmt.Sprintf("the %s %s is missing", p.shown(f.What), name), sameVersions
	}
	if failure.Doubt = p.doubt(trial.Later, explanationOfClass(f.Name), f); failure.Doubt == "" && !f.Sure {
		failure.Doubt = "it may never be needed"
	}
	failure.Certain = failure.Doubt == ""
	return failure
}

var (
	otherKind  = lazy.Regexp(`^Incompatible (?:key/value state types|state assignment modes)\. Was \[(\w+)\], registered with \[(\w+)\]`)
	enumShrunk = lazy.Regexp(`^Could not create a restore serializer for enum (?:class )?([\w.$]+)\. `)
	kindNames  = strings.NewReplacer("SPLIT_DISTRIBUTE", "list", "UNION", "union list")
)

const (
	orDropIt    = ". To drop the operator's state instead, give it a new UID, with job.allowNonRestoredState: true and upgradeMode: savepoint"
	keepTheType = "keep the old type, and put the new one in a state of another name" + orDropIt
)

// misfit never quotes an exception that was thrown while values were read, as it may hold one.
func (p *probe) misfit(states trial.States, f finding) trial.Misfit {
	m := trial.Misfit{States: states, Fix: keepTheType, AtFirstUse: f.Kind == "use"}
	root, by, readValues := f.root(), variables|files|network, f.Kind == "values" || f.Kind == "use"
	kind, enum := otherKind().FindStringSubmatch(root.Message), enumShrunk().FindStringSubmatch(root.Message)
	isMissing := missingClass().MatchString(root.Class + ": " + root.Message)
	switch change := describeChange(f.Was, f.Now); {
	case f.Kind == "connector":
		m.Cause = fmt.Sprintf("%s cannot read it (%s)", f.Name, root.Class)
		m.Fix = "use the connector's old version, or one that reads its state" + orDropIt
	case readValues:
		m.Cause = fmt.Sprintf("a saved value cannot be read (%s)", root.Class)
		m.Fix = "put its classes back as they were" + orDropIt
	case isMissing:
		m.Cause = fmt.Sprintf("it was saved with the class %s, which is missing", strings.ReplaceAll(root.Message, "/", "."))
		m.Fix = "keep that class under its old name, even if the state is no longer declared"
	case enum != nil:
		m.Cause, m.Fix = fmt.Sprintf("the enum %s has lost a constant", enum[1]), "put the constant back, even if it is unused"
	case kind != nil:
		m.Cause = strings.ToLower(kindNames.Replace(fmt.Sprintf("it was %s state, and is now %s state", kind[1], kind[2])))
	case strings.Contains(root.Message, "priority queue"):
		m.Names, m.Cause, m.Fix = nil, "its timers were set for another kind of window", "keep the kind of window"+orDropIt
	case f.Kind == "key":
		m.Cause, m.Fix = "the key has changed: "+cmp.Or(change, "its serializer is not compatible"), "keep the key as it was"+orDropIt
	default:
		m.Cause = cmp.Or(change, fmt.Sprintf("Flink refuses its serializer (%s)", root.Class))
	}
	if states.Operator.SQL && f.Kind != "connector" {
		m.Fix = "keep the columns, keys, aggregates and TTL of the query as they were, or start it without state"
	}
	if (isMissing && !readValues) || linkageError().MatchString(root.Class) {
		by = classPath
	}
	// Kryo writes Java's own classes field by field, and those change.
	if c, _ := recognize(f.Thrown); c.by == machine || (readValues && p.Lacks.Java != 0 && p.Lacks.Java != p.java.version) {
		by = machine
	}
	f.Touched.Unseen = false // nothing that ran without the fence was opened
	if m.Cause, m.Doubt = p.shown(m.Cause), p.doubt(trial.AtStart, by, f); f.OneBackend {
		m.Doubt = "only one of hashmap and rocksdb refuses it, and the job names neither"
	}
	return m
}
