package guard_test

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/container"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

// surroundings is every source of evidence for a world. The failAt'th call to the failing
// one goes wrong, and so do all after it if it stays down.
type surroundings struct {
	world
	index *fleet.Index
	// What the sources say.
	job     *running.Job
	saved   *snapshot.Snapshot
	absence error

	// others are in use beside the failing one.
	failing, others   lookup.Kind
	calls, failAt     int
	staysDown, failed bool
	read              map[string]error
}

func drawSurroundings(t *rapid.T, w world) surroundings {
	maxParallelism := rapid.SampledFrom([]int{2, 120, 128, 720}).Draw(t, "max parallelism")
	job := &running.Job{
		State: running.Running, Age: time.Hour, Vertices: []running.Vertex{{ID: "aa", Parallelism: 2, MaxParallelism: maxParallelism, Running: true}},
		Checkpoints: &running.Checkpoints{
			Retention: running.RetainOnCancellation, Backend: rapid.SampledFrom([]running.Backend{running.HashMap, running.RocksDB}).Draw(t, "backend"),
		},
	}
	if rapid.Bool().Draw(t, "takes checkpoints") {
		job.Checkpoints.Interval, job.Checkpoints.Last = time.Minute, &running.Checkpoint{Age: time.Second}
	}
	saved := snapshot.Operator{ID: snapshot.IDOf("count"), Parallelism: 2, MaxParallelism: maxParallelism, Subtasks: 2, HasAnyState: true}
	return surroundings{
		world: w, job: job, saved: &snapshot.Snapshot{Format: 4, Operators: []snapshot.Operator{saved}},
		absence: rapid.SampledFrom([]error{lookup.ErrAbsent, lookup.ErrUnknown}).Draw(t, "absence"),
		others:  rapid.SampledFrom([]lookup.Kind{0, lookup.Jobs, ^lookup.Kind(0)}).Draw(t, "others"), staysDown: rapid.Bool().Draw(t, "stays down"),
	}
}

// everyKind lacks only Predecessors, which are worked out in memory and cannot fail.
var everyKind = []lookup.Kind{
	lookup.Fleet, lookup.Objects, lookup.Secrets, lookup.Nodes, lookup.DryRuns, lookup.Jobs, lookup.Images, lookup.Stores, lookup.Snapshots, lookup.Graphs,
}

func (s *surroundings) only(kinds lookup.Kind) (sources guard.Sources) {
	s.read = map[string]error{}
	s.index = s.world.index((*api.Resource).Summary)
	for kind, provide := range map[lookup.Kind]func(){
		lookup.Fleet: func() { sources.Fleet, sources.Cache = s, s }, lookup.Objects: func() { sources.Objects = s }, lookup.Secrets: func() { sources.Secrets = s },
		lookup.Nodes: func() { sources.Nodes = s }, lookup.DryRuns: func() { sources.DryRuns = s }, lookup.Jobs: func() { sources.Jobs = s },
		lookup.Images: func() { sources.Images = s }, lookup.Stores: func() { sources.Stores = s },
		lookup.Snapshots: func() { sources.Snapshots = s }, lookup.Graphs: func() { sources.Graphs = s },
	} {
		if kinds&kind != 0 {
			provide()
		}
	}
	return sources
}

// call gives the error of a source: its own, unless it is down.
func (s *surroundings) call(kind lookup.Kind, err error) error {
	if kind != s.failing {
		return err
	}
	if s.calls++; s.calls == s.failAt || (s.failed && s.staysDown) {
		s.failed = true
		return errors.New("it did not answer")
	}
	return err
}

// stored is call for a path, which preflight reads once, whichever version of a job asks.
func (s *surroundings) stored(path string) error {
	if _, read := s.read[path]; !read {
		s.read[path] = s.call(lookup.Stores, s.absence)
	}
	return s.read[path]
}

// cached is call for what a cache holds, which it gives out even when it is stale.
func (s *surroundings) cached(err error) error {
	if err != nil {
		return err
	}
	return lookup.Partial(s.call(lookup.Fleet, nil))
}

func (s *surroundings) WholeResource(_ context.Context, ref api.Ref) (*api.Resource, error) {
	if i := slices.IndexFunc(s.neighbours, func(r *api.Resource) bool { return r.Ref() == ref }); i >= 0 {
		return s.neighbours[i], s.call(lookup.Fleet, nil)
	}
	return nil, s.call(lookup.Fleet, lookup.ErrAbsent)
}

func (s *surroundings) Reread(context.Context, []api.Ref) (bool, []lookup.Failure) {
	if err := s.call(lookup.Fleet, nil); err != nil {
		return false, []lookup.Failure{{What: "the latest version", Err: err}}
	}
	return false, nil
}

