package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/evidence/image"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/pkg/rules"
	"github.com/flink-guard/flink-guard/test/fixture"
	"github.com/flink-guard/flink-guard/test/flinktest"
	"github.com/flink-guard/flink-guard/test/images"
)

// Any rule can be made to deny. The fixture of a rule about a change already starts from a stored object.
func TestAFixCanBeFollowedOnAStoredResourceThatHasTheFault(t *testing.T) {
	for _, r := range rules.All() {
		// A job that cannot start has never run. Any other is running, and has state to lose.
		status := "running"
		if r.Class == rule.Invalid {
			status = "never-stable"
		}
		followed := 0
		for _, c := range fixtures(t).Of(r.ID) {
			if c.Fixed == nil {
				continue
			}
			followed++
			if c.Rule == "session-cluster" {
				status = "none" // the operator does not take up a job without a cluster
			}
			stored, fixed := c, c.Fixed
			if c.Old == nil && c.Object.Spec() != nil {
				var err error
				stored, fixed, err = c.FromStored(status)
				require.NoError(t, err)
			}
			printed := text(only(judge(t, stored), r.ID))
			if strings.Contains(printed, "one change under upgradeMode: savepoint") {
				via := *fixed
				via.Object = fixed.Object.Patched(fixture.Object{"job": fixture.Object{"upgradeMode": api.ModeSavepoint}})
				fixed = &via
			}
			verdict := judge(t, fixed)
			verdict.Findings = slices.DeleteFunc(verdict.Findings, func(f rule.Finding) bool { return !f.Denies() })
			assert.Empty(t, text(verdict), "%s\n%s", c, printed)
		}
		assert.True(t, followed > 0 || len(fixtures(t).Of(r.ID)) == 0, r.ID)
	}
}

// These rules have no fixtures, as they need an image or a bucket.
func TestAFaultOfTheImageOrTheStorageCanBeMended(t *testing.T) {
	const jar = "opt/flink/job/orders.jar"
	stock := images.Add(t, images.Flink(t, "1.20.1"), images.Files{jar: images.JobJar(t, "com.example.Orders", 17)})
	sound := images.Add(t, stock, images.Files{"opt/flink/plugins/s3/s3.jar": "-> ../../opt/flink-s3-fs-presto-1.20.1.jar"})
	reader := image.NewReader(image.Options{Local: map[string]string{"orders:1": images.Archive(t, sound)}})
	defer reader.Close()
	whole := &store.Snapshot{Dir: sp, Snapshot: &snapshot.Snapshot{}}
	sources := guard.Sources{Images: oneImage{reader}, Stores: oneBucket{sp: whole}}

	for _, c := range []struct{ rule, fault, fix string }{
		{"image-missing", "spec: {image: 'orders:2'}", ""},
		{"image-flink", "spec: {flinkVersion: v2_1}", ""},
		{"image-platform", podSpec("nodeSelector: {kubernetes.io/arch: arm64}"), ""},
		{"job-file", flinktest.Job("jarURI: 'local:///opt/flink/job/order.jar'"), ""},
		{"entry-class", flinktest.Job("entryClass: Order"), ""},
		{"image-plugin", flinktest.Config("high-availability.storageDir: 'gs://state/ha'"), ""},
		{"bucket-missing", flinktest.Config("state.savepoints.dir: 's3://typo/x'"), ""},
		{"bucket-missing", flinktest.Config("high-availability.storageDir: 's3://typo/x'"), ""},
		{"restore-path", flinktest.Job("initialSavepointPath: 's3://state/typo'"), flinktest.Job("initialSavepointPath: '" + sp + "', savepointRedeployNonce: 1")},
	} {
		denials := func(request guard.Request) (ids []string) {
			request.Sources = sources
			for _, f := range review(t, request).Findings {
				if f.Denies() {
					ids = append(ids, f.Rule)
				}
			}
			return ids
		}
		faulty := []string{flinktest.Application, jobInImage, c.fault}
		require.Contains(t, denials(guard.Request{Object: flinktest.Stored(t, faulty...)}), c.rule)

		neverRan := flinktest.Recorded(t, "lastReconciledSpec", faulty...)
		assert.Empty(t, denials(guard.Request{
			Operation: rule.Update, Old: flinktest.Stored(t, append(faulty, neverRan)...), Object: flinktest.Stored(t, flinktest.Application, jobInImage, c.fix, neverRan),
		}), c.fault)
	}
}
