package flink_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

const standalone = "spec: {mode: standalone}"

func TestEffectFollowsTheOperatorsDiff(t *testing.T) {
	overrides := config("pipeline.jobvertex-parallelism-overrides: 'a:3'")
	for name, c := range map[string]struct {
		before, edit string
		want         flink.Effect
	}{
		"labels":                   {edit: "metadata: {labels: {a: b}}"},
		"upgrade mode and its kin": {edit: job("upgradeMode: savepoint, savepointTriggerNonce: 1, initialSavepointPath: x, allowNonRestoredState: true")},
		"the operator's keys":      {edit: config("kubernetes.operator.x: a, job.autoscaler.enabled: 'true', parallelism.default: '3'")},
		"renesting":                {edit: config("taskmanager.numberOfTaskSlots: null, taskmanager: {numberOfTaskSlots: 2}")},
		"writing out defaults":     {edit: "spec: {mode: native, jobManager: {replicas: 1}, job: {state: running, args: []}}"},
		"removing a nonce":         {before: "spec: {restartNonce: 1}", edit: "spec: {restartNonce: null}"},
		"a restart nonce":          {edit: "spec: {restartNonce: 1}", want: flink.Restart},
		"any other key":            {edit: config("a: b"), want: flink.Restart},
		"a field we do not know":   {edit: "spec: {monitoringConfiguration: {on: true}}", want: flink.Restart},
		"a pod label":              {edit: "spec: {podTemplate: {metadata: {labels: {a: b}}}}", want: flink.Restart},
		"native parallelism":       {edit: job("parallelism: 12"), want: flink.Restart},
		"overrides":                {edit: overrides, want: flink.Restart},
		"overrides, adaptive":      {before: config("jobmanager.scheduler: adaptive"), edit: overrides, want: flink.RescaleInPlace},
		"standalone replicas":      {before: standalone, edit: "spec: {taskManager: {replicas: 3}}", want: flink.Restart},
		"standalone replicas, reactive": {
			before: "spec: {mode: standalone, flinkConfiguration: {scheduler-mode: reactive}}",
			edit:   "spec: {taskManager: {replicas: 3}}", want: flink.RescaleInPlace,
		},
	} {
		change := flink.Plan(resolved(t, application, c.before), resolved(t, application, c.before, c.edit))
		assert.Equal(t, c.want, change.Effect(), name)
	}
}

func TestStartIsTheStateThatTheOperatorWouldRestore(t *testing.T) {
	running := recorded(t, "lastReconciledSpec", application, job("upgradeMode: stateless"))
	stoppedBy := func(mode string) string {
		return recorded(t, "lastReconciledSpec", application, job("state: suspended, upgradeMode: "+mode))
	}
	savepoint, noHA := job("upgradeMode: savepoint"), config("high-availability.type: null")
	for name, c := range map[string]struct {
		old  []string
		edit string
		want flink.Start
	}{
		"never deployed":              {edit: job("initialSavepointPath: x"), want: flink.StartFromPath},
		"last-state":                  {old: []string{running}, edit: job("initialSavepointPath: x"), want: flink.StartFromHAMetadata},
		"last-state without HA":       {old: []string{running, noHA}, want: flink.StartFromCheckpoint},
		"last-state, new version":     {old: []string{running}, edit: "spec: {flinkVersion: v2_0}", want: flink.StartFromSavepoint},
		"the new mode governs":        {old: []string{running}, edit: savepoint, want: flink.StartFromSavepoint},
		"mode left out":               {old: []string{running}, edit: job("upgradeMode: null"), want: flink.StartEmpty},
		"redeploy":                    {old: []string{running}, edit: job("savepointRedeployNonce: 1, initialSavepointPath: x"), want: flink.StartFromPath},
		"savepoint, crash-looping":    {old: []string{running, "status: {jobStatus: {state: RESTARTING}}"}, edit: savepoint, want: flink.StartFromHAMetadata},
		"suspended under last-state":  {old: []string{stoppedBy("last-state")}, edit: savepoint, want: flink.StartFromHAMetadata},
		"suspended with a savepoint":  {old: []string{stoppedBy("savepoint")}, want: flink.StartFromSavepoint},
		"suspended without its state": {old: []string{stoppedBy("stateless")}, want: flink.StartEmpty},
		"suspended by cancelling it": {
			old:  []string{stoppedBy("savepoint"), "status: {jobStatus: {upgradeSavepointPath: 's3://b/id/chk-7'}}"},
			want: flink.StartFromCheckpoint,
		},
	} {
		old := append([]string{application}, c.old...)
		assert.Equal(t, c.want, flink.Plan(resolved(t, old...), resolved(t, append(old, c.edit)...)).Start(), name)
	}
}

func TestLastStableIgnoresWhatTheOperatorOverwrites(t *testing.T) {
	autoscaled := config("job.autoscaler.enabled: 'true'")
	status := recorded(t, "lastStableSpec", application, autoscaled, job("upgradeMode: stateless, args: [], entryClass: null"),
		config("pipeline.jobvertex-parallelism-overrides: 'a:300'"))
	settled := resolved(t, application, autoscaled, status)
	assert.Equal(t, flink.Nothing, flink.Plan(settled.LastStable(), settled).Effect())

	stable := resolved(t, application, autoscaled, status, "spec: {image: 'orders:2'}").LastStable()
	require.NotNil(t, stable)
	assert.Equal(t, "orders:1", stable.Spec.Image)
	assert.Equal(t, flink.ModeLastState, stable.UpgradeMode())
	assert.Equal(t, int64(10), stable.WidestParallelism().N)
}

func TestABlueGreenDeploymentHasItsActiveChildsHistory(t *testing.T) {
	green := stored(t, application, "metadata: {name: orders-green, ownerReferences: [{kind: FlinkBlueGreenDeployment, name: orders}]}",
		recorded(t, "lastStableSpec", application))
	for state, want := range map[string]flink.Truth{"ACTIVE_GREEN": flink.Yes, "TRANSITIONING_TO_BLUE": flink.Yes, "ACTIVE_BLUE": flink.No} {
		parent := stored(t, application, "{kind: FlinkBlueGreenDeployment, spec: {template: {spec: {job: {}}}}, status: {blueGreenState: "+state+"}}")
		assert.Equal(t, want, flink.Resolve(parent, environment{others: []*flink.Resource{green.Slim()}}).History().EverStable, state)
	}
}

func TestAScaledResourceIsAnotherSpec(t *testing.T) {
	w := resolved(t, application)
	scaled := w.Edited(w.Resource.Scaled(7))
	assert.True(t, flink.Plan(w, resolved(t, application, "metadata: {labels: {a: b}}")).SameSpec())
	assert.False(t, flink.Plan(w, scaled).SameSpec())
	assert.JSONEq(t, string(compose(t, application, "spec: {taskManager: {replicas: 7}}")), string(scaled.Resource.JSON()))
}
