package option

import (
	"slices"
	"strings"
	"sync"

	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

// Table holds the options of one Flink version and of the operator. It is safe for concurrent use.
type Table struct {
	version   release.Version
	options   map[string]*Option // by every spelling
	elsewhere map[string]Elsewhere
	typos     func() *typoIndex
}

// Elsewhere describes a key that this version ignores and another reads.
type Elsewhere struct {
	// Since is the first later version that reads it, and Until the last earlier
	// one. Each is the zero Version if there is none.
	Since, Until release.Version
	// Instead is this version's key for the same setting, if it has one.
	Instead string
}

type lazyTable struct {
	version release.Version
	load    func() *Table
}

var tables = sync.OnceValue(func() (all []lazyTable) {
	for _, version := range tabledVersions() {
		all = append(all, lazyTable{version, sync.OnceValue(func() *Table { return load(version) })})
	}
	return all
})

// For gives a version's table, or else the nearest one. The zero Version gets the newest.
func For(version release.Version) *Table {
	all := tables()
	i := len(all) - 1
	for version.Known() && i > 0 && all[i].version.Compare(version) > 0 {
		i--
	}
	return all[i].load()
}

// Exact reports whether a version has a table of its own.
func Exact(version release.Version) bool {
	return slices.ContainsFunc(tables(), func(t lazyTable) bool { return t.version == version })
}

// Version is the Flink version that the table was made from.
func (t *Table) Version() release.Version { return t.version }

// Lookup finds an option by any of its spellings. It gives nil for a key that
// this version does not declare, which a plugin or the job may still read.
func (t *Table) Lookup(key string) *Option { return t.options[key] }

// Elsewhere reports whether this version ignores a key that another one reads.
func (t *Table) Elsewhere(key string) (Elsewhere, bool) {
	e, found := t.elsewhere[key]
	if !found || t.operatorReads(key) {
		return Elsewhere{}, false
	}
	return e, true
}

func (t *Table) operatorReads(key string) bool {
	return strings.HasPrefix(key, "kubernetes.") && For(release.InOperator).Lookup(key) != nil
}
