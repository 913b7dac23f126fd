package flinkprobe

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/flink-guard/flink-guard/internal/evidence/jar"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
)

// Steps describe a job, one operator each. java/Steps.java says how they are written.
type Steps []string

// KeptByHA is a value for high-availability. With it, a job started with the option
// FromHA finds that checkpoint of an earlier run in its HA metadata.
const (
	KeptByHA = "KeptCheckpoints"
	FromHA   = "probe.ha-checkpoint"
)

// StepsOutcome is what became of a job of Steps that worked.
type StepsOutcome struct {
	// Written names each piece of state that the job holds, and Found each that an earlier run had left for it.
	Written, Found []string
	// Snapshot is the path to restore from.
	Snapshot string
}

// Build gives the job's graph as `preflight --run-job` would, but within the probe's JVM.
func (p *Probe) Build(ctx context.Context, config map[string]string, steps Steps) (*snapshot.Graph, error) {
	result, err := p.Try(ctx, jar.Job{EntryClass: "Steps", Args: steps, Config: config, MainOnly: true})
	if err != nil {
		return nil, err
	}
	if result.Graph == nil {
		return nil, fmt.Errorf("the steps make no job: %+v", result.Failures)
	}
	return result.Graph, nil
}

// RunSteps runs the job on a loopback MiniCluster until every key has state.
func (p *Probe) RunSteps(config map[string]string, steps Steps, end Snapshot) (StepsOutcome, error) {
	return ask[StepsOutcome](p, question{Ask: "steps", About: string(end), Config: config, Steps: steps})
}

// Metadata is what Flink's own loader finds in a snapshot.
type Metadata struct {
	CheckpointID int64
	Type         string
	MasterStates []string
	Operators    []snapshot.Operator
}

// Load has Flink load the _metadata in a local folder.
func (p *Probe) Load(dir string) (Metadata, error) {
	return ask[Metadata](p, question{Ask: "metadata", About: dir})
}

// WriteStepsJar writes a job jar whose arguments are Steps.
func (p *Probe) WriteStepsJar(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(file)
	add := func(name string, content []byte) error {
		entry, err := archive.Create(name)
		if err == nil {
			_, err = entry.Write(content)
		}
		return err
	}
	errs := []error{add("META-INF/MANIFEST.MF", []byte("Manifest-Version: 1.0\nMain-Class: Steps\n"))}
	classes, _ := filepath.Glob(filepath.Join(p.dir, "Steps*.class"))
	for _, class := range classes {
		content, err := os.ReadFile(class)
		errs = append(errs, err, add(filepath.Base(class), content))
	}
	return errors.Join(append(errs, archive.Close(), file.Close())...)
}
