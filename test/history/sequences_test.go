package history

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/test/controlplane"
)

// step is one edit of the manifest. The first one creates the job.
type step struct {
	edit    string
	refused []string
	// crashes keeps the job from becoming stable after the edit.
	crashes bool
	// rollsBack has the operator then return to the last stable spec.
	rollsBack bool
	// What the stored object must hold afterwards; "-" is nothing.
	pin, record string
}

const (
	unpinned = "metadata: {annotations: {flink-guard.io/skip-defaults: pipeline.max-parallelism}}\n"
	canary   = `metadata: {labels: {flink.apache.org/canary: "true"}}` + "\n"
	noCanary = "metadata: {labels: {flink.apache.org/canary: null}}\n"
)

func job(fields string) string         { return "spec: {job: {" + fields + "}}\n" }
func configured(entries string) string { return "spec: {flinkConfiguration: {" + entries + "}}\n" }
func parallelism(n int) string         { return job(fmt.Sprint("parallelism: ", n)) }
func pin(text string) string           { return configured("pipeline.max-parallelism: " + text) }
func refusedBy(ids ...string) []string { return ids }

func record(text string) string {
	return `metadata: {annotations: {flink-guard.io/state-max-parallelism: "` + text + `"}}` + "\n"
}

func acknowledge(text string) string {
	return `metadata: {annotations: {flink-guard.io/acknowledge: "` + text + `"}}` + "\n"
}

