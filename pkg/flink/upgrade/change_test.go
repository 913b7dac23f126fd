package upgrade_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

const standalone = "spec: {mode: standalone}"

func TestEffectFollowsTheOperatorsDiff(t *testing.T) {
	overrides := flinktest.Config("pipeline.jobvertex-parallelism-overrides: 'a:3'")
	for name, c := range map[string]struct {
		before, edit string
		want         upgrade.Effect
	}{
		"labels":                                     {edit: "metadata: {labels: {a: b}}"},
		"upgrade mode and its kin":                   {edit: flinktest.Job("upgradeMode: savepoint, savepointTriggerNonce: 1, initialSavepointPath: x, allowNonRestoredState: true")},
		"the operator's keys":                        {edit: flinktest.Config("kubernetes.operator.x: a, job.autoscaler.enabled: 'true', parallelism.default: '3'")},
		"renesting":                                  {edit: flinktest.Config("taskmanager.numberOfTaskSlots: null, taskmanager: {numberOfTaskSlots: 2}")},
		"writing out defaults":                       {edit: "spec: {jobManager: {replicas: 1}, job: {state: running, args: []}}"},
		"removing a nonce":                           {before: "spec: {restartNonce: 1}", edit: "spec: {restartNonce: null}"},
		"the mode, where there was none":             {edit: "spec: {mode: native}", want: upgrade.Restart},
		"an empty map, where there was none":         {edit: "spec: {podTemplate: {}}", want: upgrade.Restart},
		"an empty list or map within a pod template": {before: "spec: {podTemplate: {metadata: {}, spec: {}}}", edit: "spec: {podTemplate: {kind: Pod, metadata: {labels: {}}, spec: {volumes: []}}}"},
		"a restart nonce":                            {edit: "spec: {restartNonce: 1}", want: upgrade.Restart},
		"any other key":                              {edit: flinktest.Config("a: b"), want: upgrade.Restart},
		"a field we do not know":                     {edit: "spec: {monitoringConfiguration: {on: true}}", want: upgrade.Restart},
		"a pod label":                                {edit: "spec: {podTemplate: {metadata: {labels: {a: b}}}}", want: upgrade.Restart},
		"native parallelism":                         {edit: flinktest.Job("parallelism: 12"), want: upgrade.Restart},
		"overrides":                                  {edit: overrides, want: upgrade.Restart},
		"overrides, adaptive":                        {before: flinktest.Config("jobmanager.scheduler: adaptive"), edit: overrides, want: upgrade.RescaleInPlace},
		"standalone replicas":                        {before: standalone, edit: "spec: {taskManager: {replicas: 3}}", want: upgrade.Restart},
		"standalone replicas, reactive": {
			before: "spec: {mode: standalone, flinkConfiguration: {scheduler-mode: reactive}}",
			edit:   "spec: {taskManager: {replicas: 3}}", want: upgrade.RescaleInPlace,
		},
	} {
		change := upgrade.Plan(flinktest.Resolved(t, flinktest.Application, c.before), flinktest.Resolved(t, flinktest.Application, c.before, c.edit))
		assert.Equal(t, c.want, change.Effect(), name)
	}
}

