package preflight

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// This file is all that knows from where storage is read: with the caller's endpoints, credentials
// and disk, or in the job's own pod. reachable comes before each read, and confirmAbsence after it.

// reachable fails if the path, read from here, may be another than the one that the job reads.
// A path that the caller names has no job.
func (s *stores) reachable(ctx context.Context, job *workload.Workload, path string) error {
	switch {
	case job == nil:
		return nil
	case job.Resource.Unresolved(path):
		return fixable{errors.New("the path holds a placeholder"), "render the manifest first"}
	case storage.IsLocal(path) && !strings.HasPrefix(workload.ParseLocation(path).Path, "/"):
		return errors.New("the path is relative to a directory of the pod")
	case s.pod != nil && storage.IsLocal(path):
		_, err := s.pod.sees(job, path)
		return err
	case s.pod != nil:
		return nil
	case isS3(path) && s3Setting(job, "bucket."+workload.ParseLocation(path).Authority+".accesspoint.arn") != "":
		return fixable{errors.New("for the job, the bucket's name stands for an access point"), "use the access point's alias as the bucket's name"}
	}
	_, err := s.storage.CheckEndpoint(ctx, path, endpointOf(job, path))
	return err
}

func isS3(path string) bool { return strings.HasPrefix(workload.ParseLocation(path).Scheme, "s3") }

// endpointOf is the endpoint through which a job reaches the bucket of a path, or "" if it names none.
func endpointOf(job *workload.Workload, path string) string {
	location := workload.ParseLocation(path)
	if location.Scheme == "gs" {
		return setting(job, "storage.root.url", "gs.", "fs.gs.")
	} else if !isS3(path) {
		return ""
	}
	if strings.HasSuffix(location.Authority, "-s3alias") {
		return "s3.amazonaws.com" // only AWS has access points
	}
	for _, key := range []string{"bucket." + location.Authority + ".endpoint", "endpoint"} {
		if endpoint := s3Setting(job, key); endpoint != "" {
			return endpoint
		}
	}
	for _, name := range []string{"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"} {
		if variable, _ := pod.Of(job, workload.JobManager).Variable(name); variable.ValueFrom != nil {
			return "$" + name
		} else if variable.Value != "" {
			return variable.Value
		}
	}
	return ""
}

func s3Setting(job *workload.Workload, key string) string {
	return setting(job, key, s3Prefixes...)
}

var s3Prefixes = []string{"s3.", "s3a.", "fs.s3a.", "presto.s3.", "flink.hadoop.fs.s3a."}

// setting reads a file system's option, which Flink takes under several prefixes.
func setting(job *workload.Workload, key string, prefixes ...string) string {
	for _, prefix := range prefixes {
		if text := strings.TrimSpace(job.Config.Literal(prefix + key).Text); text != "" {
			return text
		}
	}
	return ""
}

var (
	errOtherStore = fixable{
		errors.New("the endpoint that you named has no such bucket, and may not be the one that the job uses"),
		"name the job's own endpoint, or none if it uses the public cloud",
	}
	errNotMounted = fixable{errors.New("it is not on this machine, and neither is the job's other state"), mountIt}
)

const mountIt = "run flink-guard where that volume is mounted, or give preflight a copy of the snapshot with --state"

// confirmAbsence lets an error say that a path does not exist only if it was looked for where the job would look.
func (s *stores) confirmAbsence(ctx context.Context, job *workload.Workload, path string, err error) error {
	switch {
	case job == nil || !errors.Is(err, fs.ErrNotExist):
	case s.pod != nil:
		if shared, _ := s.pod.sees(job, path); storage.IsLocal(path) && !shared {
			return fixable{errors.New("it is not in this pod, and may be in the job's"), "keep state in a bucket, or on a ReadWriteMany claim"}
		}
	case storage.IsLocal(path) && !s.mounted(ctx, job, path):
		return errNotMounted
	case !storage.IsLocal(path) && !s.sameStore(ctx, job, path):
		return errOtherStore
	}
	return err
}

// sameStore reports whether the caller's endpoint is the job's for a path. One variable names it for all buckets.
func (s *stores) sameStore(ctx context.Context, job *workload.Workload, path string) bool {
	endpoint := endpointOf(job, path)
	if same, _ := s.storage.CheckEndpoint(ctx, path, endpoint); same {
		return true
	}
	dirs := []string{storage.Dir(path)}
	onlyOne := endpoint != "" && len(s.jobs().endpoints) <= 1
	for _, dir := range job.StateDirs() {
		if isS3(dir.Text) != isS3(path) || storage.IsLocal(dir.Text) {
			continue
		}
		if endpointOf(job, dir.Text) == endpoint {
			dirs = append(dirs, dir.Text)
		} else {
			onlyOne = false
		}
	}
	// If one endpoint serves all jobs, the caller's stands for it. Otherwise it must show one of this job's buckets.
	return onlyOne || slices.ContainsFunc(dirs, func(dir string) bool { return s.reach(ctx, job, dir) == nil })
}

// mounted reports whether this machine has the volume that a job has at a local path. Any machine has a /mnt,
// so it takes Flink's own files, either beside the path or in one of the job's directories on that volume.
func (s *stores) mounted(ctx context.Context, job *workload.Workload, path string) bool {
	volumeAt := func(path string) string {
		if mount := pod.Merged(job, workload.JobManager).MountAt(workload.ParseLocation(path).Path); mount != nil {
			return mount.MountPath
		}
		return ""
	}
	dirs := []string{storage.Dir(strings.TrimSuffix(path, "/"+storage.Metadata))}
	for _, setting := range []config.Setting{config.CheckpointDir, config.SavepointDir} {
		if dir := job.Config.Get(setting); dir.IsGiven() && storage.IsLocal(dir.Text) && volumeAt(dir.Text) == volumeAt(path) {
			dirs = append(dirs, dir.Text)
		}
	}
	return slices.ContainsFunc(dirs, func(dir string) bool {
		entries, _ := s.storage.List(ctx, dir)
		return slices.ContainsFunc(entries, func(entry storage.Entry) bool {
			_, err := s.storage.Stat(ctx, dir+"/"+entry.Name+"/"+storage.Metadata)
			return err == nil || upgrade.IsJobID(entry.Name)
		})
	})
}

// withoutEntropy is a checkpoint directory as Flink spells it for metadata files, which get no random part.
func withoutEntropy(job *workload.Workload, dir string) string {
	if marker := job.Config.Literal("s3.entropy.key"); marker.IsGiven() && isS3(dir) {
		dir = strings.ReplaceAll(dir, marker.Text, "")
		bucket := store.BucketOf(dir)
		dir = bucket + strings.ReplaceAll(workload.ParseLocation(dir).Path, "//", "/")
	}
	return strings.TrimRight(strings.TrimSpace(dir), "/")
}
