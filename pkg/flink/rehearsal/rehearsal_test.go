package rehearsal_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

const (
	noJob     = "spec: {job: null}"
	newImage  = "spec: {image: 'orders:2'}"
	suspended = "spec: {job: {state: suspended}}"
	resumed   = "spec: {job: {state: running}}"
	runs      = "status: {jobManagerDeploymentStatus: READY, jobStatus: {state: RUNNING}}"
)

var newJar = flinktest.Job("jarURI: 'https://jars.example.com/2.jar'")

// shape makes the change that an edit brings to a resource. ran is what last ran well, stored is what was applied since.
type shape func(t *testing.T, ran, stored, edit, status string) upgrade.Change

func plain(base []string, others ...string) shape {
	return func(t *testing.T, ran, stored, edit, status string) upgrade.Change {
		var fleet []*api.Resource
		if others != nil {
			fleet = append(fleet, flinktest.Stored(t, others...))
		}
		evidence, old := flinktest.Among(nil, fleet...), slices.Concat(base, []string{ran, stored})
		old = append(old, history(t, append(slices.Clone(base), ran), old, status)...)
		return upgrade.Plan(workload.Resolve(flinktest.Stored(t, old...), evidence), workload.Resolve(flinktest.Stored(t, append(old, edit)...), evidence))
	}
}

func history(t *testing.T, stable, reconciled []string, status string) []string {
	return []string{flinktest.Recorded(t, "lastStableSpec", stable...), flinktest.Recorded(t, "lastReconciledSpec", reconciled...), runs, status}
}

var (
	application    = plain([]string{flinktest.Application})
	sessionCluster = plain([]string{flinktest.Application, noJob})
	sessionJob     = plain([]string{flinktest.SessionJob}, flinktest.Application, noJob)
)

// asBlueGreen is a blue/green deployment whose template is the composed application.
func asBlueGreen(t *testing.T, patches ...string) *api.Resource {
	var child struct{ Spec json.RawMessage }
	require.NoError(t, json.Unmarshal(flinktest.Compose(t, patches...), &child))
	return flinktest.Stored(t, "{kind: FlinkBlueGreenDeployment, metadata: {name: orders, namespace: shop}, status: {blueGreenState: ACTIVE_BLUE}}",
		`{"spec": {"template": {"spec": `+string(child.Spec)+"}}}")
}

// The child that has the state stays as it ran, unless it is suspended.
func blueGreen(t *testing.T, ran, stored, edit, status string) upgrade.Change {
	child := []string{flinktest.Application, "metadata: {name: orders-blue, ownerReferences: [{kind: FlinkBlueGreenDeployment, name: orders}]}", ran}
	evidence := flinktest.Among(nil, flinktest.Stored(t, slices.Concat(child, history(t, child, child, status))...))
	return upgrade.Plan(workload.Resolve(asBlueGreen(t, flinktest.Application, ran, stored), evidence),
		workload.Resolve(asBlueGreen(t, flinktest.Application, ran, stored, edit), evidence))
}

