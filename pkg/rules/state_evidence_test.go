package rules_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	rest "github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

// askedJob is a running job that counts how often it is asked. Without an answer it is unreachable.
type askedJob struct {
	answer *rest.Job
	asked  int
}

func (j *askedJob) RunningJob(context.Context, rest.Key) (*rest.Job, error) {
	if j.asked++; j.answer == nil {
		return nil, errors.New("connection refused")
	}
	return j.answer, nil
}

// healthyJob has two vertices at parallelism 10 with this max parallelism, and a fresh checkpoint.
func healthyJob(maxParallelism int, edit func(*rest.Job)) *rest.Job {
	job := &rest.Job{
		State: rest.Running, Age: time.Hour,
		Vertices: []rest.Vertex{
			{ID: "aa", Parallelism: 10, MaxParallelism: maxParallelism, Running: true},
			{ID: "bb", Parallelism: 10, MaxParallelism: maxParallelism, Running: true},
		},
		Checkpoints: &rest.Checkpoints{
			Interval: time.Minute, Retention: rest.RetainOnCancellation, Backend: rest.HashMap, Last: &rest.Checkpoint{Age: time.Second},
		},
	}
	if edit != nil {
		edit(job)
	}
	return job
}

// soundForState is what the shared application lacks to draw no denial.
const soundForState = `spec: {serviceAccount: flink, job: {jarURI: "local:///job.jar"}, flinkConfiguration: {
  high-availability.storageDir: "s3://state/ha", execution.checkpointing.interval: 1min}}`

// stable gives the patches that make a stored application, which runs as they say.
func stable(t *testing.T, patches ...string) []string {
	patches = append([]string{flinktest.Application, soundForState}, patches...)
	return append(patches, flinktest.Stable(t, patches...), "status: {jobStatus: {state: RUNNING, jobId: 5d1c3a7e90b24f6c8a1d2e3f4a5b6c7d}}")
}

func reviewWith(t *testing.T, req guard.Request, sources guard.Sources) (guard.Verdict, *api.Resource) {
	g, err := guard.Load(nil)
	require.NoError(t, err)
	req.Sources = sources
	req = g.Mutate(t.Context(), req).Request()
	verdict := g.Validate(t.Context(), req)
	require.Empty(t, verdict.Failures)
	return verdict, req.Object
}

func updateOf(t *testing.T, old []string, edit string) guard.Request {
	return guard.Request{Operation: rule.Update, Old: flinktest.Stored(t, old...), Object: flinktest.Stored(t, append(old, edit)...)}
}

// aboutState keeps the denials, and the warnings of state loss.
func aboutState(verdict guard.Verdict) (found []string) {
	for _, f := range verdict.Findings {
		if f.Denies() || f.Class == rule.StateLoss {
			found = append(found, string(f.Action)+" "+f.Rule)
		}
	}
	return found
}

func pinnedAt(n string) string { return flinktest.Config("pipeline.max-parallelism: '" + n + "'") }

