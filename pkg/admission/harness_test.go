package admission

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/pkg/rules"
	"github.com/flink-guard/flink-guard/test/sample"
)

// harness is a webhook without a cluster, with its log and metrics laid open.
type harness struct {
	*Webhook
	logs     *observer.ObservedLogs
	registry *prometheus.Registry
}

// newHarness uses the built-in rules unless it is given others.
func newHarness(tb testing.TB, policyText string, only ...rule.Rule) *harness {
	tb.Helper()
	core, logs := observer.New(zap.InfoLevel)
	registry := prometheus.NewRegistry()
	return &harness{New(newEngine(tb, policyText, only...), Options{Sources: noCluster, Metrics: registry, Log: zap.New(core)}), logs, registry}
}

func newEngine(tb testing.TB, policyText string, only ...rule.Rule) *guard.Guard {
	tb.Helper()
	if only == nil {
		only = rules.All()
	}
	parsed, err := policy.Parse([]byte(policyText), only)
	require.NoError(tb, err)
	return guard.New(only, parsed)
}

func noCluster() guard.Sources { return guard.Sources{} }

// finds is a rule that reports the messages, whatever the resource.
func finds(id string, class rule.Class, messages ...string) rule.Rule {
	return rule.Rule{ID: id, Class: class, Check: func(_ *rule.Subject, r *rule.Reporter) {
		for _, message := range messages {
			r.At("image").Problem("%s", message).Fix("change it")
		}
	}}
}

func newPost(body []byte) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/?timeout=10s", bytes.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	return r
}

func send(handle http.HandlerFunc, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	handle(w, r)
	return w
}

// ask sends a review and holds the answer to what the API server demands of one.
func ask(tb testing.TB, handle http.HandlerFunc, body []byte) *admissionv1.AdmissionResponse {
	tb.Helper()
	w := send(handle, newPost(body))
	require.Equal(tb, http.StatusOK, w.Code, w.Body)
	require.Equal(tb, "application/json", w.Header().Get("Content-Type"))
	var review admissionv1.AdmissionReview
	require.NoError(tb, json.Unmarshal(w.Body.Bytes(), &review, json.RejectUnknownMembers(true)))
	require.Equal(tb, "admission.k8s.io/v1, Kind=AdmissionReview", review.GroupVersionKind().String())
	require.EqualValues(tb, sample.UID, review.Response.UID)
	return review.Response
}

var silentAdmission = &admissionv1.AdmissionResponse{UID: sample.UID, Allowed: true}

func small(edits ...func(sample.Object)) sample.Object {
	o := sample.Small("tracking")
	for _, edit := range edits {
		edit(o)
	}
	return o
}

func setSpec(field string, value any) func(sample.Object) {
	return func(o sample.Object) { sample.At(o, "spec")[field] = value }
}

func replaced(body []byte, old, new string) []byte {
	return bytes.ReplaceAll(body, []byte(old), []byte(new))
}
