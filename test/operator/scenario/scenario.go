// Package scenario owns the data of the operator tests: scenarios, the recordings of their runs, and
// the comparison of verdicts with what really happened. It needs neither Java nor a cluster, and of
// the project imports only test/controlplane.
package scenario

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

// Outcome is what a step really did to the job's state, as the job's own output tells it.
type Outcome string

// The outcomes. A step that touches no job has none.
const (
	Started      Outcome = "started"       // the scenario's first job runs
	Kept         Outcome = "kept"          // it restarted with the state that it had before the step
	NotRestarted Outcome = "not-restarted" // it runs on
	Stopped      Outcome = "stopped"       // it is suspended, as asked
	CopyLeft     Outcome = "copy-left"     // it is deleted, and a current snapshot remains
	Rewound      Outcome = "rewound"       // it restarted from older state
	Lost         Outcome = "lost"          // it restarted empty, or is deleted with no current snapshot
	Dead         Outcome = "dead"          // it should run and does not
	NotApplied   Outcome = "not-applied"   // the operator refused or undid the change, and the job is as it was
)

// Harmful reports whether a user would call the deploy failed.
func (o Outcome) Harmful() bool { return o == Rewound || o == Lost || o == Dead || o == NotApplied }

// Fields is part of a merge patch: null removes a field.
type Fields = map[string]any

// Edit changes a resource. Config, Job and Spec reach into the template of a blue/green deployment.
type Edit struct {
	Config      Fields `json:"config,omitempty"`
	Job         Fields `json:"job,omitempty"`
	Spec        Fields `json:"spec,omitempty"`
	Annotations Fields `json:"annotations,omitempty"`
	Patch       Fields `json:"patch,omitempty"` // on the whole object
}

// Action is what a step does. It is an Edit of the target, unless one of the other fields is set.
// ${namespace}, ${bucket} (its bucket's folder), ${latest} (the newest snapshot there) and the names of savepoints are replaced in it.
type Action struct {
	Edit `json:",inline"`

	// Command takes the Patch from the scenario's recipe: 1 is its first kubectl patch.
	Command int `json:"command,omitempty"`
	// Target names a resource. By default it is the one created last.
	Target string `json:"target,omitempty"`
	// Watch names the job whose outcome counts, if that is neither the target nor a job on it.
	Watch string `json:"watch,omitempty"`
	// NoAbort leaves a blue/green transition that cannot end as it is. Otherwise its grace period is cut short.
	NoAbort bool `json:"noAbort,omitempty"`
	// DryRun only asks for the verdict.
	DryRun bool `json:"dryRun,omitempty"`

	// Create makes the target from a base, with the Edit applied. The base "backup" is the last Backup.
	Create string `json:"create,omitempty"`
	// Delete is a propagation policy: Background or Foreground.
	Delete string `json:"delete,omitempty"`
	// Scale sets the replicas, as kubectl scale does.
	Scale int `json:"scale,omitempty"`
	// Restart resumes a suspended job, and gives a running one a new restartNonce.
	Restart bool `json:"restart,omitempty"`

	// The rest pass no admission.

	// Event is "fail" (the job's tasks fail until it is submitted again), "kill" (its JobManager
	// is deleted), "checkpoint" (one more is taken) or "backup" (of the target and its HA ConfigMaps).
	Event string `json:"event,omitempty"`
	// Savepoint takes one, and gives its path this name.
	Savepoint string `json:"savepoint,omitempty"`
	// ZooKeeper starts a server at NAME.${namespace}:2181.
	ZooKeeper string `json:"zookeeper,omitempty"`
}

// Marks say how to read a step. They can change without a new run.
type Marks struct {
	Want Outcome `json:"want,omitempty"`
	// Denied and Warned name a rule that must deny, or warn of, the step.
	Denied string `json:"denied,omitempty"`
	Warned string `json:"warned,omitempty"`
	// Says is part of what preflight must print of the step.
	Says string `json:"says,omitempty"`
	// Neutral says that the step is harmless in itself, so it shows what the steps before it did. Restarts and events are.
	Neutral bool `json:"neutral,omitempty"`
	// Intended says why the user wants the harm.
	Intended string `json:"intended,omitempty"`
	// Policy says why a denial is right although this run came to no harm.
	Policy string `json:"policy,omitempty"`
	// Unseen names what did the harm, where no evidence at admission could show it.
	Unseen string `json:"unseen,omitempty"`
	// Fixes names the rule whose printed fix the step follows.
	Fixes string `json:"fixes,omitempty"`
}

// Step is an action and how to read its outcome.
type Step struct {
	Action `json:",inline"`
	Marks  `json:",inline"`
}