func TestOnlyAChangeThatStartsSomethingNewIsRehearsed(t *testing.T) {
	jobs := map[string]shape{"application": application, "session job": sessionJob, "blue/green": blueGreen}
	clusters := map[string]shape{"application": application, "session cluster": sessionCluster, "blue/green": blueGreen}
	for name, c := range map[string]struct {
		shapes            map[string]shape
		ran, stored, edit string
		want              bool
	}{
		"an image":                     {shapes: clusters, edit: newImage, want: true},
		"a pod template":               {shapes: clusters, edit: "spec: {podTemplate: {spec: {initContainers: [{name: fetch, image: curl}]}}}", want: true},
		"a restart":                    {shapes: clusters, edit: "spec: {restartNonce: 1}", want: true},
		"a setting":                    {shapes: jobs, edit: flinktest.Config("state.backend.type: rocksdb"), want: true},
		"a jar":                        {shapes: jobs, edit: newJar, want: true},
		"arguments":                    {shapes: jobs, edit: flinktest.Job("args: [--fast]"), want: true},
		"a redeploy":                   {shapes: jobs, edit: flinktest.Job("savepointRedeployNonce: 1, initialSavepointPath: 's3://state/1'"), want: true},
		"a resume":                     {shapes: jobs, ran: suspended, edit: resumed, want: true},
		"a scale with a jar":           {shapes: jobs, edit: flinktest.Job("parallelism: 4, jarURI: 'https://jars.example.com/2.jar'"), want: true},
		"a second try after a bad one": {shapes: jobs, stored: newJar, edit: flinktest.Job("jarURI: 'https://jars.example.com/3.jar'"), want: true},

		"a label":                   {shapes: clusters, edit: "metadata: {labels: {a: b}}"},
		"a setting of the operator": {shapes: jobs, edit: flinktest.Config("kubernetes.operator.x: a")},
		"a savepoint":               {shapes: jobs, edit: flinktest.Job("savepointTriggerNonce: 1")},
		"a suspend":                 {shapes: jobs, edit: suspended},
		"a suspend with a jar":      {shapes: jobs, edit: flinktest.Job("state: suspended, jarURI: 'https://jars.example.com/2.jar'")},
		"a jar while suspended":     {shapes: jobs, ran: suspended, edit: newJar},
		"a scale":                   {shapes: jobs, edit: flinktest.Job("parallelism: 4")},
		"a scale of one vertex":     {shapes: jobs, edit: flinktest.Config("pipeline.jobvertex-parallelism-overrides: 'a:3'")},
		"more TaskManagers":         {shapes: clusters, ran: "spec: {mode: standalone}", edit: "spec: {taskManager: {replicas: 3}}"},
		"a revert of the image":     {shapes: clusters, stored: newImage, edit: "spec: {image: 'orders:1'}"},
		"a revert of the jar":       {shapes: jobs, stored: newJar, edit: flinktest.Job("jarURI: null")},
		"a revert with a scale":     {shapes: jobs, stored: newJar, edit: flinktest.Job("jarURI: null, parallelism: 4")},
	} {
		for kind, change := range c.shapes {
			assert.Equal(t, c.want, rehearsal.Wanted(change(t, c.ran, c.stored, c.edit, "")), "%s: %s", kind, name)
		}
	}
}

func TestACreationIsRehearsedIfAnOperatorWouldStartIt(t *testing.T) {
	wanted := func(r *api.Resource, operator *config.Operator) bool {
		return rehearsal.Wanted(upgrade.Plan(nil, workload.Resolve(r, flinktest.Among(operator))))
	}
	app := flinktest.Stored(t, flinktest.Application)
	for _, r := range []*api.Resource{
		app, flinktest.Stored(t, flinktest.Application, noJob), flinktest.Stored(t, flinktest.SessionJob), asBlueGreen(t, flinktest.Application),
	} {
		assert.True(t, wanted(r, nil), r.Kind)
	}
	assert.False(t, wanted(flinktest.Stored(t, flinktest.Application, suspended), nil))
	assert.False(t, wanted(flinktest.Stored(t, flinktest.Application, "spec: null"), nil))
	assert.False(t, wanted(flinktest.Stored(t, flinktest.Application, "kind: FlinkStateSnapshot"), nil))

	elsewhere := config.NewOperator(release.Version{}, map[string]string{"flink-conf.yaml": "kubernetes.operator.watched.namespaces: other"}, "")
	assert.False(t, wanted(app, config.NewOperators([]*config.Operator{elsewhere}, nil).For("shop")))
}

func TestOnlyAJobThatIsDownIsUrgent(t *testing.T) {
	for kind, change := range map[string]shape{"application": application, "session job": sessionJob, "blue/green": blueGreen} {
		assert.False(t, rehearsal.Urgent(change(t, "", "", newJar, "")), kind)
		assert.True(t, rehearsal.Urgent(change(t, suspended, "", resumed, "")), kind)
		for _, status := range []string{
			"jobStatus: {state: RESTARTING}", "jobStatus: {state: FAILED}", "jobStatus: {state: RECONCILING}", "error: Job Not Found",
			"jobManagerDeploymentStatus: ERROR", "jobManagerDeploymentStatus: MISSING",
		} {
			assert.True(t, rehearsal.Urgent(change(t, "", "", newJar, "status: {"+status+"}")), "%s: %s", kind, status)
		}
	}
	assert.False(t, rehearsal.Urgent(sessionCluster(t, "", "", newImage, "status: {jobStatus: null}")))
	assert.True(t, rehearsal.Urgent(sessionCluster(t, "", "", newImage, "status: {jobStatus: null, jobManagerDeploymentStatus: ERROR}")))
	assert.False(t, rehearsal.Urgent(upgrade.Plan(nil, flinktest.Resolved(t, flinktest.Application))), "a creation")
}
