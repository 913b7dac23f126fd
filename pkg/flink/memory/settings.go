package memory

// setting is one configuration key, its older spelling if any, and its default.
type setting struct{ key, oldKey, preset string }

// share is a part that takes a fraction of its whole, within bounds.
type share struct{ min, max, fraction setting }

// processSettings are those that both roles have.
type processSettings struct {
	process, flink, metaspace setting
	overhead                  share
}

func newProcessSettings(prefix, oldProcessKey string) processSettings {
	return processSettings{
		process:   setting{key: prefix + "process.size", oldKey: oldProcessKey},
		flink:     setting{key: prefix + "flink.size"},
		metaspace: setting{key: prefix + "jvm-metaspace.size", preset: "256m"},
		overhead: share{
			min:      setting{key: prefix + "jvm-overhead.min", preset: "192m"},
			max:      setting{key: prefix + "jvm-overhead.max", preset: "1g"},
			fraction: setting{key: prefix + "jvm-overhead.fraction", preset: "0.1"},
		},
	}
}

var (
	settingsOf = [...]processSettings{
		// To the Flink inside the operator, which sizes the pod, the old heap key means the whole process.
		JobManager:  newProcessSettings("jobmanager.memory.", "jobmanager.heap.size"),
		TaskManager: newProcessSettings("taskmanager.memory.", ""),
	}

	heap    = setting{key: "jobmanager.memory.heap.size"}
	offHeap = setting{key: "jobmanager.memory.off-heap.size", preset: "128m"}

	frameworkHeap    = setting{key: "taskmanager.memory.framework.heap.size", preset: "128m"}
	frameworkOffHeap = setting{key: "taskmanager.memory.framework.off-heap.size", preset: "128m"}
	taskHeap         = setting{key: "taskmanager.memory.task.heap.size"}
	taskOffHeap      = setting{key: "taskmanager.memory.task.off-heap.size", preset: "0"}
	managed          = setting{key: "taskmanager.memory.managed.size", oldKey: "taskmanager.memory.size"}
	managedFraction  = setting{key: "taskmanager.memory.managed.fraction", preset: "0.4"}
	networkBuffers   = setting{key: "taskmanager.network.numberOfBuffers"}
	segmentSize      = setting{key: "taskmanager.memory.segment-size", preset: "32k"}
	network          = share{
		min:      setting{"taskmanager.memory.network.min", "taskmanager.network.memory.min", "64m"},
		max:      setting{"taskmanager.memory.network.max", "taskmanager.network.memory.max", "9223372036854775807"},
		fraction: setting{"taskmanager.memory.network.fraction", "taskmanager.network.memory.fraction", "0.1"},
	}

	keysOf = [...][]string{
		JobManager: spellings(JobManager, heap, offHeap),
		TaskManager: spellings(TaskManager, frameworkHeap, frameworkOffHeap, taskHeap, taskOffHeap, managed,
			managedFraction, network.min, network.max, network.fraction, networkBuffers, segmentSize),
	}
)

// networkMaxBefore117 was the default until Flink 1.17 lifted the bound.
const networkMaxBefore117 = "1g"

// Keys lists every key that Compute may read, the process size first.
// The caller must not change the list.
func Keys(role Role) []string { return keysOf[role] }

func spellings(role Role, own ...setting) []string {
	common := settingsOf[role]
	var keys []string
	for _, s := range append([]setting{
		common.process, common.flink, common.metaspace,
		common.overhead.min, common.overhead.max, common.overhead.fraction,
	}, own...) {
		keys = append(keys, s.key)
		if s.oldKey != "" {
			keys = append(keys, s.oldKey)
		}
	}
	return keys
}
