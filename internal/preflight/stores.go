package preflight

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// requestsAtOnce bounds the requests that one look-up makes side by side.
const requestsAtOnce = 16

// stores implements store.Stores.
type stores struct {
	storage *storage.Storage
	waits   *waits
	// given has the snapshots that the caller names.
	given map[api.Ref]*givenState

	buckets   memo[string, struct{}]
	snapshots memo[string, *store.Snapshot]
	newest    memo[string, search]
	missing   memo[*store.Snapshot, []string]
}

// outcome turns the storage adapter's errors into those of a look-up.
func outcome(err error) error {
	_, advised := errors.AsType[fixable](err)
	switch {
	case err == nil || advised:
		return err
	case errors.Is(err, fs.ErrNotExist):
		return lookup.ErrAbsent
	case errors.Is(err, storage.ErrElsewhere):
		return fixable{err, "run preflight where that volume is mounted, or pass a copy of the snapshot with --state"}
	}
	return fixable{err, "put that right, or leave storage out with --no-storage"}
}

// reachable fails if the path, read from here, may be another than the one that the job reads.
func (s *stores) reachable(ctx context.Context, job *workload.Workload, path string) error {
	if job.Resource.Unresolved(path) {
		return fixable{errors.New("the path holds a placeholder"), "render the manifest first"}
	}
	if storage.IsLocal(path) && !strings.HasPrefix(workload.ParseLocation(path).Path, "/") {
		return errors.New("the path is relative to a directory of the pod")
	}
	for _, endpoint := range endpointsOf(job, workload.ParseLocation(path).Scheme) {
		if err := s.storage.CheckEndpoint(ctx, path, endpoint); err != nil {
			return err
		}
	}
	return nil
}

// endpointsOf lists the endpoints that a job is configured with for a scheme. One that cannot be seen is "".
func endpointsOf(job *workload.Workload, scheme string) (endpoints []string) {
	var prefixes, variables []string
	switch scheme {
	case "s3", "s3a", "s3p":
		prefixes, variables = []string{"s3.", "s3a.", "fs.s3a.", "presto.s3."}, []string{"AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"}
	case "gs":
		prefixes = []string{"gs.", "fs.gs."}
	}
	for v := range job.Config.All() {
		for _, prefix := range prefixes {
			if strings.HasPrefix(v.Key, prefix) && (strings.HasSuffix(v.Key, ".endpoint") || strings.HasSuffix(v.Key, ".storage.root.url")) && !v.IsBlank() {
				endpoints = append(endpoints, v.Text)
			}
		}
	}
	for _, name := range variables {
		if variable, set := pod.Of(job, workload.JobManager).Variable(name); set {
			endpoints = append(endpoints, variable.Value)
		}
	}
	return endpoints
}

// withoutEntropy is a checkpoint directory as Flink spells it for metadata files, which get no random part.
func withoutEntropy(job *workload.Workload, dir string) string {
	if marker := job.Config.Literal("s3.entropy.key"); marker.IsGiven() && strings.HasPrefix(workload.ParseLocation(dir).Scheme, "s3") {
		return strings.ReplaceAll(dir, marker.Text, "")
	}
	return dir
}

func (s *stores) Bucket(ctx context.Context, dir store.Place) (struct{}, error) {
	if err := s.reachable(ctx, dir.Job, dir.Path); err != nil {
		return struct{}{}, outcome(err)
	}
	path := withoutEntropy(dir.Job, dir.Path)
	return s.buckets.get(path, func() (struct{}, error) {
		defer s.waits.begin("looking for " + redact.Plain(path))("")
		return struct{}{}, outcome(s.storage.Reach(ctx, path))
	})
}

func (s *stores) File(ctx context.Context, file store.Place) (struct{}, error) {
	err := s.reachable(ctx, file.Job, file.Path)
	if err == nil {
		_, err = s.storage.Stat(ctx, file.Path)
	}
	return struct{}{}, outcome(err)
}

func (s *stores) snapshotAt(ctx context.Context, job *workload.Workload, path string) (*store.Snapshot, error) {
	if err := s.reachable(ctx, job, path); err != nil {
		return nil, outcome(err)
	}
	stored, err := s.snapshots.get(path, func() (*store.Snapshot, error) { return s.read(ctx, path) })
	return stored, outcome(err)
}

// read gives a damaged snapshot as an answer, and one of a format that it does not know as an error.
func (s *stores) read(ctx context.Context, path string) (*store.Snapshot, error) {
	defer s.waits.begin("reading the snapshot " + redact.Plain(path))("")
	file, err := s.storage.OpenSnapshot(ctx, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	stored := &store.Snapshot{Dir: storage.Dir(file.Path), File: file.Path, Written: file.Written}
	switch stored.Snapshot, err = snapshot.Read(file); {
	case errors.Is(err, snapshot.ErrCutOff) || errors.Is(err, snapshot.ErrCorrupt):
		stored.Snapshot, stored.Damage = nil, err
	case err != nil:
		return nil, err
	}
	return stored, nil
}

func (s *stores) NewestIn(ctx context.Context, dir store.Place) (*store.Snapshot, error) {
	if id := dir.Job.Config.Get(config.FixedJobID); id.IsGiven() && dir.Path == dir.Job.Config.Get(config.CheckpointDir).Text {
		dir.Path = strings.TrimRight(dir.Path, "/") + "/" + strings.ToLower(id.Text)
	}
	found, err := s.search(ctx, dir)
	return found.newest, err
}
