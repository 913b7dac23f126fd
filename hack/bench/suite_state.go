package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/test/sample"
)

const (
	wideRelease     = "1.20.1"
	wideOperators   = 40
	wideParallelism = 4
)

// wideJob is a job of many stateful operators that has run on real Flink, with its savepoint.
type wideJob struct {
	*flinkprobe.Probe
	steps     flinkprobe.Steps
	config    map[string]string
	savepoint string // lasts until Close
}

func startWideJob(ctx context.Context) (*wideJob, error) {
	release, err := flinkprobe.Named(wideRelease)
	if err != nil {
		return nil, err
	}
	job := &wideJob{steps: flinkprobe.Steps{"source in p=1", "pace pace p=1"}, config: map[string]string{
		"parallelism.default": fmt.Sprint(wideParallelism), "taskmanager.numberOfTaskSlots": fmt.Sprint(wideParallelism),
	}}
	for i := range wideOperators / 4 { // a task for each subtask of each chain: more would starve a small machine
		job.steps = append(job.steps, fmt.Sprint("count count-", i), fmt.Sprint("buffer a-", i), fmt.Sprint("buffer b-", i), fmt.Sprint("buffer c-", i))
	}
	if job.Probe, err = flinkprobe.Start(ctx, release); err != nil {
		return nil, err
	}
	outcome, err := job.RunSteps(job.config, job.steps, flinkprobe.CanonicalSavepoint)
	if err != nil {
		return nil, errors.Join(err, job.Close())
	}
	job.savepoint = strings.TrimPrefix(outcome.Snapshot, "file:")
	return job, nil
}

// state sets the time of flink-guard state beside that of Flink's own loader, and takes its memory on a huge file.
func (b *bench) state(ctx context.Context) (err error) {
	job, err := startWideJob(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, job.Close()) }()
	took, err := compare(b.rounds,
		b.command("flink-guard", "state", job.savepoint).wallTime(ctx, "state"),
		command{args: job.Command("Metadata", job.savepoint)}.wallTime(ctx, "loader"))
	if err != nil {
		return err
	}
	b.report.ratio(fmt.Sprintf("`state` of %d stateful operators at parallelism %d, against Flink's loader", wideOperators, wideParallelism), took["state"], took["loader"], 0.1)

	huge := filepath.Join(b.dir, "_metadata")
	defer os.Remove(huge)
	if err := writeHugeMetadata(huge); err != nil {
		return err
	}
	peak, err := b.peakMemoryOfState(ctx, huge)
	if err != nil {
		return err
	}
	b.report.memory("`state` of a 1 GiB `_metadata`", peak, 64)
	return b.findingState(ctx, filepath.Join(job.savepoint, "_metadata"))
}

// findingState checks that listing and restoring follow the size of a fleet. Its jobs share a directory, which is the hard case.
func (b *bench) findingState(ctx context.Context, metadataFile string) error {
	metadata, err := os.ReadFile(metadataFile)
	if err != nil {
		return err
	}
	fleet := func(name string, n int) (checkpoints, manifests string, err error) {
		checkpoints = filepath.Join(b.dir, "checkpoints-"+name)
		jobID := func(i int) string { return fmt.Sprintf("%06x%026x", i+1, 0) }
		for i := range n {
			if _, err := b.file(fmt.Sprintf("checkpoints-%s/%s/chk-7/_metadata", name, jobID(i)), metadata); err != nil {
				return "", "", err
			}
		}
		manifests, err = b.manifests("backup-"+name, n, func(i int) sample.Object {
			o := sample.Small(fmt.Sprint("job-", i))
			sample.Config(o)["execution.checkpointing.dir"], sample.Config(o)["execution.checkpointing.savepoint-dir"] = "file://"+checkpoints, "file://"+checkpoints
			o["status"] = sample.Object{"jobStatus": sample.Object{"jobId": jobID(i)}, "reconciliationStatus": sample.Object{"lastStableSpec": "{}"}}
			return o
		})
		return checkpoints, manifests, err
	}
	return errors.Join(
		b.grow("`state` of a folder of checkpoints", 200, func(name string, n int) (contender, error) {
			checkpoints, _, err := fleet("list-"+name, n)
			return b.command("flink-guard", "state", checkpoints).cpuTime(ctx, name), err
		}),
		b.grow("`fix --restore` of jobs that share a directory", 200, func(name string, n int) (contender, error) {
			_, manifests, err := fleet("restore-"+name, n)
			return b.command("flink-guard", "fix", "--restore", "--diff", manifests).cpuTime(ctx, name), err
		}))
}

// writeHugeMetadata writes a file of format 3 in which every subtask has just as much keyed state as still lies inline.
func writeHugeMetadata(path string) error {
	const operators, subtasks, inline = 512, 103, 20 << 10
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w, state := bufio.NewWriterSize(file, 1<<20), make([]byte, inline)
	write := func(fields ...any) {
		for _, field := range fields {
			_ = binary.Write(w, binary.BigEndian, field) // Flush reports the error
		}
	}
	write([]int32{0x4960672D, 3}, int64(1), []int32{0, operators})
	for operator := range int64(operators) {
		write([]int64{0, operator}, []int32{subtasks, subtasks}, byte(0), int32(subtasks))
		for subtask := range int32(subtasks) {
			write([]int32{subtask, 0, 0}, byte(7), []int32{subtask, 1}, int64(0)) // a canonical handle of one key group
			write(byte(1), uint16(0), int32(inline), state)
			write(byte(0), []int32{0, 0}) // no raw state, and nothing in flight
		}
	}
	return errors.Join(w.Flush(), file.Close())
}

// peakMemoryOfState looks while the command waits for its output, which overfills a pipe, to be read.
// The figure that the kernel gives at its exit would include the memory of this process.
func (b *bench) peakMemoryOfState(ctx context.Context, path string) (uint64, error) {
	cmd := exec.CommandContext(ctx, b.programs["flink-guard"], "state", "-o", "json", path)
	output, err := cmd.StdoutPipe()
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	_, readErr := output.Read(make([]byte, 1))
	peak, peakErr := (&server{pid: cmd.Process.Pid}).peakMemory()
	_, copyErr := io.Copy(io.Discard, output)
	return peak, errors.Join(readErr, peakErr, copyErr, cmd.Wait())
}
