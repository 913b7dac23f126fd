package workload

import (
	"errors"
	"math"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/memory"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

// Role is JobManager or TaskManager, with the names that go with it.
type Role struct {
	// Name is for people, Field the name in the spec.
	Name, Field string
	ProcessSize string

	// Index is the role's position in Roles.
	Index int

	model memory.Role
	cpu   config.Setting
}

// The two roles.
var (
	JobManager = &Role{
		Name: "JobManager", Field: "jobManager", ProcessSize: "jobmanager.memory.process.size",
		Index: 0, model: memory.JobManager, cpu: "kubernetes.jobmanager.cpu",
	}
	TaskManager = &Role{
		Name: "TaskManager", Field: "taskManager", ProcessSize: "taskmanager.memory.process.size",
		Index: 1, model: memory.TaskManager, cpu: "kubernetes.taskmanager.cpu",
	}
	Roles = [...]*Role{JobManager, TaskManager}
)

// In is the role's part of a spec.
func (r *Role) In(spec *api.Spec) *api.Process {
	if r == JobManager {
		return &spec.JobManager
	}
	return &spec.TaskManager
}

// Memory is the outcome of Flink's memory calculation for one role.
type Memory struct {
	memory.Split
	// Known is false when an input is unknown, or the spec's size cannot be read.
	Known bool
	// Fault is why Flink would refuse the settings. It is nil unless they are Known.
	Fault *memory.Error
}

// Sound reports whether the Split holds figures.
func (m *Memory) Sound() bool { return m.Known && m.Fault == nil }

// Memory is how one pod of the role would divide its memory.
func (w *Workload) Memory(role *Role) *Memory {
	host := w.Host()
	if host == nil {
		return &Memory{}
	}
	if host.memory[role.Index] == nil {
		m := &Memory{Known: true}
		split, err := memory.Compute(role.model, host.Config.Options().Version(), host.memorySettings(&m.Known))
		if m.Known {
			m.Split = split
			m.Fault, _ = errors.AsType[*memory.Error](err)
		}
		host.memory[role.Index] = m
	}
	return host.memory[role.Index]
}

// WorkableMemory is the process size nearest the given one with which the role would start.
func (w *Workload) WorkableMemory(role *Role) (int64, bool) {
	return memory.Workable(role.model, w.Config.Options().Version(), w.memorySettings(new(bool)))
}

// ProcessSize is the total memory that one pod of the role is given, whether or not it adds up.
func (w *Workload) ProcessSize(role *Role) (int64, bool) {
	known := true
	text, _ := w.memorySettings(&known)(role.ProcessSize)
	size, err := value.Memory(text)
	return size, known && err == nil
}

// MemoryAt is how the role would divide another process size.
func (w *Workload) MemoryAt(role *Role, size int64) (memory.Split, error) {
	settings := w.memorySettings(new(bool))
	return memory.Compute(role.model, w.Config.Options().Version(), func(key string) (string, bool) {
		if key == role.ProcessSize {
			return strconv.FormatInt(size, 10), true
		}
		return settings(key)
	})
}

// memorySettings gives the memory model its inputs, and clears known if it reads one that is not.
func (w *Workload) memorySettings(known *bool) func(string) (string, bool) {
	return func(key string) (string, bool) {
		v := w.Config.Literal(key)
		*known = *known && !v.IsUnknown()
		return v.Text, v.IsSet()
	}
}

// MemoryField is the place that sets the role's process size, or should.
func (w *Workload) MemoryField(role *Role) api.Field {
	process := role.In(w.Spec)
	size, parent := process.Amount("memory")
	if !size.Set && w.Config.Literal(role.ProcessSize).IsSet() {
		return w.ConfigField(role.ProcessSize)
	}
	return w.Field(role.Field + "." + parent + ".memory")
}

// TaskManagerCores wins over the spec's CPU in native mode.
const TaskManagerCores config.Setting = "taskmanager.cpu.cores"

// CPU is the number of cores that one pod of the role requests.
func (w *Workload) CPU(role *Role) (float64, bool) {
	host := w.Host()
	if host == nil {
		return 0, false
	}
	if role == TaskManager && host.startsTaskManagers() && host.Config.Get(TaskManagerCores).IsSet() {
		return host.Config.Number(TaskManagerCores)
	}
	cores, ok := host.Config.Number(role.cpu)
	if ok && cores < 0 { // a TaskManager's default: one core a slot
		slots, known := w.Slots()
		return float64(slots), known
	}
	return cores, ok
}

// ParseQuantity reads a Kubernetes quantity such as 500m or 2Gi.
func ParseQuantity(text string) (float64, bool) {
	if number, err := strconv.ParseFloat(text, 64); !errors.Is(err, strconv.ErrSyntax) {
		// The quantity parser takes minutes over an exponent such as 1e-999999999.
		return number, !math.IsInf(number, 0) && !math.IsNaN(number)
	}
	quantity, err := resource.ParseQuantity(text)
	return quantity.AsApproximateFloat64(), err == nil
}

// OnDemand reports whether w starts TaskManagers only as jobs need them, as a native session cluster does.
func (w *Workload) OnDemand() bool { return w.Is(SessionCluster) && !w.Spec.Standalone() }

// Total adds up an amount over all of w's pods.
func (w *Workload) Total(perPod func(*Role) (float64, bool)) (float64, bool) {
	jobManagers, ok1 := w.JobManagers()
	taskManagers, ok2 := w.TaskManagers()
	perJobManager, ok3 := perPod(JobManager)
	perTaskManager, ok4 := perPod(TaskManager)
	return float64(jobManagers)*perJobManager + float64(taskManagers)*perTaskManager, ok1 && (ok2 || w.OnDemand()) && ok3 && ok4
}
