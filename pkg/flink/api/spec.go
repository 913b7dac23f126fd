package api

import (
	"bytes"
	"maps"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Spec has the fields of all four kinds' specs.
type Spec struct {
	// Deployments, and where noted session jobs.
	FlinkVersion       string            `json:"flinkVersion"`
	Image              string            `json:"image"`
	ImagePullPolicy    string            `json:"imagePullPolicy"`
	ServiceAccount     *string           `json:"serviceAccount"`
	Mode               string            `json:"mode"`
	FlinkConfiguration Configuration     `json:"flinkConfiguration"` // also session jobs
	LogConfiguration   map[string]Scalar `json:"logConfiguration"`
	Ingress            *Ingress          `json:"ingress"`
	PodTemplate        PodTemplate       `json:"podTemplate"`
	JobManager         Process           `json:"jobManager"`
	TaskManager        Process           `json:"taskManager"`
	Job                *Job              `json:"job"`          // also session jobs
	RestartNonce       Scalar            `json:"restartNonce"` // also session jobs

	// Deployments on Amazon EMR.
	EMRReleaseLabel  string `json:"emrReleaseLabel"`
	ExecutionRoleARN string `json:"executionRoleArn"`

	// Session jobs.
	DeploymentName string `json:"deploymentName"`

	// Snapshots.
	JobReference *Owner     `json:"jobReference"`
	Savepoint    *Savepoint `json:"savepoint"`
	Checkpoint   *struct{}  `json:"checkpoint"`

	// Blue/green deployments.
	Template Template `json:"template"`

	source span
}

// Template is what a blue/green deployment's children are made from.
type Template struct {
	Spec *Spec `json:"spec"`
}

// Job is spec.job.
type Job struct {
	JarURI                 *string     `json:"jarURI"`
	EntryClass             string      `json:"entryClass"`
	Args                   []Scalar    `json:"args"`
	Parallelism            Scalar      `json:"parallelism"`
	State                  string      `json:"state"`
	UpgradeMode            UpgradeMode `json:"upgradeMode"`
	InitialSavepointPath   string      `json:"initialSavepointPath"`
	AllowNonRestoredState  Scalar      `json:"allowNonRestoredState"`
	SavepointTriggerNonce  Scalar      `json:"savepointTriggerNonce"`
	SavepointRedeployNonce Scalar      `json:"savepointRedeployNonce"`
}

// Suspended reports whether the job is meant to be stopped.
func (j *Job) Suspended() bool { return j != nil && j.State == "suspended" }

// HasInitialSavepoint reports whether the job names a savepoint to start from.
func (j *Job) HasInitialSavepoint() bool { return strings.TrimSpace(j.InitialSavepointPath) != "" }

// UpgradeMode says how a job's state crosses a restart.
type UpgradeMode string

// The upgrade modes.
const (
	ModeStateless UpgradeMode = "stateless"
	ModeSavepoint UpgradeMode = "savepoint"
	ModeLastState UpgradeMode = "last-state"
)

// Stateful reports whether the mode keeps state.
func (m UpgradeMode) Stateful() bool { return m == ModeSavepoint || m == ModeLastState }

// Process is spec.jobManager or spec.taskManager.
type Process struct {
	Replicas    Scalar       `json:"replicas"`
	Resource    Allowance    `json:"resource"`
	Resources   Requirements `json:"resources"`
	PodTemplate PodTemplate  `json:"podTemplate"`

	// A JobManager on Amazon EMR.
	HighAvailabilityEnabled Scalar `json:"highAvailabilityEnabled"`
	StorageDir              string `json:"storageDir"`
}

// Allowance is a process's resource field.
type Allowance struct {
	CPU              Scalar `json:"cpu"`
	Memory           Scalar `json:"memory"`
	EphemeralStorage Scalar `json:"ephemeralStorage"`
}

// Requirements is a process's resources field. Any entry in it displaces the Allowance.
type Requirements struct {
	Requests map[string]Scalar `json:"requests"`
	Limits   map[string]Scalar `json:"limits"`
}

// InUse reports whether the operator reads r instead of the Allowance.
func (r Requirements) InUse() bool { return len(r.Requests)+len(r.Limits) > 0 }

// Ingress is spec.ingress.
type Ingress struct {
	Template    *string           `json:"template"`
	Annotations map[string]Scalar `json:"annotations"`
	TLS         []struct{}        `json:"tls"`
}

// Savepoint is a snapshot's spec.savepoint.
type Savepoint struct {
	Path          string `json:"path"`
	AlreadyExists Scalar `json:"alreadyExists"`
}

// Standalone reports whether the operator, not Flink, starts the TaskManagers.
func (s *Spec) Standalone() bool { return s.Mode == "standalone" }

// Amount gives the memory or cpu that the process asks for, and the field that holds it.
func (p *Process) Amount(name string) (amount Scalar, parent string) {
	switch {
	case p.Resources.Requests[name].Set:
		return p.Resources.Requests[name], "resources.requests"
	case p.Resources.InUse():
		return p.Resources.Limits[name], "resources.limits"
	case name == "cpu":
		return p.Resource.CPU, "resource"
	}
	return p.Resource.Memory, "resource"
}

// SizedLike reports whether two processes ask for as many pods of the same size.
func (p *Process) SizedLike(other *Process) bool {
	return p.Replicas == other.Replicas && p.Resource == other.Resource &&
		maps.Equal(p.Resources.Requests, other.Resources.Requests) && maps.Equal(p.Resources.Limits, other.Resources.Limits)
}

// Memory is the size that the process asks for.
func (p *Process) Memory() Scalar {
	amount, _ := p.Amount("memory")
	return amount
}

// CPU is the number of cores that the process asks for.
func (p *Process) CPU() Scalar {
	amount, _ := p.Amount("cpu")
	return amount
}

// Source is the spec as it was written, with the fields that Spec lacks. It does not show
// edits made in memory, and is nil for a summary.
func (s *Spec) Source() []byte { return s.source.json }

// JobFieldIsEmpty tells a field of spec.job that is "" from one that is absent, which Job does not.
func (s *Spec) JobFieldIsEmpty(name string) bool {
	var written struct {
		Job map[string]jsontext.Value `json:"job"`
	}
	return bytes.Contains(s.Source(), []byte(name+`":""`)) &&
		json.Unmarshal(s.Source(), &written, DecodeOptions) == nil && string(written.Job[name]) == `""`
}
