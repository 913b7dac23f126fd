package health_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/flink-guard/flink-guard/pkg/flink/health"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

const second = time.Second

var start = time.UnixMilli(1_800_000_000_000)

// moment is a status, and what the job says then. test/health has the real ones; these are about what comes after what.
type moment struct {
	status    string
	job       *running.Job
	err       error
	exception string
}

func (m *moment) RunningJob(context.Context, running.Key) (*running.Job, error) {
	if m.job == nil && m.err == nil {
		return nil, lookup.ErrUnknown
	}
	return m.job, m.err
}

func (m *moment) LastException(context.Context, running.Key) (string, error) {
	if m.exception == "" {
		return "", lookup.ErrAbsent
	}
	return m.exception, nil
}

// follow looks every two seconds for 20 minutes at an upgrade to generation 2, which the operator has marked stable
// unless a moment says otherwise. It gives the final verdict and its time, or Progressing.
func follow(t *testing.T, at func(time.Duration) moment, patches ...string) (health.Verdict, time.Duration) {
	spec := append([]string{flinktest.Application}, patches...)
	stable := string(flinktest.Compose(t, append(spec, flinktest.Stable(t, spec...), fmt.Sprintf(`
metadata: {generation: 2}
status:
  {observedGeneration: 2, lifecycleState: STABLE, jobManagerDeploymentStatus: READY,
   reconciliationStatus: {state: DEPLOYED, reconciliationTimestamp: %d}, jobStatus: {state: RUNNING, jobId: a, updateTime: "%[1]d"}}`, start.UnixMilli()))...))
	now, stored := &moment{}, map[string]*workload.Workload{}
	deploy := health.Deploy{Jobs: now}
	for passed := time.Duration(0); passed < 20*time.Minute; passed += 2 * second {
		*now = at(passed)
		if stored[now.status] == nil {
			stored[now.status] = flinktest.Resolved(t, stable, "status: {"+now.status+"}")
		}
		if v, final := deploy.Look(t.Context(), stored[now.status], start.Add(passed)); final {
			return v, passed
		}
	}
	return health.Verdict{}, 0
}

// up is a job that was restored as it was last scheduled, and has completed a checkpoint every five seconds since.
func up(uptime time.Duration) *running.Job {
	job := &running.Job{
		State: running.Running, Uptime: uptime, Vertices: []running.Vertex{{Running: true}},
		Checkpoints: &running.Checkpoints{Interval: 5 * second, Restored: &running.Checkpoint{Age: uptime}},
	}
	if uptime >= 5*second {
		job.Checkpoints.Last = &running.Checkpoint{Age: uptime % (5 * second)}
	}
	return job
}

func restarted(uptime time.Duration) *running.Job {
	job := up(uptime)
	job.Restarted = true
	return job
}

const unstable = "lifecycleState: DEPLOYED, reconciliationStatus: {lastStableSpec: null}, jobStatus: {state: RECONCILING}, "

func TestASoundDeployOutlastsItsHiccups(t *testing.T) {
	for name, c := range map[string]struct {
		first   moment
		lasting time.Duration
	}{
		"a slow main":                        {moment{status: unstable + "error: Job Not Found"}, 4 * time.Minute},
		"one failed pull":                    {moment{status: unstable + "jobManagerDeploymentStatus: ERROR"}, 70 * second},
		"a long wait for nodes":              {moment{status: unstable + "jobManagerDeploymentStatus: DEPLOYING"}, 10 * time.Minute},
		"the failure of the previous spec":   {moment{status: "observedGeneration: 1, lifecycleState: FAILED, jobStatus: {state: FAILED}, error: old"}, 10 * time.Minute},
		"the rollback of the previous spec":  {moment{status: "observedGeneration: 1, reconciliationStatus: {state: ROLLED_BACK}"}, 10 * time.Minute},
		"the refusal of the previous spec":   {moment{status: `observedGeneration: 1, error: '{"type":"a.ValidationException"}'`}, 3 * time.Minute},
		"the sound job of the previous spec": {moment{status: "observedGeneration: 1", job: up(time.Hour)}, 10 * time.Minute},
		"a JobManager that is out of reach":  {moment{err: errors.New("it cannot be reached")}, 10 * time.Minute},
		"a failover":                         {moment{job: &running.Job{State: running.Restarting}, exception: "lost"}, time.Minute},
		"one rescale after another":          {moment{job: restarted(second)}, 10 * time.Minute},
	} {
		v, after := follow(t, func(passed time.Duration) moment {
			if passed < c.lasting {
				return c.first
			}
			return moment{job: up(passed - c.lasting)}
		})
		assert.Equal(t, health.Healthy, v.Phase, "%s: %s", name, v.Reason)
		assert.GreaterOrEqual(t, after, c.lasting+30*second, name)
	}
}

