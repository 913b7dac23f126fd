package rules

import (
	"errors"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// RehearsalID is the rule whose action and exemptions decide whether a change is rehearsed at all.
const RehearsalID = "rehearsal"

var rehearsed = rule.Rule{
	ID:      RehearsalID,
	Class:   rule.Invalid,
	Summary: "the rehearsal of a change is still running, or its pod cannot start",
	Why: "Where [rehearsals](rehearsal.md) are on, a change is first tried in a pod like its new JobManager. " +
		"If that pod's image does not pull or an init container fails, the job's would too. What the pod finds once it runs is reported by the other rules. " +
		"An exemption from this rule, or the action `ignore`, starts no pod. With `warn`, nothing that a rehearsal finds is denied.",
	Fix:  "If it is still running, apply the same change again. Otherwise push the image, or mend the init container.",
	When: rule.Last,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		switch o := s.Rehearsal; {
		case o == nil:
		case o.Unchecked != "":
			notRehearsed(s, o.Unchecked)
		case o.Running && o.PassedBefore:
			notRehearsed(s, "it passed some time ago, and its repeat had not finished")
		case o.Running && rehearsal.Urgent(s.Change):
			notRehearsed(s, "it had not finished, and a job that is down does not wait")
		case o.Queued:
			r.AtField(api.Field{}).Problem("the change is not stored yet, as its rehearsal waits for others in this namespace to end").Fix("apply it again")
		case o.Running:
			r.AtField(api.Field{}).Problem("the change is not stored yet, as its rehearsal is still running in the pod %s", o.Pod).Fix("apply it again to get the result")
		case o.Fault != nil:
			reportPodFault(s, r, o.Pod, o.Fault)
		}
	},
}

func notRehearsed(s *rule.Subject, why string) {
	failure := lookup.Failure{What: "the change by a rehearsal", Err: errors.New(why), Fix: "see that the job comes up, with flink-guard wait"}
	s.Evidence.Note(failure)
}

func reportPodFault(s *rule.Subject, r *rule.Reporter, podName string, fault *rehearsal.Fault) {
	role, name := workload.JobManager, fault.Container
	if fault.OfTaskManagers() {
		role, name = workload.TaskManager, pod.MainContainer
	}
	switch container := (pod.Part{List: pod.Containers, Name: name}); {
	case s.Is(workload.SessionJob): // which starts no pod like it
		notRehearsed(s, "a new pod of its session cluster does not start: "+fault.Cause)
	case fault.Image == "":
		r.AtField(pod.Field(s.Workload, role, container, "")).
			Problem("the init container %s fails (%s)", redact.Quote(name), fault.Cause).
			Fix("see why with: kubectl logs -n %s %s -c %s", s.Resource.Metadata.Namespace, podName, redact.Plain(name))
	default:
		field := pod.Field(s.Workload, role, container, "image")
		if name == pod.MainContainer {
			_, field = pod.Image(s.Workload, role)
		}
		r.AtField(field).Problem("the node cannot pull the image %s: %s", redact.Quote(fault.Image), fault.Cause).
			Fix("push it, correct its name, or give the pod a pull secret for it")
	}
}
