package fleet_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/internal/evidence/operator"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/test/sample"
)

// serveFleet stands in for an API server that holds more deployments than a test has time to create.
// The cache meets a real one in test/cluster.
func serveFleet(t *testing.T, size int) *kube.Client {
	object := string(sample.JSON(sample.Running(sample.Typical("NAME"))))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		switch {
		case query.Has("watch"):
			<-r.Context().Done()
		case !strings.HasSuffix(r.URL.Path, "/flinkdeployments"):
			fmt.Fprint(w, `{"items":null,"metadata":{"resourceVersion":"1"}}`)
		default:
			from, _ := strconv.Atoi(query.Get("continue"))
			limit, _ := strconv.Atoi(query.Get("limit"))
			to, separator, next := min(from+limit, size), "", ""
			fmt.Fprint(w, `{"items":[`)
			for i := from; i < to; i++ {
				fmt.Fprint(w, separator, strings.ReplaceAll(object, "NAME", "job-"+strconv.Itoa(i)))
				separator = ","
			}
			if to < size {
				next = strconv.Itoa(to)
			}
			fmt.Fprintf(w, `],"metadata":{"resourceVersion":"1","continue":%q}}`, next)
		}
	}))
	t.Cleanup(server.Close)
	client, err := kube.NewClient(&rest.Config{Host: server.URL})
	require.NoError(t, err)
	return client
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestCacheKeepsAFractionOfEachResource(t *testing.T) {
	const size = 2000
	before := liveHeap()
	cache := fleet.NewCache(kube.NewWatches(serveFleet(t, size), zap.NewNop()), policy.Operator{}, operator.Trust{})
	var running sync.WaitGroup
	running.Go(func() { cache.Run(t.Context()) })
	t.Cleanup(running.Wait)
	require.Eventually(t, cache.Synced, time.Minute, 10*time.Millisecond)

	each := (liveHeap() - before) / size
	t.Logf("%d bytes for each resource", each)
	assert.Less(t, each, int64(4<<10))
	r, err := cache.View().Resource(t.Context(), api.Ref{Kind: api.KindDeployment, Namespace: sample.Namespace, Name: "job-1999"})
	require.NoError(t, err)
	assert.Nil(t, r.JSON(), "it is a summary from the cache")
}

func TestLoadReadsEveryPage(t *testing.T) {
	progress := 0
	loaded, err := fleet.Load(t.Context(), serveFleet(t, 1001), fleet.LoadOptions{Progress: func(loaded int) { progress = loaded }})
	require.NoError(t, err)

	require.Len(t, loaded.Resources, 1001)
	assert.Equal(t, 1001, progress)
	assert.Contains(t, string(loaded.Resources[0].JSON()), `"name":"job-0"`, "a resource must not share its bytes with the next")
}
