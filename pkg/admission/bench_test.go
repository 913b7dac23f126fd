package admission

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/internal/evidence/objects"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/test/sample"
)

// These leave out TLS and HTTP, for profiling; hack/bench measures the whole server.

func BenchmarkValidate(b *testing.B) {
	benchmark(b, (*Webhook).Validate,
		sample.Body{Name: "refused-small", JSON: sample.Create(small(sample.WithoutHA))},
		sample.Body{Name: "refused-large", JSON: sample.Update(sample.Running(sample.Large("tracking")), sample.WithoutHA)})
}

func BenchmarkMutate(b *testing.B) {
	benchmark(b, (*Webhook).Mutate, sample.Body{Name: "filled", JSON: sample.Create(small(sample.WithoutDefaults))})
}

func benchmark(b *testing.B, handle func(*Webhook, http.ResponseWriter, *http.Request), more ...sample.Body) {
	index, others := fleet.NewIndex(), objects.NewFiles()
	index.SetComplete()
	sources := func() guard.Sources { return guard.Sources{Fleet: index, Objects: others} }
	h := New(newEngine(b, ""), Options{Sources: sources, Metrics: prometheus.NewRegistry(), Log: zap.NewNop()})
	for _, body := range append(sample.Bodies(), more...) {
		b.Run(body.Name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(body.JSON)))
			w, r, reader := &httptest.ResponseRecorder{}, newPost(body.JSON), new(bytes.Reader)
			r.Body = io.NopCloser(reader)
			for b.Loop() {
				reader.Reset(body.JSON)
				handle(h, w, r)
			}
			reader.Reset(body.JSON)
			w = httptest.NewRecorder()
			handle(h, w, r)
			require.NotContains(b, w.Body.String(), "unchecked")
		})
	}
}
