package run

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

const (
	blueGreen  = "FlinkBlueGreenDeployment"
	deployment = "FlinkDeployment"
)

// resource is what a run reads of a Flink resource.
type resource struct {
	object *object

	Spec struct {
		DeploymentName string
		Job            *struct{ State string }
		Template       struct {
			Spec struct{ Job *struct{ State string } }
		}
	}
	Status struct {
		ObservedGeneration                    int64
		LifecycleState, BlueGreenState, Error string
		JobManagerDeploymentStatus            string
		LastReconciledSpec                    string // of a blue/green deployment
		JobStatus                             struct{ State, JobID string }
		ReconciliationStatus                  struct{ State string }
	}
}

func parse(o *object) *resource {
	r := &resource{object: o}
	text, _ := o.MarshalJSON()
	_ = json.Unmarshal(text, r) // The CRDs have checked the types.
	r.Spec.Job = cmp.Or(r.Spec.Job, r.Spec.Template.Spec.Job)
	return r
}

func (r *resource) name() string { return r.object.GetName() }

// deployment names the FlinkDeployment whose JobManager runs the job.
func (r *resource) deployment() string { return cmp.Or(r.Spec.DeploymentName, r.name()) }

func (r *resource) suspended() bool { return r.Spec.Job != nil && r.Spec.Job.State == "suspended" }

// applied reports whether the operator has carried out the present spec.
func (r *resource) applied() bool {
	s := r.Status
	// The operator leaves the edits of a suspended job until it is resumed.
	// One that is suspended by a cancel even stays UPGRADING until then.
	stopped := s.LifecycleState == "SUSPENDED" || s.ReconciliationStatus.State == "UPGRADING" && s.JobStatus.State == "CANCELED"
	return r.object.GetDeletionTimestamp() == nil &&
		(r.suspended() && stopped || s.ObservedGeneration == r.object.GetGeneration() && s.ReconciliationStatus.State == "DEPLOYED")
}

// well reports whether the operator says that the resource is as its spec asks.
func (r *resource) well() bool {
	switch s := r.Status; {
	case !r.applied():
		return false
	case r.suspended():
		return !slices.Contains([]string{"RUNNING", "CANCELLING"}, s.JobStatus.State)
	case r.Spec.Job == nil:
		return s.LifecycleState == "STABLE" && s.JobManagerDeploymentStatus == "READY"
	default:
		return s.LifecycleState == "STABLE" && s.JobStatus.State == "RUNNING"
	}
}

func (r *resource) String() string {
	s := r.Status
	return strings.Join(strings.Fields(fmt.Sprintf("%s: %s %s %s job=%s jobmanager=%s %.400s", r.name(), s.BlueGreenState,
		s.LifecycleState, s.ReconciliationStatus.State, s.JobStatus.State, s.JobManagerDeploymentStatus, s.Error)), " ")
}

// view is a namespace at one moment.
type view struct {
	resources []*resource
	pods      []corev1.Pod
}

func (r *Run) look(ctx context.Context) (view, error) {
	objects, err := r.bed.Resources(ctx, r.Namespace)
	if err != nil {
		return view{}, err
	}
	var v view
	for _, o := range objects {
		v.resources = append(v.resources, parse(o))
	}
	pods, err := r.bed.Clientset.CoreV1().Pods(r.Namespace).List(ctx, metav1.ListOptions{LabelSelector: "!" + controlplane.RehearsalLabel})
	if err == nil {
		v.pods = pods.Items
	}
	return v, err
}

func (v view) objects() []*object {
	var objects []*object
	for _, r := range v.resources {
		objects = append(objects, r.object)
	}
	return objects
}

func (v view) named(name string) *resource {
	if at := slices.IndexFunc(v.resources, func(r *resource) bool { return r.name() == name }); at >= 0 {
		return v.resources[at]
	}
	return nil
}

// jobOf names the first job on a session cluster, and otherwise the target itself.
func (v view) jobOf(target string) string {
	for _, r := range v.resources {
		if r.Spec.DeploymentName == target {
			return r.name()
		}
	}
	return target
}

