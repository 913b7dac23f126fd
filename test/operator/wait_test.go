//go:build operator

package operator_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/operator/run"
	"github.com/flink-guard/flink-guard/test/operator/scenario"
)

// deploy is a merge patch, and how the wait that begins right after it must end.
type deploy struct {
	patch string
	exit  int
	says  []string
}

const often = `flinkConfiguration: {execution.checkpointing.interval: 5s}`

// awkward has what the operator writes in its own way, which a blue/green status must still be recognised by.
const awkward = `
spec:
  template:
    spec:
      flinkConfiguration:
        execution.checkpointing.interval: 5s
        restart-strategy: {type: fixed-delay, fixed-delay: {attempts: 1000000}}
        pipeline.object-reuse: true
        taskmanager.memory.managed.fraction: 0.25
        metrics.scope.variables.excludes: [job_id, task_id]
      job: {args: ['note="é\<&>"', plain]}
      taskManager: {resource: {cpu: 0.5}}
      podTemplate:
        apiVersion: v1
        kind: Pod
        metadata: {annotations: {note: "two\nlines"}}
        spec:
          terminationGracePeriodSeconds: 20
          containers:
            - name: flink-main-container
              env: [{name: EMPTY, value: ""}]
              resources: {limits: {ephemeral-storage: 1.5Gi}, requests: {ephemeral-storage: 1000000}}
`

var deploys = map[string]struct {
	bases []string
	steps []deploy
}{
	"application": {[]string{"application"}, []deploy{
		{"spec: {" + often + "}", 0, []string{"healthy: the job runs, and has completed a checkpoint"}},
		{"spec: {image: registry.example.com/orders:2}", 0, []string{"has restored its state and runs, and has completed a checkpoint"}},
		{"spec: {job: {state: suspended}}", 0, []string{"suspended"}},
		{"spec: {image: registry.example.com/orders:missing, job: {state: running}}", 1, []string{"does not start", "pulling image", "way back: undo"}},
		{"spec: {image: registry.example.com/orders:2}", 0, []string{"has restored its state"}},
	}},
	"loop": {[]string{"application"}, []deploy{
		{"spec: {" + often + ", job: {args: [fail-in-task]}}", 1, []string{"fails and restarts", "told to fail"}},
		{"spec: {job: {args: null}}", 0, []string{"healthy"}},
		{"spec: {job: {args: [fail-in-main]}}", 1, []string{"the job has failed", "told to fail", "savepointRedeployNonce"}},
		{"spec: {job: {args: null}}", 1, []string{"cannot find its state", "savepointRedeployNonce"}},
	}},
	"session": {[]string{"cluster", "sessionjob"}, []deploy{
		{"spec: {" + often + "}", 0, []string{"has completed a checkpoint"}},
		{"spec: {restartNonce: 1}", 0, []string{"has restored its state"}},
		{"spec: {job: {state: suspended}}", 0, []string{"suspended"}},
		{"spec: {job: {state: running, args: [fail-in-task]}}", 1, []string{"fails and restarts", "told to fail"}},
	}},
	"bluegreen": {[]string{"bluegreen"}, []deploy{
		{awkward, 0, []string{"orders-blue: the job runs"}},
		{"spec: {template: {spec: {image: registry.example.com/orders:2}}}", 0, []string{"orders-green: the job has restored its state"}},
		{"spec: {template: {spec: {image: registry.example.com/orders:missing}}}", 1, []string{"orders-blue: the JobManager does not start"}},
	}},
	"empty": {[]string{"application"}, []deploy{
		{"spec: {flinkConfiguration: {execution.checkpointing.interval: null, high-availability.type: null}, job: {upgradeMode: savepoint}}", 0, []string{"takes no periodic checkpoints"}},
		{"spec: {flinkConfiguration: {execution.checkpointing.interval: 5s, high-availability.type: kubernetes}, job: {upgradeMode: last-state}}", 1, []string{"without the state that it had"}},
	}},
}

// TestWait runs flink-guard wait right after each change, as a pipeline would. The webhook refuses none of them.
func TestWait(t *testing.T) {
	b := openBed(t)
	for name, d := range deploys {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, err := run.New(t.Context(), b, "wait-"+name)
			require.NoError(t, err)
			defer func() { assert.NoError(t, r.Close()) }()

			var object *controlplane.Object
			for _, base := range d.bases {
				if object != nil {
					b.Unjudged.Put(t.Context(), object).Must(t)
				}
				documents, err := scenario.Base(base)
				require.NoError(t, err)
				object = controlplane.Manifest(t, r.Namespace, r.Expand(documents[0]))
			}
			for i, step := range d.steps {
				if i == 0 {
					text, err := object.MarshalJSON()
					require.NoError(t, err)
					patched := b.Kubectl(string(text), "patch", "--local", "--filename=-", "--type=merge", "--output=json", "--patch", step.patch).Must(t)
					b.Unjudged.Put(t.Context(), controlplane.Manifest(t, r.Namespace, patched)).Must(t)
				} else {
					b.Unjudged.Patch(t.Context(), object, step.patch).Must(t)
				}
				said := b.CLI("", "wait", "orders", "--namespace", r.Namespace, "--flink-rest-url", b.RESTURL())
				t.Logf("%s\n%s%s", strings.TrimSpace(step.patch), said.Stderr, said.Stdout)
				require.Equal(t, step.exit, said.ExitCode)
				for _, words := range step.says {
					assert.Contains(t, said.Stdout, words)
				}
			}
		})
	}
}
