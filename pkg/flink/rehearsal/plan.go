package rehearsal

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Plan is a change to rehearse.
type Plan struct {
	Change upgrade.Change
	// Sent is the new object before it was given its defaults. It may be nil.
	Sent *api.Resource
	// Policy is a policy file with the actions of the rules.
	Policy string
}

// PlanFor is the plan for a resource as if it were new.
func PlanFor(r *api.Resource, evidence *lookup.Evidence) Plan {
	return Plan{Change: upgrade.Plan(nil, workload.Resolve(r, evidence))}
}

var (
	podName = lazy.Regexp(`-rehearsal-[0-9a-f]{12}$`)
	// Some charts write the time there, so that each try would be another change.
	restartNonce = lazy.Regexp(`"restartNonce":-?\d+`)
)

// IsName reports whether Name could have given a name. The Label alone proves nothing, as a job's pod template may have it too.
func IsName(name string) bool { return podName().MatchString(name) }

// Name is that of the pod. It is the same each time the same change is sent to the same stored spec.
func (p Plan) Name(guardImage string) string {
	digest := sha256.New()
	w, about := p.Change.New, p.Change.New.Resource.Metadata
	// A generated name is a new one at each try.
	name := about.Name
	if about.GenerateName != "" && p.Change.Old == nil {
		name = about.GenerateName
	}
	fmt.Fprintf(digest, "%q %q %q %q %q", guardImage, p.Policy, w.Resource.Kind, name, restartNonce().ReplaceAll(w.Resource.Spec.Source(), nil))
	if w.Cluster != nil {
		fmt.Fprintf(digest, " %s %d", w.Cluster.Metadata.UID, w.Cluster.Metadata.Generation)
	}
	if old := p.Change.Old; old != nil {
		fmt.Fprintf(digest, " %s %d", old.Resource.Metadata.UID, old.Resource.Metadata.Generation)
	}
	// A pod's name is its host name, which has 63 characters and no dots.
	name = strings.ReplaceAll(name[:min(len(name), 40)], ".", "-")
	return fmt.Sprintf("%s-rehearsal-%x", strings.TrimRight(name, "-"), digest.Sum(nil)[:6])
}

// Pod builds the pod. guardImage holds the flink-guard binary.
func (p Plan) Pod(guardImage string) (*corev1.Pod, error) {
	host, err := wholeHost(p.Change.New)
	if err != nil {
		return nil, err
	}
	switch jobManager := pod.Of(host, workload.JobManager); {
	case jobManager.Incomplete:
		return nil, errors.New("a part of the JobManager's pod cannot be seen, such as a template file of the operator")
	case jobManager.Main().Image == "":
		return nil, errors.New("the resource names no image")
	}
	b := newBuilder(host)
	b.setApart()
	b.spareVolumes()
	b.addPrograms(guardImage, p.Change.New.Is(workload.SessionJob))
	b.Name = p.Name(guardImage)
	script, err := p.script(host, b).encode()
	if err != nil {
		return nil, err
	}
	b.main.Env = append(b.main.Env, corev1.EnvVar{Name: ScriptVariable, Value: script})
	return b.Pod, nil
}

// wholeHost is the cluster that w runs on. A cache keeps a session cluster without its pod templates.
func wholeHost(w *workload.Workload) (*workload.Workload, error) {
	if !w.Is(workload.SessionJob) {
		return w, nil
	}
	if w.Host() != nil {
		if whole, outcome := workload.GetWhole(w.Evidence, w.Cluster.Ref()); whole != nil && outcome != lookup.Failed {
			return workload.Resolve(whole, w.Evidence), nil
		}
	}
	return nil, errors.New("its session cluster is not in sight")
}
