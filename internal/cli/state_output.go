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

	"github.com/flink-guard/flink-guard/internal/report"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
)

// stateJSON is the output of `state -o json`. What the file does not record is null.
type stateJSON struct {
	Format       int               `json:"format"`
	Time         time.Time         `json:"time"`
	CheckpointID int64             `json:"checkpointId"`
	Kind         *snapshot.Kind    `json:"kind"`
	Type         *string           `json:"type"`
	Backend      *snapshot.Backend `json:"backend"`
	Incremental  bool              `json:"incremental"`
	Changelog    bool              `json:"changelog"`
	Size         int64             `json:"size"`
	MasterStates []string          `json:"masterStates"`
	Operators    []operatorJSON    `json:"operators"`
}

type operatorJSON struct {
	ID                  snapshot.ID `json:"id"`
	Name                *string     `json:"name"`
	UID                 *string     `json:"uid"`
	Parallelism         int         `json:"parallelism"`
	MaxParallelism      int         `json:"maxParallelism"`
	HasKeyedState       bool        `json:"hasKeyedState"`
	HasAnyState         bool        `json:"hasAnyState"`
	Size                int64       `json:"size"`
	HasCoordinatorState bool        `json:"hasCoordinatorState"`
	HasInFlightData     bool        `json:"hasInFlightData"`
	FullyFinished       bool        `json:"fullyFinished"`
	Subtasks            int         `json:"subtasks"`
	FinishedSubtasks    int         `json:"finishedSubtasks"`
	OperatorStateNames  []string    `json:"operatorStateNames"`
}

func nullIfEmpty[T ~string](text T) *T {
	if text == "" {
		return nil
	}
	return &text
}

func writeStateJSON(w io.Writer, s *snapshot.Snapshot, written time.Time) error {
	out := stateJSON{
		Format: s.Format, Time: written.UTC(), CheckpointID: s.CheckpointID, Kind: nullIfEmpty(s.Kind), Type: nullIfEmpty(s.Type), Backend: nullIfEmpty(s.Backend),
		Incremental: s.Incremental, Changelog: s.Changelog, Size: s.Size(), MasterStates: s.MasterStates,
	}
	for _, o := range s.Operators {
		out.Operators = append(out.Operators, operatorJSON{
			ID: o.ID, Name: nullIfEmpty(o.Name), UID: nullIfEmpty(o.UID), Parallelism: o.Parallelism, MaxParallelism: o.MaxParallelism,
			HasKeyedState: o.HasKeyedState, HasAnyState: o.HasAnyState, Size: o.Size, HasCoordinatorState: o.HasCoordinatorState,
			HasInFlightData: o.HasInFlightData, FullyFinished: o.Finished, Subtasks: o.Subtasks, FinishedSubtasks: o.FinishedSubtasks,
			OperatorStateNames: o.StateNames,
		})
	}
	return report.WriteJSON(w, out)
}

func writeStateText(w io.Writer, s *snapshot.Snapshot, written time.Time) error {
	buffered := bufio.NewWriter(w)
	table := tabwriter.NewWriter(buffered, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Kind:\t%s\n", describeKind(s))
	fmt.Fprintf(table, "Time:\t%s\n", store.FormatTime(written))
	fmt.Fprintf(table, "Checkpoint id:\t%d\n", s.CheckpointID)
	fmt.Fprintf(table, "Format:\t%d (Flink %s)\n", s.Format, s.WrittenBy())
	fmt.Fprintf(table, "Backend:\t%s\n", describeBackend(s))
	fmt.Fprintf(table, "Size:\t%s, %s\n", humanize.IBytes(uint64(s.Size())), describeFiles(s))
	if len(s.MasterStates) > 0 {
		fmt.Fprintf(table, "Master state:\t%s\n", cell(strings.Join(s.MasterStates, ", ")))
	}

	operators := slices.Clone(s.Operators)
	slices.SortStableFunc(operators, func(a, b snapshot.Operator) int { return cmp.Compare(b.Size, a.Size) })
	fmt.Fprintln(table, "\nID\tUID\tNAME\tPARALLELISM\tMAX\tSIZE\tSTATE")
	for _, o := range operators {
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%s\t%s\n", o.ID, cell(o.UID), cell(o.Name), o.Parallelism, o.MaxParallelism,
			humanize.IBytes(uint64(o.Size)), describeState(&o))
	}
	if s.Format < 5 && !slices.ContainsFunc(operators, func(o snapshot.Operator) bool { return o.UID != "" }) {
		fmt.Fprintln(table, "\nFlink records names and UIDs from 2.0 on. Pass the job's UIDs with --uid to see which operator is which.")
	}
	return cmp.Or(table.Flush(), buffered.Flush())
}

// cell is a name from the file, made safe and short enough for a table.
func cell(text string) string {
	const width = 60
	if short := fmt.Sprintf("%.*s", width, text); short != text {
		text = short + "..."
	}
	return redact.Printable(cmp.Or(text, "-"))
}

func describeKind(s *snapshot.Snapshot) string {
	kind := cmp.Or(string(s.Kind), "checkpoint or savepoint (the file does not say)")
	switch {
	case s.Type == "Suspend Savepoint":
		return kind + ", taken as the job stopped"
	case s.Type == "Terminate Savepoint":
		return kind + ", taken as the job stopped with drain"
	case s.Unaligned():
		return kind + ", unaligned"
	}
	return kind
}

func describeBackend(s *snapshot.Snapshot) string {
	text := string(s.Backend)
	switch {
	case s.Kind == snapshot.CanonicalSavepoint:
		return "not recorded, as a canonical savepoint is the same from all"
	case s.Backend == snapshot.UnknownBackend:
		text = "not recorded"
	case s.Backend == snapshot.RocksDB && s.Format >= 5:
		text += " or forst"
	}
	if s.Incremental {
		text += ", incremental"
	}
	if s.Changelog {
		text += ", with changelog"
	}
	return text
}

func describeFiles(s *snapshot.Snapshot) string {
	if len(s.Files) == 0 {
		return "all inside _metadata"
	}
	text := fmt.Sprintf("in _metadata and %d other files", len(s.Files))
	if s.MoreFiles {
		text += " or more"
	} else if len(s.Files) == 1 {
		text = strings.TrimSuffix(text, "s")
	}
	if slices.ContainsFunc(s.Files, func(f snapshot.File) bool { return !f.Relative }) {
		text += " (it has absolute paths, so copying the folder does not move it)"
	}
	return text
}

func describeState(o *snapshot.Operator) string {
	var parts []string
	add := func(has bool, part string) {
		if has {
			parts = append(parts, part)
		}
	}
	add(o.HasKeyedState, "keyed")
	add(len(o.StateNames) > 0, "operator ("+cell(strings.Join(o.StateNames, ", "))+")")
	add(o.HasCoordinatorState, "coordinator")
	add(o.HasInFlightData, "in-flight")
	add(o.HasAnyState && len(parts) == 0, "other")
	add(o.Finished, "finished")
	add(o.FinishedSubtasks > 0, "partly finished")
	return cmp.Or(strings.Join(parts, ", "), "none")
}
