package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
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
	preflight, image, shop, err := b.trialOfWideJob(ctx, job, "cache-run-job")
	if err != nil {
		return err
	}
	restore := restoreOf(job.Probe, "Restores", job.config, job.savepoint, job.steps)
	took, err := compare(b.slowRounds(), preflight.wallTime(ctx, "preflight"), restore.wallTime(ctx, "restore"))
	if err != nil {
		return err
	}
	b.report.ratio("`preflight --run-job` of that job, against its restore on a MiniCluster", took["preflight"], took["restore"], 0.5)
	return b.largeState(ctx, job.Probe, image, shop)
}

// trialOfWideJob also gives the image, and the classes of the large job that it holds too.
func (b *bench) trialOfWideJob(ctx context.Context, job *wideJob, cache string) (trial command, image, shop string, err error) {
	if shop, err = compileShop(ctx, job.Probe); err != nil {
		return trial, "", "", err
	}
	if image, err = b.pushJobs(ctx, job, shop); err != nil {
		return trial, "", "", err
	}
	if err := os.Setenv("FLINK_GUARD_CACHE", filepath.Join(b.dir, cache)); err != nil {
		return trial, "", "", err
	}
	trial, err = b.trialOf(ctx, image, flinkprobe.Program{EntryClass: "Steps", Args: job.steps}, "hashmap", job.savepoint)
	return trial, image, shop, err
}

// bytesOfAKey is what a key of the large job takes in a savepoint.
const bytesOfAKey = 225

// largeState does the same for one operator with much state in RocksDB, from a canonical savepoint.
func (b *bench) largeState(ctx context.Context, probe *flinkprobe.Probe, image, shop string) error {
	config := map[string]string{
		"state.backend": "rocksdb", "parallelism.default": fmt.Sprint(wideParallelism), "taskmanager.numberOfTaskSlots": fmt.Sprint(wideParallelism),
		"execution.checkpointing.interval": "10 h", "state.checkpoints.dir": "file://" + probe.TempDir(),
		"taskmanager.memory.managed.size": "1600m", "state.backend.rocksdb.use-bloom-filter": "true", // a MiniCluster's default would starve RocksDB
	}
	program := func(keys int) flinkprobe.Program {
		return flinkprobe.Program{Classpath: []string{shop}, EntryClass: "shop.Shop", Args: []string{fmt.Sprint("source keys=", keys), "large value type=bytes"}}
	}
	var trials, contenders []contender
	sizes := []int{20, 200, 1000}
	for _, megabytes := range sizes {
		savepoint, err := probe.RunProgram(config, program(megabytes*1e6/bytesOfAKey), flinkprobe.CanonicalSavepoint)
		if err != nil {
			return err
		}
		preflight, err := b.trialOf(ctx, image, program(0), "rocksdb", savepoint)
		if err != nil {
			return err
		}
		// Without an interval it ends as soon as its tasks run, and takes no checkpoint.
		untilRunning := maps.Clone(config)
		delete(untilRunning, "execution.checkpointing.interval")
		restore := restoreOf(probe, "Jars", untilRunning, savepoint, program(0).Words())
		trials = append(trials, preflight.cpuTime(ctx, fmt.Sprint(megabytes)))
		if megabytes > sizes[0] {
			contenders = append(contenders, preflight.wallTime(ctx, fmt.Sprint("preflight", megabytes)), restore.wallTime(ctx, fmt.Sprint("restore", megabytes)))
		}
	}
	took, err := compare(b.slowRounds(), contenders...)
	if err != nil {
		return err
	}
	for _, megabytes := range sizes[1:] {
		b.report.ratio(fmt.Sprintf("The same with %d MB of state in RocksDB", megabytes), took[fmt.Sprint("preflight", megabytes)], took[fmt.Sprint("restore", megabytes)], 0.1)
	}
	if took, err = compare(b.rounds, trials...); err != nil {
		return err
	}
	b.report.ratio("CPU time of `preflight --run-job` with 1000 MB, against 20 MB", took["1000"], took["20"], 1.2)
	return nil
}

func restoreOf(probe *flinkprobe.Probe, class string, config map[string]string, savepoint string, job []string) command {
	args := []string{"execution.savepoint.path=" + savepoint}
	for key, value := range config {
		args = append(args, key+"="+value)
	}
	return command{args: probe.Command(class, slices.Concat(args, []string{"--"}, job)...)}
}

// trialOf gives the command that tries a job, once a first run has filled the cache and shown that it does.
func (b *bench) trialOf(ctx context.Context, image string, job flinkprobe.Program, backend, savepoint string) (command, error) {
	dir, err := b.manifests("run-job-"+filepath.Base(savepoint), 1, func(int) sample.Object {
		return sample.Edited(sample.Small("job"), func(o sample.Object) {
			sample.At(o, "spec")["image"] = image
			config := sample.At(o, "spec", "flinkConfiguration")
			delete(config, "pipeline.max-parallelism")
			config["state.backend.type"] = backend
			spec := sample.At(o, "spec", "job")
			spec["jarURI"], spec["entryClass"], spec["args"], spec["parallelism"] = "local:///opt/flink/usrlib/job.jar", job.EntryClass, job.Args, wideParallelism
		})
	})
	if err != nil {
		return command{}, err
	}
	// The image has no S3 plugin, which is denied.
	preflight := b.command("flink-guard", "preflight", "--no-storage", "--run-job", "--notes", "--state", savepoint, dir).exiting(1)
	said, _ := exec.CommandContext(ctx, preflight.args[0], preflight.args[1:]...).CombinedOutput()
	if text := strings.Join(strings.Fields(string(said)), " "); !strings.Contains(text, "all state maps to an operator") || strings.Contains(text, "the types of the state") {
		return preflight, fmt.Errorf("preflight did not try the state:\n%s", said)
	}
	return preflight, nil
}

func compileShop(ctx context.Context, probe *flinkprobe.Probe) (string, error) {
	root, err := flinkprobe.ModuleRoot(ctx)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, "test", "flink", "testdata", "shop")
	files, _ := filepath.Glob(filepath.Join(dir, "*.java"))
	return probe.Compile(nil, append(files, filepath.Join(dir, "old", "Model.java"))...)
}

// pushJobs gives the reference of an image with Flink's jars and those of both jobs.
func (b *bench) pushJobs(ctx context.Context, job *wideJob, shop string) (string, error) {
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
	if err := controlplane.Run(exec.CommandContext(ctx, "jar", "--update", "--file", jar, "-C", shop, "shop")).Err(); err != nil {
		return "", err
	}
	layer := filepath.Join(b.dir, "wide.tar")
	if err := controlplane.Run(exec.CommandContext(ctx, "tar", "-cf", layer, "-C", filepath.Join(b.dir, "wide"), "opt")).Err(); err != nil {
		return "", err
	}
	_, _, err = b.command("crane", "append", "--base", base, "--new_layer", layer, "--new_tag", base+"-job").run(ctx)
	return base + "-job", err
}
