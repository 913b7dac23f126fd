// Package explain says what a resource will run, for people or as JSON. It works out no figure that a
// rule also needs. It may import internal/dryrun and what that imports.
package explain

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/flink-guard/flink-guard/internal/dryrun"
	"github.com/flink-guard/flink-guard/internal/terminal"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

const (
	unknown    = "cannot be told from these files"
	labelWidth = 14
)

// page is the text about one resource.
type page struct {
	*workload.Workload
	step    *dryrun.Step
	change  upgrade.Change
	palette terminal.Palette
	// showValues shows values that could be secret.
	showValues bool
	text       strings.Builder
}

// Page explains one step of a dry run.
func Page(step *dryrun.Step, change upgrade.Change, palette terminal.Palette, showValues bool) string {
	p := &page{Workload: change.New, step: step, change: change, palette: palette, showValues: showValues}
	p.line(palette.Paint(terminal.Bold, step.String()))
	p.line(redact.Printable(p.identity()))
	if p.Is(workload.Runnable) {
		p.rollout()
		if pin, assumed := step.AssumedPin(); assumed {
			p.row("Assuming", "the live job was given max parallelism %s when it was created; --cluster can tell", pin)
		}
		p.pods()
		p.memory(workload.TaskManager)
		p.memory(workload.JobManager)
		p.state()
		p.settings()
	}
	return p.text.String()
}

func (p *page) line(parts ...string) {
	for _, part := range parts {
		p.text.WriteString(part)
	}
	p.text.WriteByte('\n')
}

func (p *page) heading(title string) { p.line("\n", p.palette.Paint(terminal.Bold, title)) }

func (p *page) row(label, format string, args ...any) {
	p.line("  ", pad(label, labelWidth), " ", redact.Printable(fmt.Sprintf(format, args...)))
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-utf8.RuneCountInString(text)))
}

func (p *page) identity() string {
	var what string
	switch p.Shape {
	case workload.Incomplete:
		return "It lacks its spec or its job, so nothing will run."
	case workload.Snapshot:
		return p.snapshot()
	case workload.SessionCluster:
		what = "A session cluster"
	case workload.SessionJob:
		what = "A job on the session cluster " + redact.Quote(p.Spec.DeploymentName)
		if p.Host() == nil {
			return what + ", which is not here. Give its manifest too, or use --cluster."
		}
	default:
		what = "An application"
		if p.Resource.Kind == api.KindBlueGreen {
			what = "A blue/green application"
		}
	}
	version, mode := "a Flink version that "+unknown, "native"
	if p.Version.Known() {
		version = "Flink " + p.Version.String()
	}
	if p.ClusterSpec().Standalone() {
		mode = "standalone"
	}
	return fmt.Sprintf("%s: %s, in %s mode.", what, version, mode)
}

func (p *page) snapshot() string {
	what, of := "savepoint", "no job"
	if p.Spec.Checkpoint != nil {
		what = "checkpoint"
	}
	if job := p.Spec.JobReference; job != nil {
		of = redact.Plain(string(job.Kind)) + " " + redact.Quote(job.Name)
	}
	return "A " + what + " of " + of + ". It runs no pods."
}
