package dryrun

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// traits are what a job may keep when it gets another name, namespace or kind.
type traits struct {
	// program is the image, jar, class and arguments, without version numbers.
	program string
	// template is the program without the job's name in its arguments, and with only the stem in its image and jar.
	template string
	// labelled is the program without the arguments that only tell the job its own name, as in --job-name orders.
	labelled string
	// dedicated is the template and the pods without the job's name. An old job has it only if its image or jar is named after it.
	dedicated string
	// stem is the name without an ending such as -v2 or -new.
	stem string
	// pods is the pod template's spec. Jobs that share a program often differ there, in variables or mounted files.
	pods string
	// dir is the checkpoint directory, if no other job uses it.
	dir string
	// dirPattern is the checkpoint directory without the job's name, if that is in it.
	dirPattern string
	name       string
	// restores is the directory above the savepoint that a new job starts from, or an old job's savepoint directory.
	restores string
}

// likenesses pick the traits that must be equal, strongest first. One trait alone is only a hint: many
// unrelated jobs run /opt/flink/usrlib/job.jar, and many teams call a job "ingest".
var likenesses = []struct {
	certain bool
	key     func(traits) [2]string
}{
	{true, func(t traits) [2]string { return [2]string{t.program, t.restores} }},
	{true, func(t traits) [2]string { return [2]string{t.program, t.dir} }},
	{true, func(t traits) [2]string { return [2]string{t.program, t.name} }},
	{true, func(t traits) [2]string { return [2]string{t.dir, t.name} }},
	{true, func(t traits) [2]string { return [2]string{t.program, t.pods} }},
	{true, func(t traits) [2]string { return [2]string{t.template, t.dir} }},
	{true, func(t traits) [2]string { return [2]string{t.template, t.stem} }},
	{true, func(t traits) [2]string { return [2]string{t.program, t.stem} }},
	// A chart puts the name into directories and arguments. But an argument may also pick one of the jobs in a jar.
	{true, func(t traits) [2]string { return [2]string{t.labelled, t.pods} }},
	{true, func(t traits) [2]string { return [2]string{t.dedicated, t.dirPattern} }},
	{false, func(t traits) [2]string { return [2]string{t.template, t.dirPattern} }},
	{false, func(t traits) [2]string { return [2]string{t.dir, t.dir} }},
	{false, func(t traits) [2]string { return [2]string{t.program, t.program} }},
	{false, func(t traits) [2]string { return [2]string{t.name, t.name} }},
	{false, func(t traits) [2]string { return [2]string{t.stem, t.stem} }},
}

// renames pairs removed jobs with the new ones that take their place. It is a upgrade.Predecessors.
type renames struct {
	before       *Run
	predecessors map[api.Ref]predecessor
	successors   map[api.Ref]api.Ref
}

type predecessor struct {
	step    *Step
	certain bool
}

func (m *renames) Predecessor(_ context.Context, ref api.Ref) (upgrade.Predecessor, error) {
	found, renamed := m.predecessors[ref]
	if !renamed {
		return upgrade.Predecessor{}, lookup.ErrUnknown
	}
	object := found.step.Object
	if m.before.options.Fleet == nil {
		object = found.step.Resource // without the defaults that are only assumed
	}
	return upgrade.Predecessor{Job: m.before.Resolve(object), Certain: found.certain}, nil
}

type candidate struct {
	*Step
	traits
}

func (r *Run) findRenames() *renames {
	m := &renames{before: r.before, predecessors: map[api.Ref]predecessor{}, successors: map[api.Ref]api.Ref{}}
	if len(r.removed) == 0 {
		return m
	}
	removed, created := r.candidates()
	for _, likeness := range likenesses {
		waiting, rivals := map[[2]string][]candidate{}, map[[2]string]int{}
		for _, c := range created {
			key := likeness.key(c.traits)
			if _, taken := m.predecessors[c.Resource.Ref()]; !taken && key[0] != "" && key[1] != "" {
				waiting[key] = append(waiting[key], c)
				rivals[key]++
			}
		}
		for _, old := range removed {
			rivals[likeness.key(old.traits)]--
		}
		removed = slices.DeleteFunc(removed, func(old candidate) bool {
			key := likeness.key(old.traits)
			if len(waiting[key]) == 0 {
				return false
			}
			successor := waiting[key][0].Resource.Ref()
			waiting[key] = waiting[key][1:]
			// If more jobs fit on one side than on the other, it is unknown which became which.
			m.predecessors[successor] = predecessor{step: old.Step, certain: likeness.certain && rivals[key] == 0}
			m.successors[old.Resource.Ref()] = successor
			return true
		})
	}
	return m
}

