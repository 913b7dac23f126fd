// Package config merges the layers of a job's configuration, and reads them as one Flink version does.
// Of the project it may import api and the packages below it.
package config

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/option"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

// Config is the effective configuration: its layers merged by literal key, then
// read with the key spellings of one Flink version.
type Config struct {
	table  *option.Table
	layers [FromSpec]Layer
	// incomplete is true when a layer cannot be read, so that nothing is sure to be unset.
	incomplete bool
	// set has the options that a layer sets, and winners the entry that each reads. They are few enough to search in turn.
	set     []*option.Option
	winners []placed
	// summarised is true when a layer comes from a summary that lacks some keys.
	summarised bool

	// FetchWhole gives the same configuration from the whole resources, or nil if those cannot be read.
	// It is called only for a key that a summary has left out.
	FetchWhole func() *Config
}

// Layer is one source of configuration.
type Layer struct {
	Origin  Origin
	Entries api.Entries
	// Placeholders is true for a file, where a value such as ${X} is still to be filled in.
	Placeholders bool
	// LeftOut is set if the entries come from a summary.
	LeftOut *api.LeftOut

	// options has the option of each entry, or nil.
	options []*option.Option
}

// placed is an entry with the layer it lies in.
type placed struct {
	*api.Entry
	layer *Layer
}

func (p placed) value(o *option.Option) Value {
	unknown := p.Doubtful || (p.layer.Placeholders && api.HasPlaceholder(p.Text))
	return Value{Key: p.Key, Text: p.Text, Origin: p.layer.Origin, Option: o, unknown: unknown}
}

// Resolve starts a configuration for a Flink version, which may be unknown. Layers come lowest first.
// incomplete says that a further layer cannot be read.
func (c *Config) Resolve(version release.Version, incomplete bool, layers ...Layer) {
	c.table, c.incomplete = option.For(cmp.Or(version, release.InOperator)), incomplete
	room := min(len(layers[len(layers)-1].Entries)+10, 64)
	c.set, c.winners = make([]*option.Option, 0, room), make([]placed, 0, room)
	for _, layer := range layers {
		c.Add(layer)
	}
}

// Add puts a layer on top, and settles which entry each of its options reads.
func (c *Config) Add(layer Layer) {
	l := &c.layers[layer.Origin-FromOperator]
	*l, c.summarised = layer, c.summarised || layer.LeftOut != nil
	l.options = make([]*option.Option, len(l.Entries))
	for i := range l.Entries {
		entry := &l.Entries[i]
		o := c.table.Lookup(entry.Key)
		if l.options[i] = o; o == nil {
			continue
		}
		if at := slices.Index(c.set, o); at < 0 {
			c.set, c.winners = append(c.set, o), append(c.winners, placed{entry, l})
		} else if slices.Index(o.Spellings, entry.Key) <= slices.Index(o.Spellings, c.winners[at].Key) {
			c.winners[at] = placed{entry, l}
		}
	}
}

// Options is the option table that the configuration is read with.
func (c *Config) Options() *option.Table { return c.table }

// Get gives the value that Flink reads for a setting.
func (c *Config) Get(setting Setting) Value {
	o := c.table.Lookup(string(setting))
	if o == nil {
		return Value{Key: string(setting)}
	}
	if c.summarised && slices.ContainsFunc(o.Spellings, c.leftOut) {
		if whole := c.Whole(); whole != nil {
			return whole.Get(setting)
		} else if !slices.Contains(c.set, o) {
			return Value{Key: o.Key, Option: o, unknown: true}
		}
	}
	if at := slices.Index(c.set, o); at >= 0 {
		return c.winners[at].value(o)
	}
	// A spelling that several options share, such as security.ssl.enabled, was credited to only one.
	for _, key := range o.Spellings[1:] {
		if shared, ok := c.find(key); ok {
			return shared.value(o)
		}
	}
	return Value{Key: o.Key, Option: o, unknown: c.incomplete}
}

// Literal gives the value under exactly this key, whether or not Flink reads it.
func (c *Config) Literal(key string) Value {
	leftOut := c.summarised && c.leftOut(key)
	if leftOut && c.Whole() != nil {
		return c.Whole().Literal(key)
	}
	if found, ok := c.find(key); ok {
		return found.value(c.table.Lookup(key))
	}
	return Value{Key: key, unknown: c.incomplete || leftOut}
}

