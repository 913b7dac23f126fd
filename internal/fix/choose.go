// Package fix chooses the edits that are safe to make in manifests, and makes them.
// It may import internal/dryrun and what that imports.
package fix

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flink-guard/flink-guard/internal/dryrun"
	"github.com/flink-guard/flink-guard/internal/manifest"
	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// Options say what to change, and what the user vouches for.
type Options struct {
	// Defaults writes the webhook's defaults. Keys renames keys to their current spellings.
	Defaults, Keys bool
	// Pin gives a live job without a max parallelism the one that its state is proven to have.
	Pin bool
	// New says that a resource without an old version was never deployed.
	New bool
	// Cluster says that the old versions come from one, and Namespace that the user has named that of resources without any.
	Cluster, Namespace bool
	// ShowValues shows values that could be secret.
	ShowValues bool
}

// Choice is the changes to make.
type Choice struct {
	// Skipped says, a sentence each, what is left alone and why.
	Skipped []string
	// Failures are the resources whose old version was looked for in a namespace that may not be theirs.
	Failures []error

	options   Options
	resources map[*manifest.Document]*resource
}

// resource is the changes to one.
type resource struct {
	manifest.Changes
	ref      api.Ref
	renames  []rule.Edit
	restarts bool
	skipped  []string
	// harmless holds the values that may be printed.
	harmless map[string]bool
}

// Choose works out the changes for each step.
func Choose(r *dryrun.Run, options Options) *Choice {
	c := &Choice{options: options, resources: map[*manifest.Document]*resource{}}
	namesakes := r.Namesakes()
	for i, chosen := range dryrun.Each(r, r.Steps, func(s *dryrun.Step) *resource { return choose(r, s, options) }) {
		s := r.Steps[i]
		err := misplaced(s, options, namesakes)
		if err == nil && lookedUpByGuess(s, options) && !options.New && s.Resource.Kind != api.KindSnapshot {
			err = fmt.Errorf("it names no namespace, and is not in %s; pass --namespace, or --new if it was never deployed", redact.Quote(s.Resource.Metadata.Namespace))
		}
		if err != nil {
			c.Failures = append(c.Failures, fmt.Errorf("%s: %w", s, err))
			continue
		}
		c.resources[s.Document] = chosen
		for _, why := range chosen.skipped {
			c.Skipped = append(c.Skipped, s.String()+" "+why)
		}
	}
	return c
}

// lookedUpByGuess reports whether a resource is missing from a namespace that only the kubeconfig has chosen.
func lookedUpByGuess(s *dryrun.Step, options Options) bool {
	return options.Cluster && s.Old == nil && !options.Namespace && s.Document.Metadata("namespace") == ""
}

// misplaced fails for such a resource if another namespace has one of its name.
func misplaced(s *dryrun.Step, options Options, namesakes map[api.Ref][]string) error {
	if elsewhere := namesakes[api.Ref{Kind: s.Resource.Kind, Name: s.Resource.Metadata.Name}]; len(elsewhere) > 0 && lookedUpByGuess(s, options) {
		return fmt.Errorf("it names no namespace, and is not in %s but in %s; pass --namespace", redact.Quote(s.Resource.Metadata.Namespace), redact.Quote(elsewhere[0]))
	}
	return nil
}

// Restarts lists the resources that restart when some edits are applied.
func (c *Choice) Restarts(edits []manifest.Edit) []api.Ref {
	var refs []api.Ref
	for _, edit := range edits {
		for _, doc := range edit.Edited {
			if c.resources[doc].restarts {
				refs = append(refs, c.resources[doc].ref)
			}
		}
	}
	return refs
}

