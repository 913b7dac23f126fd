package jar

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
)

const maxAnswer = 32 << 20

// finding is one thing that the probe saw. Kind says which of the fields it has.
type finding struct {
	Kind     string       `json:"kind"`
	Operator *snapshot.ID `json:"operator"`
	// Thrown goes from the outermost exception to the root cause.
	Thrown []thrown `json:"thrown"`
	At     string   `json:"at"`
	// Ours is whether the probe's own code threw.
	Ours    bool    `json:"ours"`
	Touched touched `json:"touched"`

	States []string   `json:"states"`
	Fresh  []string   `json:"fresh"`
	Was    *stateType `json:"was"`
	Now    *stateType `json:"now"`
	// OneBackend is whether only one of heap and RocksDB refused, and the job has neither for sure.
	OneBackend bool `json:"oneBackend"`

	// Name is that of a class, or of What else is missing. Option is the one that names it.
	Name   string `json:"name"`
	What   string `json:"what"`
	Option string `json:"option"`
	Sure   bool   `json:"sure"`
}

// thrown is an exception. Its Message may hold a secret, or a value from the state.
type thrown struct {
	Class   string `json:"class"`
	Message string `json:"message"`
}

func (f *finding) root() thrown {
	if len(f.Thrown) == 0 {
		return thrown{}
	}
	return f.Thrown[len(f.Thrown)-1]
}

// touched is what the job's code reached for and did not get.
type touched struct {
	Variables []string `json:"variables"`
	Files     []string `json:"files"`
	Network   bool     `json:"network"`
	// Wrote is whether it wrote outside the temporary folder, or tried to.
	Wrote bool `json:"wrote"`
	// Unseen is whether it may have reached for more.
	Unseen  bool   `json:"unseen"`
	Blocked string `json:"blocked"`
}

type answer struct {
	graph    *snapshot.Graph
	findings []finding
	done     bool
}

// parseAnswer does not trust what it reads, since the job could have written it. It stops at a line that is cut off.
func parseAnswer(path string) (a answer, err error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return a, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return a, err
	}
	defer file.Close()
	lines := jsontext.NewDecoder(io.LimitReader(file, maxAnswer), jsontext.AllowInvalidUTF8(true))
	for !a.done {
		var line struct {
			Graph   *snapshot.Graph `json:"graph"`
			Finding *finding        `json:"finding"`
			Done    bool            `json:"done"`
		}
		if json.UnmarshalDecode(lines, &line) != nil {
			break
		}
		a.graph, a.done = cmp.Or(a.graph, line.Graph), line.Done
		if line.Finding != nil {
			a.findings = append(a.findings, *line.Finding)
		}
	}
	empty := func(c snapshot.Chain) bool { return len(c.Operators) == 0 }
	if g := a.graph; g != nil && ((len(g.Chains) == 0 && !g.Batch) || slices.ContainsFunc(g.Chains, empty)) {
		return a, errors.New("the job graph is malformed")
	}
	return a, nil
}

// readAnswer is given why the JVM ended.
func (p *probe) readAnswer(path string, ended error) (*trial.Result, error) {
	a, err := parseAnswer(path)
	switch {
	case err != nil:
		return nil, err
	case a.graph == nil && len(a.findings) == 0:
		return nil, fmt.Errorf("the job's main method did not reach execute(): %w", cmp.Or(ended, errors.New("there is no answer")))
	case a.graph == nil && a.findings[0].Ours:
		return nil, fmt.Errorf("the probe does not work with this Flink: it met %s", p.shown(a.findings[0].root().Class))
	case a.graph == nil:
		return &trial.Result{Failures: []trial.Failure{p.failure(trial.InMain, nil, a.findings[0])}}, nil
	}

	result := &trial.Result{Graph: a.graph, Sampled: len(p.State) > 0 && !a.graph.Batch}
	nodes := map[snapshot.ID]*snapshot.Node{}
	for _, node := range a.graph.Nodes {
		nodes[node.ID] = node
		if slices.ContainsFunc(p.State, func(s snapshot.Sample) bool {
			return s.Partial && (s.ID == node.ID || (node.UIDHash != nil && s.ID == *node.UIDHash))
		}) {
			result.Gaps = append(result.Gaps, trial.Gap{
				States: trial.States{Operator: node}, Why: "a part of its state lies only in the changelog, or is too large or too varied to sample", Fix: useASavepoint,
			})
		}
	}
	for _, f := range a.findings {
		var node *snapshot.Node
		if f.Operator != nil {
			node = nodes[*f.Operator]
		}
		if node != nil || f.Kind == "named" {
			p.record(result, node, f)
		}
	}
	if !a.done {
		result.Gaps = append(result.Gaps, trial.Gap{What: "all of the operators", Why: fmt.Sprint("the trial stopped early: ", ended), Fix: seeTheLog})
	}
	return result, nil
}
