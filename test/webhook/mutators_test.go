package webhook_test

import (
	"context"
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	registration "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/sample"
)

const (
	maxParallelism = "flinkConfiguration/pipeline.max-parallelism"
	haStorageDir   = "flinkConfiguration/high-availability.storageDir"
	haType         = "flinkConfiguration/high-availability.type"
	checkpointDir  = "flinkConfiguration/execution.checkpointing.dir"
	restorePath    = "job/initialSavepointPath"
	defaulted      = "flink-guard.io/defaulted"
)

// laterMutator is somebody else's webhook, which the API server calls after ours.
type laterMutator struct{ edits atomic.Pointer[[]edit] }

func (m *laterMutator) does(edits ...edit) { m.edits.Store(&edits) }

func (m *laterMutator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	var object sample.Object
	if json.UnmarshalRead(r.Body, &review) != nil || json.Unmarshal(review.Request.Object.Raw, &object) != nil {
		http.Error(w, "not a review", http.StatusBadRequest)
		return
	}
	for _, edit := range *m.edits.Load() {
		edit(object)
	}
	patch := "[" + string(sample.JSON(sample.Object{"op": "replace", "path": "/spec", "value": object["spec"]})) + "]"
	_ = json.MarshalWrite(w, admissionv1.AdmissionReview{TypeMeta: review.TypeMeta, Response: &admissionv1.AdmissionResponse{
		UID: review.Request.UID, Allowed: true, Patch: []byte(patch), PatchType: new(admissionv1.PatchTypeJSONPatch),
	}})
}

func startLaterMutator(t *testing.T) *laterMutator {
	certificate, err := cp.Certificate()
	require.NoError(t, err)
	pair, err := tls.LoadX509KeyPair(filepath.Join(certificate.Dir, "tls.crt"), filepath.Join(certificate.Dir, "tls.key"))
	require.NoError(t, err)
	mutator := &laterMutator{}
	mutator.does()
	server := httptest.NewUnstartedServer(mutator)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	server.StartTLS()
	t.Cleanup(server.Close)

	const name = "later" // Configurations run in the order of their names.
	api := cp.Clientset.AdmissionregistrationV1().MutatingWebhookConfigurations()
	_, err = api.Create(t.Context(), &registration.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Webhooks: []registration.MutatingWebhook{{
			Name: "later.flink-guard.test", ClientConfig: registration.WebhookClientConfig{URL: &server.URL, CABundle: certificate.CA},
			Rules: []registration.RuleWithOperations{{
				Operations: []registration.OperationType{registration.Create, registration.Update},
				Rule:       registration.Rule{APIGroups: []string{"flink.apache.org"}, APIVersions: []string{"*"}, Resources: []string{"*"}},
			}},
			SideEffects: new(registration.SideEffectClassNone), AdmissionReviewVersions: []string{"v1"},
		}},
	}, metav1.CreateOptions{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, api.Delete(context.Background(), name, metav1.DeleteOptions{})) })
	require.NoError(t, cp.Settle(t.Context()))
	return mutator
}

func valueAt(o *controlplane.Object, path string) any {
	parent, name, _ := strings.Cut(path, "/")
	return sample.At(o.Object, "spec", parent)[name]
}

