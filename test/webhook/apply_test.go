package webhook_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/sample"
)

func TestApply(t *testing.T) {
	older := newJob(t, set("flinkConfiguration/pipeline.max-parallelism", nil)).deploy()
	webhook := cp.Guard(t, controlplane.WebhookOptions{})

	t.Run("a sound job is admitted in silence", func(t *testing.T) {
		job := newJob(t)
		result := job.kubectl("apply")
		assert.NoError(t, result.Err())
		assert.Empty(t, result.Stderr)
		assert.NotContains(t, webhook.Logs(), job.GetNamespace())
	})

	t.Run("last-state without HA is refused with its field and fix, also in a dry run", func(t *testing.T) {
		job := newJob(t, sample.WithoutHA)
		for _, dryRun := range []string{"--dry-run=none", "--dry-run=server"} {
			result := job.kubectl("apply", dryRun)
			assertRefused(t, result, "last-state-without-ha")
			assert.Contains(t, result.Stderr, "denied the request: FlinkDeployment \"tracking\" has 1 problem:\n* spec.job.upgradeMode: ")
			assert.Contains(t, result.Stderr, "high-availability.type: kubernetes")
		}
		_, err := cp.Get(t.Context(), job.Object)
		assert.True(t, apierrors.IsNotFound(err), err)
		assert.Regexp(t, `"msg":"denied","user":"admin".*"denied":"last-state-without-ha"`, webhook.Logs())
	})

	t.Run("defaults are filled and announced", func(t *testing.T) {
		job := newJob(t, sample.WithoutDefaults, set("flinkConfiguration/execution.checkpointing.dir", "s3://state/checkpoints"))
		result := job.kubectl("apply")
		for _, filled := range []string{"storageDir", "max-parallelism", "serviceAccount"} {
			assertWarned(t, result, filled)
		}
		assert.Equal(t, job.with(
			set("flinkConfiguration/high-availability.storageDir", "s3://state/checkpoints/ha/"+job.GetNamespace()),
			set("flinkConfiguration/pipeline.max-parallelism", "128"),
			set("serviceAccount", "flink"),
		).Object.Object["spec"], job.stored().Object["spec"])
	})

	for _, key := range defaults.Keys {
		t.Run(key+" is filled when it alone is missing", func(t *testing.T) {
			path, isField := strings.CutPrefix(key, "spec.")
			if !isField {
				path = "flinkConfiguration/" + key
			}
			assert.Equal(t, key, newJob(t, set(path, nil)).deploy().stored().GetAnnotations()[api.AnnotationDefaulted])
		})
	}

	for name, c := range map[string]struct{ first, again, diff []string }{
		"client-side": {[]string{"apply"}, []string{"apply"}, []string{"diff"}},
		"server-side": {[]string{"apply", "--server-side"}, []string{"apply", "--server-side"}, []string{"diff", "--server-side"}},
		"by replace":  {[]string{"create"}, []string{"replace"}, []string{"diff", "--server-side"}},
	} {
		t.Run("applying again "+name+" changes nothing", func(t *testing.T) {
			job := newJob(t, sample.WithoutDefaults)
			job.kubectl(c.first...).Must(t)
			require.NoError(t, cp.MarkStable(t.Context(), job.Object))
			before := job.stored()

			again := job.kubectl(c.again...)

			assert.NoError(t, again.Err())
			assert.Empty(t, again.Stderr)
			assert.EqualValues(t, 1, job.stored().GetGeneration())
			assert.Equal(t, before.GetAnnotations(), job.stored().GetAnnotations())
			assert.Empty(t, job.kubectl(c.diff...).Must(t))
		})
	}

	t.Run("a job from before the webhook gains no key when its image changes", func(t *testing.T) {
		next := manifest{t, older.Object}.with(sample.NewImage)
		next.kubectl("apply").Must(t)
		assert.Equal(t, next.Object.Object["spec"], next.stored().Object["spec"])
	})

	t.Run("a refused apply --force does not delete the job", func(t *testing.T) {
		job := newJob(t).deploy()
		before := job.stored()
		assertRefused(t, job.with(set("job/upgradeMode", nil)).kubectl("apply", "--force"), "stateless-downgrade")
		assert.Equal(t, before, job.stored())
	})

	t.Run("a generated name is judged like any other", func(t *testing.T) {
		job := newJob(t, sample.WithoutDefaults)
		job.SetName("")
		job.SetGenerateName("tracking-")
		assertWarned(t, job.kubectl("create"), "max-parallelism")
	})
}
