package preflight

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/internal/evidence/image"
	"github.com/flink-guard/flink-guard/internal/evidence/jar"
	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/flink/container"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

// ownPod is the rehearsal's pod that this process runs in. It implements container.Images.
type ownPod struct {
	script *rehearsal.Script
	job    *workload.Workload
	image  *dist.Image
	// references are the images of the JobManager and the TaskManagers.
	references [2]string
	files      *jar.FileSystem
}

func newOwnPod(script *rehearsal.Script, job *workload.Workload) *ownPod {
	p := &ownPod{script: script, job: job, image: image.Live(script.Unseen)}
	for _, role := range workload.Roles {
		p.references[role.Index] = strings.TrimSpace(pod.Of(job, role).Main().Image)
	}
	return p
}

func (p *ownPod) close() {
	if p.files != nil {
		_ = p.files.Close() // What it leaves goes with the pod.
	}
}

func (p *ownPod) Image(_ context.Context, key container.ImageKey) (*dist.Image, error) {
	switch key.Reference {
	case p.references[workload.JobManager.Index]:
		return p.image, nil
	case p.references[workload.TaskManager.Index]:
		return nil, fixable{errors.New("a rehearsal pulls the TaskManagers' own image, and does not open it"), "check it with flink-guard preflight"}
	}
	return nil, lookup.ErrUnknown
}

// storage reads with the job's own settings. All that it needs of the model is worked out first, as it is called from many goroutines.
func (p *ownPod) storage(ctx context.Context, others workload.Fleet, g *graphs) *storage.Storage {
	sources := guard.Sources{Fleet: others, Images: p}
	job := workload.Resolve(p.job.Resource, sources.Evidence(ctx))
	flink, err := fileSystemsOf(job)
	flink.Log, flink.CacheDir = g.options.Log, g.cacheDir
	return storage.AsJob(storage.Job{
		S3: func(bucket string) (storage.S3Settings, bool) { return plainS3(flink.Config, bucket) },
		Flink: sync.OnceValues(func() (*jar.FileSystem, error) {
			if err == nil {
				p.files, err = jar.StartFileSystem(ctx, flink)
			}
			return p.files, err
		}),
	})
}

// fileSystemsOf is as much of a job as its file systems need.
func fileSystemsOf(w *workload.Workload) (jar.Job, error) {
	flink := jar.Job{InPod: true, Config: map[string]string{}}
	for v := range w.Config.All() {
		if v.IsSet() {
			flink.Config[v.Key] = v.Text
		}
	}
	c, outcome := container.Of(w, workload.JobManager)
	if outcome != lookup.Found {
		return flink, errors.New("the job's image is not in sight")
	}
	flink.Classpath, _ = c.JarsIn(c.Dir("lib"))
	flink.Plugins = fileSystemPlugins(c)
	return flink, nil
}

// otherS3Settings are those that may lead Flink to another store, or to other credentials.
var otherS3Settings = lazy.Regexp(`(?i)^((presto\.)?s3a?|(flink\.hadoop\.)?fs\.s3a)\..*(provider|role|accesspoint|encryption|session|proxy|ssl)|^(fs\.hdfs\.|env\.hadoop\.)|^env\.java\..*`)

func plainS3(config map[string]string, bucket string) (storage.S3Settings, bool) {
	get := func(names ...string) string {
		for _, name := range slices.Concat([]string{"bucket." + bucket + "." + names[0]}, names) {
			for _, prefix := range s3Prefixes {
				if text := strings.TrimSpace(config[prefix+name]); text != "" {
					return text
				}
			}
		}
		return ""
	}
	settings := storage.S3Settings{
		Endpoint: get("endpoint"), Region: get("endpoint.region", "region"), AccessKey: get("access.key", "access-key"), SecretKey: get("secret.key", "secret-key"),
	}
	plain := os.Getenv("HADOOP_CONF_DIR")+os.Getenv("HADOOP_HOME") == ""
	for key, text := range config {
		plain = plain && (!otherS3Settings().MatchString(key) || (strings.HasPrefix(key, "env.java.") && !strings.Contains(text, "-Daws.")))
	}
	return settings, plain
}

// sees fails for a local path unless it lies on storage that the pod shares with the job's.
func (p *ownPod) sees(job *workload.Workload, path string) (shared bool, err error) {
	jobManager := pod.Of(job, workload.JobManager)
	mount := jobManager.MountAt(workload.ParseLocation(path).Path)
	if mount == nil || slices.Contains(p.script.Unseen, mount.Name) {
		return false, fixable{errors.New("it is not on a volume that a rehearsal can share"), "keep state in a bucket, or on a ReadWriteMany claim"}
	}
	// Another node has other files.
	volume := jobManager.Volume(mount.Name)
	return slices.Contains(p.script.ReadOnly, mount.Name) && volume != nil && volume.HostPath == nil, nil
}

// knownVariables hold no secret, so their values may show in a message.
var knownVariables = lazy.Regexp(`^(FLINK_(HOME|VERSION|[A-Z]+_DIR)|JAVA_HOME|HOME|PWD|HOSTNAME)$`)

// place gives a run the pod's own files, and says what even the pod lacks.
func (p *ownPod) place(r *run, w *workload.Workload, c *container.Container) jar.Job {
	job := jar.Job{
		InPod: true, Classpath: r.Classpath, UserClasspath: r.UserClasspath, Plugins: r.Plugins, Jar: r.Jar, PythonJar: r.PythonJar,
		EntryClass: r.EntryClass, Args: r.Args, Config: r.Config, Env: map[string]string{}, Lacks: r.lacks(w, c, ""),
	}
	for name, value := range c.Env {
		if written, _ := c.Pod.Variable(name); knownVariables().MatchString(name) || (written.Value != "" && written.Value == value) {
			job.Env[name] = value
		}
	}
	differs := func(m corev1.VolumeMount) bool {
		return slices.Contains(p.script.Unseen, m.Name) || (slices.Contains(p.script.ReadOnly, m.Name) && !m.ReadOnly)
	}
	job.Lacks.Variable = func(string) bool { return c.Script() != "" }
	job.Lacks.File = func(file string) bool {
		if file == jar.Any {
			return c.Script() != "" || slices.ContainsFunc(c.Pod.Main().VolumeMounts, func(m corev1.VolumeMount) bool { return differs(m) && !madeByFlink(c, m) })
		}
		mount := c.Pod.MountAt(file)
		return c.Script() != "" || c.Mounted(file) || (mount != nil && differs(*mount))
	}
	return job
}