func TestWhatTheRunningJobSaysOutranksItsSpec(t *testing.T) {
	const restart = "spec: {restartNonce: 1}"
	inCode := func(n int) *rest.Job { return healthyJob(n, func(j *rest.Job) { j.MaxParallelism = n }) }
	restored := func(j *rest.Job) { j.Checkpoints.Restored = &rest.Checkpoint{Age: time.Hour} }
	noCheckpoints := func(j *rest.Job) { j.Checkpoints.Interval, j.Checkpoints.Last = 0, nil }
	noInterval := "spec: {job: {upgradeMode: savepoint}, flinkConfiguration: {execution.checkpointing.interval: null}}"
	adopt := "spec: {job: {upgradeMode: last-state}, flinkConfiguration: {execution.checkpointing.interval: 1min}}"
	for name, c := range map[string]struct {
		old, edit string
		job       *rest.Job
		want      string
	}{
		"code raises the limit":      {pinnedAt("128"), flinktest.Job("parallelism: 200"), inCode(720), ""},
		"code overrides another key": {pinnedAt("128"), pinnedAt("720"), inCode(720), ""},
		"code lowers the limit":      {pinnedAt("128"), flinktest.Job("parallelism: 100"), inCode(64), "deny parallelism-range"},
		"the key is what counts":     {pinnedAt("128"), pinnedAt("720"), inCode(128), "deny max-parallelism-change"},
		"the estimate is too low":    {"", pinnedAt("512"), healthyJob(512, nil), ""},
		"the estimate is too high":   {"", flinktest.Job("parallelism: 100"), healthyJob(64, restored), "deny parallelism-beyond-state"},
		"a record is wrong": {
			"metadata: {annotations: {flink-guard.io/state-max-parallelism: '720'}}", pinnedAt("128"), healthyJob(128, restored), "",
		},
		"restored vertices prove no key":     {"", pinnedAt("720"), healthyJob(720, restored), "deny max-parallelism-change"},
		"nor more than their sources' limit": {"", flinktest.Job("parallelism: 200"), healthyJob(720, restored), "deny parallelism-beyond-state"},
		"unless the source has a parallelism of its own": {"", flinktest.Job("parallelism: 200"), healthyJob(720, func(j *rest.Job) {
			restored(j)
			j.Vertices[0].Parallelism = 1
		}), "warn parallelism-beyond-state"},
		"a vertex that cannot be parallel limits nothing": {"", flinktest.Job("parallelism: 100"), healthyJob(128, func(j *rest.Job) {
			j.Vertices = append(j.Vertices, rest.Vertex{ID: "cc", Parallelism: 1, MaxParallelism: 1, Running: true})
		}), ""},
		"an override above its vertex's limit": {
			pinnedAt("128"), flinktest.Config("pipeline.jobvertex-parallelism-overrides: 'bb:20'"),
			healthyJob(128, func(j *rest.Job) { j.MaxParallelism, j.Vertices[1].MaxParallelism = 128, 16 }), "deny parallelism-beyond-state",
		},
		"code chooses the backend": {
			"", flinktest.Config("state.backend.type: rocksdb"), healthyJob(128, func(j *rest.Job) { j.Checkpoints.Backend = rest.RocksDB }), "",
		},
		"a backend that never got to write can be taken back": {"", flinktest.Config("state.backend.type: rocksdb"), healthyJob(128, func(j *rest.Job) {
			restored(j)
			j.State, j.Age, j.Checkpoints.Last = rest.Restarting, time.Minute, nil
		}), "warn state-backend-switch"},
		"no checkpoints":         {noInterval, adopt, healthyJob(128, noCheckpoints), "deny checkpoint-missing"},
		"an interval in code":    {noInterval, adopt, healthyJob(128, nil), ""},
		"a savepoint needs none": {noInterval, restart, healthyJob(128, noCheckpoints), ""},
		"a failing job stays fixable": {"", restart, healthyJob(128, func(j *rest.Job) {
			noCheckpoints(j)
			j.Vertices[0].Running = false
		}), "warn checkpoint-missing"},
		"none in many intervals":         {"", restart, healthyJob(128, func(j *rest.Job) { j.Checkpoints.Last = nil }), "warn checkpoint-missing"},
		"a stalled job can be suspended": {"", flinktest.Job("state: suspended"), healthyJob(128, func(j *rest.Job) { j.Checkpoints.Last = nil }), "warn checkpoint-missing"},
		"a job that has just recovered": {"", restart, healthyJob(128, func(j *rest.Job) {
			j.Checkpoints.Last.Age, j.Checkpoints.Restored = 3*time.Hour, &rest.Checkpoint{Age: time.Second}
		}), ""},
		"only the job can clear a missing interval": {noInterval, adopt, nil, "deny checkpoint-missing"},
		"silence alone denies nothing":              {"", restart, nil, ""},
		"the first is still to come":                {"", restart, healthyJob(128, func(j *rest.Job) { j.Age, j.Checkpoints.Last = time.Minute, nil }), "warn checkpoint-missing"},
		"the last is old":                           {"", restart, healthyJob(128, func(j *rest.Job) { j.Checkpoints.Last.Age = 5 * time.Minute }), "warn checkpoint-missing"},
		"the operator falls back on a savepoint": {
			flinktest.Config("kubernetes.operator.job.upgrade.last-state.max.allowed.checkpoint.age: 10min"), restart, healthyJob(128, noCheckpoints), "",
		},
		"a job that cannot be asked leaves the estimate": {"", pinnedAt("512"), nil, "deny max-parallelism-change"},
	} {
		verdict, _ := reviewWith(t, updateOf(t, stable(t, c.old), c.edit), guard.Sources{Jobs: &askedJob{answer: c.job}})
		if c.want == "" {
			assert.Empty(t, aboutState(verdict), "%s\n%s", name, text(verdict))
		} else {
			assert.Equal(t, []string{c.want}, aboutState(verdict), "%s\n%s", name, text(verdict))
		}
	}
}

func TestTheJobIsAskedOnlyWhenAVerdictHangsOnIt(t *testing.T) {
	old := stable(t, pinnedAt("128"), flinktest.Job("upgradeMode: savepoint"))
	for _, edit := range []string{"metadata: {labels: {a: b}}", "spec: {image: 'orders:2'}", flinktest.Job("parallelism: 5"), flinktest.Job("upgradeMode: last-state")} {
		job := &askedJob{}
		reviewWith(t, updateOf(t, old, edit), guard.Sources{Jobs: job})
		assert.Zero(t, job.asked, edit)
	}
}

