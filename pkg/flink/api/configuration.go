package api

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Entry is one configuration key with its value, flattened as the operator does it.
type Entry struct {
	Key, Text string
	// Nested is true when the key is written as maps within maps.
	Nested bool

	// Doubtful marks an operator default that may not be the mounted one.
	Doubtful bool
}

// Entries are sorted by key. Of several with one key, the last counts.
type Entries []Entry

func compareKeys(a, b Entry) int { return strings.Compare(a.Key, b.Key) }

// search gives the position of the first entry whose key is not below key.
func (e Entries) search(key string) int {
	low, high := 0, len(e)
	for low < high {
		if middle := (low + high) / 2; e[middle].Key < key {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// All gives the entries with exactly this key.
func (e Entries) All(key string) Entries {
	first := e.search(key)
	end := first
	for end < len(e) && e[end].Key == key {
		end++
	}
	return e[first:end]
}

// Below gives the first entry whose key starts with key and a dot.
func (e Entries) Below(key string) (Entry, bool) {
	if i := e.search(key) + len(e.All(key)); i == len(e) || !strings.HasPrefix(e[i].Key, key) {
		return Entry{}, false
	}
	prefix := key + "." // sorts after key-x, so it needs a search of its own
	if i := e.search(prefix); i < len(e) && strings.HasPrefix(e[i].Key, prefix) {
		return e[i], true
	}
	return Entry{}, false
}

// Configuration is spec.flinkConfiguration.
type Configuration struct {
	Entries Entries
	// IsMap is false when the field is absent, null or Misshapen.
	IsMap bool
	// Misshapen says what the field is when it is present but no map: "a list".
	Misshapen string
	// LeftOut is nil unless this is a Summary that lacks some entries.
	LeftOut *LeftOut
}

// With is a copy of c that also has the flat key.
func (c Configuration) With(key, text string) Configuration {
	at := c.Entries.search(key) + len(c.Entries.All(key))
	return Configuration{Entries: slices.Insert(slices.Clone(c.Entries), at, Entry{Key: key, Text: text}), IsMap: true, LeftOut: c.LeftOut}
}

// Without is a copy of c that lacks the entries for which drop is true.
func (c Configuration) Without(drop func(Entry) bool) Configuration {
	c.Entries = slices.DeleteFunc(slices.Clone(c.Entries), drop)
	return c
}

// UnmarshalJSONFrom accepts any JSON value, as the CRD does.
func (c *Configuration) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	*c = Configuration{}
	if kind := dec.PeekKind(); kind != '{' {
		if kind != 'n' {
			c.Misshapen = describeKind(kind)
		}
		return dec.SkipValue()
	}
	flat := flattener{dec: dec, entries: make(Entries, 0, 32)}
	if err := flat.readMap(""); err != nil {
		return err
	}
	flat.entries.Sort()
	*c = Configuration{Entries: flat.entries, IsMap: true}
	return nil
}

// Sort puts the entries in order, keeping the order of those with one key.
func (e Entries) Sort() { slices.SortStableFunc(e, compareKeys) }
