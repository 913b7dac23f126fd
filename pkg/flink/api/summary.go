package api

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// A summary takes at most a few kilobytes, whatever a tenant writes.
const (
	maxSummaryText     = 256
	maxSummaryConfig   = 4 << 10
	maxSummaryTemplate = 2 << 10
)

// Summary is a small copy of r for caches. It shares no bytes with r's input and holds no credential.
// It has what is usually asked of a resource while another one is judged. What it leaves out of
// the configuration is listed in LeftOut, so that it is read from the whole resource and not taken for unset.
func (r *Resource) Summary() *Resource {
	summary := &Resource{APIVersion: APIVersion, Kind: r.Kind, Metadata: r.Metadata, Status: r.statusSummary(), fromFile: r.fromFile}
	summary.Metadata.OwnerReferences, summary.Metadata.Annotations, summary.Metadata.GenerateName = nil, nil, ""
	if parent, isChild := r.BlueGreenParent(); isChild {
		summary.Metadata.OwnerReferences = []Owner{{Kind: KindBlueGreen, Name: clip(parent)}}
	}
	if a := r.Annotations(); cmp.Or(a.StateMaxParallelism, a.StateRecord, a.BreakGlass) != "" {
		summary.Metadata.Annotations = &Annotations{StateMaxParallelism: clip(a.StateMaxParallelism), BreakGlass: clip(a.BreakGlass)}
		summary.Metadata.Annotations.StateRecord = strings.Clone(a.StateRecord[:min(len(a.StateRecord), maxSummaryConfig)])
	}
	spec := r.RunSpec()
	switch {
	case spec == nil:
		return summary
	case r.Kind == KindSessionJob:
		return summary.WithRunSpec(spec.summary(isOption))
	case spec.Job != nil:
		return summary.WithRunSpec(spec.summary(locatesState))
	}
	// A session cluster's jobs also inherit its pods.
	kept := spec.summary(isOption)
	kept.ImagePullPolicy, kept.PodTemplate = clip(spec.ImagePullPolicy), spec.PodTemplate.summary()
	if spec.ServiceAccount != nil {
		kept.ServiceAccount = new(clip(*spec.ServiceAccount))
	}
	kept.JobManager.addPods(&spec.JobManager)
	kept.TaskManager.addPods(&spec.TaskManager)
	if len(kept.PodTemplate.JSON())+len(kept.JobManager.PodTemplate.JSON())+len(kept.TaskManager.PodTemplate.JSON()) > maxSummaryTemplate {
		unreadable := PodTemplate{source: span{json: []byte("[]")}}
		kept.PodTemplate, kept.JobManager.PodTemplate, kept.TaskManager.PodTemplate = unreadable, unreadable, unreadable
		kept.FlinkConfiguration.LeftOut = kept.FlinkConfiguration.LeftOut.allButLocations()
	}
	return summary.WithRunSpec(kept)
}

func (p *Process) addPods(from *Process) {
	p.Resource = Allowance{CPU: clipScalar(from.CPU()), Memory: clipScalar(from.Memory())}
	p.PodTemplate = from.PodTemplate.summary()
}

// summary keeps the configuration keys for which keep is true.
func (s *Spec) summary(keep func(key string) bool) *Spec {
	if s == nil {
		return nil
	}
	summary := &Spec{
		FlinkVersion: clip(s.FlinkVersion), Mode: clip(s.Mode), DeploymentName: clip(s.DeploymentName), Image: clip(s.Image), RestartNonce: s.RestartNonce,
		EMRReleaseLabel: clip(s.EMRReleaseLabel), ExecutionRoleARN: clip(s.ExecutionRoleARN),
		JobManager:         Process{Replicas: s.JobManager.Replicas, HighAvailabilityEnabled: s.JobManager.HighAvailabilityEnabled, StorageDir: clip(s.JobManager.StorageDir)},
		TaskManager:        Process{Replicas: s.TaskManager.Replicas},
		FlinkConfiguration: s.FlinkConfiguration.summary(keep),
	}
	if s.Job != nil {
		job := *s.Job
		job.JarURI, job.EntryClass, job.Args = nil, "", nil
		job.InitialSavepointPath = clip(redact.Value("spec.job.initialSavepointPath", job.InitialSavepointPath))
		summary.Job = &job
	}
	return summary
}

