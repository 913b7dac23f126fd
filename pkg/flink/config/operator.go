package config

import (
	"slices"
	"strings"
	"sync"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
)

// The entries of the operator's ConfigMap that can hold its configuration.
const (
	FlatConfigKey = "flink-conf.yaml"
	YAMLConfigKey = "config.yaml"
)

const (
	scopedPrefix    = "kubernetes.operator.default-configuration."
	namespacePrefix = scopedPrefix + "namespace."
	versionPrefix   = scopedPrefix + "flink-version."
)

// Operator is an installed operator: its release and default configuration.
// A nil Operator is one of unknown release that has no defaults.
type Operator struct {
	version    release.Version
	unreadable bool
	watches    truth.Value
	doubt      Doubt
	// entries has the keys as they are written. The fields below sort them by what they apply to.
	entries    map[string]api.Entry
	global     api.Entries
	namespaces map[string]api.Entries
	// versions is in the order in which they apply.
	versions []versionDefaults
	merged   sync.Map // scope to Entries
}

type versionDefaults struct {
	version  release.Version
	andNewer bool
	entry    api.Entry
}

type scope struct {
	namespace string
	version   release.Version
}

// UnknownOperator is an operator whose defaults could not be read.
func UnknownOperator(version release.Version) *Operator {
	return &Operator{version: version, unreadable: true, watches: truth.Maybe}
}

// NewOperator reads the data of an operator's ConfigMap. configKey names the entry that is mounted.
// If it is empty and either entry could be mounted, a key on which they differ is unknown.
func NewOperator(version release.Version, data map[string]string, configKey string) *Operator {
	flatText, hasFlat := data[FlatConfigKey]
	flat := newOperator(version, asEntries(readFlatConfig(flatText)), NoDoubt)
	values, err := readYAMLConfig(data[YAMLConfigKey])
	nested := newOperator(version, asEntries(values), NoDoubt)
	switch onlyYAML := configKey == YAMLConfigKey || (configKey == "" && !hasFlat); {
	case onlyYAML && err != nil:
		return UnknownOperator(version)
	case onlyYAML:
		return nested
	// The operator's chart starts both entries with the same lines, and mounts flink-conf.yaml unless
	// the user has removed that from the values. A user who did so wrote lines into config.yaml.
	case configKey == FlatConfigKey || err != nil || !addsLines(data[YAMLConfigKey], flatText):
		return flat
	}
	return oneOf([]*Operator{flat, nested}, TwoEntries)
}

func asEntries(values map[string]string) map[string]api.Entry {
	entries := make(map[string]api.Entry, len(values))
	for key, text := range values {
		entries[key] = api.Entry{Key: key, Text: text}
	}
	return entries
}

func newOperator(version release.Version, entries map[string]api.Entry, doubt Doubt) *Operator {
	o := &Operator{version: version, watches: truth.Maybe, entries: entries, namespaces: map[string]api.Entries{}}
	for _, entry := range entries {
		if o.add(entry); entry.Doubtful {
			o.doubt = doubt
		}
	}
	o.global.Sort()
	slices.SortFunc(o.versions, func(a, b versionDefaults) int {
		if a.andNewer != b.andNewer {
			return int(truth.Of(b.andNewer) - truth.Of(a.andNewer))
		}
		return a.version.Compare(b.version)
	})
	return o
}

func (o *Operator) add(entry api.Entry) {
	if rest, ok := strings.CutPrefix(entry.Key, namespacePrefix); ok {
		namespace, key, _ := strings.Cut(rest, ".")
		entry.Key = key
		o.namespaces[namespace] = append(o.namespaces[namespace], entry)
	} else if rest, ok := strings.CutPrefix(entry.Key, versionPrefix); ok {
		name, key, _ := strings.Cut(rest, ".")
		name, andNewer := strings.CutSuffix(name, "+")
		version, known := release.Parse(name)
		if entry.Key = key; known && (!andNewer || o.AtLeast(1, 11) != truth.No) {
			o.versions = append(o.versions, versionDefaults{version: version, andNewer: andNewer, entry: entry})
		}
	} else {
		o.global = append(o.global, entry)
	}
}

// Version is zero while the operator's release is unknown.
func (o *Operator) Version() release.Version {
	if o == nil {
		return release.Version{}
	}
	return o.version
}

// AtLeast reports whether the operator is the given release or a later one.
func (o *Operator) AtLeast(major, minor int) truth.Value {
	if !o.Version().Known() {
		return truth.Maybe
	}
	return truth.Of(o.version.AtLeast(major, minor))
}

// Lacks reports whether the operator's CRD is known to have no flinkVersion for a Flink, and gives the newest before it.
func (o *Operator) Lacks(flink release.Version) (newest release.Version, lacks bool) {
	switch operator := o.Version(); {
	case !operator.Known() || operator.AtLeast(1, 16):
		return newest, false
	case !operator.AtLeast(1, 10):
		newest = release.V(1, 19)
	case !operator.AtLeast(1, 11) || flink.Major == 1:
		newest = release.V(1, 20)
	case !operator.AtLeast(1, 13):
		newest = release.V(2, 0)
	default:
		newest = release.V(2, 2)
	}
	return newest, flink.Compare(newest) > 0
}

// Unreadable reports whether the operator has defaults that could not be read.
func (o *Operator) Unreadable() bool { return o != nil && o.unreadable }

// Watches reports whether a trusted operator watches the namespace for which o was looked up.
func (o *Operator) Watches() truth.Value {
	if o == nil {
		return truth.Maybe
	}
	return o.watches
}

// Doubt says why some of the defaults are unknown.
func (o *Operator) Doubt() Doubt {
	if o == nil {
		return NoDoubt
	}
	return o.doubt
}

// Global is the operator's own configuration, which no resource can override.
func (o *Operator) Global() *Config {
	var config Config
	config.Resolve(release.Version{}, o.Unreadable(), Layer{Origin: FromOperator, Entries: o.DefaultsFor("", release.Version{})})
	return &config
}

// DefaultsFor gives the defaults for one namespace and Flink version.
func (o *Operator) DefaultsFor(namespace string, version release.Version) api.Entries {
	if o == nil {
		return nil
	}
	if o.namespaces[namespace] == nil {
		namespace = ""
	}
	if version.Major > 9 || version.Minor > 99 { // keeps made-up versions from filling the cache
		version = release.V(9, 99)
	}
	key := scope{namespace: namespace, version: version}
	if merged, ok := o.merged.Load(key); ok {
		return merged.(api.Entries)
	}
	merged := slices.Concat(o.global, o.namespaces[namespace])
	for _, defaults := range o.versions {
		if order := version.Compare(defaults.version); order == 0 || (order > 0 && defaults.andNewer) {
			merged = append(merged, defaults.entry)
		}
	}
	merged.Sort()
	o.merged.Store(key, merged)
	return merged
}