// Scenario is a series of steps in a namespace of its own.
type Scenario struct {
	Name  string `json:"-"`
	About string `json:"about"`
	// Base is created first, with With applied: application, bluegreen, sessionjob (after the base
	// "cluster", with Cluster applied), or a file such as examples/session.yaml. It may be left out.
	Base    string `json:"base,omitempty"`
	With    Edit   `json:"with,omitzero"`
	Cluster Edit   `json:"cluster,omitzero"`
	// Recipe is the heading in docs/recipes.md that the steps follow.
	Recipe string `json:"recipe,omitempty"`
	Steps  []Step `json:"steps"`
}

// AllSteps are the steps that create the base, and then the scenario's own.
func (s Scenario) AllSteps() ([]Step, error) {
	var bases []string
	switch {
	case s.Base == "":
	case s.Base == "sessionjob":
		bases = []string{"cluster", s.Base}
	case strings.Contains(s.Base, "/"):
		text, err := os.ReadFile(controlplane.Path(s.Base))
		if err != nil {
			return nil, err
		}
		for i := range strings.Count(string(text), "\n---\n") + 1 {
			bases = append(bases, s.Base+"#"+strconv.Itoa(i))
		}
	default:
		bases = []string{s.Base}
	}
	steps := make([]Step, len(bases))
	for i, base := range bases {
		steps[i].Create, steps[i].Edit = base, s.Cluster
		if i == len(bases)-1 {
			steps[i].Edit, steps[i].Want = s.With, Started
		}
	}
	for _, step := range s.Steps {
		if step.Command > 0 {
			patches := Recipes()[s.Recipe]
			if step.Command > len(patches) {
				return nil, fmt.Errorf("%s: the recipe %q has no patch number %d", s.Name, s.Recipe, step.Command)
			}
			if err := decode([]byte(patches[step.Command-1]), &step.Patch); err != nil {
				return nil, fmt.Errorf("%s: %w", s.Name, err)
			}
		}
		steps = append(steps, step)
	}
	return steps, nil
}

var patchFlag = regexp.MustCompile(`--patch '([^']*)'`)

// Recipes are the patches in docs/recipes.md, under their headings.
var Recipes = sync.OnceValue(func() map[string][]string {
	text, _ := os.ReadFile(controlplane.Path("docs", "recipes.md")) // Without it, each use of a recipe fails.
	recipes := map[string][]string{}
	for _, section := range strings.Split(string(text), "\n## ")[1:] {
		heading, body, _ := strings.Cut(section, "\n")
		recipes[heading] = nil
		for _, match := range patchFlag.FindAllStringSubmatch(body, -1) {
			recipes[heading] = append(recipes[heading], match[1])
		}
	}
	return recipes
})

//go:embed bases
var bases embed.FS

// Base returns the documents of a base. FILE#N is one document of a file in the repository.
func Base(name string) ([]string, error) {
	file, number, inRepository := strings.Cut(name, "#")
	if !inRepository {
		text, err := bases.ReadFile("bases/" + name + ".yaml")
		return strings.Split(string(text), "\n---\n"), err
	}
	text, err := os.ReadFile(controlplane.Path(file))
	documents := strings.Split(string(text), "\n---\n")
	at, _ := strconv.Atoi(number)
	if err != nil || at >= len(documents) {
		return nil, fmt.Errorf("there is no %s: %w", name, err)
	}
	return documents[at : at+1], nil
}

// Load reads the written scenarios that the webhook judges.
func Load() ([]Scenario, error) { return load("scenarios") }

// LoadPreflight reads those that preflight judges. They have no recordings, as a replay has neither image nor snapshot.
func LoadPreflight() ([]Scenario, error) { return load("preflight") }

// load reads a folder of testdata. Each file maps names to scenarios.
func load(folder string) ([]Scenario, error) {
	files, _ := filepath.Glob(controlplane.Path("test", "operator", "testdata", folder, "*.yaml"))
	var all []Scenario
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		var named map[string]Scenario
		if err := decode(text, &named); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		for _, name := range slices.Sorted(maps.Keys(named)) {
			if slices.ContainsFunc(all, func(s Scenario) bool { return s.Name == name }) {
				return nil, fmt.Errorf("%s: another scenario is called %s", file, name)
			}
			s := named[name]
			s.Name = name
			all = append(all, s)
		}
	}
	return all, nil
}

// decode refuses unknown fields, and lets a key override one that is merged in with "<<".
func decode(text []byte, into any) error {
	var tree any
	if err := yaml.Unmarshal(text, &tree); err != nil {
		return err
	}
	text, err := json.Marshal(tree)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}