func (c Configuration) summary(keep func(key string) bool) Configuration {
	var left LeftOut
	var kept Entries
	size := 0
	for _, e := range c.Entries {
		const overhead = 64
		switch {
		case !keep(e.Key):
			left.holds = keep
		case size > 2*maxSummaryConfig || (size > maxSummaryConfig && !locatesState(e.Key)):
		case len(e.Text) > maxSummaryConfig/2 || redact.Value(e.Key, e.Text) != e.Text:
			left.keys, size = append(left.keys, shared(e.Key)), size+overhead
			left.long = left.long || len(e.Text) > maxSummaryConfig/2
		default:
			e.Key = shared(e.Key)
			kept, size = append(kept, e), size+len(e.Text)+overhead
		}
	}
	c.Entries = slices.Clip(slices.Clone(kept))
	switch {
	case size > 2*maxSummaryConfig:
		c.LeftOut = anything
	case size > maxSummaryConfig:
		c.LeftOut = left.allButLocations()
	case left.holds != nil || left.keys != nil:
		c.LeftOut = &LeftOut{holds: keep, keys: left.keys, long: left.long}
	}
	return c
}

// LeftOut says which configuration keys a summary cannot answer for.
type LeftOut struct {
	// holds is true of the kind of key that the summary keeps, and keys are those of that kind that it lacks.
	holds func(key string) bool
	keys  []string
	// tooLarge marks the summary of a resource that cannot be summed up.
	tooLarge bool
	// long says that one of the keys was left out for the length of its value.
	long bool
}

var anything = &LeftOut{holds: func(string) bool { return false }, tooLarge: true}

// allButLocations is for a summary that is too large, and still knows where the state is kept.
// The index of those places is built from summaries alone.
func (l *LeftOut) allButLocations() *LeftOut {
	switch {
	case l == nil:
		return &LeftOut{holds: locatesState, tooLarge: true}
	case l.tooLarge:
		return l
	}
	return &LeftOut{holds: locatesState, keys: l.keys, tooLarge: true}
}

// Has reports whether the resource may have a value for key that its summary lacks.
func (l *LeftOut) Has(key string) bool {
	return l != nil && (!l.holds(key) || slices.Contains(l.keys, key))
}

// TooLarge reports whether r is a summary that had to leave out more than configuration keys.
func (r *Resource) TooLarge() bool {
	spec := r.RunSpec()
	return spec != nil && spec.FlinkConfiguration.LeftOut != nil && spec.FlinkConfiguration.LeftOut.tooLarge
}

// Cut reports whether r is a summary that lacks some of Flink's options for their size.
func (r *Resource) Cut() bool {
	spec := r.RunSpec()
	return r.TooLarge() || (spec != nil && spec.FlinkConfiguration.LeftOut != nil && spec.FlinkConfiguration.LeftOut.long)
}

func isOption(key string) bool {
	return redact.Declared(key) != nil || slices.Contains(redact.Endpoints, key)
}

func locatesState(key string) bool {
	return isOption(key) && (strings.HasPrefix(key, "high-availability") || strings.HasPrefix(key, "recovery.") ||
		(strings.HasSuffix(key, "dir") && strings.Contains(key, "point")) || strings.HasSuffix(key, "job-id") || strings.HasSuffix(key, ".endpoint"))
}

// shared is the option table's own copy of a key.
func shared(key string) string {
	if o := redact.Declared(key); o != nil {
		return o.Spellings[slices.Index(o.Spellings, key)]
	}
	return key
}

func clip(text string) string {
	if len(text) > maxSummaryText {
		return strings.Clone(text[:maxSummaryText])
	}
	return text
}

func clipScalar(s Scalar) Scalar { return Scalar{Text: clip(s.Text), Set: s.Set} }

func (r RecordedSpec) summarised(keep func(key string) bool) RecordedSpec {
	recorded := r.Decode()
	if recorded.Spec == nil {
		return RecordedSpec{}
	}
	recorded.Spec = recorded.Spec.summary(keep)
	return RecordedSpec{summary: &recorded}
}

// statusSummary keeps the recorded specs that are read while another resource is judged.
func (r *Resource) statusSummary() Status {
	status, whole := r.Status, r.Status.Reconciliation
	kept := Reconciliation{RollsBack: whole.RollsBack, Timestamp: whole.Timestamp, stable: whole.Stable()}
	_, isChild := r.BlueGreenParent()
	switch {
	case isChild || r.Kind == KindSessionJob: // for when its blue/green parent or its cluster changes
		kept.LastReconciledSpec = whole.LastReconciledSpec.summarised(isOption)
		if kept.LastStableSpec = kept.LastReconciledSpec; !kept.stable {
			kept.LastStableSpec = whole.LastStableSpec.summarised(isOption)
		}
	case r.Kind == KindDeployment && r.Spec != nil && r.Spec.Job == nil: // its jobs are stopped under its operator settings
		kept.LastReconciledSpec = whole.LastReconciledSpec.summarised(isOperatorSetting)
	}
	status.Reconciliation = kept
	return status
}

func isOperatorSetting(key string) bool { return strings.HasPrefix(key, "kubernetes.operator.") }
