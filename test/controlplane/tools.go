package controlplane

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// Result is what a finished command left. One that could not start has ExitCode -1.
type Result struct {
	Stdout, Stderr string
	ExitCode       int

	command string
}

// Err is nil if the command succeeded, and otherwise quotes its output.
func (r Result) Err() error {
	if r.ExitCode == 0 {
		return nil
	}
	return fmt.Errorf("%s: exit code %d\n%s%s", r.command, r.ExitCode, r.Stdout, r.Stderr)
}

// Run runs a command to its end.
func Run(cmd *exec.Cmd) Result {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return notStarted(cmd.String(), err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: cmd.ProcessState.ExitCode(), command: cmd.String()}
}

func notStarted(command string, err error) Result {
	return Result{Stderr: err.Error(), ExitCode: -1, command: command}
}

// Tool returns the path of one of the pinned tools of hack/tools.sh, installing it if need be.
func Tool(name string) (string, error) {
	return provideOnce(name, func() (string, error) {
		result := Run(exec.Command(Path("hack", "tools.sh"), name))
		return strings.TrimSpace(result.Stdout), result.Err()
	})
}

// BinariesVariable is the environment variable that names a folder of ready-made binaries, such as a release's.
const BinariesVariable = "FLINK_GUARD_BINARIES"

// Binary builds cmd/webhook or cmd/flink-guard into bin/, unless BinariesVariable is set, and returns its path.
func Binary(name string) (string, error) {
	if dir := os.Getenv(BinariesVariable); dir != "" {
		return filepath.Join(dir, name), nil
	}
	return provideOnce(name, func() (string, error) {
		path := Path("bin", name)
		return path, Run(exec.Command("go", "build", "-C", root(), "-tags", "kustomize_disable_go_plugin_support", "-o", path, "./cmd/"+name)).Err()
	})
}

var provided sync.Map

// provideOnce holds a file lock, because `go test` runs packages side by side and all write to bin/.
func provideOnce(name string, provide func() (string, error)) (string, error) {
	once, _ := provided.LoadOrStore(name, sync.OnceValues(func() (_ string, err error) {
		if err := os.MkdirAll(Path("bin"), 0o750); err != nil {
			return "", err
		}
		lock, err := os.Create(Path("bin", ".lock"))
		if err != nil {
			return "", err
		}
		defer func() { err = errors.Join(err, lock.Close()) }()
		if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
			return "", err
		}
		return provide()
	}))
	return once.(func() (string, error))()
}
