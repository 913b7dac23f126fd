package webhook_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/sample"
)

func TestAJobThatBrokeRulesBeforeTheWebhookCameCanStillBeOperated(t *testing.T) {
	job := newJob(t, sample.WithoutHA) // on three TaskManagers
	job.SetFinalizers([]string{"flinkdeployments.flink.apache.org/finalizer", "example.com/backup"})
	job.deploy()
	cp.Guard(t, controlplane.WebhookOptions{Policy: "limits: {maxTaskManagers: 2}"})

	for _, step := range []edit{
		sample.NewImage,
		set("job/state", "suspended"),
		set("job/state", "running"),
		set("restartNonce", int64(1)),
		set("job/savepointTriggerNonce", int64(1)),
	} {
		job = job.with(step)
		result := job.kubectl("apply")
		assertWarned(t, result, `\[last-state-without-ha]`)
		assertWarned(t, result, `\[policy-limits]`)
		assert.NoError(t, cp.MarkStable(t.Context(), job.Object))
	}
	assertRefused(t, job.with(set("job/parallelism", int64(8))).kubectl("apply"), "policy-limits")

	job.kubectl("patch", "--type=json", "--patch", `[{"op":"remove","path":"/metadata/finalizers/1"}]`).Must(t)
	job.kubectl("delete", "--wait=false").Must(t)
	job.kubectl("patch", "--type=merge", "--patch", `{"metadata":{"finalizers":null}}`).Must(t)
	_, err := cp.Get(t.Context(), job.Object)
	assert.True(t, apierrors.IsNotFound(err), err)
}

func TestAnAcknowledgement(t *testing.T) {
	webhook := cp.Guard(t, controlplane.WebhookOptions{})
	pin := func(n string) edit { return set("flinkConfiguration/pipeline.max-parallelism", n) }

	t.Run("passes the update that adds it and no later one", func(t *testing.T) {
		job := newJob(t).deploy().with(pin("360"))
		refusal := job.kubectl("apply")
		assertRefused(t, refusal, "max-parallelism-change")
		assert.Contains(t, refusal.Stderr, "Set it to 240")

		job = job.with(acknowledge("max-parallelism-change: state was rewritten")).deploy()
		assert.Regexp(t, `"user":"admin".*"acknowledged":"max-parallelism-change: state was rewritten"`, webhook.Logs())

		job = job.with(pin("720"))
		assertRefused(t, job.kubectl("apply"), "max-parallelism-change")
		job.with(acknowledge("max-parallelism-change: rewritten once more")).deploy()
	})

	t.Run("passes nothing if it came in an earlier update", func(t *testing.T) {
		job := newJob(t).deploy().with(acknowledge("max-parallelism-change: just in case")).deploy()
		assertRefused(t, job.with(pin("360")).kubectl("apply"), "max-parallelism-change")
	})

	for rule, breakIt := range map[string]edit{
		"memory-budget": set("taskManager/resource/memory", "100m"),
		"public-rest":   set("flinkConfiguration/kubernetes.rest-service.exposed.type", "LoadBalancer"),
	} {
		t.Run("cannot pass "+rule+", in one step or two", func(t *testing.T) {
			job := newJob(t).deploy().with(acknowledge(rule + ": I know best"))
			assertRefused(t, job.with(breakIt).kubectl("apply"), rule)
			assertRefused(t, job.deploy().with(breakIt).kubectl("apply"), rule)
		})
	}

	t.Run("of a state loss does not pass the unsafe spec that comes with it", func(t *testing.T) {
		job := newJob(t).deploy().with(sample.WithoutHA, acknowledge("ha-change,last-state-without-ha: I know best"))
		assertRefused(t, job.kubectl("apply"), "last-state-without-ha")

		stateless := job.with(set("job/upgradeMode", "stateless"), acknowledge("ha-change,stateless-downgrade: on the way")).deploy()
		assertRefused(t, stateless.with(set("job/upgradeMode", "last-state")).kubectl("apply"), "last-state-without-ha")
	})
}

func TestScale(t *testing.T) {
	cp.Guard(t, controlplane.WebhookOptions{})

	t.Run("is refused past max parallelism, and admitted up to it", func(t *testing.T) {
		job := newJob(t).deploy() // 240 key groups, two slots to a TaskManager
		assertRefused(t, job.kubectl("scale", "--replicas=121"), "parallelism-range")
		assert.EqualValues(t, 1, job.stored().GetGeneration())
		job.kubectl("scale", "--replicas=120").Must(t)
		assert.EqualValues(t, 120, sample.At(job.stored().Object, "spec", "taskManager")["replicas"])
	})

	t.Run("is refused past what the state of an unpinned job allows", func(t *testing.T) {
		job := newJob(t, set("flinkConfiguration/pipeline.max-parallelism", nil))
		job.SetAnnotations(map[string]string{"flink-guard.io/skip-defaults": "pipeline.max-parallelism"})
		result := job.deploy().kubectl("scale", "--replicas=65")
		assertRefused(t, result, "parallelism-beyond-state")
		assert.Contains(t, result.Stderr, "Use at most 64 replicas")
	})

	t.Run("to zero is refused, whether or not replicas were set", func(t *testing.T) {
		for _, replicas := range []any{nil, int64(3)} {
			result := newJob(t, set("taskManager/replicas", replicas)).deploy().kubectl("scale", "--replicas=0")
			assertRefused(t, result, `[a-z-]+`)
			assert.Contains(t, result.Stderr, "* spec.taskManager.replicas: ")
		}
	})
}

func TestDelete(t *testing.T) {
	t.Run("of a stateful job warns", func(t *testing.T) {
		cp.Guard(t, controlplane.WebhookOptions{})
		assertWarned(t, newJob(t).deploy().kubectl("delete"), `\[stateful-delete]`)

		saved := newJob(t, set("flinkConfiguration/kubernetes.operator.job.savepoint-on-deletion", "true")).deploy().kubectl("delete")
		assert.NoError(t, saved.Err())
		assert.Empty(t, saved.Stderr)
	})

	cp.Guard(t, controlplane.WebhookOptions{Policy: "rules: {stateful-delete: deny}"})

	t.Run("that the policy denies needs an acknowledgement on the object", func(t *testing.T) {
		job := newJob(t).deploy()
		assertRefused(t, job.kubectl("delete"), "stateful-delete")
		job.kubectl("annotate", "flink-guard.io/acknowledge=stateful-delete: retired").Must(t)
		job.kubectl("delete").Must(t)
	})

	t.Run("of a collection names the job, and never holds up a namespace's deletion", func(t *testing.T) {
		namespace := newJob(t).deploy().GetNamespace()
		// What the namespace controller does; none runs here.
		deleteAll := func() controlplane.Result {
			return cp.Kubectl("", "delete", "--raw", "/apis/flink.apache.org/v1beta1/namespaces/"+namespace+"/flinkdeployments")
		}
		assert.Contains(t, deleteAll().Stderr, `FlinkDeployment "tracking" has 1 problem`)
		cp.Kubectl("", "delete", "namespace", namespace, "--wait=false").Must(t)
		deleteAll().Must(t)
	})
}
