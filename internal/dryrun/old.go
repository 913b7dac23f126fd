package dryrun

import (
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/internal/evidence/objects"
	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// pairWithCluster takes each old object from the cluster. Old files add only what was removed.
func (r *Run) pairWithCluster() {
	r.before = r
	r.surround()
	r.useObjects(objects.NewFiles())
	live := func(item Item) (*api.Resource, bool) {
		ref := item.Resource.Ref()
		object, outcome := r.index.Get(ref)
		if outcome == lookup.Unknown {
			r.Unreadable = append(r.Unreadable, item.Document.Errorf("cannot tell whether %s is in the cluster", ref))
		}
		return object, outcome != lookup.Unknown
	}
	r.Steps = slices.DeleteFunc(r.Steps, func(s *Step) (unknown bool) {
		object, known := live(s.Item)
		s.Old = object
		return !known
	})
	if r.options.Old != nil {
		r.Unreadable = slices.Concat(r.Unreadable, r.options.Old.Unreadable)
		isRemoved := r.removedTest()
		for _, item := range r.options.Old.Items {
			if !isRemoved(item) {
				continue
			}
			if object, _ := live(item); object != nil {
				r.removed = append(r.removed, &Step{Item: item, Object: object})
			}
		}
	}
	r.judgeOldSide()
}

// pairWithFiles lets the old files stand for live objects. One that was exported from a cluster is that
// object. Any other is taken to have got its defaults when it was created from that file.
func (r *Run) pairWithFiles() {
	r.before = begin(r.ctx, r.options.Old, r.options)
	r.before.surround(r.set, r.options.Old) // the new files give what the old ones leave out
	r.before.useObjects(r.options.Old.objects)
	r.before.plan(func(s *Step) guard.Mutation {
		if s.fromCluster() {
			return guard.Mutation{}
		}
		return r.before.mutate(s.Resource, nil)
	})
	r.Unreadable = slices.Concat(r.Unreadable, r.before.Unreadable)

	paired := r.pairSteps()
	isRemoved := r.removedTest()
	for _, former := range r.before.Steps {
		if isRemoved(former.Item) {
			r.removed = append(r.removed, former)
			// Helm, Argo CD and Flux delete last, so an application still holds its directories when the rest is applied.
			if r.before.resolveQuietly(former.Object).Is(workload.Application) {
				r.index.Put(former.Object)
			}
		} else if _, isChild := former.Resource.BlueGreenParent(); isChild && !paired[former.Resource.Ref()] {
			r.index.Put(former.Object)
		}
	}
	r.judgeOldSide()
}

// pairSteps gives each step its former one. Overlays may define one name several times. Those that kustomize
// rendered pair by their folder, and others in the order of their files.
func (r *Run) pairSteps() (paired map[api.Ref]bool) {
	type key struct {
		ref     api.Ref
		overlay string
	}
	current := map[key]bool{}
	for _, s := range r.Steps {
		current[key{s.Resource.Ref(), s.Document.Overlay()}] = true
	}
	candidates := map[key][]*Step{}
	for _, former := range r.before.Steps {
		k := key{former.Resource.Ref(), former.Document.Overlay()}
		if !current[k] { // it may have moved
			k.overlay = ""
		}
		if k.ref.Name != "" {
			candidates[k] = append(candidates[k], former)
		}
	}
	paired = map[api.Ref]bool{}
	for _, s := range r.Steps {
		k := key{s.Resource.Ref(), s.Document.Overlay()}
		if candidates[k] == nil {
			k.overlay = ""
		}
		if formers := candidates[k]; len(formers) > 0 {
			s.former, s.Old, paired[k.ref] = formers[0], formers[0].Object, true
			candidates[k] = formers[min(1, len(formers)-1):]
		}
	}
	return paired
}

// fromCluster reports whether the file was exported from a cluster.
func (i Item) fromCluster() bool {
	return i.Resource.Deployed() || i.Document.Metadata("uid") != "" || i.Resource.Annotations().Defaulted != ""
}

// removedTest tells the old items that no new file defines. A blue/green child is never one, as the
// operator makes it. While a new file is unreadable nothing is, as that file may define it.
func (r *Run) removedTest() func(Item) bool {
	seen := make(map[api.Ref]bool, len(r.set.Items))
	for _, item := range r.set.Items {
		seen[item.Resource.Ref()] = true
	}
	return func(item Item) bool {
		ref := item.Resource.Ref()
		_, isChild := item.Resource.BlueGreenParent()
		removed := !seen[ref] && ref.Name != "" && !isChild && len(r.set.Unreadable) == 0
		seen[ref] = true
		return removed
	}
}

// judgeOldSide judges each old object as an update that changes nothing, which words an old problem as
// the real update will. It must run before the new objects are put into a cluster's index.
func (r *Run) judgeOldSide() {
	if !r.options.Baseline {
		return
	}
	for i, findings := range Each(r, r.Steps, func(s *Step) []rule.Finding {
		if s.Old == nil {
			return nil
		}
		request := r.before.request(s.Old, s.Old)
		request.Sources = r.before.sources(true, r.options.All)
		return r.options.Guard.Validate(r.ctx, request).Findings
	}) {
		r.Steps[i].baseline = findings
	}
}

// Inherited is the values that the old object is known to have and the file lacks. Writing them into the
// file changes nothing that runs.
func (r *Run) Inherited(s *Step) []defaults.Fill {
	known := s.Old
	if s.former != nil {
		known = s.former.Resource
	}
	known = annotated(known, func(a *api.Annotations) { a.Defaulted = strings.Join(defaults.Keys, ",") })
	return slices.DeleteFunc(r.mutate(s.Resource, known).Plan.Fills, func(fill defaults.Fill) bool { return !fill.Carried })
}

func annotated(r *api.Resource, edit func(*api.Annotations)) *api.Resource {
	edited, annotations := *r, r.Annotations()
	edit(&annotations)
	edited.Metadata.Annotations = &annotations
	return &edited
}

// OldIncomplete reports whether the old objects come from files, and one of those could not be read.
func (r *Run) OldIncomplete() bool {
	return r.options.Fleet == nil && r.options.Old != nil && len(r.options.Old.Unreadable) > 0
}
