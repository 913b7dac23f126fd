package job

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/test/job/flinkrest"
)

var orders = running.Key{Namespace: "shop", Deployment: "orders", JobID: flinkrest.JobID}

func serving(t *testing.T, handler http.Handler) (*Client, *flinkrest.Server) {
	t.Helper()
	server := flinkrest.Start()
	t.Cleanup(server.Close)
	server.Set("shop", "orders", handler)
	client, err := New(Options{URL: URL(server.Template())})
	require.NoError(t, err)
	return client, server
}

// recorded asks a job that gives a real Flink's answers, from the three files, with some text replaced.
func recorded(t *testing.T, release string, files [3]string, replacements ...string) (*running.Job, error) {
	t.Helper()
	var texts [3]string
	for i, name := range files {
		text, err := os.ReadFile(filepath.Join("testdata", release, name+".json"))
		require.NoError(t, err)
		texts[i] = strings.NewReplacer(replacements...).Replace(string(text))
	}
	key := orders
	key.JobID = texts[0][len(`{"jid":"`):][:32]
	mux := http.NewServeMux()
	for i, path := range []string{"", "/checkpoints/config", "/checkpoints"} {
		mux.HandleFunc("GET /shop/orders/jobs/"+key.JobID+path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, texts[i]) })
	}
	client, _ := serving(t, mux)
	return client.RunningJob(t.Context(), key)
}

var usual = [3]string{"job", "checkpoints-config", "checkpoints"}

func TestEveryReleasesAnswersAreRead(t *testing.T) {
	for _, release := range []string{"1.15.4", "1.18.1", "1.20.1", "2.1.0", "2.3.0"} {
		job, err := recorded(t, release, usual)
		require.NoError(t, err, release)
		require.Len(t, job.Vertices, 3, release)
		assert.Equal(t, []int{128, 10}, []int{job.Vertices[0].MaxParallelism, job.Vertices[2].MaxParallelism}, release)
		assert.True(t, job.Healthy(), release)
		assert.Equal(t, running.RocksDB, job.Checkpoints.Backend, release)
		assert.Equal(t, time.Hour, job.Checkpoints.Interval, release)
		assert.Positive(t, job.Checkpoints.Last.Age, release)
	}
}

func TestEveryFieldIsRead(t *testing.T) {
	job, err := recorded(t, "1.20.1", usual)
	require.NoError(t, err)
	const ms = time.Millisecond
	assert.Equal(t, &running.Job{
		State: running.Running, Age: 12625 * ms, Uptime: 12026 * ms,
		Vertices: []running.Vertex{
			{ID: "e5a72f353fc1e6bbf3bd96a41384998c", Parallelism: 2, MaxParallelism: 128, Running: true},
			{ID: "b71731f1c0df9c3076c4a455334d0ad6", Parallelism: 2, MaxParallelism: 24, Running: true},
			{ID: "a4f48a6b1f4ef02cc0c5d8314de1f374", Parallelism: 2, MaxParallelism: 10, Running: true},
		},
		Checkpoints: &running.Checkpoints{
			Interval: time.Hour, Timeout: 10 * time.Minute, Retention: running.RetainOnCancellation, Backend: running.RocksDB,
			Last: &running.Checkpoint{Age: 3909 * ms},
		},
	}, job)
}

func TestAJobThatTakesNoCheckpoints(t *testing.T) {
	job, err := recorded(t, "1.20.1", [3]string{"job", "checkpoints-config-no-interval", "checkpoints-before-first"})
	require.NoError(t, err)
	assert.Zero(t, job.Checkpoints.Interval)
	assert.Nil(t, job.Checkpoints.Last)
}

func TestOnlyKnownWordsAreKept(t *testing.T) {
	job, err := recorded(t, "1.20.1", usual, `"state":"RUNNING"`, `"state":"odd"`, "EmbeddedRocksDBStateBackend", "odd", "Source: source", "odd")
	require.NoError(t, err)
	assert.NotContains(t, fmt.Sprint(*job, *job.Checkpoints), "odd")
}

