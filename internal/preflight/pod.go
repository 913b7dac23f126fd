package preflight

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// Rehearse is preflight with --run-job, in a rehearsal's pod. It gives what that adds to the webhook's own findings, worst first.
// log gets what the job prints, and cacheDir keeps the compiled probe.
func Rehearse(ctx context.Context, script *rehearsal.Script, log io.Writer, cacheDir string) ([]rehearsal.Finding, error) {
	engine, err := guard.Load([]byte(script.Policy))
	if err != nil {
		return nil, err
	}
	req, err := requestOf(script)
	if err != nil {
		return nil, err
	}
	p := New(Options{CacheDir: cacheDir, RunJob: &RunOptions{Log: log}})
	here := newOwnPod(script, workload.Resolve(req.Object, req.Sources.Evidence(ctx)))
	defer here.close()
	p.stores.pod, p.stores.storage = here, here.storage(ctx, req.Sources.Fleet, p.graphs)
	p.Among(func() store.Jobs {
		job := store.Job{Workload: here.job, InFiles: true}
		if req.Old != nil {
			job.Earlier = append(job.Earlier, here.job.Edited(req.Old))
		}
		return store.Jobs{All: []store.Job{job}, Alone: true, Shared: script.SharesCheckpoints}
	})

	findings := engine.Perform(ctx, req, func(sources *guard.Sources) {
		p.Provide(sources)
		sources.Images = here
	})
	for i, f := range findings {
		if ownFlags().MatchString(f.Fix) {
			findings[i].Fix = fmt.Sprintf("See more with: kubectl logs -n %s %s", req.Object.Metadata.Namespace, script.Pod)
		}
	}
	return findings, nil
}

// ownFlags matches advice that is for the command line.
var ownFlags = lazy.Regexp(`--(run-job|no-storage|no-image|state|image)\b`)

func requestOf(script *rehearsal.Script) (req guard.Request, err error) {
	decode := func(object []byte) *api.Resource {
		if object == nil {
			return nil
		}
		r, failure := api.Decode(object)
		err = cmp.Or(err, failure)
		return r
	}
	// Since it is not complete, what it lacks is unknown and not absent.
	index := fleet.NewIndex()
	index.SetOperator(script.Operator.Operator())
	for _, object := range script.Related {
		if r := decode(object); r != nil {
			index.Put(r)
		}
	}
	req = guard.Request{Object: decode(script.Object), Old: decode(script.Old), Sent: decode(script.Sent), SkipNotes: true}
	if req.Sources.Fleet = index; script.Job != nil {
		req.Sources.Jobs = answered{script.Job}
	}
	if req.Old != nil {
		req.Operation = rule.Update
	}
	if req.Object == nil {
		err = cmp.Or(err, errors.New("the script has no resource"))
	}
	return req, err
}

// answered is the running job as the webhook has heard it.
type answered struct{ job *running.Job }

func (a answered) RunningJob(context.Context, running.Key) (*running.Job, error) { return a.job, nil }