var sequences = map[string][]step{
	"dropping upgradeMode after a first deployment is refused": {
		{},
		{edit: job("upgradeMode: null"), refused: refusedBy("stateless-downgrade")},
	},
	"dropping upgradeMode is no rollback to the first deployment": {
		{},
		{edit: "spec: {image: broken}", crashes: true},
		{edit: "spec: {image: 'registry.example.com/orders:1', job: {upgradeMode: null}}", refused: refusedBy("stateless-downgrade")},
	},
	"a removed pin is remembered": {
		{edit: pin(`"720"`)},
		{edit: pin("null"), pin: "-", record: "720"},
		{edit: pin(`"128"`), refused: refusedBy("max-parallelism-change")},
		{edit: parallelism(721), refused: refusedBy("parallelism-beyond-state")},
		// It has run without the key, so its sources are recorded with 128.
		{edit: pin(`"720"`), refused: refusedBy("max-parallelism-change")},
	},
	"an unpinned job cannot creep past its state": {
		{edit: unpinned + parallelism(80), pin: "-", record: "-"},
		{edit: parallelism(120), record: "128"},
		{edit: parallelism(200), refused: refusedBy("parallelism-beyond-state")},
	},
	"an unpinned job may return to where it was": {
		{edit: unpinned + parallelism(200)},
		{edit: parallelism(50), record: "512"},
		{edit: parallelism(200), record: "512"},
	},
	"the owner may correct the estimate": {
		{edit: unpinned + parallelism(80)},
		{edit: parallelism(120), record: "128"},
		{edit: `metadata: {annotations: {flink-guard.io/state-max-parallelism: "1024"}}`, record: "1024"},
		{edit: parallelism(200), record: "1024"},
	},
	"the record goes with the state": {
		{edit: unpinned + parallelism(80)},
		{edit: parallelism(120), record: "128"},
		{edit: acknowledge("stateless-downgrade: rebuilt from Kafka") + job("upgradeMode: stateless, parallelism: 200"), record: "-"},
		{edit: job("upgradeMode: last-state")},
		{edit: parallelism(500), record: "512"},
	},
	"the record outlasts a stateless spell in which nothing restarts": {
		{edit: unpinned + parallelism(80)},
		{edit: parallelism(120), record: "128"},
		{edit: acknowledge("stateless-downgrade: about to reset") + job("upgradeMode: stateless"), record: "128"},
		{edit: job("upgradeMode: last-state, parallelism: 200"), refused: refusedBy("parallelism-beyond-state")},
	},
	"a record that Git brings back after a reset is not believed": {
		{edit: unpinned + parallelism(80)},
		{edit: record("1024"), record: "1024"},
		{edit: acknowledge("stateless-downgrade: rebuilt from Kafka") + job("upgradeMode: stateless, parallelism: 60")},
		{edit: job("upgradeMode: last-state")},
		{edit: pin(`"1024"`), refused: refusedBy("max-parallelism-change")},
		{edit: parallelism(200), refused: refusedBy("parallelism-beyond-state")},
		{edit: pin(`"128"`)},
	},
	"a record that cannot be read is refused": {
		{edit: unpinned},
		{edit: record("72O"), refused: refusedBy("state-record")},
		{edit: record("720"), record: "720"},
	},
	"a job that was born from a path is remembered as such": {
		{edit: job("initialSavepointPath: 's3://state/savepoints/1'"), pin: "-", record: "-"},
		{edit: job("initialSavepointPath: null"), record: "-"},
		{edit: "spec: {restartNonce: 1}"},
		{edit: pin(`"128"`), refused: refusedBy("max-parallelism-change")},
		{edit: acknowledge("max-parallelism-change: checked with preflight") + pin(`"128"`)},
	},
	"a path that was never read says nothing of the state": {
		{edit: unpinned},
		{edit: job("initialSavepointPath: 's3://state/savepoints/1'"), record: "128"},
		{edit: "spec: {restartNonce: 1}"},
		{edit: pin(`"128"`)},
	},
	"our pin gives way to the state of a redeploy": {
		{pin: "128"},
		{edit: job("initialSavepointPath: 's3://state/savepoints/1', savepointRedeployNonce: 1"), pin: "-", record: "-"},
		{edit: "spec: {restartNonce: 1}", pin: "-"},
		{edit: pin(`"128"`), refused: refusedBy("max-parallelism-change")},
	},
	"a pin that is removed as the job is suspended can be put back": {
		{edit: pin(`"720"`)},
		{edit: "spec: {flinkConfiguration: {pipeline.max-parallelism: null}, job: {state: suspended}}", record: "720"},
		{edit: "spec: {flinkConfiguration: {pipeline.max-parallelism: '720'}, job: {state: running}}"},
	},
	"a job suspended under last-state still needs its HA": {
		{},
		{edit: job("state: suspended")},
		{
			edit:    "spec: {flinkConfiguration: {high-availability.type: null}, job: {state: running, upgradeMode: savepoint}}",
			refused: refusedBy("ha-change"),
		},
		{edit: job("state: running, upgradeMode: savepoint")},
		{edit: configured("high-availability.type: null")},
	},
	"a canary label hides no edit": {
		{},
		{edit: canary + job("upgradeMode: null"), refused: refusedBy("stateless-downgrade")},
		{edit: canary},
		{edit: job("upgradeMode: null"), refused: refusedBy("stateless-downgrade")},
		{edit: noCanary},
	},
	"our pin may be raised until the job has been stable": {
		{crashes: true, pin: "128"},
		{edit: "spec: {flinkConfiguration: {pipeline.max-parallelism: '720'}, job: {parallelism: 200}}", pin: "720"},
		{edit: pin(`"1024"`), refused: refusedBy("max-parallelism-change")},
		{edit: pin("null"), pin: "720"},
	},
	"our pin does not trap a job that it is too low for": {
		{edit: job("upgradeMode: stateless"), pin: "128"},
		{edit: unpinned + "spec: {flinkConfiguration: {pipeline.max-parallelism: '256'}, job: {parallelism: 200}}", pin: "256"},
		{edit: pin("null"), pin: "-", record: "-"},
	},
	"our pin gives way to a restore path until the job has been stable": {
		{crashes: true, pin: "128"},
		{edit: job("initialSavepointPath: 's3://state/savepoints/1'"), pin: "-"},
	},
	"our pin stays once state depends on it": {
		{pin: "128"},
		{edit: job("initialSavepointPath: 's3://state/savepoints/1'"), pin: "128"},
	},
	"an acknowledgement passes one update": {
		{edit: pin(`"128"`)},
		{edit: acknowledge("max-parallelism-change") + pin(`"256"`), refused: refusedBy("max-parallelism-change")},
		{edit: acknowledge("ha-change: another rule") + pin(`"256"`), refused: refusedBy("max-parallelism-change")},
		{edit: acknowledge("max-parallelism-change: state was rewritten") + pin(`"256"`)},
		{edit: pin(`"512"`), refused: refusedBy("max-parallelism-change")},
	},
	"an acknowledgement passes nothing unsafe in one step": {
		{},
		{
			edit:    acknowledge("ha-change,last-state-without-ha: trust me") + configured("high-availability.type: null"),
			refused: refusedBy("last-state-without-ha"),
		},
	},
	"an acknowledgement passes nothing unsafe in two steps": {
		{},
		{edit: acknowledge("stateless-downgrade: for a moment") +
			"spec: {flinkConfiguration: {state.checkpoints.dir: 'file:///tmp/checkpoints'}, job: {upgradeMode: stateless}}"},
		{edit: job("upgradeMode: last-state"), refused: refusedBy("ephemeral-state-storage")},
	},
	"an upgrade that never became stable can be taken back": {
		{},
		{edit: "spec: {flinkVersion: v2_0}", crashes: true},
		{edit: "spec: {flinkVersion: v1_17}", refused: refusedBy("flink-downgrade")},
		{edit: "spec: {flinkVersion: v1_20}"},
	},
	"a backend switch that was rolled back still needs its savepoint": {
		{edit: job("upgradeMode: savepoint")},
		{edit: configured("state.backend.type: hashmap"), crashes: true, rollsBack: true},
		{edit: "spec: {restartNonce: 1, job: {upgradeMode: last-state}}", refused: refusedBy("state-backend-switch")},
		{edit: "spec: {flinkConfiguration: {state.backend.type: rocksdb}, job: {upgradeMode: last-state}}"},
	},
	"an upgrade that became stable cannot": {
		{},
		{edit: "spec: {flinkVersion: v2_0}"},
		{edit: "spec: {flinkVersion: v1_20}", refused: refusedBy("flink-downgrade")},
	},
	"an acknowledged pin that failed can be taken back, with a fix on top": {
		{edit: pin(`"128"`)},
		{edit: acknowledge("max-parallelism-change: worth a try") + pin(`"256"`), crashes: true},
		{edit: "spec: {image: 'registry.example.com/orders:2', flinkConfiguration: {pipeline.max-parallelism: '128'}}"},
	},
}

