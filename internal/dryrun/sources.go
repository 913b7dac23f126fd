package dryrun

import (
	"context"
	"slices"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/internal/evidence/objects"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// sources is the evidence for a request. Only a thorough one asks running jobs, and sends pods as dry runs.
func (r *Run) sources(update, thorough bool) guard.Sources {
	sources := r.objects
	if sources.Fleet = r.index; update {
		sources.Fleet = alreadyRunning{r.index, r.replaced}
	}
	if thorough {
		sources.Jobs = r.options.Jobs
	} else {
		sources.DryRuns = nil
	}
	return sources
}

// useObjects lays the objects of some files over the cluster's, if there is one.
func (r *Run) useObjects(files *objects.Files) {
	r.objects = guard.Sources{Objects: files, Secrets: files}
	if r.options.Objects != nil {
		overlay := files.Over(r.options.Objects)
		r.objects = guard.Sources{Objects: overlay, Secrets: overlay, Nodes: overlay, DryRuns: overlay}
	}
}

// Gaps lists what could not be read of the cluster's other objects so far.
func (r *Run) Gaps() []error {
	if r.options.Objects == nil {
		return nil
	}
	return r.options.Objects.Gaps()
}

func (r *Run) evidence() *lookup.Evidence { return new(r.sources(false, true)).Evidence(r.ctx) }

func (r *Run) request(object, old *api.Resource) guard.Request {
	request := guard.Request{
		Operation: rule.Create, Object: object, Old: old, Sources: r.sources(old != nil, true),
		Now: r.options.Now, WholeCommit: true, NoDefaults: r.options.NoDefaults,
	}
	if old != nil {
		request.Operation, request.Merges = rule.Update, true
	}
	return request
}

// alreadyRunning hides from a session cluster's update the jobs that are created with it, as it cannot harm those.
type alreadyRunning struct {
	*fleet.Index
	replaced map[api.Ref]*api.Resource
}

func (s alreadyRunning) SessionJobs(ctx context.Context, sessionCluster api.Ref) ([]*api.Resource, error) {
	jobs, err := s.Index.SessionJobs(ctx, sessionCluster)
	return slices.DeleteFunc(jobs, func(job *api.Resource) bool {
		old, written := s.replaced[job.Ref()]
		return written && old == nil
	}), err
}

// notYetChanged shows the objects that the files replace as they were.
type notYetChanged struct {
	workload.Fleet
	replaced map[api.Ref]*api.Resource
}

func (s notYetChanged) Resource(ctx context.Context, ref api.Ref) (*api.Resource, error) {
	if old := s.replaced[ref]; old != nil {
		return old, nil
	}
	return s.Fleet.Resource(ctx, ref)
}
