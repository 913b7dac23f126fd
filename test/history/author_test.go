package history

import (
	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
)

// author keeps a manifest, as in Git, and sends its edits to a store.
type author struct {
	t require.TestingT
	store
	manifest document
}

// asApplied is what kubectl apply makes of an edited manifest: the stored object with only the edit.
func (a *author) asApplied(edited document) document {
	if a.stored() == nil {
		return edited
	}
	edit, err := jsonpatch.CreateMergePatch(a.manifest, edited)
	require.NoError(a.t, err)
	return encode(a.t, a.stored().merged(a.t, string(edit)).fields(a.t))
}

// send applies the manifest or, as kubectl replace does, puts it in place of the stored object.
func (a *author) send(edited document, replace bool) []string {
	sent := edited
	if !replace {
		sent = a.asApplied(edited)
	}
	denials := a.put(sent)
	if denials == nil {
		a.manifest = edited
	}
	return denials
}

// reconcile writes the status that the operator would for the stored spec. A job
// that is not healthy is deployed, but never becomes stable.
func (a *author) reconcile(healthy bool) {
	object := a.stored()
	spec := encode(a.t, object.fields(a.t)["spec"])
	// The operator records how it stopped the job, which the first time is not at all.
	mechanism, state := object.text(a.t, "spec", "job", "upgradeMode"), "RUNNING"
	first := object.text(a.t, "status", "reconciliationStatus", "lastReconciledSpec") == ""
	if first && object.text(a.t, "spec", "job", "initialSavepointPath") != "" {
		mechanism = "savepoint"
	} else if first || mechanism == "" {
		mechanism = "stateless"
	}
	record := `{"spec":` + string(spec.merged(a.t, "job: {upgradeMode: "+mechanism+"}")) + `,"resource_metadata":{}}`
	reconciliation := map[string]string{"state": "DEPLOYED", "lastReconciledSpec": record}
	switch {
	case object.text(a.t, "spec", "job", "state") == "suspended":
		state, reconciliation["lastStableSpec"] = "SUSPENDED", record
	case healthy:
		reconciliation["lastStableSpec"] = record
	default:
		state = "RECONCILING"
	}
	a.setStatus(encode(a.t, map[string]any{"reconciliationStatus": reconciliation, "jobStatus": map[string]string{"state": state}}))
}

const soundJob = `
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: orders, namespace: shop}
spec:
  image: registry.example.com/orders:1
  flinkVersion: v1_20
  serviceAccount: flink
  flinkConfiguration:
    state.backend.type: rocksdb
    execution.checkpointing.interval: 1min
    state.checkpoints.dir: s3://state/checkpoints
    state.savepoints.dir: s3://state/savepoints
    high-availability.type: kubernetes
  jobManager: {resource: {memory: 2g, cpu: 1}}
  taskManager: {resource: {memory: 2g, cpu: 1}}
  job: {jarURI: "local:///opt/flink/usrlib/orders.jar", parallelism: 4, upgradeMode: last-state}
`
