package dryrun

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flink-guard/flink-guard/internal/report"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

// Move judges each job and cluster as an update from what it is to the same on another Flink version.
// What already runs that version or a later one is left as it is. The Run is of no other use afterwards.
func (r *Run) Move(target release.Version) []report.Result {
	// Every job is judged as running, though its file may be new.
	clear(r.replaced)
	moves := func(result report.Result) bool {
		return result.Move != nil && result.Move.From.Known() && result.Move.From.Compare(target) < 0
	}
	results := Each(r, r.Steps, func(s *Step) report.Result {
		w := r.resolveQuietly(s.Object)
		result := report.Result{Ref: s.Resource.Ref(), Document: s.Document}
		// A blue/green child moves with its parent.
		if _, isChild := s.Object.BlueGreenParent(); w.Is(workload.Runnable) && !isChild {
			result.Move = &report.Move{From: w.Version, Job: w.Is(workload.Jobs)}
			if w.Cluster != nil {
				result.Move.Cluster = w.Cluster.Ref()
			}
		}
		result.Verdict = r.options.Guard.Validate(r.ctx, r.moving(s.Object, s.Object))
		result.Before = result.Findings
		return result
	})

	moved := map[*Step]*api.Resource{}
	for i, s := range r.Steps {
		if !moves(results[i]) {
			continue
		}
		moved[s] = s.Object
		if s.Object.Kind != api.KindSessionJob {
			moved[s] = withFlinkVersion(s.Object, target)
			r.index.Put(moved[s])
		}
	}
	for _, result := range results { // a session job's cluster may be live and in no file
		if moves(result) && result.Ref.Kind == api.KindSessionJob {
			if host, _ := r.index.Get(result.Move.Cluster); r.resolveQuietly(host).Version != target {
				r.index.Put(withFlinkVersion(host, target))
			}
		}
	}
	for i, verdict := range Each(r, r.Steps, func(s *Step) (verdict guard.Verdict) {
		if moved[s] != nil {
			request := r.moving(moved[s], s.Object)
			request.Undecided = api.Field{Path: s.Object.SpecPath() + ".image"} // the move takes another
			verdict = r.options.Guard.Validate(r.ctx, request)
		}
		return verdict
	}) {
		if moved[r.Steps[i]] != nil {
			results[i].Verdict = verdict
		}
	}
	return results
}

func (r *Run) moving(object, old *api.Resource) guard.Request {
	// A session job's own spec does not change, so as an update all of its problems would count as old.
	if object.Kind == api.KindSessionJob {
		return r.audit(object)
	}
	return r.request(object, old)
}

// withFlinkVersion is a copy of a deployment on another version. It goes through JSON, as specs are compared by their source.
func withFlinkVersion(r *api.Resource, version release.Version) *api.Resource {
	decode := api.Decode
	if r.FromFile() {
		decode = api.DecodeManifest
	}
	path := append(strings.Split(r.SpecPath(), "."), "flinkVersion")
	moved, err := decode(withField(r.JSON(), path, strconv.AppendQuote(nil, version.Enum())))
	if err != nil {
		panic(err) // r was decoded from the same JSON but for one string
	}
	moved.Metadata, moved.Status = r.Metadata, r.Status
	return moved
}

func withField(object jsontext.Value, path []string, value jsontext.Value) jsontext.Value {
	if len(path) == 0 {
		return value
	}
	fields := map[string]jsontext.Value{}
	_ = json.Unmarshal(object, &fields, api.DecodeOptions) // the path leads through maps, or r would have no version
	fields[path[0]] = withField(fields[path[0]], path[1:], value)
	encoded, _ := json.Marshal(fields, api.DecodeOptions, json.Deterministic(true))
	return encoded
}
