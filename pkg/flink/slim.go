package flink

import (
	"bytes"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/option"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

// Slim is a copy of r for caches. It aliases no input, holds no credential, and
// has only what is asked of a resource while another one is judged.
func (r *Resource) Slim() *Resource {
	slim := &Resource{APIVersion: APIVersion, Kind: r.Kind, Metadata: r.Metadata, Status: r.Status, fromFile: r.fromFile}
	slim.Metadata.Annotations = nil
	if record := r.Annotations().StateMaxParallelism; record != "" {
		slim.Metadata.Annotations = &Annotations{StateMaxParallelism: record}
	}
	recorded := r.Status.Reconciliation
	slim.Status.Reconciliation = Reconciliation{}
	spec, shape := r.RunSpec(), shapeOf(r)
	if spec == nil {
		return slim
	}
	// A job's history matters when its session cluster or blue/green parent changes.
	if _, isChild := r.BlueGreenParent(); isChild || shape == SessionJob {
		slim.Status.Reconciliation = Reconciliation{
			LastReconciledSpec: RecordedSpec{slim: recorded.LastReconciledSpec.decode().slim(isSavepointFormat)},
			LastStableSpec:     RecordedSpec{slim: recorded.LastStableSpec.decode().slim(isOption)},
		}
		if isChild { // the parent's rollbacks are judged against all of it
			slim.Status.Reconciliation.LastStableSpec = RecordedSpec{source: bytes.Clone(recorded.LastStableSpec.source), slim: recorded.LastStableSpec.slim}
		}
	}
	if shape == Application {
		return slim.WithRunSpec(spec.slim(locatesState))
	}
	kept := spec.slim(isOption)
	if shape == SessionCluster {
		kept.PodTemplate = spec.PodTemplate.mountsOnly()
		for _, role := range Roles {
			process, from := kept.Process(role), spec.Process(role)
			process.Resource, process.Resources, process.PodTemplate = from.Resource, from.Resources, from.PodTemplate.mountsOnly()
		}
	}
	return slim.WithRunSpec(kept)
}

func (s *Spec) slim(keep func(key string) bool) *Spec {
	if s == nil {
		return nil
	}
	slim := &Spec{
		FlinkVersion: s.FlinkVersion, Mode: s.Mode, Job: s.Job, DeploymentName: s.DeploymentName,
		EMRReleaseLabel: s.EMRReleaseLabel, ExecutionRoleARN: s.ExecutionRoleARN,
		JobManager:  Process{HighAvailabilityEnabled: s.JobManager.HighAvailabilityEnabled, StorageDir: s.JobManager.StorageDir},
		TaskManager: Process{Replicas: s.TaskManager.Replicas},
	}
	slim.FlinkConfiguration = s.FlinkConfiguration.Without(func(e Entry) bool { return !keep(e.Key) || IsSecretKey(e.Key) })
	slim.FlinkConfiguration.Entries = slices.Clone(slim.FlinkConfiguration.Entries) // lets the dropped entries' room go
	return slim
}

func isSavepointFormat(key string) bool { return key == string(SavepointFormat) }

func locatesState(key string) bool {
	return strings.HasPrefix(key, "high-availability") || strings.HasPrefix(key, "recovery.") ||
		strings.HasSuffix(key, "dir") || key == string(FixedJobID) || slices.Contains(s3Endpoints[:], key)
}

func isOption(key string) bool {
	return locatesState(key) || (!strings.HasPrefix(key, "env.") &&
		(option.For(operatorsOwnFlink).Lookup(key) != nil || option.For(release.Version{}).Lookup(key) != nil))
}

func (t PodTemplate) mountsOnly() PodTemplate {
	if t.source == nil {
		return t
	}
	pod := t.decode()
	pod.InitContainers = nil
	for i, container := range pod.Containers {
		pod.Containers[i] = Container{Name: container.Name, VolumeMounts: container.VolumeMounts}
	}
	for _, volume := range pod.Volumes {
		for _, source := range volume.Types() {
			volume.Sources[source] = raw("{}")
		}
	}
	return PodTemplate{slim: &pod}
}