func TestALaterMutator(t *testing.T) {
	webhook := cp.Guard(t, controlplane.WebhookOptions{})
	later := startLaterMutator(t)
	const savepoint = "s3://state/savepoints/savepoint-1"
	unpinned := set(maxParallelism, nil)

	for name, c := range map[string]struct {
		sent, later []edit
		path        string
		want        any // with NAMESPACE for the job's
		filled      bool
	}{
		"turns HA on": {
			sent:  []edit{set(haType, nil), set(haStorageDir, nil), set(checkpointDir, "s3://state/a")},
			later: []edit{set(haType, "kubernetes")},
			path:  haStorageDir, want: "s3://state/a/ha/NAMESPACE", filled: true,
		},
		"moves the checkpoints": {
			sent: []edit{set(haStorageDir, nil)}, later: []edit{set(checkpointDir, "s3://other/a")},
			path: haStorageDir, want: "s3://other/a/ha/NAMESPACE", filled: true,
		},
		"adds a restore path": {sent: []edit{unpinned}, later: []edit{set(restorePath, savepoint)}, path: maxParallelism},
		"raises the parallelism": {
			sent: []edit{unpinned}, later: []edit{set("job/parallelism", 200)}, path: maxParallelism, want: "512", filled: true,
		},
		"changes something else": {
			sent: []edit{unpinned}, later: []edit{set("restartNonce", 1)}, path: maxParallelism, want: "128", filled: true,
		},
		"sets a value of its own": {
			sent: []edit{unpinned}, later: []edit{set(restorePath, savepoint), set(maxParallelism, "256")}, path: maxParallelism, want: "256",
		},
		"adds a restore path to the user's value": {
			sent: []edit{set(maxParallelism, "128")}, later: []edit{set(restorePath, savepoint)}, path: maxParallelism, want: "128",
		},
	} {
		for _, apply := range [][]string{{"create"}, {"apply", "--server-side"}} {
			t.Run(name+" on "+apply[0], func(t *testing.T) {
				later.does(c.later...)
				job := newJob(t, c.sent...)
				result := job.kubectl(apply...)
				require.NoError(t, result.Err())

				stored, want := job.stored(), c.want
				if text, ok := want.(string); ok {
					want = strings.ReplaceAll(text, "NAMESPACE", job.GetNamespace())
				}
				assert.Equal(t, want, valueAt(stored, c.path))
				assert.NotRegexp(t, "restored-job|removed", result.Stderr)
				if !c.filled {
					assert.NotContains(t, result.Stderr, "filled with")
					assert.Empty(t, stored.GetAnnotations())
					return
				}
				assert.Equal(t, 1, strings.Count(result.Stderr, "filled with"), result.Stderr)
				assert.Contains(t, result.Stderr, `filled with "`+want.(string))
				assert.Equal(t, strings.TrimPrefix(c.path, "flinkConfiguration/"), stored.GetAnnotations()[defaulted])
			})
		}
	}

	t.Run("each stored value is counted once", func(t *testing.T) {
		metrics, err := webhook.Metrics(t.Context())
		require.NoError(t, err)
		assert.Contains(t, metrics, `flink_guard_defaults_total{key="pipeline.max-parallelism",source="filled"} 4`+"\n")
	})

	for name, keepsManagers := range map[string]bool{"with": true, "without": false} {
		t.Run("leaves the value in a backup "+name+" managedFields", func(t *testing.T) {
			later.does()
			job := newJob(t, unpinned)
			backup := cp.Put(t.Context(), job.Object).Must(t)
			cp.Delete(t.Context(), backup).Must(t)
			backup.SetResourceVersion("")
			if !keepsManagers {
				backup.SetManagedFields(nil)
			}

			later.does(set(restorePath, savepoint))
			answer := cp.Put(t.Context(), backup)

			assert.Equal(t, "128", valueAt(answer.Must(t), maxParallelism))
			assert.Equal(t, backup.GetAnnotations(), answer.Object.GetAnnotations())
			assert.NotContains(t, strings.Join(answer.Warnings, "\n"), "filled with")
			assert.Contains(t, strings.Join(answer.Warnings, "\n"), "[restored-job]")
		})
	}

	t.Run("leaves a value that an earlier request filled", func(t *testing.T) {
		later.does()
		job := newJob(t, unpinned).deploy()
		later.does(set("job/parallelism", 100))
		answer := cp.Put(t.Context(), job.with(sample.NewImage).Object)
		assert.Equal(t, "128", valueAt(answer.Must(t), maxParallelism))
		assert.NotContains(t, strings.Join(answer.Warnings, "\n"), "filled with")
	})

	t.Run("takes back a record of a change that did not happen", func(t *testing.T) {
		later.does(set("job/parallelism", 4))
		job := newJob(t, unpinned, func(o sample.Object) {
			sample.At(o, "metadata")["annotations"] = sample.Object{"flink-guard.io/skip-defaults": "pipeline.max-parallelism"}
		}).deploy()
		stored := cp.Put(t.Context(), job.with(set("job/parallelism", int64(8)), sample.NewImage).Object).Must(t)
		assert.NotContains(t, stored.GetAnnotations(), "flink-guard.io/state-max-parallelism")
	})
}
