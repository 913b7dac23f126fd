package upgrade

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// LostAnyway reports whether the job keeps its state on its pods' own disks, so that a plain
// restart would lose it, and the change does not hand it over in another way.
func (c Change) LostAnyway() bool {
	if c.Old == nil || !c.Old.Is(workload.Jobs) || !Plan(c.Old, c.Old).State().goesWithThePods() {
		return false
	}
	state := c.State()
	return state.Where == None || state.goesWithThePods()
}

// WriterWithPods is the Writer, or its stand-in if only a summary of a blue/green child could be read, which lacks the pod templates.
func (s State) WriterWithPods() *workload.Workload {
	if host := s.writer.Host(); host != nil && host.Spec.Source() == nil {
		return s.change.Old
	}
	return s.writer
}

func (s State) goesWithThePods() bool {
	return s.Where != Path && slices.ContainsFunc(s.Directories(), func(dir string) bool { return GoesWithAPod(s.WriterWithPods(), dir) })
}

// GoesWithAPod reports whether some of what a job writes to a directory is lost when its pods are replaced.
func GoesWithAPod(w *workload.Workload, dir string) bool {
	location, roles := workload.ParseLocation(dir), workload.Roles[:]
	if dir == w.Config.Get(config.HAStorageDir).Text {
		roles = roles[:1] // only JobManagers write there
	}
	return location.Local() && slices.ContainsFunc(roles, func(role *workload.Role) bool { return pod.DurabilityOf(w, role, location) >= pod.OnPodVolume })
}
