package rules

import (
	"cmp"
	"math"
	"strconv"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// checkAutoscalerLimits applies the limits to the largest size that the autoscaler may give a job. The operator
// scales a job without writing its spec, so the webhook never sees that size.
func checkAutoscalerLimits(s *rule.Subject, r *rule.Reporter) {
	if !s.Is(workload.Jobs) || !s.Limits.BoundSize() || !autoscales(s.Workload) {
		return
	}
	now, counted := s.TaskManagers()
	slots, _ := s.Slots()
	ceiling, known := s.Config.Int(config.AutoscalerVertexMax)
	allowed, limit := allowedTaskManagers(s)
	if !counted || !known || now > allowed { // a job that is over the limit already has its own finding
		return
	}
	if most, explicit := s.ExplicitMaxParallelism(); explicit {
		ceiling = min(ceiling, most)
	}
	redundant := s.RedundantTaskManagers()
	reach := min((ceiling+slots-1)/slots, taskManagersInQuota(s.Workload)) + redundant
	if reach <= allowed {
		return
	}
	v, most := s.Config.Get(config.AutoscalerVertexMax), (allowed-redundant)*slots
	report := r.AtValue(v).About("autoscaler").Measure(float64(reach)/float64(allowed)).Fix("set it to at most %d", most).SetTo(strconv.FormatInt(most, 10))
	if v.IsSet() {
		report.Problem("the autoscaler may scale this job to %d TaskManager pods, and the policy's limit on %s allows %d", reach, limit, allowed)
	} else {
		report.Problem("the autoscaler was given no ceiling, so it may scale this job to %d TaskManager pods, and the policy's limit on %s allows %d",
			reach, limit, allowed).Unsure()
	}
}

// autoscales is false where the autoscaler only advises, or the number of pods is fixed.
func autoscales(w *workload.Workload) bool {
	cluster := w.ClusterSpec()
	fixed := cluster.Standalone() && (w.Is(workload.SessionJob) || cluster.TaskManager.Replicas.Set)
	return !fixed && w.Config.Bool(config.AutoscalerEnabled) == truth.Yes && w.Config.Bool("job.autoscaler.scaling.enabled") == truth.Yes
}

// allowedTaskManagers gives the most pods that all limits allow, and the name of the tightest limit.
func allowedTaskManagers(s *rule.Subject) (allowed int64, limit string) {
	allowed, limit = cmp.Or(s.Limits.MaxTaskManagers, math.MaxInt32), "pods"
	jobManagers, _ := s.JobManagers()
	narrow := func(name string, total float64, perPod func(*workload.Workload, *workload.Role) (float64, bool)) {
		perJobManager, _ := perPod(s.Workload, workload.JobManager)
		perTaskManager, _ := perPod(s.Workload, workload.TaskManager)
		if fit := podsIn(total-float64(jobManagers)*perJobManager, perTaskManager); total > 0 && fit < allowed {
			allowed, limit = fit, name
		}
	}
	narrow("CPU", s.Limits.MaxCPU, pod.CPU)
	narrow("memory", float64(s.Limits.MaxMemory), pod.Memory)
	return allowed, limit
}

// taskManagersInQuota is the most pods that the autoscaler's own quotas let it start.
func taskManagersInQuota(w *workload.Workload) int64 {
	most := int64(math.MaxInt32)
	if quota, set := w.Config.Number("job.autoscaler.quota.cpu"); set {
		each, _ := w.CPU(workload.TaskManager)
		most = podsIn(quota, each)
	}
	if quota, err := value.Memory(w.Config.Get("job.autoscaler.quota.memory").Text); err == nil {
		most = min(most, podsIn(float64(quota), float64(w.Memory(workload.TaskManager).Process)))
	}
	return most
}

func podsIn(total, each float64) int64 {
	if each <= 0 {
		return math.MaxInt32
	}
	return int64(max(min(total/each*(1+1e-9), math.MaxInt32), 0)) // allow for rounding in the division
}