func (s *surroundings) RunningJob(context.Context, running.Key) (*running.Job, error) {
	return s.job, s.call(lookup.Jobs, nil)
}

func (s *surroundings) Snapshot(_ context.Context, key upgrade.SnapshotKey) (*snapshot.Snapshot, error) {
	if key.Path+key.Under == "" {
		return nil, lookup.ErrUnknown
	}
	return s.saved, s.call(lookup.Snapshots, nil)
}

func (s *surroundings) Try(context.Context, upgrade.JobRun) (*trial.Result, error) {
	node := snapshot.Node{ID: s.saved.Operators[0].ID, Name: "count", UID: "count", Stateful: true}
	graph := &snapshot.Graph{Chains: []snapshot.Chain{{ID: node.ID, Parallelism: 4, Operators: []snapshot.Node{node}}}}
	return &trial.Result{Graph: graph}, s.call(lookup.Graphs, nil)
}

func (s *surroundings) Resource(ctx context.Context, key api.Ref) (*api.Resource, error) {
	answer, err := s.index.Resource(ctx, key)
	return answer, s.cached(err)
}

func (s *surroundings) Operator(ctx context.Context, key string) (*config.Operator, error) {
	answer, err := s.index.Operator(ctx, key)
	return answer, s.cached(err)
}

func (s *surroundings) Namespace(ctx context.Context, key string) (workload.Namespace, error) {
	answer, err := s.index.Namespace(ctx, key)
	return answer, s.cached(err)
}

func (s *surroundings) SessionJobs(ctx context.Context, key api.Ref) ([]*api.Resource, error) {
	answer, err := s.index.SessionJobs(ctx, key)
	return answer, s.cached(err)
}

func (s *surroundings) SlotsNeeded(ctx context.Context, key workload.OtherJobs) (int64, error) {
	answer, err := s.index.SlotsNeeded(ctx, key)
	return answer, s.cached(err)
}

func (s *surroundings) UsersOf(ctx context.Context, key string) (iter.Seq[*api.Resource], error) {
	answer, err := s.index.UsersOf(ctx, key)
	return answer, s.cached(err)
}

func (s *surroundings) Object(ctx context.Context, key namespace.Ref) (namespace.Object, error) {
	answer, err := s.objects.Object(ctx, key)
	return answer, s.call(lookup.Objects, err)
}

func (s *surroundings) Similar(ctx context.Context, key namespace.Ref) (namespace.Ref, error) {
	answer, err := s.objects.Similar(ctx, key)
	return answer, s.call(lookup.Objects, err)
}

func (s *surroundings) Limits(ctx context.Context, key string) (namespace.Limits, error) {
	answer, err := s.objects.Limits(ctx, key)
	return answer, s.call(lookup.Objects, err)
}

func (s *surroundings) Lacks(ctx context.Context, key namespace.Need) (namespace.Lack, error) {
	answer, err := s.objects.Lacks(ctx, key)
	return answer, s.call(lookup.Objects, err)
}

func (s *surroundings) Data(ctx context.Context, key namespace.Ref) (namespace.Object, error) {
	answer, err := s.objects.Data(ctx, key)
	return answer, s.call(lookup.Secrets, err)
}

func (s *surroundings) Nodes(context.Context, struct{}) (none []namespace.Node, _ error) {
	return none, s.call(lookup.Nodes, nil)
}

func (s *surroundings) FlinkPods(context.Context, string) (none map[string][]*corev1.Pod, _ error) {
	return none, s.call(lookup.Nodes, lookup.ErrUnknown)
}

func (s *surroundings) DryRun(context.Context, *pod.Pod) (none namespace.Admission, _ error) {
	return none, s.call(lookup.DryRuns, nil)
}

func (s *surroundings) Image(context.Context, container.ImageKey) (none *dist.Image, _ error) {
	return none, s.call(lookup.Images, s.absence)
}

func (s *surroundings) Bucket(_ context.Context, at store.Place) (none struct{}, _ error) {
	return none, s.stored(at.Path)
}

func (s *surroundings) File(_ context.Context, at store.Place) (none struct{}, _ error) {
	return none, s.stored(at.Path)
}

func (s *surroundings) StartingPoint(context.Context, upgrade.SnapshotKey) (none *store.Snapshot, _ error) {
	return none, s.call(lookup.Stores, lookup.ErrUnknown)
}

func (s *surroundings) Latest(context.Context, store.Search) (none *store.Latest, _ error) {
	return none, s.call(lookup.Stores, s.absence)
}

func (*surroundings) LatestPath(context.Context, *workload.Workload) (string, error) {
	return "", lookup.ErrUnknown
}

func (s *surroundings) Gaps(context.Context, store.SnapshotOf) (none store.Gaps, _ error) {
	return none, s.call(lookup.Stores, nil)
}