// running is the resource that runs a job: for blue/green, the active side.
func (v view) running(job string) *resource {
	r := v.named(job)
	if r == nil || r.object.GetKind() != blueGreen {
		return r
	}
	blue, green := v.named(job+"-blue"), v.named(job+"-green")
	if r.Status.BlueGreenState == "ACTIVE_GREEN" {
		return cmp.Or(green, blue)
	}
	return cmp.Or(blue, green)
}

// applied reports whether the operator has carried out the present spec of a resource of any kind.
func (v view) applied(name string) bool {
	r, side := v.named(name), v.running(name)
	if r == nil || side == nil || !side.applied() {
		return false
	}
	if r == side {
		return true
	}
	template, _, _ := unstructured.NestedFieldNoCopy(r.object.Object, "spec", "template", "spec")
	return strings.HasPrefix(r.Status.BlueGreenState, "ACTIVE") && maps.Equal(settings(template), settings(side.object.Object["spec"]))
}

// seen reports whether the operator has acted on a blue/green deployment's present spec, which has no generation in its status.
func (r *resource) seen() bool {
	if r.object.GetKind() != blueGreen {
		return true
	}
	var reconciled struct {
		Spec struct{ Template struct{ Spec any } }
	}
	template, _, _ := unstructured.NestedFieldNoCopy(r.object.Object, "spec", "template", "spec")
	return json.Unmarshal([]byte(r.Status.LastReconciledSpec), &reconciled) == nil &&
		maps.Equal(settings(template), settings(reconciled.Spec.Template.Spec))
}

// settings flattens a spec, without what the operator adds to a blue/green deployment's side.
func settings(spec any) map[string]string {
	added := map[string]string{
		".job.state": "running", ".job.upgradeMode": "stateless", ".job.parallelism": "0", ".jobManager.replicas": "1",
	}
	flat := map[string]string{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case nil:
		case map[string]any:
			for name, field := range value {
				walk(path+"."+name, field)
			}
		case []any:
			for i, item := range value {
				walk(fmt.Sprint(path, ".", i), item)
			}
		default:
			if text := fmt.Sprint(value); text != added[path] && path != ".job.initialSavepointPath" {
				flat[path] = text
			}
		}
	}
	walk("", spec)
	return flat
}

func (v view) String() string {
	var parts []string
	for _, r := range v.resources {
		if r.object.GetKind() != "FlinkStateSnapshot" {
			parts = append(parts, r.String())
		}
	}
	for _, pod := range v.pods {
		parts = append(parts, fmt.Sprintf("%s: %s", pod.Name, cmp.Or(waiting(pod), string(pod.Status.Phase))))
	}
	return strings.Join(parts, " | ")
}

// fingerprint changes when something happens, but not as a failing job goes round.
func (v view) fingerprint() string {
	return going.ReplaceAllString(v.String(), "")
}

var going = regexp.MustCompile(`job=(RUNNING|RESTARTING|FAILING|CREATED)|DEPLOYED|STABLE`)

func waiting(pod corev1.Pod) string {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if status.State.Waiting != nil {
			return status.State.Waiting.Reason
		}
	}
	return ""
}

// Lives names all that a restart would change: each job's id and attempts, and each pod with its restart count.
func (r *Run) Lives(ctx context.Context) (lives []string, _ error) {
	v, err := r.look(ctx)
	for _, resource := range v.resources {
		if id := resource.Status.JobStatus.JobID; id != "" {
			lives = append(lives, fmt.Sprintf("job %s %s of generation %d", resource.name(), id, resource.object.GetGeneration()))
		}
	}
	for _, pod := range v.pods {
		for _, status := range pod.Status.ContainerStatuses {
			lives = append(lives, fmt.Sprintf("pod %s with %d restarts, %s", pod.UID, status.RestartCount, pod.Status.Phase))
		}
	}
	return append(lives, fmt.Sprint(len(r.output()), " attempts")), err
}
