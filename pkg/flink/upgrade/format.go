package upgrade

import (
	"maps"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Backend is the state backend that wrote some state.
type Backend struct {
	Kind   workload.Backend
	Source Source
	// FromCode says that the job's code chose it over the configuration, and so will again.
	FromCode bool
}

// Backend is the backend that wrote the state. A canonical savepoint from elsewhere does not show it.
func (s State) Backend() Backend {
	declared := Backend{Kind: workload.BackendUnknown}
	if s.writer != nil {
		declared = Backend{Kind: s.writer.Backend(), Source: Declared}
	}
	measured := Backend{Source: Measured}
	if job := s.job(); job != nil && !s.starting {
		if !hasTakenOver(job) { // it was marked stable, but keeps failing on state that it did not write
			declared.Source = Estimated
			return declared
		}
		if measured.Kind = workload.Backend(job.Checkpoints.Backend); job.Checkpoints.Backend == running.OtherBackend {
			return declared
		}
	} else if meta, _ := s.Snapshot(); meta != nil && meta.Backend != snapshot.UnknownBackend {
		measured.Kind = workload.Backend(meta.Backend)
		if meta.Backend == snapshot.RocksDB && (declared.Kind == workload.BackendForSt || (s.writer == nil && s.change.New.Backend() == workload.BackendForSt)) {
			measured.Kind = workload.BackendForSt // their snapshots look the same
		}
	} else {
		return declared
	}
	measured.FromCode = s.writer != nil && measured.Kind != declared.Kind
	return measured
}

// Canonical reports whether the state is a savepoint in the format that both hashmap and rocksdb read.
func (s State) Canonical() truth.Value {
	if s.Path != "" || s.Where == Path {
		if meta, _ := s.Snapshot(); meta != nil && meta.Kind != snapshot.UnknownKind {
			return truth.Of(meta.Kind == snapshot.CanonicalSavepoint)
		}
	}
	var format config.Value
	switch {
	case s.Where == Path && !isCheckpoint(s.Path):
		return truth.Maybe
	case s.Where != Savepoint && (s.Where != Unreachable || s.Path == "" || isCheckpoint(s.Path)):
		return truth.No
	case s.Stop == TakeSavepoint:
		format = s.change.OperatorSetting(config.SavepointFormat)
	default: // it has been taken, whatever has been edited since
		if format = s.stored.Running().Config.Get(config.SavepointFormat); format.IsUnset() && s.writer != nil {
			format = s.writer.Config.Get(config.SavepointFormat)
		}
	}
	if format.IsUnknown() {
		return truth.Maybe
	}
	return truth.Of(!format.Is("native"))
}

// Version is the Flink release that wrote some state.
type Version struct {
	release.Version
	// Source is Measured if this is the oldest release that reads the format of the state's _metadata.
	Source Source
}

// oldestReader has the first release that reads each format of _metadata.
var oldestReader = map[int]release.Version{3: release.V(1, 11), 4: release.V(1, 16), 5: release.V(2, 0), 6: release.V(2, 1)}

// CannotRead reports whether a release refuses the state that a later one wrote, as a new format lies between them:
// one of _metadata, or that of operator state, which every source keeps and which changed in 1.18.
func CannotRead(reader, writer release.Version) bool {
	return slices.ContainsFunc(append(slices.Collect(maps.Values(oldestReader)), release.V(1, 18)), func(first release.Version) bool {
		return reader.Compare(first) < 0 && writer.Compare(first) >= 0
	})
}

// Version is the release that wrote the state.
func (s State) Version() Version {
	var v Version
	if s.writer != nil && s.writer.Version.Known() {
		v = Version{s.writer.Version, Declared}
		// A job that is suspended and given a new version in one update has not run with it.
		if parts := strings.SplitN(s.writer.History().ClusterInfo.FlinkVersion, ".", 3); s.Stopped && len(parts) == 3 {
			if ran, ok := release.Parse("v" + parts[0] + "_" + parts[1]); ok && ran.Compare(v.Version) < 0 {
				v.Version = ran
			}
		}
		if v.Compare(s.change.New.Version) > 0 && !s.starting {
			if job := s.job(); job != nil && !hasTakenOver(job) {
				v.Source = Estimated
			}
		}
	}
	if meta, _ := s.Snapshot(); meta != nil {
		// Several releases write one format, so the spec says more unless the two disagree.
		oldest, next := oldestReader[meta.Format], oldestReader[meta.Format+1]
		if !v.Known() || oldest.Compare(s.change.New.Version) > 0 || (next.Known() && v.Compare(next) >= 0) {
			return Version{oldest, Measured}
		}
	}
	return v
}
