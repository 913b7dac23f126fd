package preflight

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Among says which jobs are in sight. They are listed only if it matters whose a snapshot is.
// Call it before anything is judged.
func (p *Preflight) Among(jobs func() store.Jobs) { p.stores.inSight = jobs }

// jobIndex is what the jobs in sight show of where their state is. It does not change once it is built.
type jobIndex struct {
	incomplete, alone, shared bool
	byRef                     map[api.Ref]*knownJob
	// users, claims and named lead to jobs from the storage.Key of a directory, from a shortID, and from the key of a snapshot.
	users, claims, named map[string][]*knownJob
	// endpoints are those of their S3 buckets.
	endpoints map[string]bool
}

type knownJob struct {
	resource *api.Resource
	inFiles  bool
	dirs     []stateDir
	// ids are job ids that it has had. current is the one that it has now, which only a cluster or a fixed id can tell.
	ids     []string
	current string
	// running says that it runs with that id.
	running bool
	// recorded are the snapshots that it has stopped with or started from.
	recorded []string
	// deployedWith is the initialSavepointPath that the cluster has. The job may have failed to restore it.
	deployedWith string
	// replaced is the job id of a blue/green deployment's other side.
	replaced string
}

// stateDir is a checkpoint or savepoint directory.
type stateDir struct {
	path        string
	origin      config.Origin
	checkpoints bool
}

func (s *stores) jobs() *jobIndex {
	s.indexOnce.Do(func() {
		var jobs store.Jobs
		if s.inSight != nil {
			jobs = s.inSight()
		}
		s.index = indexOf(jobs)
	})
	return s.index
}

func indexOf(jobs store.Jobs) *jobIndex {
	x := &jobIndex{
		incomplete: jobs.Incomplete, alone: jobs.Alone, shared: jobs.Shared, byRef: map[api.Ref]*knownJob{}, endpoints: map[string]bool{},
		users: map[string][]*knownJob{}, claims: map[string][]*knownJob{}, named: map[string][]*knownJob{},
	}
	for _, job := range jobs.All {
		known := x.byRef[job.Resource.Ref()]
		if known == nil {
			known = &knownJob{resource: job.Resource, inFiles: job.InFiles}
			x.byRef[job.Resource.Ref()] = known
		}
		known.add(job.Workload)
		for _, earlier := range job.Earlier {
			known.addEarlier(earlier)
		}
		file := func(index map[string][]*knownJob, key string) {
			if key != "" && !slices.Contains(index[key], known) {
				index[key] = append(index[key], known)
			}
		}
		for _, dir := range known.dirs {
			if file(x.users, storage.Key(dir.path)); isS3(dir.path) {
				x.endpoints[endpointOf(job.Workload, dir.path)] = true
			}
		}
		for _, id := range append([]string{known.replaced}, known.ids...) {
			file(x.claims, shortID(id))
		}
		for _, path := range append([]string{job.RestorePath(true)}, known.recorded...) {
			file(x.named, snapshotKey(path))
		}
	}
	return x
}

// known is what is known of a job, which need not be in the index.
func (x *jobIndex) known(w *workload.Workload) *knownJob {
	known := x.byRef[w.Resource.Ref()]
	if known == nil {
		known = &knownJob{resource: w.Resource}
		known.add(w)
	}
	return known
}

func (k *knownJob) add(w *workload.Workload) {
	for _, setting := range []config.Setting{config.CheckpointDir, config.SavepointDir} {
		v := w.Config.Get(setting)
		if setting == config.SavepointDir {
			v = w.Config.AsOperatorReads(setting)
		}
		if !v.IsGiven() {
			continue
		}
		dir := stateDir{path: withoutEntropy(w, v.Text), origin: v.Origin, checkpoints: setting == config.CheckpointDir}
		if !slices.ContainsFunc(k.dirs, func(other stateDir) bool { return storage.Key(other.path) == storage.Key(dir.path) }) {
			k.dirs = append(k.dirs, dir)
		}
	}
	k.addID(strings.ToLower(w.Config.Get(config.FixedJobID).Text))
}

func (k *knownJob) addID(id string) {
	if upgrade.IsJobID(id) && !slices.Contains(k.ids, id) {
		k.ids = append(k.ids, id)
	}
}

func (k *knownJob) addEarlier(w *workload.Workload) {
	if !w.Is(workload.Jobs) {
		return
	}
	k.add(w)
	h := w.History()
	if stable := w.LastStable(); stable != nil {
		k.add(stable)
	}
	k.addID(cmp.Or(h.Job.ID, w.Resource.StateRecord().JobID))
	if path := h.Job.UpgradeSavepointPath; path != "" && path != api.InHAMetadata {
		k.recorded = append(k.recorded, path)
	}
	if h.OtherChild != nil {
		k.replaced = h.OtherChild.Status.Job.ID
	}
	if !w.Resource.FromFile() && !h.Assumed {
		k.current, k.running = h.Job.ID, h.Job.State == "RUNNING"
		k.deployedWith = w.Running().RestorePath(true)
	}
}

// shortID is as much of a job id as the name of a savepoint has.
func shortID(id string) string { return id[:min(len(id), upgrade.ShortJobID)] }

// snapshotKey is equal for all spellings of a snapshot's path.
func snapshotKey(path string) string {
	if path == "" {
		return ""
	}
	return storage.Key(strings.TrimSuffix(strings.TrimRight(path, "/"), "/"+storage.Metadata))
}

// tookIt reports whether a snapshot's path shows one of the job's ids.
func (k *knownJob) tookIt(f found) bool {
	return f.id != "" && slices.ContainsFunc(k.ids, func(id string) bool { return strings.HasPrefix(id, f.id) })
}

// takers are the jobs that use a directory and whose id a snapshot in it shows.
func (x *jobIndex) takers(f found, dir string) (jobs []*knownJob) {
	for _, job := range x.claims[shortID(f.id)] {
		uses := slices.ContainsFunc(job.dirs, func(own stateDir) bool { return storage.Key(own.path) == storage.Key(dir) })
		if uses && (job.tookIt(f) || f.id == job.replaced) {
			jobs = append(jobs, job)
		}
	}
	return jobs
}
