package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/flink-guard/flink-guard/internal/fix"
	"github.com/flink-guard/flink-guard/internal/report"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
)

// sayRestorations puts the answers on standard output if that is free, and all else on standard error.
func sayRestorations(cmd *cobra.Command, jobs []*fix.Restoration, toStdout bool) {
	counts := map[fix.Outcome]int{}
	for _, job := range jobs {
		switch counts[job.Outcome]++; {
		case job.Outcome == fix.Restored && toStdout:
			fmt.Fprintln(cmd.OutOrStdout(), redact.Printable(describeRestoration(job)))
		case job.Outcome == fix.Restored:
			say(cmd, "%s", describeRestoration(job))
		case job.Outcome == fix.LeftAlone:
			say(cmd, "%s is left alone: %s", job.Item, job.Reason)
		default:
			say(cmd, "%s has no answer: %s", job.Item, job.Reason)
		}
		for _, candidate := range job.Candidates {
			say(cmd, "  candidate: %s", candidate)
		}
		for _, note := range job.Notes {
			say(cmd, "  %s: %s", job.Resource.Metadata.Name, note)
		}
	}
	if len(jobs) == 0 {
		say(cmd, "the files hold no stateful job")
	} else if len(jobs) > 1 {
		say(cmd, "of %d stateful jobs, %d have a snapshot to start from, %d need none, and %d have no answer",
			len(jobs), counts[fix.Restored], counts[fix.LeftAlone], counts[fix.NoAnswer])
	}
}

func describeRestoration(job *fix.Restoration) string {
	text := fmt.Sprintf("%s starts from %s, known by its %s", job.Item, job.Snapshot, job.Proof)
	if job.MaxParallelism > 0 {
		text += fmt.Sprintf("; max parallelism %d", job.MaxParallelism)
	}
	if job.Nonce > 0 {
		text += fmt.Sprintf("; savepointRedeployNonce %d", job.Nonce)
	}
	if job.Acknowledge != "" {
		text += "; acknowledges newer-state"
	}
	return text
}

// restorationJSON is one job in the output of `fix --restore -o json`. Its values are there only if it is restored.
type restorationJSON struct {
	Kind      api.Kind    `json:"kind"`
	Namespace string      `json:"namespace"`
	Name      string      `json:"name"`
	File      string      `json:"file"`
	Outcome   fix.Outcome `json:"outcome"`
	Reason    string      `json:"reason,omitzero"`

	Path           string      `json:"initialSavepointPath,omitzero"`
	Nonce          int64       `json:"savepointRedeployNonce,omitzero"`
	MaxParallelism int64       `json:"maxParallelism,omitzero"`
	Acknowledge    string      `json:"acknowledge,omitzero"`
	Time           time.Time   `json:"time,omitzero"`
	KnownBy        store.Proof `json:"knownBy,omitzero"`

	Notes      []string     `json:"notes"`
	Candidates []listedJSON `json:"candidates"`
}

func writeRestorationsJSON(w io.Writer, jobs []*fix.Restoration) error {
	var out struct {
		Jobs []restorationJSON `json:"jobs"`
	}
	for _, job := range jobs {
		ref := job.Resource.Ref()
		j := restorationJSON{Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, File: job.Document.File.Name, Outcome: job.Outcome, Reason: job.Reason, Notes: job.Notes}
		if job.Outcome == fix.Restored {
			j.Path, j.Time, j.KnownBy = redact.Line(job.Snapshot.Dir), job.Snapshot.Written.UTC(), job.Proof
			j.Nonce, j.MaxParallelism, j.Acknowledge = job.Nonce, job.MaxParallelism, job.Acknowledge
		}
		for _, c := range job.Candidates {
			candidate := listedJSON{Path: redact.Line(c.Dir), Time: c.Written.UTC(), JobID: nullIfEmpty(upgrade.JobIDIn(c.Dir))}
			if c.Snapshot != nil {
				candidate.Kind, candidate.Size = nullIfEmpty(c.Snapshot.Kind), new(c.Snapshot.Size())
			}
			j.Candidates = append(j.Candidates, candidate)
		}
		out.Jobs = append(out.Jobs, j)
	}
	return report.WriteJSON(w, out)
}
