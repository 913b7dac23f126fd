package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

// A server is a process that answers admission reviews over loopback HTTPS.
type server struct {
	pid int
	url string
}

// serve starts a program and waits until ready succeeds. The process is killed
// when ctx ends.
func (b *bench) serve(ctx context.Context, address string, ready func() error, program string, args ...string) (*server, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	if program == b.programs["webhook"] || program == b.programs["flink-guard"] {
		cmd.Env = append(os.Environ(), "GOGC=400", "GOMEMLIMIT=140MiB") // as the chart sets them
	}
	logs, err := os.CreateTemp(b.dir, "log-")
	if err != nil {
		return nil, err
	}
	defer logs.Close()
	cmd.Stderr = logs // a file, so that logging costs what it does in a pod and never waits for a reader
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	alive, exited := context.WithCancel(ctx)
	b.running.Go(func() {
		_ = cmd.Wait() // killed, or reported below
		exited()
	})
	if err := controlplane.Until(alive, ready); err != nil {
		said, _ := os.ReadFile(logs.Name())
		return nil, fmt.Errorf("%s did not become ready: %w\n%s", program, err, said)
	}
	return &server{pid: cmd.Process.Pid, url: "https://" + address}, nil
}

// cpu is the user and system time that the server has used, in all threads.
func (s *server) cpu() (time.Duration, error) {
	// The id that clock_getcpuclockid(3) gives; /proc counts only whole 10 ms.
	clock := int32(^s.pid<<3 | 2)
	var used unix.Timespec
	err := unix.ClockGettime(clock, &used)
	return time.Duration(used.Nano()), err
}

// peakMemory is the most resident memory that the server has ever held.
func (s *server) peakMemory() (uint64, error) {
	proc, err := procfs.NewProc(s.pid)
	if err != nil {
		return 0, err
	}
	status, err := proc.NewStatus()
	return status.VmHWM, err
}

func freeAddress() (string, error) {
	ports, err := controlplane.FreePorts(1)
	if err != nil {
		return "", err
	}
	return "127.0.0.1:" + ports[0], nil
}
