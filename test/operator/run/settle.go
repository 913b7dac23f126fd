package run

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/test/operator/scenario"
)

const (
	// patience bounds a step. Running out of it is an error, never an outcome.
	patience = 15 * time.Minute
	// silence is how long to wait for a resource that the operator has stopped coming back to.
	silence = 2 * time.Minute
	poll    = 2500 * time.Millisecond
)

type goal struct {
	target, job                string
	deleting, failing, noAbort bool
}

// settle waits until the outcome is certain. A good one is plain as soon as the operator and the job's
// output agree on it. For any other, nothing may be under way, and the operator must have made two whole
// passes over every resource without a change. So a slow job is never taken for a dead one.
func (r *Run) settle(ctx context.Context, g goal) (scenario.Outcome, string, error) {
	var (
		earlier          output
		wasWell, aborted bool
		state, why       string
		changed          time.Time
		passes           map[string]int
	)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		select {
		case <-ctx.Done():
			return "", "", ctx.Err()
		case <-time.After(poll):
		}
		v, err := r.look(ctx)
		if err != nil {
			return "", "", err
		}
		out := r.output()
		well := g.reached(v)
		outcome, current := r.outcome(g, v, out, earlier)
		certain := well && wasWell && outcome != scenario.Dead
		if !certain {
			if why = r.underWay(ctx, v, out, earlier); why != "" || v.fingerprint() != state {
				state, changed, passes = v.fingerprint(), time.Now(), r.passes(v)
			}
			certain = why == "" && (time.Since(changed) > silence || madePasses(passes, r.passes(v)))
			if certain && !g.noAbort && r.hastenAbort(ctx, v) {
				certain, state, aborted = false, "", true
			}
		}
		if certain && !(g.failing && current.id != 0) && r.mark(ctx, g, v, current) {
			if aborted && outcome == scenario.NotRestarted {
				outcome = scenario.NotApplied
			}
			return outcome, v.String() + r.rootCause(v, outcome), nil
		}
		earlier, wasWell = out, well
	}
	return "", "", fmt.Errorf("no outcome after %s: %s; %s", patience, why, state)
}

// hastenAbort ends the grace period of a blue/green transition whose new side will never be ready.
func (r *Run) hastenAbort(ctx context.Context, v view) bool {
	for _, parent := range v.resources {
		if strings.HasPrefix(parent.Status.BlueGreenState, "TRANSITIONING") && !r.aborted[parent.object.GetGeneration()] {
			patch := fmt.Sprintf("status: {abortTimestamp: %q}", time.Now().UTC().Format(time.RFC3339))
			r.aborted[parent.object.GetGeneration()] = r.bed.Unjudged.Patch(ctx, parent.object, patch, "status").Err() == nil
			return true
		}
	}
	return false
}

// reached reports whether the operator says that the step has gone well.
func (g goal) reached(v view) bool {
	if slices.ContainsFunc(v.pods, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil }) {
		return false
	}
	if g.deleting {
		return v.named(g.target) == nil && v.named(g.target+"-blue") == nil && v.named(g.target+"-green") == nil
	}
	return v.applied(g.target) && v.running(g.target).well() && v.applied(g.job) && v.running(g.job).well() && v.named(g.job).seen()
}

// outcome is what the step comes to if nothing more happens.
func (r *Run) outcome(g goal, v view, out, earlier output) (scenario.Outcome, attempt) {
	last, known := r.marks[g.job]
	if !known {
		last = r.marks[""]
	}
	job := v.running(g.job)
	counts := false
	if job != nil {
		_, counts = out.advancing(earlier, job.name())
	}
	if g.deleting && (job == nil || g.job == g.target && !counts && len(v.pods) == 0) {
		// The operator can hold a resource back for good, after its job has gone.
		if _, written := r.latestSnapshot(); written.After(last.time) {
			return scenario.CopyLeft, attempt{}
		}
		return scenario.Lost, attempt{}
	}
	if job == nil {
		return scenario.Dead, attempt{}
	}
	applied := v.applied(g.job) && (v.applied(g.target) || g.deleting)
	current, runs := out.advancing(earlier, job.name())
	switch {
	case runs:
		outcome := out.since(last, current)
		if !applied && !outcome.Harmful() {
			outcome = scenario.NotApplied
		}
		return outcome, current
	case job.Spec.Job == nil && job.well():
		return "", attempt{}
	case v.named(g.job).suspended() && applied:
		return scenario.Stopped, attempt{}
	}
	return scenario.Dead, attempt{}
}

