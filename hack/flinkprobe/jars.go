package flinkprobe

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flink-guard/flink-guard/internal/evidence/jar"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/trial"
)

// RunFor is the option that gives the milliseconds to run a Program for, if it does not say when it is ready. See java/Jars.java.
const RunFor = "probe.run-for"

// patience is ample on a busy machine.
const patience = 15 * time.Minute

// Program is a job whose classes are not the probe's.
type Program struct {
	// Classpath has jars and folders.
	Classpath  []string
	EntryClass string
	Args       []string
}

// Words are the program as java/Jars.java takes it.
func (p Program) Words() []string {
	return slices.Concat([]string{strings.Join(p.Classpath, string(os.PathListSeparator)), p.EntryClass}, p.Args)
}

// Compile compiles Java files for Java 8 into a new folder, which lasts until Close. It respells what a release has under another name.
func (p *Probe) Compile(classpath []string, files ...string) (string, error) {
	dir, err := os.MkdirTemp(p.dir, "classes")
	if err != nil {
		return "", err
	}
	respell := strings.NewReplacer()
	if !p.Release.Version().AtLeast(1, 19) {
		respell = strings.NewReplacer("api.common.functions.OpenContext", "configuration.Configuration", "OpenContext", "org.apache.flink.configuration.Configuration",
			"Duration.ofDays(", "org.apache.flink.api.common.time.Time.days(", "Duration.ofHours(", "org.apache.flink.streaming.api.windowing.time.Time.hours(")
	} else if p.Release.Version().AtLeast(2, 0) {
		respell = strings.NewReplacer("functions.source.SourceFunction", "functions.source.legacy.SourceFunction")
	}
	args := []string{"-nowarn", "-proc:none", "-source", "8", "-target", "8", "-d", dir, "-cp", strings.Join(append(slices.Clone(classpath), p.classPath), string(os.PathListSeparator))}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		args = append(args, filepath.Join(dir, filepath.Base(file)))
		if err := os.WriteFile(args[len(args)-1], []byte(respell.Replace(string(text))), 0o600); err != nil {
			return "", err
		}
	}
	_, err = ask[bool](p, question{Ask: "compile", Steps: args})
	return dir, err
}

// TempDir is the JVM's temporary folder, which lasts until Close.
func (p *Probe) TempDir() string { return p.dir }

// RunProgram runs a job on a loopback MiniCluster, and gives the path of the snapshot that it ends with.
func (p *Probe) RunProgram(config map[string]string, program Program, end Snapshot) (string, error) {
	path, err := ask[string](p, question{Ask: "jar", About: string(end), Config: config, Steps: program.Words()})
	return strings.TrimPrefix(path, "file:"), err
}

// Job is a program as package jar takes it, on this release.
func (p *Probe) Job(ctx context.Context, config map[string]string, program Program) (jar.Job, error) {
	lib, err := p.Release.Jars(ctx)
	return jar.Job{
		Classpath: lib, UserClasspath: program.Classpath, EntryClass: program.EntryClass, Args: program.Args, Config: config,
		CacheDir: p.dir, Timeout: patience,
	}, err
}

// Try is jar.Run within the probe's JVM. The job gets no variables, plugins or JVM options.
func (p *Probe) Try(ctx context.Context, job jar.Job) (*trial.Result, error) {
	base, err := p.Job(ctx, nil, Program{})
	if err != nil {
		return nil, err
	}
	job.Classpath, job.CacheDir, job.Timeout = base.Classpath, base.CacheDir, base.Timeout
	return jar.RunIn(ctx, job, func(classes string, asked []byte, answer string) error {
		if err := os.WriteFile(answer+".question", asked, 0o600); err != nil {
			return err
		}
		_, err := ask[bool](p, question{Ask: "trial", Steps: []string{classes, answer + ".question", answer}})
		return err
	})
}

// Sample cuts the samples out of a snapshot in a local folder.
func Sample(dir string) ([]snapshot.Sample, error) {
	metadata, err := os.Open(filepath.Join(dir, "_metadata"))
	if err != nil {
		return nil, err
	}
	defer metadata.Close()
	return snapshot.Cut(metadata, func(file snapshot.File) (io.ReadSeekCloser, error) {
		if file.Relative {
			return os.Open(filepath.Join(dir, file.Path))
		}
		return os.Open(strings.TrimPrefix(file.Path, "file:"))
	})
}
