package install_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

const (
	newImage   = `{spec: {image: "registry.example.com/orders:2"}}`
	brokeGlass = `{metadata: {annotations: {flink-guard.io/break-glass: INC-1}}, spec: {image: "registry.example.com/orders:2"}}`
	snapshot   = `{apiVersion: flink.apache.org/v1beta1, kind: FlinkStateSnapshot, metadata: {name: upgrade},
		spec: {jobReference: {kind: FlinkDeployment, name: orders}, savepoint: {}}}`
)

// existingJobs stores a job under each name, before any webhook is there to judge it.
func existingJobs(t *testing.T, namespace string, names ...string) map[string]*controlplane.Object {
	t.Helper()
	jobs := map[string]*controlplane.Object{}
	for _, name := range names {
		job := controlplane.Manifest(t, namespace, soundJob)
		job.SetName(name)
		cp.Put(t.Context(), job).Must(t)
		jobs[name] = job
	}
	return jobs
}

func assertBlocked(t *testing.T, answer controlplane.Answer, what string) {
	t.Helper()
	assert.Equal(t, http.StatusInternalServerError, answer.Code, "%s: %s", what, answer.Message)
	assert.Contains(t, answer.Message, "failed calling webhook", what)
}

func TestWithEveryReplicaStopped(t *testing.T) {
	ctx, namespace := t.Context(), cp.Namespace(t)
	jobs := existingJobs(t, namespace, "orders", "leaving", "incident", "orders-blue")
	in := install(t, "")
	replica := in.start(1)[0]
	in.awaitGuarding()
	in.stop(replica)
	tenant := writer(t, namespace, "tenant", "scale", "status")

	t.Run("whatever needs judging is refused", func(t *testing.T) {
		for _, patch := range []string{
			newImage,
			`{spec: null}`,
			`{metadata: {annotations: {flink-guard.io/defaulted: spec.image}}}`,
			`{metadata: {annotations: {flink-guard.io/state-max-parallelism: "512"}}}`,
			`{metadata: {labels: {flink.apache.org/canary: "true"}}}`,
		} {
			assertBlocked(t, tenant.Patch(ctx, jobs["orders"], patch), patch)
		}
		assertBlocked(t, tenant.Put(ctx, controlplane.Manifest(t, namespace, unsafeJob)), "create")
		assertBlocked(t, tenant.Patch(ctx, jobs["orders"], `{spec: {replicas: 3}}`, "scale"), "scale")
		assertBlocked(t, tenant.Patch(ctx, jobs["orders"], `{spec: {replicas: 0}}`, "scale"), "scale from unset to zero")
	})

	t.Run("labels, status and an unchanged spec pass", func(t *testing.T) {
		tenant.Patch(ctx, jobs["orders"], `{metadata: {labels: {team: shop}, annotations: {note: hello}}}`).Must(t)
		tenant.Patch(ctx, jobs["orders"], `{status: {lifecycleState: STABLE}}`, "status").Must(t)
		tenant.Kubectl(soundJob, "apply", "--namespace", namespace, "--filename=-").Must(t)
	})

	t.Run("a delete finishes, finalizer and all", func(t *testing.T) {
		job := jobs["leaving"]
		tenant.Patch(ctx, job, `{metadata: {finalizers: [flink.apache.org/finalizer]}}`).Must(t)
		tenant.Delete(ctx, job).Must(t)
		tenant.Patch(ctx, job, newImage).Must(t)
		tenant.Patch(ctx, job, `{metadata: {finalizers: null}}`).Must(t)
		assert.Equal(t, http.StatusNotFound, tenant.Delete(ctx, job).Code)
	})

	t.Run("break-glass needs the verb and a new value", func(t *testing.T) {
		job, engineer := jobs["incident"], onCall(t, namespace)
		assertBlocked(t, tenant.Patch(ctx, job, brokeGlass), "without the verb")
		assertBlocked(t, engineer.Patch(ctx, job, newImage), "without the annotation")
		engineer.Patch(ctx, job, brokeGlass).Must(t)
		assertBlocked(t, engineer.Patch(ctx, job, `{spec: {image: "registry.example.com/orders:3"}}`), "with the value left from last time")

		created := controlplane.Manifest(t, namespace, unsafeJob)
		created.SetAnnotations(map[string]string{"flink-guard.io/break-glass": "INC-1"})
		assertBlocked(t, tenant.Put(ctx, created), "a create without the verb")
		engineer.Put(ctx, created).Must(t)
	})

	t.Run("the operator takes snapshots and updates blue/green children", func(t *testing.T) {
		cp.TrustOperatorIn(t, namespace)
		operator := writer(t, namespace, "flink-operator")
		operator.Put(ctx, controlplane.Manifest(t, namespace, snapshot)).Must(t)
		operator.Patch(ctx, jobs["orders-blue"], `{spec: {job: {state: suspended}}}`).Must(t)
		green := controlplane.Manifest(t, namespace, soundJob)
		green.SetName("orders-green")
		operator.Put(ctx, green).Must(t)
		assertBlocked(t, tenant.Patch(ctx, green, newImage), "a person's edit of a child")
	})

	t.Run("the operator's name alone is not enough", func(t *testing.T) {
		elsewhere := cp.Namespace(t)
		assertBlocked(t, writer(t, elsewhere, "flink-operator", "status").Put(ctx, controlplane.Manifest(t, elsewhere, soundJob)), "a tenant's account")
	})

	t.Run("anyone takes a savepoint", func(t *testing.T) {
		manual := controlplane.Manifest(t, namespace, snapshot)
		manual.SetName("manual")
		tenant.Put(ctx, manual).Must(t)
	})

	t.Run("one command removes the webhooks, until the next upgrade", func(t *testing.T) {
		cp.Kubectl("", "delete", "validatingwebhookconfigurations,mutatingwebhookconfigurations", "--selector=app.kubernetes.io/name=flink-guard").Must(t)
		require.NoError(t, cp.Settle(ctx))
		tenant.Patch(ctx, jobs["orders"], newImage).Must(t)
	})

	in.upgrade("")
	in.start(1)
	in.awaitGuarding()
}

func TestWithEveryReplicaStoppedUnderStricterValues(t *testing.T) {
	ctx, namespace, operators := t.Context(), cp.Namespace(t), cp.Namespace(t)
	job := existingJobs(t, namespace, "orders")["orders"]
	install(t, "{policy: {rules: {stateful-delete: deny}}, operator: {namespace: "+operators+"}}")

	t.Run("only the operator of the named namespace passes", func(t *testing.T) {
		writer(t, operators, "flink-operator").Put(ctx, controlplane.Manifest(t, operators, soundJob)).Must(t)
		assertBlocked(t, writer(t, namespace, "flink-operator", "status").Patch(ctx, job, newImage), "its namesake")
	})

	t.Run("a delete needs break-glass that says so", func(t *testing.T) {
		engineer := onCall(t, namespace)
		engineer.Patch(ctx, job, brokeGlass).Must(t)
		assertBlocked(t, engineer.Delete(ctx, job), "with a value left from an edit")
		engineer.Patch(ctx, job, `{metadata: {annotations: {flink-guard.io/break-glass: "delete: INC-2"}}}`).Must(t)
		assertBlocked(t, writer(t, namespace, "tenant").Delete(ctx, job), "without the verb")
		engineer.Delete(ctx, job).Must(t)
	})
}