// candidates are the removed jobs and the created ones. Of the latter, those that restore state come first.
func (r *Run) candidates() (removed, created []candidate) {
	var fresh []candidate
	sharedDirs := map[string]bool{}
	for _, s := range r.Steps {
		switch w := r.resolveQuietly(s.Object); {
		case !w.Is(workload.Jobs):
		case s.Old != nil:
			sharedDirs[dirOf(w, config.CheckpointDir)] = true
		case w.HasRestorePath():
			t := traitsOf(w)
			t.restores = parentOf(w.Spec.Job.InitialSavepointPath)
			created = append(created, candidate{s, t})
		default:
			fresh = append(fresh, candidate{s, traitsOf(w)})
		}
	}
	created = append(created, fresh...)
	for _, s := range r.removed {
		if w := r.before.resolveQuietly(s.Object); w.Stateful() {
			t := traitsOf(w)
			if t.restores = dirOf(w, config.SavepointDir); !namesItsCode(w, t.stem) {
				t.dedicated = ""
			}
			removed = append(removed, candidate{s, t})
		}
	}
	for _, side := range [][]candidate{removed, created} {
		seen := map[string]bool{}
		for _, c := range side {
			sharedDirs[c.dir], seen[c.dir] = sharedDirs[c.dir] || seen[c.dir], true
		}
	}
	for i := range removed {
		if sharedDirs[removed[i].dir] {
			removed[i].dir = ""
		}
	}
	return removed, created
}

// resolveQuietly is Resolve without asking any job.
func (r *Run) resolveQuietly(resource *api.Resource) *workload.Workload {
	return workload.Resolve(resource, workload.Among(r.ctx, r.index))
}

var versionNumber = lazy.Regexp(`v?[0-9]+(\.[0-9]+)+(-SNAPSHOT)?`)

// A bare number is no such ending: shard-1 and shard-2 are two jobs.
var revisionEnding = lazy.Regexp(`-(v[0-9]+|new|old|next|bg|blue|green)$`)

func traitsOf(w *workload.Workload) traits {
	t := traits{name: w.Resource.Metadata.Name}
	t.stem = revisionEnding().ReplaceAllString(t.name, "")
	// A directory that the job only inherits says nothing about which job it is.
	if w.Config.Get(config.CheckpointDir).Origin == config.FromManifest {
		if t.dir = dirOf(w, config.CheckpointDir); strings.Contains(t.dir, t.name) {
			t.dirPattern = withoutLast(t.dir, t.name)
		}
	}

	job := w.Spec.Job
	ref := pod.ParseImage(w.Spec.Image)
	image := ref.Name
	// A tag is a version, unless it starts with a word, as in jobs:orders-1.4.
	if at := versionNumber().FindStringIndex(ref.Tag); at != nil && at[0] > 0 {
		image += ":" + ref.Tag[:at[0]]
	}
	var jar string
	if job.JarURI != nil {
		jar, _, _ = strings.Cut(*job.JarURI, "?")
	}
	if image+jar+job.EntryClass != "" {
		code, args := fmt.Sprintf("%q %q %q ", image, versionNumber().ReplaceAllString(jar, ""), job.EntryClass), fmt.Sprint(job.Args)
		t.program = code + args
		t.template = strings.ReplaceAll(code, t.name, t.stem) + strings.NewReplacer(t.name, "\n", t.stem, "\n").Replace(args)
		t.labelled = code + fmt.Sprintf("%q", withoutLabels(job.Args, t.name))
	}

	var template struct {
		Spec any `json:"spec"`
	}
	_ = json.Unmarshal(w.Spec.PodTemplate.JSON(), &template, api.DecodeOptions) // without a template, the spec is nil
	t.pods = fmt.Sprint(template.Spec, jobParameters(w))                        // fmt sorts the keys of maps
	if t.template != "" {
		t.dedicated = t.template + strings.ReplaceAll(t.pods, t.name, "\n")
	}
	return t
}

// withoutLast cuts out the last mention of a name, as an earlier one is more often that of a team or a bucket.
func withoutLast(text, name string) string {
	at := strings.LastIndex(text, name)
	return text[:at] + "\n" + text[at+len(name):]
}

var labelFlag = lazy.Regexp(`(?i)(((job|app|application|service|pipeline).?name)|(group|client|app|application).?id|group|prefix|(checkpoint|state).*)$`)

// withoutLabels cuts a name out of the values of flags that label a job and its output, and do not say what it does.
func withoutLabels(args []api.Scalar, name string) []string {
	kept := make([]string, len(args))
	for i, arg := range args {
		flag, _, joined := strings.Cut(arg.Text, "=")
		if !joined && i > 0 {
			flag = args[i-1].Text
		}
		if kept[i] = arg.Text; labelFlag().MatchString(flag) {
			kept[i] = strings.ReplaceAll(arg.Text, name, "\n")
		}
	}
	return kept
}

// namesItsCode reports whether a job's image or jar is named after it, and so holds no other job.
func namesItsCode(w *workload.Workload, stem string) bool {
	jar := versionNumber().ReplaceAllString(path.Base(pod.JarURI(w)), "")
	return path.Base(pod.ParseImage(w.Spec.Image).Name) == stem || strings.TrimRight(strings.TrimSuffix(jar, ".jar"), "-_") == stem
}

// jobParameters are the keys that Flink does not know, which the job's own code may read.
func jobParameters(w *workload.Workload) []string {
	var parameters []string
	for v := range w.Config.Own() {
		if v.Option == nil || v.Key == "pipeline.global-job-parameters" || strings.HasPrefix(v.Key, "python.") {
			parameters = append(parameters, v.Key, v.Text)
		}
	}
	return parameters
}

func dirOf(w *workload.Workload, setting config.Setting) string {
	return strings.TrimRight(strings.TrimSpace(w.Config.Get(setting).Text), "/")
}

func parentOf(path string) string {
	path = strings.TrimSuffix(strings.TrimRight(path, "/"), "/_metadata")
	return path[:max(0, strings.LastIndexByte(path, '/'))]
}