func TestJobsWithoutCheckpointsToTellOf(t *testing.T) {
	for from, to := range map[string]string{`"type":"STREAMING"`: `"type":"BATCH"`, `"state":"RUNNING"`: `"state":"CREATED"`} {
		job, err := recorded(t, "1.20.1", usual, from, to)
		require.NoError(t, err)
		assert.Nil(t, job.Checkpoints, to)
	}
}

func TestImpossibleAnswersAreNoFacts(t *testing.T) {
	for _, edit := range [][2]string{
		{`"maxParallelism":24`, `"maxParallelism":0`},
		{`"maxParallelism":24`, `"maxParallelism":40000`},
		{`"id":"b71731f1c0df9c3076c4a455334d0ad6"`, `"id":"b71731f1c0df9c30-run-this-4d0ad6"`},
		{`"vertices":[`, `"vertices":[null,`},
		{`"interval":3600000,`, ``},
		{`"latest":`, `"other":`},
	} {
		_, err := recorded(t, "1.20.1", usual, edit[0], edit[1])
		assert.ErrorIs(t, err, errNotFlink, edit[1])
	}
}

func TestAFaultIsAFailureThatEchoesNothingAndIsNotRepeated(t *testing.T) {
	want := map[string]error{"hanging": errSlow, "dripping": errSlow, "an error": statusError(500), "a redirect": errRedirect, "gigabytes": errTooLarge}
	for name, fault := range flinkrest.Faults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client, server := serving(t, fault)
			for range 3 {
				_, err := client.RunningJob(t.Context(), orders)
				if want[name] == nil {
					assert.Equal(t, errNotFlink, err)
				} else {
					assert.Equal(t, want[name], err)
				}
			}
			assert.LessOrEqual(t, len(server.Requests("shop", "orders")), 3, "each path is asked for once")
		})
	}
}

func TestAClosedPortAndAnUnknownCertificate(t *testing.T) {
	closed := httptest.NewServer(flinkrest.Job{})
	closed.Close()
	secured := httptest.NewTLSServer(flinkrest.Job{})
	defer secured.Close()
	for url, want := range map[string]error{closed.URL: errUnreachable, secured.URL: errUnverified} {
		client, err := New(Options{URL: URL(url)})
		require.NoError(t, err)
		_, err = client.RunningJob(t.Context(), orders)
		assert.Equal(t, want, err)
	}
}

func TestAllJobsOfAReviewShareItsTime(t *testing.T) {
	client, server := serving(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(50 * time.Millisecond)
		flinkrest.Job{}.ServeHTTP(w, r)
	}))
	review, key := client.Review(), orders
	ctx, cancel := context.WithTimeout(t.Context(), othersShare+500*time.Millisecond)
	defer cancel()
	var err error
	for i := range 200 {
		key.JobID = fmt.Sprintf("%032x", i)
		_, err = review.RunningJob(ctx, key)
	}
	assert.Error(t, err)
	assert.LessOrEqual(t, len(server.Requests("shop", "orders")), 33, "a job takes 50 ms and three requests")
}

func TestAJobManagerThatHangsIsNotAskedForItsOtherJobs(t *testing.T) {
	client, server := serving(t, flinkrest.Hang)
	key := orders
	for i := range 20 {
		key.JobID = fmt.Sprintf("%032x", i)
		_, err := client.Review().RunningJob(t.Context(), key)
		assert.Equal(t, errSlow, err)
	}
	assert.LessOrEqual(t, len(server.Requests("shop", "orders")), 3)
}

func TestAnUnknownJobSaysNothingOfItsNeighbours(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/shop/orders/jobs/"+flinkrest.JobID, flinkrest.Job{})
	client, _ := serving(t, mux)
	gone := orders
	gone.JobID = strings.Repeat("0", 32)
	_, err := client.RunningJob(t.Context(), gone)
	assert.Equal(t, errNoSuchJob, err)
	_, err = client.RunningJob(t.Context(), orders)
	assert.NoError(t, err)
}

