package jar

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

const (
	answerFile = "answer.jsonl"
	maxLog     = 1 << 20
	// lastWithFence is the last Java that has a security manager.
	lastWithFence = 23
)

// The folders inside a run's own. Only the first may be written while operators open.
const (
	tmpDir     = "tmp"
	homeDir    = "home"
	confDir    = "conf"
	pluginsDir = "plugins"
)

// probe is one run of the Java program in probe/.
type probe struct {
	*Job
	dir     string
	java    java
	classes string
	// python is the interpreter for a Python job, unless the pod's own is used.
	python string
	log    io.Writer
}

func prepare(ctx context.Context, job *Job, dir string) (p *probe, err error) {
	p = &probe{Job: job, dir: dir}
	if job.Log != nil {
		p.log = &boundedLog{to: job.Log, room: maxLog}
	}
	if p.java, err = findJava(ctx); err != nil {
		return nil, err
	}
	if p.python, err = p.findPython(ctx); err != nil {
		return nil, err
	}
	if err := p.layOut(); err != nil {
		return nil, err
	}
	p.classes, err = p.compile(ctx)
	return p, err
}

func (p *probe) in(name ...string) string { return filepath.Join(p.dir, filepath.Join(name...)) }

// layOut makes the folders in which Flink looks for its configuration and its plugins.
func (p *probe) layOut() error {
	var errs []error
	for _, name := range []string{tmpDir, homeDir, confDir, pluginsDir} {
		errs = append(errs, os.Mkdir(p.in(name), 0o700))
	}
	for i, plugin := range p.Plugins {
		folder := p.in(pluginsDir, strconv.Itoa(i))
		errs = append(errs, os.Mkdir(folder, 0o700))
		for _, jar := range absolute(plugin...) {
			errs = append(errs, os.Symlink(jar, filepath.Join(folder, filepath.Base(jar))))
		}
	}
	return errors.Join(append(errs, p.writeConfig())...)
}

// openedPackages are those of java.base that Flink's own configuration opens to reflection.
var openedPackages = []string{
	"java.io", "java.lang", "java.lang.reflect", "java.net", "java.nio", "java.text", "java.time", "java.util",
	"java.util.concurrent", "java.util.concurrent.atomic", "java.util.concurrent.locks", "sun.net.util", "sun.nio.ch",
}

func (p *probe) commandLine(answer string) []string {
	args := slices.Clone(quickStart)
	for _, name := range openedPackages {
		args = append(args, "--add-opens=java.base/"+name+"=ALL-UNNAMED")
	}
	flags, _ := p.jvmOptions()
	args = append(args, flags...)
	// The probe's fence is a security manager. Older and newer ones do not start with this option.
	if 18 <= p.java.version && p.java.version <= lastWithFence {
		args = append(args, "-Djava.security.manager=allow")
	}
	if !p.InPod {
		args = append(args, "-Duser.home="+p.in(homeDir))
	}
	return append(args, "-Djava.io.tmpdir="+p.in(tmpDir), "-cp", joinPaths(append(p.classpath(), p.classes)), "flinkguard.Probe", answer)
}

func (p *probe) command(ctx context.Context, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.java.path, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = p.environment(), p.log, p.log
	if !p.InPod {
		cmd.Dir = p.in(homeDir)
	}
	cmd.WaitDelay = time.Second // for children that hold on to its output
	ownProcessGroup(cmd)
	return cmd
}

// run always gives an error, which says how java ended. It counts only if the answer is not complete.
func (p *probe) run(ctx context.Context, answer string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go stopOnceDone(ctx, answer, stop)
	cmd := p.command(ctx, p.commandLine(answer))
	// The pipe stays open, as the probe takes its closing for a sign that we are gone.
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("java did not start: %w", err)
	}
	go func() { _, _ = stdin.Write(p.question()) }() // if this fails there is no answer, which is reported
	_ = cmd.Wait()
	_ = killProcessGroup(cmd)
	return fmt.Errorf("java ended (%s)", cmd.ProcessState)
}

// stopOnceDone is for a JVM that has answered and does not end, as it may not while a native library has threads.
func stopOnceDone(ctx context.Context, answer string, stop func()) {
	for second := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-second:
			if a, _ := parseAnswer(answer); a.done {
				stop()
			}
		}
	}
}

// boundedLog drops what it has no room for, so that the job neither blocks nor fills the disk.
type boundedLog struct {
	to   io.Writer
	room int
}

func (l *boundedLog) Write(p []byte) (int, error) {
	if kept := min(len(p), l.room); kept > 0 {
		l.room -= kept
		_, _ = l.to.Write(p[:kept])
	}
	return len(p), nil
}
