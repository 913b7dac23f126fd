// Package cases has moments of real deploys, each with what was true of it. They test flink-guard wait
// and the health checks for Argo CD and Flux alike. Of the project it imports only other test packages.
package cases

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/operator/scenario"
)

// The truths.
const (
	Healthy     = "healthy"
	Progressing = "progressing"
	Suspended   = "suspended"
	Degraded    = "degraded"
	// Doomed is a spec that the operator has yet to see, and that will fail. It may be called progressing or degraded.
	Doomed = "doomed"
)

// Case is one resource at one moment.
type Case struct {
	Name   string               `json:"phase"`
	Truth  string               `json:"truth"`
	Object *controlplane.Object `json:"object"`

	// Time is when it was seen, or for a case in Statuses, when the operator last acted on it.
	Time time.Time
	// Namespace has all the Flink resources, and REST their JobManagers' answers as in a scenario.Record. Statuses have neither.
	Namespace []*controlplane.Object
	REST      map[string]json.RawMessage
}

// Field reads a text of the object, such as "status.jobStatus.state".
func (c Case) Field(path string) string {
	text, _, _ := unstructured.NestedString(c.Object.Object, strings.Split(path, ".")...)
	return text
}

// LooksWell reports whether a failed deploy has the very status of a sound one. That is so for a job that was seen RUNNING
// between two failures, a session job whose cluster is down, and a blue/green deployment whose child failed after the transition.
func (c Case) LooksWell() bool {
	stable := c.Field("status.lifecycleState") == "STABLE" || strings.HasPrefix(c.Field("status.blueGreenState"), "ACTIVE")
	return c.Truth == Degraded && !c.Behind() && stable && c.Field("status.jobStatus.state") == "RUNNING"
}

// Behind reports whether the status has another generation than the spec.
func (c Case) Behind() bool {
	seen, found, _ := unstructured.NestedInt64(c.Object.Object, "status", "observedGeneration")
	return found && seen != c.Object.GetGeneration()
}

// Statuses are objects from operator 1.15.0, caught in each phase of sound and failed deploys. Their truths are model-labelled.
func Statuses(tb testing.TB) (all []Case) {
	tb.Helper()
	file, err := os.Open(controlplane.Path("test", "health", "testdata", "statuses.jsonl.gz"))
	require.NoError(tb, err)
	defer file.Close()
	text, err := gzip.NewReader(file)
	require.NoError(tb, err)
	for lines := json.NewDecoder(text); lines.More(); {
		var c Case
		require.NoError(tb, lines.Decode(&c))
		acted, _, _ := unstructured.NestedInt64(c.Object.Object, "status", "reconciliationStatus", "reconciliationTimestamp")
		c.Name, c.Time = fmt.Sprintf("line %d, %.60s", len(all)+1, c.Name), time.UnixMilli(acted)
		all = append(all, c)
	}
	return all
}

// Recorded gives up to two cases for each step in the recordings of the operator tests: the new spec
// beside the status of the old one, and the resource as the next step found it. The job's output decided their truths.
func Recorded(tb testing.TB) (all []Case) {
	tb.Helper()
	for _, name := range scenario.Recorded(scenario.Recordings()) {
		recording, err := scenario.Read(scenario.Recordings(), name)
		require.NoError(tb, err)
		for i, step := range recording.Records {
			label := fmt.Sprintf("%s, step %d (%s)", name, i+1, step.Outcome)
			if c, restarts := justApplied(step); restarts {
				c.Name = label + ", just applied"
				all = append(all, c)
			}
			if i+1 < len(recording.Records) {
				if c, found := settled(step, recording.Records[:i], recording.Records[i+1]); found {
					c.Name = label
					all = append(all, c)
				}
			}
		}
	}
	require.NotEmpty(tb, all)
	return all
}

func justApplied(step scenario.Record) (Case, bool) {
	old := step.Old()
	if old == nil || step.Stored == nil || step.Step.DryRun || reflect.DeepEqual(old.Object["spec"], step.Stored.Object["spec"]) {
		return Case{}, false
	}
	c := Case{Truth: Progressing, Object: old.DeepCopy(), Time: step.Time, REST: step.REST, Namespace: slices.Clone(step.Before)}
	c.Object.Object["spec"] = step.Stored.Object["spec"]
	c.Object.SetGeneration(old.GetGeneration() + 1)
	c.Namespace[slices.Index(step.Before, old)] = c.Object
	if step.Outcome == scenario.Dead || step.Outcome == scenario.NotApplied {
		c.Truth = Doomed
	}
	suspended := c.Field("spec.job.state") == "suspended" || c.Field("spec.template.spec.job.state") == "suspended"
	return c, !suspended && (step.Outcome == scenario.Kept || step.Outcome.Harmful())
}

// settled is the job that a step was about: for a change to a session cluster, the first job on it.
func settled(step scenario.Record, earlier []scenario.Record, next scenario.Record) (Case, bool) {
	c := Case{Time: next.Time, Namespace: next.Before, REST: next.REST}
	target := step.Target
	for i := len(earlier) - 1; target == "" && step.Step.Event != "" && i >= 0; i-- {
		target = earlier[i].Target
	}
	for _, object := range next.Before {
		cluster := Case{Object: object}.Field("spec.deploymentName")
		if object.GetKind() != "FlinkStateSnapshot" && (cluster == target || (object.GetName() == target && c.Object == nil)) && target != "" {
			if c.Object = object; cluster == target {
				break
			}
		}
	}
	switch step.Outcome {
	case scenario.Started, scenario.Kept, scenario.NotRestarted, scenario.Rewound, scenario.Lost:
		c.Truth = Healthy // It runs, whatever state it was given.
	case scenario.Stopped:
		c.Truth = Suspended
	case scenario.Dead, scenario.NotApplied:
		c.Truth = Degraded
	default:
		return c, false
	}
	return c, c.Object != nil && step.Step.Delete == "" && step.Step.Watch == ""
}