func TestStateIsTheStateThatTheOperatorWouldRestore(t *testing.T) {
	stable := func(patches ...string) string {
		return flinktest.Stable(t, append([]string{flinktest.Application}, patches...)...)
	}
	running := stable(flinktest.Job("upgradeMode: stateless"))
	stoppedBy := func(mode string) string {
		return stable(flinktest.Job("state: suspended, upgradeMode: " + mode))
	}
	savepoint, noHA := flinktest.Job("upgradeMode: savepoint"), flinktest.Config("high-availability.type: null")
	for name, c := range map[string]struct {
		old  []string
		edit string
		want upgrade.Where
	}{
		"never deployed":              {edit: flinktest.Job("initialSavepointPath: x"), want: upgrade.Path},
		"last-state":                  {old: []string{running}, edit: flinktest.Job("initialSavepointPath: x"), want: upgrade.HAMetadata},
		"last-state without HA":       {old: []string{stable(noHA), noHA}, want: upgrade.Checkpoint},
		"last-state, new version":     {old: []string{running}, edit: "spec: {flinkVersion: v2_0}", want: upgrade.Savepoint},
		"the new mode governs":        {old: []string{running}, edit: savepoint, want: upgrade.Savepoint},
		"mode left out":               {old: []string{running}, edit: flinktest.Job("upgradeMode: null"), want: upgrade.None},
		"redeploy":                    {old: []string{running}, edit: flinktest.Job("savepointRedeployNonce: 1, initialSavepointPath: x"), want: upgrade.Path},
		"savepoint, crash-looping":    {old: []string{running, "status: {jobStatus: {state: RESTARTING}}"}, edit: savepoint, want: upgrade.HAMetadata},
		"suspended under last-state":  {old: []string{stoppedBy("last-state")}, edit: savepoint, want: upgrade.HAMetadata},
		"suspended with a savepoint":  {old: []string{stoppedBy("savepoint"), "status: {jobStatus: {upgradeSavepointPath: 's3://b/savepoint-1'}}"}, want: upgrade.Savepoint},
		"suspended without its state": {old: []string{stoppedBy("stateless")}, want: upgrade.None},
		"suspended by cancelling it": {
			old:  []string{stoppedBy("savepoint"), "status: {jobStatus: {upgradeSavepointPath: 's3://b/id/chk-7'}}"},
			want: upgrade.Checkpoint,
		},
	} {
		old := append([]string{flinktest.Application}, c.old...)
		assert.Equal(t, c.want, upgrade.Plan(flinktest.Resolved(t, old...), flinktest.Resolved(t, append(old, c.edit)...)).State().Where, name)
	}
}

func TestLastStableIgnoresWhatTheOperatorOverwrites(t *testing.T) {
	autoscaled := flinktest.Config("job.autoscaler.enabled: 'true'")
	status := flinktest.Recorded(t, "lastStableSpec", flinktest.Application, autoscaled, flinktest.Job("upgradeMode: stateless, args: [], entryClass: null"),
		flinktest.Config("pipeline.jobvertex-parallelism-overrides: 'a:300'"))
	settled := flinktest.Resolved(t, flinktest.Application, autoscaled, status)
	assert.Equal(t, upgrade.Nothing, upgrade.Plan(settled.LastStable(), settled).EffectOfEdit())

	stable := flinktest.Resolved(t, flinktest.Application, autoscaled, status, "spec: {image: 'orders:2'}").LastStable()
	require.NotNil(t, stable)
	assert.Equal(t, "orders:1", stable.Spec.Image)
	assert.Equal(t, api.ModeLastState, stable.UpgradeMode())
	assert.Equal(t, int64(10), stable.WidestParallelism().N)
}

func TestABlueGreenDeploymentHasItsActiveChildsHistory(t *testing.T) {
	green := flinktest.Stored(t, flinktest.Application, "metadata: {name: orders-green, ownerReferences: [{kind: FlinkBlueGreenDeployment, name: orders}]}",
		flinktest.Recorded(t, "lastStableSpec", flinktest.Application))
	for state, want := range map[string]truth.Value{"ACTIVE_GREEN": truth.Yes, "TRANSITIONING_TO_BLUE": truth.Yes, "TRANSITIONING_TO_GREEN": truth.Yes, "INITIALIZING_BLUE": truth.Yes, "ACTIVE_BLUE": truth.No} {
		parent := flinktest.Stored(t, flinktest.Application, "{kind: FlinkBlueGreenDeployment, spec: {template: {spec: {job: {}}}}, status: {blueGreenState: "+state+"}}")
		assert.Equal(t, want, workload.Resolve(parent, flinktest.Among(nil, green.Summary())).History().EverStable, state)
	}
}

func TestAScaledResourceIsAnotherSpec(t *testing.T) {
	w := flinktest.Resolved(t, flinktest.Application)
	scaled := w.Edited(w.Resource.Scaled(7))
	assert.True(t, upgrade.Plan(w, flinktest.Resolved(t, flinktest.Application, "metadata: {labels: {a: b}}")).SameSpec())
	assert.False(t, upgrade.Plan(w, scaled).SameSpec())
	assert.JSONEq(t, string(flinktest.Compose(t, flinktest.Application, "spec: {taskManager: {replicas: 7}}")), string(scaled.Resource.JSON()))
}
