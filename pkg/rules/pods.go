package rules

import (
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// podsInQuestion reports whether the rules about what is written into a pod have anything to judge.
// Flink's plain pods are sound.
func podsInQuestion(s *rule.Subject) bool {
	return !ranAlike(s) && bool(workload.Once(s.Workload, func(w *workload.Workload) podsCustomized { return podsCustomized(pod.Customized(w)) }))
}

type podsCustomized bool

// ranAlike reports whether an update keeps pods that are running, and so have shown that they start.
func ranAlike(s *rule.Subject) bool {
	return runsWell(s.Change.Old) && alike(s)
}

type podsAlike bool

// alike needs an old version.
func alike(s *rule.Subject) bool {
	return bool(workload.Once(s.Workload, func(*workload.Workload) podsAlike { return podsAlike(pod.Alike(s.Change.Old, s.Workload)) }))
}

// runsWell reports whether a stored cluster, which may be nil, is up.
func runsWell(w *workload.Workload) bool {
	return w != nil && w.Resource.Deployed() && w.History().Job.State == "RUNNING"
}

// startsPods reports whether the request leads to new pods, which the namespace as it is now must let in.
// A manifest is judged even if it is unchanged, because the files beside it may not be.
func startsPods(s *rule.Subject) bool {
	name := s.Resource.Metadata.Namespace
	return !s.Spec.Job.Suspended() && name != "" && !s.Resource.Unresolved(name) && (s.Resource.FromFile() || replacesPods(s))
}

type podsReplaced bool

func replacesPods(s *rule.Subject) bool {
	return s.Change.Old == nil || bool(workload.Once(s.Workload, func(*workload.Workload) podsReplaced {
		return podsReplaced(pod.Replaced(s.Change.Old, s.Workload))
	}))
}
