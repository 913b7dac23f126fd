// Package flinkrest stands in for JobManagers' REST APIs on loopback, for tests that run without Java.
// Its answers have the fields of a real Flink's that flink-guard reads. It imports nothing of the project.
package flinkrest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"
)

// JobID is an id for a resource's status. The server answers for any.
const JobID = "f7f21e9bfe658043e22c460d8aa55388"

// Job is a streaming job of one vertex that has run for a day, with a hashmap backend and retained checkpoints.
type Job struct {
	Parallelism, MaxParallelism int
	// Pinned says that MaxParallelism is set for the whole job, in its configuration or its code.
	Pinned bool
	// Interval is zero for a job that takes no checkpoints.
	Interval time.Duration
	// LastCheckpoint is the age of the last checkpoint. Zero means that there is none.
	LastCheckpoint time.Duration
	// Exception is the stack trace with which the job keeps failing, if it does. It has then only just been restarted.
	Exception string
}

// ServeHTTP answers the paths under /jobs/ID.
func (j Job) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, path, _ := strings.Cut(r.URL.Path, "/jobs/")
	id, below, _ := strings.Cut(path, "/")
	now := time.Now()
	switch below {
	case "":
		started, pin := now.Add(-24*time.Hour).UnixMilli(), -1
		restarted := int64(0)
		if j.Exception != "" {
			restarted = now.UnixMilli()
		}
		if j.Pinned {
			pin = j.MaxParallelism
		}
		fmt.Fprintf(w, `{"jid":%q,"state":"RUNNING","start-time":%d,"now":%d,"maxParallelism":%d,"timestamps":{"RUNNING":%d,"RESTARTING":%d},"plan":{"type":"STREAMING"},
			"vertices":[{"id":"b71731f1c0df9c3076c4a455334d0ad6","parallelism":%d,"maxParallelism":%d,"status":"RUNNING"}]}`,
			id, started, now.UnixMilli(), pin, max(started, restarted), restarted, cmp.Or(j.Parallelism, 1), cmp.Or(j.MaxParallelism, 128))
	case "exceptions":
		trace, _ := json.Marshal(j.Exception)
		fmt.Fprintf(w, `{"exceptionHistory":{"entries":[{"stacktrace":%s}]}}`, trace)
	case "checkpoints/config":
		fmt.Fprintf(w, `{"interval":%d,"timeout":600000,"min_pause":0,"externalization":{"enabled":true,"delete_on_cancellation":false},
			"state_backend":"HashMapStateBackend","checkpoint_storage":"FileSystemCheckpointStorage"}`, cmp.Or(j.Interval.Milliseconds(), math.MaxInt64))
	case "checkpoints":
		if j.LastCheckpoint == 0 {
			fmt.Fprint(w, `{"counts":{"completed":0},"latest":{"completed":null}}`)
			return
		}
		fmt.Fprintf(w, `{"counts":{"completed":7},"latest":{"completed":{"id":7,"latest_ack_timestamp":%d,"state_size":45525,"external_path":"file:/checkpoints/%s/chk-7"}}}`,
			now.Add(-j.LastCheckpoint).UnixMilli(), id)
	default:
		http.NotFound(w, r)
	}
}

// Server serves each deployment under /NAMESPACE/NAME.
type Server struct {
	*httptest.Server

	mu       sync.Mutex
	handlers map[string]http.Handler
	requests map[string][]string
}

// Start starts a server that knows no deployment.
func Start() *Server {
	s := &Server{handlers: map[string]http.Handler{}, requests: map[string][]string{}}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Template is the value for --flink-rest-url.
func (s *Server) Template() string { return s.URL + "/{namespace}/{name}" }

// Set says how a deployment answers from now on: as a Job, or in any other way.
func (s *Server) Set(namespace, name string, handler http.Handler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers["/"+namespace+"/"+name] = handler
}

// Requests lists what a deployment has been sent, as in "GET /jobs/ID".
func (s *Server) Requests(namespace, name string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests["/"+namespace+"/"+name]
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	deployment, _, _ := strings.Cut(r.URL.Path, "/jobs/")
	s.mu.Lock()
	handler := cmp.Or(s.handlers[deployment], http.NotFoundHandler())
	s.requests[deployment] = append(s.requests[deployment], r.Method+" "+strings.TrimPrefix(r.URL.RequestURI(), deployment))
	s.mu.Unlock()
	handler.ServeHTTP(w, r)
}
