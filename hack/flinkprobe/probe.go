package flinkprobe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Probe is one JVM with one Flink release. It answers one question at a time.
type Probe struct {
	Release   Release
	dir       string
	classPath string
	jvm       *exec.Cmd
	log       strings.Builder
	questions io.WriteCloser
	replies   *jsontext.Decoder
}

// Refusal is the exception with which Flink refused, and its causes, a line each.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Start installs the release if need be, compiles the probe against it and starts it.
func Start(ctx context.Context, r Release) (*Probe, error) {
	jars, err := r.Jars(ctx)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "flinkprobe")
	if err != nil {
		return nil, err
	}
	p := &Probe{Release: r, dir: dir}
	if err := p.start(ctx, strings.Join(append(jars, dir), string(os.PathListSeparator))); err != nil {
		return nil, errors.Join(fmt.Errorf("starting the probe on Flink %s: %w", r.Name, err), os.RemoveAll(dir))
	}
	return p, nil
}

func (p *Probe) start(ctx context.Context, classPath string) error {
	if err := compile(ctx, classPath, p.dir); err != nil {
		return err
	}
	p.classPath = classPath
	command := p.Command("Probe")
	p.jvm = exec.CommandContext(ctx, command[0], command[1:]...)
	p.jvm.Dir, p.jvm.Stderr = p.dir, &p.log
	var err error
	if p.questions, err = p.jvm.StdinPipe(); err != nil {
		return err
	}
	replies, err := p.jvm.StdoutPipe()
	if err != nil {
		return err
	}
	p.replies = jsontext.NewDecoder(replies)
	return p.jvm.Start()
}

func compile(ctx context.Context, classPath, dir string) error {
	root, err := ModuleRoot(ctx)
	if err != nil {
		return err
	}
	sources, _ := filepath.Glob(filepath.Join(root, "hack", "flinkprobe", "java", "*.java"))
	_, err = run(ctx, append([]string{"javac", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-nowarn", "-proc:none", "-cp", classPath, "-d", dir}, sources...)...)
	return err
}

// Command is the command line that runs one of the classes in java/ in a JVM of its own. It works until Close.
func (p *Probe) Command(class string, args ...string) []string {
	return append([]string{
		"java", "-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC",
		"--add-opens=java.base/java.util=ALL-UNNAMED", "--add-opens=java.base/java.lang=ALL-UNNAMED", "--add-opens=java.base/java.nio=ALL-UNNAMED",
		"-Djava.io.tmpdir=" + p.dir, "-cp", p.classPath, class,
	}, args...)
}

// Close ends the JVM and removes its files.
func (p *Probe) Close() error {
	_ = p.questions.Close() // its cue to exit; Wait tells if it did not
	// The native threads of RocksDB or ForSt can keep a JVM from ending.
	kill := time.AfterFunc(5*time.Second, func() { _ = p.jvm.Process.Kill() })
	err := p.jvm.Wait()
	if !kill.Stop() {
		err = nil
	} else if err != nil {
		err = fmt.Errorf("the probe on Flink %s: %w\n%s", p.Release.Name, err, &p.log)
	}
	return errors.Join(err, os.RemoveAll(p.dir))
}

type question struct {
	Ask    string            `json:"ask"`
	About  string            `json:"about,omitzero"`
	Config map[string]string `json:"config,omitzero"`
	Steps  []string          `json:"steps,omitzero"`
}

// ask gives a Refusal if Flink threw, and any other error if the probe failed.
func ask[Answer any](p *Probe, q question) (Answer, error) {
	var reply struct {
		Answer  Answer
		Refusal Refusal
		Fault   string
	}
	line, err := json.Marshal(q)
	if err == nil {
		_, err = p.questions.Write(append(line, '\n'))
	}
	if err == nil {
		err = json.UnmarshalDecode(p.replies, &reply, json.MatchCaseInsensitiveNames(true))
	}
	switch {
	case err != nil:
		return reply.Answer, fmt.Errorf("asking Flink %s: %w", p.Release.Name, err)
	case reply.Fault != "":
		return reply.Answer, fmt.Errorf("the probe on Flink %s: %s", p.Release.Name, reply.Fault)
	case reply.Refusal != "":
		return reply.Answer, reply.Refusal
	}
	return reply.Answer, nil
}
