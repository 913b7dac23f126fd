package config

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

// Defaults is an Operator as plain data, for one namespace.
type Defaults struct {
	Version    release.Version
	Unreadable bool
	Doubt      Doubt
	Entries    []api.Entry
}

// Export leaves out what is meant for other namespaces.
func (o *Operator) Export(namespace string) Defaults {
	d := Defaults{Version: o.Version(), Unreadable: o.Unreadable(), Doubt: o.Doubt()}
	if o == nil {
		return d
	}
	for key, entry := range o.entries {
		if !strings.HasPrefix(key, namespacePrefix) || strings.HasPrefix(key, namespacePrefix+namespace+".") {
			d.Entries = append(d.Entries, entry)
		}
	}
	return d
}

// Operator is the opposite of Export.
func (d Defaults) Operator() *Operator {
	if d.Unreadable {
		return UnknownOperator(d.Version)
	}
	entries := make(map[string]api.Entry, len(d.Entries))
	for _, entry := range d.Entries {
		entries[entry.Key] = entry
	}
	return newOperator(d.Version, entries, d.Doubt)
}
