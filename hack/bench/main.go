// Bench measures flink-guard beside its peers and prints the tables of
// docs/performance.md. It drives the built binaries from outside, and reads
// their CPU time and memory from the kernel, so it runs on Linux only.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
	"github.com/spf13/pflag"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

// A suite measures some related rows.
type suite struct {
	name    string
	measure func(*bench, context.Context) error
}

var suites = []suite{
	{"server", (*bench).serverCPU},
	{"apiserver", (*bench).throughAPIServer},
	{"asking", (*bench).askingTheJob},
	{"preflight", (*bench).preflight},
	{"state", (*bench).state},
	{"run-job", (*bench).runJob},
	{"rehearsal", (*bench).rehearsals},
	{"check", (*bench).check},
	{"requests", (*bench).otherRequests},
	{"commands", (*bench).otherCommands},
	{"state-commands", (*bench).stateCommands},
	{"growth", (*bench).growth},
	// These fill large clusters, which takes minutes each.
	{"fleet", (*bench).fleet},
	{"memory", (*bench).hostileMemory},
	{"reporter", (*bench).reporter},
}

// bench holds the settings of a run and what it has measured so far.
type bench struct {
	programs     map[string]string // paths, by name
	dir          string            // scratch directory
	rounds       int               // samples of each contender
	slice        time.Duration     // length of one sample of a server
	tls          controlplane.Certificate
	operatorJars string // the folder with the jars of the operator's webhook, if that is a peer
	bodyFiles    []string
	report       report

	running sync.WaitGroup // processes that end with the suite that started them
}

func main() {
	log.SetFlags(log.Ltime)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	var names []string
	for _, s := range suites {
		names = append(names, s.name)
	}
	var b bench
	rows := pflag.StringSlice("rows", names, "what to measure")
	pflag.IntVar(&b.rounds, "rounds", 7, "samples of each contender; the slowest take at most 3")
	pflag.DurationVar(&b.slice, "slice", 250*time.Millisecond, "length of one sample of a server")
	pflag.StringVar(&b.operatorJars, "operator-webhook", "", "`DIR` with the jars of the operator's webhook, to measure against it (needs Java and openssl)")
	pflag.StringSliceVar(&b.bodyFiles, "body", nil, "`FILE` with a further AdmissionReview of a sound FlinkDeployment")
	bare := pflag.StringSlice("serve-bare", nil, "be the bare server: ADDRESS,CERT-DIR")
	pflag.Lookup("serve-bare").Hidden = true
	pflag.Parse()

	if len(*bare) == 2 {
		return serveBare(ctx, (*bare)[0], (*bare)[1])
	}
	for _, row := range *rows {
		if !slices.Contains(names, row) {
			return fmt.Errorf("no rows are called %q; choose from %s", row, strings.Join(names, ", "))
		}
	}
	if b.rounds < 1 {
		return errors.New("--rounds must be at least 1")
	}
	if b.operatorJars != "" {
		if os.Getenv(isolated) == "" {
			return isolate(ctx)
		}
		if err := raiseLoopback(); err != nil {
			return err
		}
	}
	return b.run(ctx, *rows)
}

func (b *bench) run(ctx context.Context, rows []string) (err error) {
	b.programs = map[string]string{}
	for name, find := range map[string]func(string) (string, error){
		"webhook": controlplane.Binary, "flink-guard": controlplane.Binary,
		"opa": controlplane.Tool, "conftest": controlplane.Tool, "kubectl": controlplane.Tool,
	} {
		if b.programs[name], err = find(name); err != nil {
			return err
		}
	}
	if b.dir, err = os.MkdirTemp("", "flink-guard-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if b.tls, err = controlplane.NewCertificate(b.dir); err != nil {
		return err
	}
	machine, err := describeMachine()
	if err != nil {
		return err
	}

	// One suite's failure does not cost the figures of the others.
	var failures []error
	start := time.Now()
	for _, s := range suites {
		if !slices.Contains(rows, s.name) || ctx.Err() != nil {
			continue
		}
		log.Println("measuring", s.name)
		scope, stopServers := context.WithCancel(ctx)
		if err := s.measure(b, scope); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", s.name, err))
		}
		stopServers()
		b.running.Wait()
	}
	fmt.Printf("%s; medians of %d rounds; %s in all.\n", machine, b.rounds, time.Since(start).Round(time.Second))
	b.report.write(os.Stdout)
	return errors.Join(failures...)
}

func describeMachine() (string, error) {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return "", err
	}
	cpus, err := proc.CPUInfo()
	if err != nil {
		return "", err
	}
	load, err := proc.LoadAvg()
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%d cores of %s, load %.1f at the start; %s", runtime.NumCPU(), cpus[0].ModelName, load.Load1, runtime.Version()), nil
}

// file writes into the scratch directory and returns the path.
func (b *bench) file(name string, content []byte) (string, error) {
	path := filepath.Join(b.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, content, 0o600)
}
