package job_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/job/flinkrest"
	"github.com/flink-guard/flink-guard/test/sample"
)

const couldNotAsk = "could not check the running job"

// healthy is the job of sample.Small, except that its code sets a max parallelism of 720.
var healthy = flinkrest.Job{Parallelism: 6, MaxParallelism: 720, Pinned: true, Interval: 30 * time.Second, LastCheckpoint: time.Second}

// guarded starts a webhook that asks stand-ins. The API server gives it the chart's five seconds, and fails closed.
func guarded(t *testing.T) (*controlplane.Webhook, *flinkrest.Server) {
	jobs := flinkrest.Start()
	t.Cleanup(jobs.Close)
	return cp.Guard(t, controlplane.WebhookOptions{Args: []string{"--flink-rest-url", jobs.Template()}}), jobs
}

// deploy stores a resource with the status of one that runs, and with a job id of its own.
func deploy(t *testing.T, namespace string, o sample.Object, id int) *controlplane.Object {
	t.Helper()
	stored := cp.Put(t.Context(), controlplane.Manifest(t, namespace, string(sample.JSON(o)))).Must(t)
	status := sample.Status(stored.Object)
	sample.At(status, "jobStatus")["jobId"] = fmt.Sprintf("%032x", id+1)
	if sample.At(o, "spec")["job"] == nil {
		delete(status, "jobStatus")
	}
	return cp.Patch(t.Context(), stored, string(sample.JSON(sample.Object{"status": status})), "status").Must(t)
}

// application deploys a job called orders, and says how it answers.
func application(t *testing.T, jobs *flinkrest.Server, answers http.Handler) *controlplane.Object {
	t.Helper()
	namespace := cp.Namespace(t)
	o := sample.Small(namespace)
	sample.At(o, "metadata")["name"] = "orders"
	jobs.Set(namespace, "orders", answers)
	return deploy(t, namespace, o, 0)
}

func rescale(t *testing.T, job *controlplane.Object, parallelism int) controlplane.Answer {
	return cp.Patch(t.Context(), job, fmt.Sprintf("spec: {job: {parallelism: %d}}", parallelism))
}

func TestWhatTheJobSaysOutranksTheSpec(t *testing.T) {
	_, jobs := guarded(t)
	job := application(t, jobs, healthy)
	require.NoError(t, rescale(t, job, 360).Err())
	assert.Equal(t, http.StatusForbidden, rescale(t, job, 721).Code)
	for _, request := range jobs.Requests(job.GetNamespace(), "orders") {
		assert.Regexp(t, `^GET /jobs/[0-9a-f]{32}(/checkpoints(/config)?)?$`, request)
	}
}

func TestAppliesPassWhateverTheJobDoes(t *testing.T) {
	webhook, jobs := guarded(t)
	for name, fault := range flinkrest.Faults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			job := application(t, jobs, fault)
			defer func() { assert.NotContains(t, webhook.Logs(), flinkrest.Marker) }()
			for _, parallelism := range []int{8, 12} {
				start := time.Now()
				answer := rescale(t, job, parallelism)
				t.Log("the apply took", time.Since(start).Round(time.Millisecond))
				require.NoError(t, answer.Err())
				assert.Contains(t, strings.Join(answer.Warnings, "\n"), couldNotAsk)
				assert.NotContains(t, strings.Join(answer.Warnings, "\n"), flinkrest.Marker)
			}
			assert.Equal(t, http.StatusForbidden, rescale(t, job, 360).Code, "a job's silence lifts no denial")
		})
	}
}

func TestASlowJobIsWaitedFor(t *testing.T) {
	_, jobs := guarded(t)
	none := healthy
	none.Interval, none.LastCheckpoint = 0, 0
	job := application(t, jobs, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(time.Second)
		none.ServeHTTP(w, r)
	}))
	for range 2 {
		assert.Contains(t, cp.Patch(t.Context(), job, "spec: {restartNonce: 7, job: {upgradeMode: last-state}}").Message, "the running job takes no checkpoints")
	}
}

func TestAppliesPassWhileThePortIsClosed(t *testing.T) {
	closed := httptest.NewServer(healthy)
	closed.Close()
	cp.Guard(t, controlplane.WebhookOptions{Args: []string{"--flink-rest-url", closed.URL}})
	namespace := cp.Namespace(t)
	answer := rescale(t, deploy(t, namespace, sample.Small(namespace), 0), 8)
	require.NoError(t, answer.Err())
	assert.Contains(t, strings.Join(answer.Warnings, "\n"), "it cannot be reached")
}

func TestASessionClusterWithManySlowJobsIsAnsweredInTime(t *testing.T) {
	_, jobs := guarded(t)
	namespace := cp.Namespace(t)
	o := sample.SessionCluster(namespace)
	sample.Config(o)["pipeline.max-parallelism"] = "240"
	cluster := deploy(t, namespace, o, 0)
	for i := range 40 {
		o := sample.SessionJob(fmt.Sprint("job-", i), namespace)
		delete(sample.Config(o), "pipeline.max-parallelism") // so each is asked when its cluster's changes
		deploy(t, namespace, o, i)
	}
	jobs.Set(namespace, namespace, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(200 * time.Millisecond) // eight seconds for them all
		healthy.ServeHTTP(w, r)
	}))
	start := time.Now()
	answer := cp.Patch(t.Context(), cluster, `spec: {flinkConfiguration: {pipeline.max-parallelism: "120"}}`)
	t.Log("the apply took", time.Since(start).Round(time.Millisecond))
	assert.Contains(t, []int{http.StatusOK, http.StatusForbidden}, answer.Code, answer.Message)
	assert.NotEmpty(t, jobs.Requests(namespace, namespace))
}

func TestDoctorSaysHowManyJobsTheWebhookCanAsk(t *testing.T) {
	for _, kind := range []string{"flinksessionjobs", "flinkdeployments"} { // those of other tests
		cp.Kubectl("", "delete", kind, "--all", "--all-namespaces", "--wait=false").Must(t)
	}
	_, jobs := guarded(t)
	application(t, jobs, healthy)
	silent := application(t, jobs, flinkrest.Faults["a redirect"])
	controlplane.Eventually(t, func() error {
		said := cp.CLI("", "doctor").Stdout
		if !strings.Contains(said, "the webhook can ask 1 of 2 running jobs") || !strings.Contains(said, silent.GetNamespace()+"/orders: it answered with a redirect") {
			return fmt.Errorf("doctor said:\n%s", said)
		}
		return nil
	})
	stored, err := cp.Get(t.Context(), silent)
	require.NoError(t, err)
	assert.Equal(t, silent.GetResourceVersion(), stored.GetResourceVersion())
}