func TestAFaultThatShowsLateGetsItsWholeTime(t *testing.T) {
	v, after := follow(t, func(passed time.Duration) moment {
		if passed < 10*time.Minute {
			return moment{status: unstable + "jobManagerDeploymentStatus: DEPLOYING"}
		}
		return moment{status: unstable + "error: Job Not Found"}
	})
	assert.Equal(t, health.Failed, v.Phase)
	assert.Equal(t, 15*time.Minute, after)
}

func TestAJobThatLoopsFailsWhateverItDoesInBetween(t *testing.T) {
	for period := 3 * second; period <= 30*second; period += second {
		v, _ := follow(t, func(passed time.Duration) moment {
			job := up(passed % period)
			job.Restarted = passed >= period
			return moment{job: job, exception: "cannot reach jdbc:mysql://root:hunter2@db"}
		})
		assert.Equal(t, health.Failed, v.Phase, period)
		assert.Equal(t, "cannot reach jdbc:mysql://***@db", v.Cause)
	}
}

func TestFailuresFarApartAreNoLoop(t *testing.T) {
	v, _ := follow(t, func(passed time.Duration) moment {
		job := restarted(passed % (3 * time.Minute))
		if passed < 10*time.Minute {
			job.Checkpoints.Last = nil
		}
		return moment{job: job, exception: "lost a TaskManager"}
	})
	assert.Equal(t, health.Healthy, v.Phase)
}

func TestAnErrorThatTheOperatorClearsForEachAttemptStillCounts(t *testing.T) {
	v, _ := follow(t, func(passed time.Duration) moment {
		status := "lifecycleState: UPGRADING, reconciliationStatus: {state: UPGRADING}"
		if passed%time.Minute < 6*second {
			status += `, error: '{"message":"outer","throwableList":[{"message":"no such jar"}]}'`
		}
		return moment{status: status}
	})
	assert.Equal(t, health.Failed, v.Phase)
	assert.Equal(t, "no such jar", v.Cause)
}

func TestARefusalCountsOnlyUntilASpecIsAccepted(t *testing.T) {
	// A session job keeps the error after a revert.
	for generation, want := range map[int]health.Phase{1: health.Failed, 2: health.Healthy} {
		v, _ := follow(t, func(time.Duration) moment {
			return moment{status: fmt.Sprintf(`observedGeneration: %d, error: '{"type":"a.ValidationException"}'`, generation), job: up(time.Hour)}
		})
		assert.Equal(t, want, v.Phase)
	}
}

func TestOnlyACheckpointOfThisRunCounts(t *testing.T) {
	v, _ := follow(t, func(passed time.Duration) moment {
		job := restarted(time.Minute + passed)
		job.Checkpoints.Last = &running.Checkpoint{Age: time.Hour}
		return moment{job: job}
	})
	assert.Equal(t, health.Progressing, v.Phase)
}

func TestAJobThatMayNotBeAskedIsWatchedForTwoPassesOfTheOperator(t *testing.T) {
	v, after := follow(t, func(time.Duration) moment { return moment{err: running.ErrMayNotAsk} })
	assert.Equal(t, health.Healthy, v.Phase)
	assert.Contains(t, v.Caveat, "not asked")
	assert.Equal(t, 2*time.Minute, after)

	v, _ = follow(t, func(passed time.Duration) moment {
		if passed < time.Minute {
			return moment{}
		}
		return moment{status: "jobStatus: {state: RESTARTING}"}
	})
	assert.Equal(t, health.Failed, v.Phase)
}

func TestAnEmptyStartFailsOnlyAJobThatHadState(t *testing.T) {
	neverWorked := restarted(second)
	oldSpec := fmt.Sprintf("reconciliationStatus: {lastReconciledSpec: %q, lastStableSpec: %[1]q}", flinktest.Compose(t, flinktest.Application))
	for name, c := range map[string]struct {
		old  *running.Job
		want health.Phase
	}{"it had checkpoints": {up(time.Hour), health.Failed}, "it never worked": {neverWorked, health.Healthy}} {
		v, _ := follow(t, func(passed time.Duration) moment {
			if passed == 0 {
				return moment{status: "observedGeneration: 1, " + oldSpec, job: c.old}
			}
			job := up(passed)
			job.Checkpoints.Restored = nil
			return moment{job: job}
		}, "spec: {image: orders:2}")
		assert.Equal(t, c.want, v.Phase, name)
		assert.Regexp(t, "restored no state|without the state", v.Reason+v.Caveat, name)
	}
}