func TestNobodyIsAsked(t *testing.T) {
	dial := func(context.Context, string, string) (net.Conn, error) {
		t.Error("it dialled")
		return nil, net.ErrClosed
	}
	for name, c := range map[string]struct {
		url URL
		key running.Key
	}{
		"off":             {Off, orders},
		"no cluster":      {"", orders},
		"no job id":       {"http://127.0.0.1:1", running.Key{Namespace: "shop", Deployment: "orders"}},
		"a path as an id": {"http://127.0.0.1:1", running.Key{Namespace: "shop", Deployment: "orders", JobID: "../jobmanager/config?aaaaaaaaaaa"}},
		"a dotted name":   {"http://127.0.0.1:1/{name}", running.Key{Namespace: "shop", Deployment: "orders.other", JobID: flinkrest.JobID}},
	} {
		client, err := New(Options{URL: c.url, Dial: dial})
		require.NoError(t, err)
		_, err = client.RunningJob(t.Context(), c.key)
		assert.ErrorIs(t, err, lookup.ErrUnknown, name)
	}
}

// throughProxy stands in for the API server, whose service proxy refuses to reach loopback.
func throughProxy(t *testing.T, job http.Handler) *Client {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/v1/namespaces/{namespace}/services/orders-rest", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"spec":{"selector":{"app":"orders","component":"jobmanager"}}}`)
	})
	mux.Handle("GET /api/v1/namespaces/{namespace}/services/http:orders-rest:rest/proxy/", job)
	api := httptest.NewServer(mux)
	t.Cleanup(api.Close)
	client, err := New(Options{Config: &rest.Config{Host: api.URL}, Proxy: true})
	require.NoError(t, err)
	return client
}

func TestRepeatedDryRunsDoNotEachLookForAMissingService(t *testing.T) {
	var reads atomic.Int32
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { reads.Add(1); http.NotFound(w, r) }))
	defer api.Close()
	client, err := New(Options{Config: &rest.Config{Host: api.URL}})
	require.NoError(t, err)
	for range 100 {
		_, err := client.Review().RunningJob(t.Context(), orders)
		require.ErrorIs(t, err, lookup.ErrUnknown)
	}
	assert.Less(t, reads.Load(), int32(100))
}

func TestTheServiceProxy(t *testing.T) {
	job, err := throughProxy(t, flinkrest.Job{MaxParallelism: 720}).RunningJob(t.Context(), orders)
	require.NoError(t, err)
	assert.Equal(t, 720, job.Vertices[0].MaxParallelism)

	_, err = throughProxy(t, flinkrest.Faults["a redirect"]).RunningJob(t.Context(), orders)
	assert.Equal(t, errRedirect, err, "the caller's credentials go nowhere else")
}

func TestAProxyThatReachesNoJobIsGivenUp(t *testing.T) {
	client, key := throughProxy(t, flinkrest.Hang), orders
	for i := range proxyTimeouts {
		key.Namespace = fmt.Sprint("team-", i)
		assert.Equal(t, errSlow, client.ask(t.Context(), key, 20*time.Millisecond, keepFailure).err)
	}
	_, err := client.RunningJob(t.Context(), orders)
	assert.Equal(t, errProxyDown, err)
}

func TestURLTemplates(t *testing.T) {
	var u URL
	for _, good := range []string{"", "off", "http://{name}-rest.{namespace}:8081", "https://flink.example.com/{namespace}/{name}/"} {
		assert.NoError(t, u.Set(good), good)
	}
	assert.Equal(t, "https://flink.example.com/shop/orders", u.fill("shop", "orders"))
	for _, bad := range []string{"on", "{name}:8081", "ftp://host", "http://", "http://host/{job}", "http://host/?name={name}"} {
		assert.Error(t, u.Set(bad), bad)
	}
}
