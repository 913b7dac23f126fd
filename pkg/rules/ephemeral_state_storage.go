package rules

import (
	"fmt"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var ephemeralStateStorage = rule.Rule{
	ID:      "ephemeral-state-storage",
	Class:   rule.Unsafe,
	Summary: "state is kept where it is lost with a pod",
	Why: "A `file:` directory on an emptyDir or on no volume, like `jobmanager` checkpoint storage, is gone when it is needed. " +
		"JobManagers and TaskManagers both write checkpoints, so both merged pod templates count. A claim or a network volume passes; " +
		"a hostPath, a pod template file or a job that keeps no state warns.",
	Fix: "Use an object store, or mount a ReadWriteMany claim in the common `podTemplate`.",
	On:  workload.Runnable,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if v, inMemory := s.CheckpointsInJobManager(); inMemory {
			instead := "filesystem"
			if v == s.Config.Get(config.StateBackend) {
				instead = "hashmap"
			}
			r.AtValue(v).About("jobmanager").UnsureUnless(s.Stateful()).Problem("checkpoints are kept in the JobManager's memory and are lost with its pod").
				Fix("use %s, which writes them to the checkpoint dir%s", instead, whileSafe(s))
		}
		// Directories usually share their fate, so one finding covers all that have the worst.
		var worst fragileDir
		var keys []string
		for _, dir := range s.StateDirs() {
			if followsCheckpointDir(s, dir) {
				continue
			}
			found := fragility(s.Workload, dir)
			if found.durability > worst.durability {
				if !worst.lost() {
					keys = nil
				}
				worst = found
			}
			if found.durability != pod.Durable && (found.lost() || found.durability == worst.durability) {
				keys = append(keys, dir.Key)
			}
		}
		if worst.durability == pod.Durable {
			return
		}
		fix := "move " + listed(keys) + " to an object store, or to a ReadWriteMany claim that all pods mount"
		if len(keys) == 1 {
			fix = "use an object store, or a ReadWriteMany claim that all pods mount"
		}
		if worst.durability == pod.OnNode && storedJob(s) != nil {
			fix += ", at another path; keep the present volume mounted until the job has restarted from it"
		}
		r.AtValue(worst.dir).About("directories").Measure(float64(len(keys))).
			UnsureUnless(s.Stateful() && worst.lost()).
			Problem("%s is %s", worst.dir, fmt.Sprintf(fates[worst.durability], worst.role.Name)).
			Fix("%s%s", fix, mergeHint(s.Workload, worst.role))
	},
}

// followsCheckpointDir is true of an HA dir that the defaults have just derived. The user
// never wrote it, and it moves with the checkpoint dir.
func followsCheckpointDir(s *rule.Subject, dir config.Value) bool {
	if s.Operation != rule.Create || !s.Resource.Filled(dir.Key) {
		return false
	}
	checkpoints := s.Config.Get(config.CheckpointDir)
	return checkpoints.IsGiven() && strings.HasPrefix(dir.Text, checkpoints.Text)
}

var fates = map[pod.Durability]string{
	pod.UnknownVolume: "a local path, and the spec does not show what the %s has mounted there",
	pod.OnNode:        "on a hostPath volume, which a %s on another node cannot read",
	pod.OnPodVolume:   "on a volume that is lost with the %s's pod",
	pod.OnNoVolume:    "not on any volume that the %s mounts, so it is lost with the pod",
}

type fragileDir struct {
	dir        config.Value
	role       *workload.Role
	durability pod.Durability
}

func (f fragileDir) lost() bool { return f.durability >= pod.OnPodVolume }

// fragility finds the role that keeps a directory worst.
func fragility(w *workload.Workload, dir config.Value) fragileDir {
	worst, location, roles := fragileDir{dir: dir}, workload.ParseLocation(dir.Text), workload.Roles[:]
	if dir.Option.Key == string(config.HAStorageDir) {
		roles = roles[:1] // only JobManagers write there
	} else if !location.HoldsCheckpoints() {
		return worst // Flink does not start with it, so it keeps nothing
	}
	for _, role := range roles {
		if durability := pod.DurabilityOf(w, role, location); durability > worst.durability {
			worst.role, worst.durability = role, durability
		}
	}
	return worst
}