func TestAStoppedJobIsJudgedByWhatItSaidAsItWasSuspended(t *testing.T) {
	job := &askedJob{answer: healthyJob(720, func(j *rest.Job) { j.MaxParallelism = 720 })}
	suspend := flinktest.Job("state: suspended")
	_, suspended := reviewWith(t, updateOf(t, stable(t, pinnedAt("128")), suspend), guard.Sources{Jobs: job})
	require.Equal(t, "720", suspended.Annotations().StateMaxParallelism)

	annotations := "metadata: {annotations: {flink-guard.io/state-max-parallelism: '720', flink-guard.io/state-record: '" + suspended.Annotations().StateRecord + "'}}"
	stored := append(stable(t, pinnedAt("128"), suspend), annotations)
	for parallelism, want := range map[string][]string{"200": nil, "721": {"deny parallelism-range"}} {
		verdict, _ := reviewWith(t, updateOf(t, stored, flinktest.Job("state: running, parallelism: "+parallelism)), guard.Sources{Jobs: &askedJob{}})
		assert.Equal(t, want, aboutState(verdict), text(verdict))
	}
}

func TestADeleteThatLeavesNoSavepointIsJudgedByTheJobsCheckpoints(t *testing.T) {
	none := healthyJob(128, func(j *rest.Job) { j.Checkpoints.Interval, j.Checkpoints.Last = 0, nil })
	stored := flinktest.Stored(t, stable(t, flinktest.Config("kubernetes.operator.job.savepoint-on-deletion: 'true'"))...)
	for _, c := range []struct {
		foreground bool
		job        *rest.Job
		want       []string
	}{{false, none, nil}, {true, none, []string{"deny stateful-delete"}}, {true, healthyJob(128, nil), []string{"warn stateful-delete"}}} {
		verdict, _ := reviewWith(t, guard.Request{Operation: rule.Delete, Old: stored, Foreground: c.foreground}, guard.Sources{Jobs: &askedJob{answer: c.job}})
		assert.Equal(t, c.want, aboutState(verdict), text(verdict))
	}
}

type oneSnapshot snapshot.Snapshot

func (s *oneSnapshot) Snapshot(context.Context, upgrade.SnapshotKey) (*snapshot.Snapshot, error) {
	return (*snapshot.Snapshot)(s), nil
}

func TestASnapshotIsJudgedAlikeInACreateAndARedeploy(t *testing.T) {
	const path = "initialSavepointPath: 's3://state/elsewhere/1'"
	of := func(format int, kind snapshot.Kind, backend snapshot.Backend, maxParallelisms ...int) *oneSnapshot {
		s := &oneSnapshot{Format: format, Kind: kind, Backend: backend}
		for _, n := range maxParallelisms {
			s.Operators = append(s.Operators, snapshot.Operator{Parallelism: 4, MaxParallelism: n, Subtasks: 4, HasAnyState: true})
		}
		return s
	}
	canonical := func(maxParallelisms ...int) *oneSnapshot {
		return of(4, snapshot.CanonicalSavepoint, snapshot.UnknownBackend, maxParallelisms...)
	}
	hashmap := flinktest.Config("state.backend.type: hashmap")
	for name, c := range map[string]struct {
		edit     string
		snapshot *oneSnapshot
		want     []string
	}{
		"the same max parallelism": {pinnedAt("720"), canonical(720, 720, 1), nil},
		"another":                  {pinnedAt("128"), canonical(720, 720), []string{"max-parallelism-change"}},
		"operators that differ":    {pinnedAt("720"), canonical(128, 720), []string{"max-parallelism-change"}},
		"without the key":          {"", canonical(128, 720), nil},
		"too much parallelism":     {"", canonical(8, 8), []string{"parallelism-beyond-state"}},
		"a native savepoint":       {hashmap, of(4, snapshot.NativeSavepoint, snapshot.RocksDB, 128), []string{"state-backend-switch"}},
		"a canonical one":          {hashmap, canonical(128), nil},
		"a newer format":           {"", of(6, snapshot.CanonicalSavepoint, snapshot.UnknownBackend, 128), []string{"flink-downgrade"}},
	} {
		edit := string(flinktest.Compose(t, c.edit, flinktest.Job(path+", savepointRedeployNonce: 1")))
		create := guard.Request{Operation: rule.Create, Object: flinktest.Stored(t, flinktest.Application, soundForState, edit)}
		for _, req := range []guard.Request{create, updateOf(t, stable(t), edit)} {
			verdict, _ := reviewWith(t, req, guard.Sources{Snapshots: c.snapshot})
			var denied []string
			for _, f := range verdict.Findings {
				if f.Denies() {
					denied = append(denied, f.Rule)
				}
			}
			assert.Equal(t, c.want, denied, "%s\n%s", name, text(verdict))
		}
	}
}
