package flinkprobe

import "github.com/flink-guard/flink-guard/pkg/flink/memory"

// Declaration is a ConfigOption in a static field.
type Declaration struct {
	Field, Key       string
	Type             string // the Java class of the value, or of a list's items
	Preset           string
	List, Deprecated bool
	Choices          []string
	// Fallbacks are the other spellings in lookup order, and DeprecatedKeys some of them.
	Fallbacks, DeprecatedKeys []string
}

// Declarations lists every option in the release's jars.
func (p *Probe) Declarations() ([]Declaration, error) {
	return ask[[]Declaration](p, question{Ask: "options"})
}

// Value reads an option. Lists and maps are decoded JSON, and all else is
// text: sizes in bytes, durations in nanoseconds.
func (p *Probe) Value(option Declaration, config map[string]string) (any, error) {
	return ask[any](p, question{Ask: "value", About: option.Field, Config: config})
}

// Memory divides a process's memory.
func (p *Probe) Memory(role memory.Role, config map[string]string) (memory.Split, error) {
	return ask[memory.Split](p, question{Ask: "memory", About: role.String(), Config: config})
}

// CheckHighAvailability takes a JobManager's start up to where it would connect.
func (p *Probe) CheckHighAvailability(config map[string]string) error {
	_, err := ask[bool](p, question{Ask: "high-availability", Config: config})
	return err
}

// CheckCheckpointStorage sets up file system checkpoint storage without opening it.
func (p *Probe) CheckCheckpointStorage(config map[string]string) error {
	_, err := ask[bool](p, question{Ask: "checkpoint-storage", Config: config})
	return err
}

// Snapshot is a way to keep a job's state.
type Snapshot string

// The snapshots that Run can end with.
const (
	NoSnapshot         Snapshot = ""
	Checkpoint         Snapshot = "checkpoint"
	CanonicalSavepoint Snapshot = "CANONICAL"
	NativeSavepoint    Snapshot = "NATIVE"
)

// Outcome is what became of a job that worked.
type Outcome struct {
	// Restored is whether every key found the state of an earlier run.
	Restored bool
	// Vertex and MaxParallelism are the keyed operator's.
	Vertex         string
	MaxParallelism int
	// Snapshot is the path to restore from.
	Snapshot string
}

// Run runs a small keyed job on a loopback MiniCluster with one TaskManager.
func (p *Probe) Run(config map[string]string, end Snapshot) (Outcome, error) {
	return ask[Outcome](p, question{Ask: "job", About: string(end), Config: config})
}
