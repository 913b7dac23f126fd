package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/flink-guard/flink-guard/internal/terminal"
	"github.com/flink-guard/flink-guard/test/controlplane"
)

// A scene is one thing to see. Its commands really run, and the demo fails if one turns out otherwise.
type scene struct {
	title    string
	prepare  func(context.Context, *controlplane.ControlPlane) error
	commands []command
}

type command struct {
	line    string // a call of kubectl or flink-guard; no argument holds a space
	shows   string // text that must be in the output
	refused bool
}

var scenes = []scene{
	{
		title: "A sound job is admitted, and gets the settings that are hard to add later",
		commands: []command{
			{line: "kubectl apply -f examples/application.yaml", shows: "pipeline.max-parallelism"},
			{line: `kubectl get flinkdeployment orders -o jsonpath={.spec.flinkConfiguration.pipeline\.max-parallelism}`, shows: "128"},
		},
	},
	{
		title: "A job that could not keep its state is refused, with the fix",
		commands: []command{
			{line: "kubectl apply -f examples/refused/last-state-without-ha.yaml", shows: "[last-state-without-ha]", refused: true},
		},
	},
	{
		title: "A server-side dry run gets the same verdicts, and stores nothing",
		commands: []command{
			{line: "kubectl apply --dry-run=server -f examples/refused/memory-budget.yaml", shows: "[memory-budget]", refused: true},
		},
	},
	{
		title: "A pod that could not start is refused before the operator stops anything",
		commands: []command{
			{line: "kubectl apply -f examples/refused/invalid-pod.yaml", shows: "[invalid-pod]", refused: true},
		},
	},
	{
		title: "Replacing the job from Git keeps what was filled: the generation stays 1, so nothing restarts",
		commands: []command{
			{line: "kubectl replace -f examples/application.yaml", shows: "replaced"},
			{line: "kubectl get flinkdeployment orders -o jsonpath={.metadata.generation}", shows: "1"},
		},
	},
	{
		title:   "Once the job has state, a change that would strand it is refused",
		prepare: markStable,
		commands: []command{{
			line:  `kubectl patch flinkdeployment orders --type merge -p {"spec":{"flinkConfiguration":{"pipeline.max-parallelism":"512"}}}`,
			shows: "[max-parallelism-change]", refused: true,
		}},
	},
	{
		title: "preflight opens the savepoint, and sees that a restore would fail",
		commands: []command{
			{line: "flink-guard state " + savepoint, shows: "canonical"},
			{
				line:  "flink-guard preflight examples/preflight/restore.yaml --no-image --no-storage --state " + savepoint,
				shows: "[max-parallelism-change]", refused: true,
			},
		},
	},
}

// savepoint was written by Flink 1.20.
const savepoint = "pkg/flink/snapshot/testdata/1.20.1-canonical-hashmap"

func markStable(ctx context.Context, cp *controlplane.ControlPlane) error {
	aside("(No operator runs here, so the demo writes the status of a running job.)")
	job, err := controlplane.Parse("{apiVersion: flink.apache.org/v1beta1, kind: FlinkDeployment, metadata: {name: orders}}")
	if err != nil {
		return err
	}
	return cp.MarkStable(ctx, job)
}

func tour(ctx context.Context, cp *controlplane.ControlPlane) error {
	for i, scene := range scenes {
		heading(fmt.Sprintf("%d. %s", i+1, scene.title))
		if scene.prepare != nil {
			if err := scene.prepare(ctx, cp); err != nil {
				return err
			}
		}
		for _, command := range scene.commands {
			if err := command.play(cp); err != nil {
				return err
			}
		}
		if terminal.Is(os.Stdout) {
			time.Sleep(2 * time.Second) // time to read
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	heading("To try your own manifests, run make playground.")
	return nil
}

func (c command) play(cp *controlplane.ControlPlane) error {
	args := strings.Fields(c.line)
	typed := []string{"$"}
	for _, arg := range args {
		if strings.Contains(arg, "{") {
			arg = "'" + arg + "'"
		}
		typed = append(typed, arg)
	}
	fmt.Println(palette.Paint(terminal.Cyan, strings.Join(typed, " ")))

	run := cp.CLI
	if args[0] == "kubectl" {
		run = cp.Kubectl
	}
	result := run("", args[1:]...)
	output, refused := result.Stderr+result.Stdout, result.ExitCode != 0
	for line := range strings.Lines(output) {
		style := terminal.Green
		switch {
		case strings.HasPrefix(line, "Warning:"):
			style = terminal.Yellow
		case refused:
			style = terminal.Red
		}
		fmt.Println(palette.Paint(style, strings.TrimSuffix(line, "\n")))
	}
	if refused != c.refused || !strings.Contains(output, c.shows) {
		return fmt.Errorf("expected %q, and refused to be %t", c.shows, c.refused)
	}
	return nil
}

var palette = terminal.PaletteFor(os.Stdout)

func heading(text string) { fmt.Printf("\n%s\n", palette.Paint(terminal.Bold, text)) }

func aside(text string) { fmt.Println(palette.Paint(terminal.Faint, text)) }