func TestSequencesInMemory(t *testing.T) {
	runSequences(t, func(t *testing.T) store { return newMemory(t, "") })
}

func TestSequencesOnAnAPIServer(t *testing.T) {
	cp := controlplane.New(t, controlplane.Options{})
	cp.Guard(t, controlplane.WebhookOptions{})
	runSequences(t, func(t *testing.T) store { return &apiServer{t: t, cp: cp, namespace: cp.Namespace(t)} })
	t.Run("the recipes in the docs", func(t *testing.T) { runRecipes(t, cp) })
}

func runSequences(t *testing.T, newStore func(*testing.T) store) {
	for name, steps := range sequences {
		for verb, replace := range map[string]bool{"apply": false, "replace": true} {
			t.Run(name+"/"+verb, func(t *testing.T) {
				a := author{t: t, store: newStore(t), manifest: document("{}").merged(t, soundJob)}
				for i, s := range steps {
					require.Equal(t, s.refused, a.send(a.manifest.merged(t, s.edit+"\nkind: FlinkDeployment"), replace), "step %d", i)
					if s.refused == nil {
						a.reconcile(!s.crashes)
					}
					if s.rollsBack {
						a.setStatus(document(`{"reconciliationStatus": {"state": "ROLLED_BACK"}, "jobStatus": {"state": "RUNNING"}}`))
					}
					assertHolds(t, s.pin, a.stored().text(t, "spec", "flinkConfiguration", string(config.MaxParallelism)), i)
					assertHolds(t, s.record, a.stored().text(t, "metadata", "annotations", api.AnnotationStateMaxParallelism), i)
				}
			})
		}
	}
}

func assertHolds(t *testing.T, want, got string, step int) {
	t.Helper()
	if want == "-" {
		assert.Empty(t, got, "step %d", step)
	} else if want != "" {
		assert.Equal(t, want, got, "step %d", step)
	}
}

func TestACanaryIsJudgedWholeWhenItLosesItsLabel(t *testing.T) {
	a := author{t: t, store: newMemory(t, "")}
	broken := document("{}").merged(t, soundJob).merged(t, canary+configured("high-availability.type: null"))
	require.Empty(t, a.send(broken, true))
	assert.Empty(t, a.stored().text(t, "spec", "flinkConfiguration", string(config.MaxParallelism)))
	require.Empty(t, a.send(broken.merged(t, "spec: {restartNonce: 1}"), true))
	assert.Equal(t, refusedBy("last-state-without-ha"), a.send(a.manifest.merged(t, noCanary), true))
}
