package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/sample"
)

// runJob sets the time of preflight --run-job beside that of a real restore of the same job on a MiniCluster.
// The image is in the cache, as the jars of the restore are on disk. Both JVMs are tuned for a quick start.
func (b *bench) runJob(ctx context.Context) (err error) {
	job, err := startWideJob(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, job.Close()) }()
	reference, err := b.pushWideJob(ctx, job)
	if err != nil {
		return err
	}
	dir, err := b.manifests("run-job", 1, func(int) sample.Object {
		return sample.Edited(sample.Small("job"), func(o sample.Object) {
			sample.At(o, "spec")["image"] = reference
			delete(sample.At(o, "spec", "flinkConfiguration"), "pipeline.max-parallelism")
			spec := sample.At(o, "spec", "job")
			spec["jarURI"], spec["entryClass"], spec["args"], spec["parallelism"] = "local:///opt/flink/usrlib/job.jar", "Steps", job.steps, wideParallelism
		})
	})
	if err != nil {
		return err
	}
	if err := os.Setenv("FLINK_GUARD_CACHE", filepath.Join(b.dir, "cache-run-job")); err != nil {
		return err
	}
	// The image has no S3 plugin, which is denied. This first run fills the cache, and shows that the job is run.
	preflight := b.command("flink-guard", "preflight", "--no-storage", "--run-job", "--notes", "--state", job.savepoint, dir).exiting(1)
	if said, _ := exec.CommandContext(ctx, preflight.args[0], preflight.args[1:]...).CombinedOutput(); !strings.Contains(string(said), "all state maps to an operator") {
		return fmt.Errorf("preflight did not map the state:\n%s", said)
	}

	args := []string{"execution.savepoint.path=" + job.savepoint}
	for key, value := range job.config {
		args = append(args, key+"="+value)
	}
	restore := command{args: job.Command("Restores", append(append(args, "--"), job.steps...)...)}
	took, err := compare(b.slowRounds(), preflight.wallTime(ctx, "preflight"), restore.wallTime(ctx, "restore"))
	if err != nil {
		return err
	}
	b.report.ratio("`preflight --run-job` of that job, against its restore on a MiniCluster", took["preflight"], took["restore"], 0.5)
	return nil
}

// pushWideJob gives the reference of an image with Flink's jars and the job's.
func (b *bench) pushWideJob(ctx context.Context, job *wideJob) (string, error) {
	base, err := b.pushFlink(ctx, wideRelease)
	if err != nil {
		return "", err
	}
	jar, err := b.file("wide/opt/flink/usrlib/job.jar", nil)
	if err != nil {
		return "", err
	}
	if err := job.WriteStepsJar(jar); err != nil {
		return "", err
	}
	layer := filepath.Join(b.dir, "wide.tar")
	if err := controlplane.Run(exec.CommandContext(ctx, "tar", "-cf", layer, "-C", filepath.Join(b.dir, "wide"), "opt")).Err(); err != nil {
		return "", err
	}
	_, _, err = b.command("crane", "append", "--base", base, "--new_layer", layer, "--new_tag", base+"-job").run(ctx)
	return base + "-job", err
}
