package rules_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

func TestOnlyARealRollbackPassesALimit(t *testing.T) {
	spec := func(pods int) string {
		return fmt.Sprintf(`{"flinkVersion":"v1_20","serviceAccount":"flink","image":"orders:1","jobManager":{"resource":{"memory":"2g"}},`+
			`"taskManager":{"resource":{"memory":"2g"}},"job":{"jarURI":"local:///job.jar","upgradeMode":"stateless","parallelism":%d}}`, pods)
	}
	cp := controlplane.New(t, controlplane.Options{})
	apply := func(pods int) controlplane.Result {
		manifest := `{"apiVersion":"flink.apache.org/v1beta1","kind":"FlinkDeployment","metadata":{"name":"orders"},"spec":` + spec(pods) + "}"
		return cp.Kubectl(manifest, "apply", "-f", "-")
	}
	claimStable := func(pods int) {
		status := `{"status":{"reconciliationStatus":{"lastStableSpec":` + strconv.Quote(`{"spec":`+spec(pods)+"}") + "}}}"
		cp.Kubectl("", "patch", "flinkdeployment", "orders", "--subresource=status", "--type=merge", "--patch", status).Must(t)
	}
	apply(15).Must(t)
	claimStable(15)
	cp.Guard(t, controlplane.WebhookOptions{Policy: "limits: {maxTaskManagers: 10}"})
	apply(4).Must(t)

	claimStable(50)
	require.Contains(t, apply(50).Stderr, "denied the request")

	claimStable(15)
	back := apply(15)
	back.Must(t)
	assert.Contains(t, back.Stderr, "admitted as a rollback")
}
