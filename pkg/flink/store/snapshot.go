package store

import (
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

// Snapshot is a checkpoint or savepoint in storage.
type Snapshot struct {
	// Dir holds its metadata File, which was last changed at Written.
	Dir, File string
	Written   time.Time
	// Snapshot is nil if Flink could not read the file, and Damage then says why.
	Snapshot *snapshot.Snapshot
	Damage   error
	// Archived says that the file need only be restored from an archive storage class.
	Archived bool
}

// String names the snapshot in a message, with its time and size.
func (s *Snapshot) String() string {
	about := FormatTime(s.Written)
	if s.Snapshot != nil {
		about += ", " + humanize.IBytes(uint64(s.Snapshot.Size()))
	}
	return redact.Quote(s.Dir) + " (" + about + ")"
}

// Resembles reports whether two snapshots could be one job's: an operator with state in one is in the other.
// That proves nothing, as jobs that run the same code have the same operators.
func (s *Snapshot) Resembles(other *Snapshot) bool {
	if s.Snapshot == nil || other.Snapshot == nil {
		return true
	}
	ids := map[snapshot.ID]bool{}
	for _, o := range other.Snapshot.Operators {
		ids[o.ID] = true
	}
	return slices.ContainsFunc(s.Snapshot.Operators, func(o snapshot.Operator) bool { return o.HasAnyState && ids[o.ID] })
}

// FormatTime writes a time as `fix --before` reads it.
func FormatTime(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// Between says how much time lies between two snapshots, as in "3h 20min".
func Between(earlier, later *Snapshot) string {
	gap := later.Written.Sub(earlier.Written).Round(time.Second)
	units := []time.Duration{24 * time.Hour, time.Hour, time.Minute, time.Second}
	for i, unit := range units[:len(units)-1] {
		if gap < unit {
			continue
		}
		text := value.FormatDuration(gap.Truncate(unit))
		if rest := (gap % unit).Truncate(units[i+1]); rest > 0 {
			text += " " + value.FormatDuration(rest)
		}
		return text
	}
	return value.FormatDuration(gap)
}

// Gaps are the files of a snapshot that a restore could not read.
type Gaps struct {
	// Missing files are absent or too short. Archived ones must first be restored from an archive storage class.
	Missing, Archived []string
}

// Fault says why Flink could not restore the snapshot, to follow its name. It is empty if the snapshot is whole.
func (s *Snapshot) Fault(gaps Gaps) string {
	files, are := gaps.Missing, "missing or cut short"
	if len(files) == 0 {
		files, are = gaps.Archived, "in an archive storage class"
	}
	switch {
	case s.Damage != nil:
		return fmt.Sprintf("is of no use, as Flink cannot read its _metadata: %v", s.Damage)
	case len(files) == 0:
		return ""
	}
	dir, name := path.Split(files[0])
	return fmt.Sprintf("needs files that are %s (%d of %d), such as %s in %s", are, len(files), len(s.Snapshot.Files), redact.Plain(name), redact.Quote(dir))
}

// OnlyArchived reports whether the snapshot is whole again once its files are restored from their archive.
func (s *Snapshot) OnlyArchived(gaps Gaps) bool {
	return s.Archived || (len(gaps.Archived) > 0 && len(gaps.Missing) == 0)
}
