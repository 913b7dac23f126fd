// Package table turns a Flink release's option declarations into the rows that
// pkg/flink/option embeds. It imports hack/flinkprobe and pkg/flink.
package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

// Table is one release's options.
type Table struct {
	Version release.Version
	Rows    map[string]Row
}

// Row is one option. Its fields are the file's columns, but for the mark on a deprecated key.
type Row struct {
	Deprecated                        bool
	Type, Default, Fallbacks, Choices string
}

// Read asks a release for its options.
func Read(probe *flinkprobe.Probe) (Table, error) {
	declarations, err := probe.Declarations()
	if err != nil {
		return Table{}, err
	}
	t := Table{probe.Release.Version(), map[string]Row{}}
	for key, d := range Chosen(declarations) {
		if t.Rows[key], err = row(d); err != nil {
			return Table{}, err
		}
	}
	return t, nil
}

// Chosen gives the declaration that stands for each top-level option.
func Chosen(declarations []flinkprobe.Declaration) map[string]flinkprobe.Declaration {
	chosen := map[string]flinkprobe.Declaration{}
	for _, d := range declarations {
		if other, seen := chosen[d.Key]; topLevel(d) && (!seen || better(d, other)) {
			chosen[d.Key] = d
		}
	}
	addFallbacksReadInCode(chosen)
	settleSharedSpellings(chosen)
	return chosen
}

// better prefers the declaration in use to one kept for old callers.
func better(d, other flinkprobe.Declaration) bool {
	switch {
	case d.Deprecated != other.Deprecated:
		return other.Deprecated
	case len(d.Fallbacks) != len(other.Fallbacks):
		return len(d.Fallbacks) > len(other.Fallbacks)
	}
	return d.Field < other.Field
}

// topLevel leaves out patterns, and the options of connectors, formats, catalogs
// and reporters, whose keys are only suffixes.
func topLevel(d flinkprobe.Declaration) bool {
	if strings.ContainsAny(d.Key, "<#") {
		return false
	}
	root, _, _ := strings.Cut(d.Key, ".")
	for place, roots := range map[string][]string{
		"connector.":                    nil,
		"formats.":                      nil,
		"streaming.api.graph.":          nil,
		"table.":                        {"table", "sql-gateway", "materialized-table"},
		"configuration.MetricOptions":   {"metrics"},
		"configuration.TraceOptions":    {"traces"},
		"configuration.EventOptions":    {"events"},
		"configuration.SecurityOptions": {"security", "zookeeper"},
	} {
		if strings.HasPrefix(d.Field, "org.apache.flink."+place) {
			return slices.Contains(roots, root)
		}
	}
	return true
}

// addFallbacksReadInCode adds the one fallback that Flink does not declare as such.
func addFallbacksReadInCode(chosen map[string]flinkprobe.Declaration) {
	const anySSL = "security.ssl.enabled"
	if _, declared := chosen[anySSL]; !declared {
		return
	}
	for _, key := range []string{"security.ssl.internal.enabled", "security.ssl.rest.enabled"} {
		d := chosen[key]
		d.Fallbacks, d.DeprecatedKeys = append(d.Fallbacks, anySSL), append(d.DeprecatedKeys, anySSL)
		chosen[key] = d
	}
}

// settleSharedSpellings leaves every spelling with one option to answer for it.
// A deprecated option that one successor falls back on is only a spelling of
// that successor; a spelling that several fall back on is an option of its own.
func settleSharedSpellings(chosen map[string]flinkprobe.Declaration) {
	successors := map[string][]flinkprobe.Declaration{}
	for _, d := range chosen {
		for _, spelling := range slices.Compact(slices.Sorted(slices.Values(d.Fallbacks))) {
			if spelling != d.Key && !d.Deprecated {
				successors[spelling] = append(successors[spelling], d)
			}
		}
	}
	for spelling, heirs := range successors {
		own, declared := chosen[spelling]
		switch {
		case declared && own.Deprecated && len(heirs) == 1:
			if !slices.ContainsFunc(own.Fallbacks, func(old string) bool { return successors[old] == nil }) {
				delete(chosen, spelling)
			}
		case !declared && len(heirs) > 1:
			heir := slices.MinFunc(heirs, func(a, b flinkprobe.Declaration) int { return strings.Compare(a.Key, b.Key) })
			chosen[spelling] = flinkprobe.Declaration{
				Field: heir.Field, Key: spelling, Type: heir.Type, List: heir.List, Choices: heir.Choices,
				Deprecated: slices.Contains(heir.DeprecatedKeys, spelling),
			}
		}
	}
}

var types = map[string]string{
	"String": "string", "Boolean": "bool", "Integer": "int", "Long": "long", "Float": "float", "Double": "double",
	"Duration": "duration", "MemorySize": "memory", "Enum": "enum", "Map": "map",
}

func row(d flinkprobe.Declaration) (Row, error) {
	r := Row{Deprecated: d.Deprecated, Type: types[d.Type], Default: preset(d), Choices: strings.Join(d.Choices, ",")}
	switch {
	case r.Type == "":
		return r, fmt.Errorf("%s has the unknown type %s", d.Field, d.Type)
	case d.List && r.Type == "map":
		r.Type = "maps"
	case d.List:
		r.Type = "list"
	}
	var fallbacks []string
	for i, spelling := range d.Fallbacks {
		if spelling != d.Key && slices.Index(d.Fallbacks, spelling) == i {
			fallbacks = append(fallbacks, mark(slices.Contains(d.DeprecatedKeys, spelling))+spelling)
		}
	}
	r.Fallbacks = strings.Join(fallbacks, " ")
	return r, nil
}

// preset spells a default the same way in every release, and drops texts that are not one word.
func preset(d flinkprobe.Declaration) string {
	if size, err := value.Memory(d.Preset); err == nil && d.Type == "MemorySize" {
		return value.FormatMemory(size)
	}
	if duration, err := value.Duration(d.Preset, release.Version{}); err == nil && d.Type == "Duration" {
		return value.FormatDuration(duration)
	}
	if strings.ContainsAny(d.Preset, " \t\n:;<") {
		return ""
	}
	return d.Preset
}

func mark(deprecated bool) string {
	if deprecated {
		return "!"
	}
	return ""
}