// mark notes how far a running job has come, and lets it checkpoint that.
func (r *Run) mark(ctx context.Context, g goal, v view, current attempt) bool {
	if current.id == 0 {
		return true
	}
	m := mark{attempt: current, time: time.Now()}
	if err := r.checkpoint(ctx, v.running(g.job)); err != nil {
		return false
	}
	r.marks[g.job], r.marks[""] = m, m
	return true
}

// underWay names something that is still starting or stopping, if anything is.
func (r *Run) underWay(ctx context.Context, v view, out, earlier output) string {
	for _, pod := range v.pods {
		stuck := waiting(pod) == "CrashLoopBackOff" || waiting(pod) == "ImagePullBackOff" || pod.Status.Phase == corev1.PodFailed
		switch {
		case pod.DeletionTimestamp != nil, !stuck && pod.Status.Phase != corev1.PodRunning:
			return "pod " + pod.Name
		case !stuck && pod.Labels["component"] == "jobmanager":
			if why := r.jobManagerUnderWay(ctx, v, pod, out, earlier); why != "" {
				return pod.Name + " " + why
			}
		}
	}
	return ""
}

var applicationEnded = regexp.MustCompile(`Application (failed|FAILED|completed|CANCELED)`)

func (r *Run) jobManagerUnderWay(ctx context.Context, v view, pod corev1.Pod, out, earlier output) string {
	name := pod.Labels["app"]
	var overview struct {
		Jobs []struct{ JID, Name, State string }
	}
	if err := r.ask(ctx, name, "/jobs/overview", "", &overview); err != nil {
		return "does not answer"
	}
	if owner := v.named(name); len(overview.Jobs) == 0 && owner != nil && owner.Spec.Job != nil {
		if log, _ := os.ReadFile(r.bed.Log(r.Namespace, pod.Name)); !applicationEnded.Match(log) {
			return "has not run main"
		}
	}
	for _, job := range overview.Jobs {
		if _, runs := out.advancing(earlier, job.Name); runs || slices.Contains([]string{"FAILED", "FINISHED", "CANCELED"}, job.State) {
			continue
		}
		var exceptions struct {
			ExceptionHistory struct{ Entries []struct{} }
		}
		if err := r.ask(ctx, name, "/jobs/"+job.JID+"/exceptions?maxExceptions=3", "", &exceptions); err != nil || len(exceptions.ExceptionHistory.Entries) < 3 {
			return "has a job that is " + job.State
		}
	}
	return ""
}

// passes counts how often the operator has begun to reconcile each resource. It has no such line for blue/green.
func (r *Run) passes(v view) map[string]int {
	log, _ := os.ReadFile(r.bed.Log(r.Namespace, "operator"))
	counts := map[string]int{}
	for _, resource := range v.resources {
		if kind := resource.object.GetKind(); kind == deployment || kind == "FlinkSessionJob" {
			counts[resource.name()] = 0
		}
	}
	for line := range bytes.Lines(log) {
		name, _, _ := strings.Cut(strings.TrimPrefix(string(line), r.Namespace+"/"), " ")
		if _, counted := counts[name]; counted && (bytes.HasSuffix(line, []byte("Starting reconciliation\n")) || bytes.Contains(line, []byte("Cleaning up"))) {
			counts[name]++
		}
	}
	return counts
}

func madePasses(then, now map[string]int) bool {
	for name, count := range now {
		if count < then[name]+3 {
			return false
		}
	}
	return len(now) > 0
}

var cause = regexp.MustCompile(`(?m)^Caused by: (.{1,300})`)

// rootCause quotes the last exception of a JobManager, for the reader of a recording.
func (r *Run) rootCause(v view, outcome scenario.Outcome) string {
	for _, pod := range v.pods {
		log, _ := os.ReadFile(r.bed.Log(r.Namespace, pod.Name))
		if causes := cause.FindAllSubmatch(log, -1); outcome == scenario.Dead && pod.Labels["component"] == "jobmanager" && len(causes) > 0 {
			return " | " + string(causes[len(causes)-1][1])
		}
	}
	return ""
}