func (c *Config) leftOut(key string) bool {
	return slices.ContainsFunc(c.layers[:], func(l Layer) bool { return l.LeftOut.Has(key) })
}

// Whole is c with what summaries have left out, or nil if that cannot be read. All of c may lack those entries.
func (c *Config) Whole() *Config {
	switch {
	case !c.summarised:
		return c
	case c.FetchWhole == nil:
		return nil
	}
	return c.FetchWhole()
}

// Incomplete reports whether a layer cannot be read at all.
func (c *Config) Incomplete() bool { return c.incomplete }

func (c *Config) find(key string) (placed, bool) {
	for i := len(c.layers) - 1; i >= 0; i-- {
		if len(c.layers[i].Entries) == 0 {
			continue
		}
		if found := c.layers[i].Entries.All(key); len(found) > 0 {
			return placed{Entry: &found[len(found)-1], layer: &c.layers[i]}, true
		}
	}
	return placed{}, false
}

// AsOperatorReads gives the value that the operator reads for a setting. It may
// know spellings that the job's own Flink ignores.
func (c *Config) AsOperatorReads(setting Setting) Value {
	found := c.Get(setting)
	if found.Origin != FromNowhere {
		return found
	}
	for _, key := range option.For(release.InOperator).Lookup(string(setting)).Spellings {
		if v := c.Literal(key); v.Origin != FromNowhere {
			return v
		}
	}
	return found
}

// Own yields every entry of the resource's own flinkConfiguration, by key.
func (c *Config) Own() iter.Seq[Value] { return c.entriesOf(FromManifest, FromManifest) }

// FromSpec yields the keys that fields of the spec set.
func (c *Config) FromSpec() iter.Seq[Value] { return c.entriesOf(FromSpec, FromSpec) }

// All yields every entry of every layer, lowest layer first, overridden ones too.
func (c *Config) All() iter.Seq[Value] { return c.entriesOf(FromOperator, FromSpec) }

func (c *Config) entriesOf(lowest, highest Origin) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for origin := lowest; origin <= highest; origin++ {
			l := &c.layers[origin-FromOperator]
			for j := range l.Entries {
				if !yield(placed{Entry: &l.Entries[j], layer: l}.value(l.options[j])) {
					return
				}
			}
		}
	}
}

// Wins reports whether v is the entry that Flink reads for its option.
func (c *Config) Wins(v Value) bool {
	at := slices.Index(c.set, v.Option)
	return at >= 0 && c.winners[at].Key == v.Key && c.winners[at].Text == v.Text && c.winners[at].layer.Origin == v.Origin
}

// Bool is Maybe for a value that is unknown or no boolean.
func (c *Config) Bool(setting Setting) truth.Value {
	v := c.Get(setting)
	text, ok := v.Effective()
	switch {
	case ok && strings.EqualFold(text, "true"):
		return truth.Yes
	case v.IsUnset() || (ok && strings.EqualFold(text, "false")):
		return truth.No
	}
	return truth.Maybe
}

// Int is false for a value that is unknown, absent or no whole number.
func (c *Config) Int(setting Setting) (int64, bool) { return parse(c.Get(setting), value.Int) }

// Number is false for a value that is unknown, absent or no number.
func (c *Config) Number(setting Setting) (float64, bool) { return parse(c.Get(setting), value.Double) }

// Duration is false for a value that is unknown, absent or no duration.
func (c *Config) Duration(setting Setting) (time.Duration, bool) {
	return parse(c.Get(setting), func(text string) (time.Duration, error) {
		return value.Duration(text, c.table.Version())
	})
}

func parse[T any](v Value, read func(string) (T, error)) (parsed T, ok bool) {
	text, ok := v.Effective()
	if !ok {
		return parsed, false
	}
	parsed, err := read(text)
	return parsed, err == nil
}

// Below finds a key of Flink's own that starts with key and a dot.
func (c *Config) Below(key string) (string, bool) {
	for i := range c.layers {
		if longer, ok := c.layers[i].Entries.Below(key); ok && !longer.Doubtful && !IsOperatorKey(longer.Key) {
			return longer.Key, true
		}
	}
	return "", false
}