func choose(r *dryrun.Run, s *dryrun.Step, options Options) *resource {
	chosen := &resource{ref: s.Resource.Ref(), harmless: map[string]bool{}}
	if options.Defaults {
		fills, why := fillsFor(r, s, options)
		if why != "" {
			chosen.skipped = append(chosen.skipped, why)
		}
		for _, fill := range fills {
			chosen.add(fill)
		}
	}
	if options.Pin {
		chosen.pin(r.Change(s))
	}
	if options.Keys {
		keys := respell(r, s)
		chosen.renames, chosen.skipped = keys.edits, append(chosen.skipped, keys.skipped...)
		chosen.restarts = chosen.restarts || (keys.restarts && (s.Old != nil || !options.New))
		chosen.Rename = manifest.Renaming{Path: strings.Split(s.Resource.SpecPath()+".flinkConfiguration", "."), Keys: map[string]string{}}
		for _, edit := range keys.edits {
			chosen.Rename.Keys[edit.Field.Key] = edit.RenameTo
		}
		if len(keys.edits) > 0 {
			for _, entry := range s.Resource.RunSpec().FlinkConfiguration.Entries {
				chosen.classify(entry.Key, entry.Text)
			}
		}
	}
	return chosen
}

func (r *resource) pin(change upgrade.Change) {
	w := change.New
	if change.Old == nil || !w.Stateful() || w.Batch() || !w.Config.Get(config.MaxParallelism).IsUnset() {
		return
	}
	n, whyNot := upgrade.SafeMaxParallelism(change.Old)
	if widest := w.WidestParallelism().N; whyNot == "" && widest > n {
		whyNot = fmt.Sprintf("its state has %d, which is below the file's parallelism of %d", n, widest)
	} else if whyNot == "" && change.State().Where == upgrade.Path {
		whyNot = "the file redeploys it from other state"
	}
	if whyNot != "" {
		r.skipped = append(r.skipped, "gets no max parallelism: "+whyNot)
		return
	}
	r.add(defaults.Fill{Key: defaults.MaxParallelism, Value: strconv.FormatInt(n, 10), Field: w.ConfigField(defaults.MaxParallelism)})
	r.restarts = !w.Spec.Job.Suspended()
}

func (r *resource) add(fill defaults.Fill) {
	path := strings.Split(fill.Field.Path, ".")
	if fill.Field.Key != "" {
		path = append(path, fill.Field.Key)
	}
	r.Add = append(r.Add, manifest.Addition{Path: path, Value: fill.Value})
	r.classify(fill.Key, fill.Value)
}

func (r *resource) adds(key string) bool {
	return slices.ContainsFunc(r.Add, func(a manifest.Addition) bool { return a.Path[len(a.Path)-1] == key })
}

// classify takes a value for harmless only if it is under every key that has it.
func (r *resource) classify(key, text string) {
	soFar, seen := r.harmless[text]
	r.harmless[text] = (soFar || !seen) && redact.Value(key, text) == text
}

func fillsFor(r *dryrun.Run, s *dryrun.Step, options Options) (fills []defaults.Fill, why string) {
	switch {
	case s.Old != nil:
		fills = r.Inherited(s)
		if slices.ContainsFunc(s.Plan.Fills, func(f defaults.Fill) bool { return f.Carried && !slices.Contains(fills, f) }) {
			why = "may have been given values that its old file does not show; --cluster can read them"
		}
		return fills, why
	case options.Cluster && !options.New && s.Resource.Kind != api.KindSnapshot:
		return nil, "is not in the cluster, so it is left alone; add --new if it was never deployed"
	case len(s.Plan.Fills) == 0:
		return nil, ""
	case !options.New:
		return nil, "has no old version, so it is left alone; add --new if it was never deployed"
	case s.Exported:
		return nil, "has a status, so it is not new and is left alone; use --cluster"
	case r.OldIncomplete():
		return nil, "may be in an old file that could not be read, so it is left alone"
	case options.Namespace || options.Cluster || s.Document.Metadata("namespace") != "":
		return s.Plan.Fills, ""
	}
	// The namespace in the directory is what keeps two jobs of one name from sharing their HA data.
	if fills = r.FillsInAnyNamespace(s); len(fills) < len(s.Plan.Fills) {
		why = "names no namespace, which its " + defaults.HAStorageDir + " depends on; pass --namespace to add that too"
	}
	return fills, why
}
