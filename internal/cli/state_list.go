package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/flink-guard/flink-guard/internal/dryrun"
	"github.com/flink-guard/flink-guard/internal/evidence/jar"
	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/internal/preflight"
	"github.com/flink-guard/flink-guard/internal/report"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

// storageEvidence reads storage as preflight does, and shows its progress likewise.
func storageEvidence(cmd *cobra.Command) (*preflight.Preflight, error) {
	options, err := (&preflightFlags{noImage: true, timeout: jar.DefaultTimeout}).options(cmd)
	return preflight.New(options), err
}

func (f *stateFlags) listFolder(cmd *cobra.Command, dir string) error {
	evidence, err := storageEvidence(cmd)
	if err != nil {
		return err
	}
	defer evidence.Close()
	listed, err := evidence.List(cmd.Context(), dir)
	if err != nil {
		return err
	} else if len(listed) == 0 {
		return fmt.Errorf("%w, nor in any folder below", storage.ErrNoMetadata)
	}
	return f.writeList(cmd, listed)
}

func (f *stateFlags) listJob(cmd *cobra.Command) error {
	run, err := f.loadJob(cmd)
	if err != nil {
		return err
	}
	evidence, err := storageEvidence(cmd)
	if err != nil {
		return err
	}
	defer evidence.Close()
	evidence.Among(run.Jobs)
	job := run.Resolve(run.Steps[0].Resource)
	if !job.Is(workload.Jobs) {
		return fmt.Errorf("%s runs no job; name one of its session jobs", job.Resource.Ref())
	}
	listed, open, err := evidence.ListOf(cmd.Context(), job)
	if err != nil {
		return fmt.Errorf("%s: %w", job.Resource.Ref(), err)
	}
	for _, dir := range open {
		say(cmd, "%s has more snapshots, which may be this job's or another's; give state that path to list them", redact.Quote(dir))
	}
	if len(listed) == 0 {
		return fmt.Errorf("%s has no snapshot that is surely its own", job.Resource.Ref())
	}
	return f.writeList(cmd, listed)
}

// loadJob reads the other jobs too, as they may share its directories.
func (f *stateFlags) loadJob(cmd *cobra.Command) (*dryrun.Run, error) {
	config, namespace, err := f.kube.load()
	if err != nil {
		return nil, err
	}
	var options dryrun.Options
	if options.Guard, err = guard.Load(nil); err != nil {
		return nil, err
	}
	namespace = cmp.Or(f.namespace, namespace)
	if err := readCluster(cmd, &f.kube, config, clusterScope{namespaces: []string{namespace}, kinds: api.RunningKinds}, &options); err != nil {
		return nil, err
	}
	kind, name := api.Kind(""), f.job
	if word, rest, typed := strings.Cut(f.job, "/"); typed && kindNamed(word) != "" {
		kind, name = kindNamed(word), rest
	}
	named := slices.DeleteFunc(slices.Clone(options.Fleet.Resources), func(r *api.Resource) bool {
		return r.Metadata.Namespace != namespace || r.Metadata.Name != name || (kind != "" && r.Kind != kind)
	})
	switch {
	case len(named) > 1:
		return nil, fmt.Errorf("several resources have that name; say which, as in --job %s/%s", strings.ToLower(string(named[0].Kind)), name)
	case len(named) == 0 && len(options.Fleet.Unreadable) > 0:
		return nil, options.Fleet.Unreadable[0]
	case len(named) == 0:
		return nil, fmt.Errorf("there is no job %s in namespace %s", redact.Quote(f.job), redact.Quote(namespace))
	}
	return dryrun.Live(cmd.Context(), named, options), nil
}

func (f *stateFlags) writeList(cmd *cobra.Command, listed []preflight.Listed) error {
	if len(f.uids) > 0 {
		say(cmd, "--uid has no effect on a list")
	}
	if f.output == "json" {
		return writeListJSON(cmd.OutOrStdout(), listed)
	}
	return writeListText(cmd.OutOrStdout(), listed)
}

// listedJSON is one snapshot in a list. What is not known is null.
type listedJSON struct {
	Path    string         `json:"path"`
	Time    time.Time      `json:"time"`
	Kind    *snapshot.Kind `json:"kind"`
	JobID   *string        `json:"jobId"`
	Size    *int64         `json:"size"`
	Whole   *bool          `json:"whole"`
	Problem string         `json:"problem,omitzero"`
}

func writeListJSON(w io.Writer, listed []preflight.Listed) error {
	var out struct {
		Snapshots []listedJSON `json:"snapshots"`
	}
	for _, l := range listed {
		j := listedJSON{Path: redact.Line(l.Path), Time: l.Written.UTC(), Kind: nullIfEmpty(l.Kind), JobID: nullIfEmpty(l.JobID), Problem: l.Problem}
		if l.Read {
			j.Size = &l.Size
		}
		if l.Whole != truth.Maybe {
			j.Whole = new(l.Whole == truth.Yes)
		}
		out.Snapshots = append(out.Snapshots, j)
	}
	return report.WriteJSON(w, out)
}

func writeListText(w io.Writer, listed []preflight.Listed) error {
	buffered := bufio.NewWriter(w)
	table := tabwriter.NewWriter(buffered, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TIME\tKIND\tJOB ID\tSIZE\tWHOLE\tPATH")
	var problems []string
	for _, l := range listed {
		size, path := "-", redact.Printable(redact.Line(l.Path))
		if l.Read {
			size = humanize.IBytes(uint64(l.Size))
		}
		whole := [...]string{truth.No: "no", truth.Maybe: "unknown", truth.Yes: "yes"}[l.Whole]
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", store.FormatTime(l.Written), cell(string(l.Kind)), cell(l.JobID), size, whole, path)
		if l.Problem != "" {
			problems = append(problems, redact.Printable(redact.Quote(l.Path)+" "+l.Problem))
		}
	}
	if len(problems) > 0 {
		fmt.Fprintf(table, "\n%s\n", strings.Join(problems, "\n"))
	}
	return cmp.Or(table.Flush(), buffered.Flush())
}
