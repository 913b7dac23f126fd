package manifest

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

type nodeKind uint8

const (
	literalNode nodeKind = iota // null, a boolean or a number
	stringNode
	mappingNode
	sequenceNode
)

const null = "null"

// node is a JSON value that knows where it was written. Aliases, merges and repeated keys are settled.
type node struct {
	kind   nodeKind
	flow   bool // in braces or brackets
	shared bool // an alias or a merge leads here
	depth  int32
	at     place
	size   int // about the length of its JSON

	text    string // a string's content, or a literal as JSON spells it
	written string // a scalar as the file spells it; empty if that takes several lines, escapes or a tag

	entries []entry
	index   map[string]int // only of a large mapping
}

// entry is a key with its value, or an item of a sequence.
type entry struct {
	key, written string
	at           place
	value        *node
}

// indexFrom is the size at which looking a key up beats scanning for it.
const indexFrom = 32

func newScalar(kind nodeKind, text string, at place) *node {
	return &node{kind: kind, text: text, at: at, size: len(text) + len(`""`)}
}

func newCollection(kind nodeKind, at place, capacity int) *node {
	return &node{kind: kind, at: at, size: len("{}"), depth: 1, entries: make([]entry, 0, capacity)}
}

func (n *node) isNull() bool { return n.kind == literalNode && n.text == null }

func (n *node) get(key string) *entry {
	if n.kind != mappingNode {
		return nil
	}
	if n.index != nil {
		if i, found := n.index[key]; found {
			return &n.entries[i]
		}
		return nil
	}
	for i := range n.entries {
		if n.entries[i].key == key {
			return &n.entries[i]
		}
	}
	return nil
}

func (n *node) stringAt(key string) string {
	if e := n.get(key); e != nil && e.value.kind == stringNode {
		return e.value.text
	}
	return ""
}

// put appends an item or sets a key. Of two equal keys the later wins, as in kubectl.
func (n *node) put(e entry) {
	n.size += len(e.key) + len(`"":,`) + e.value.size
	n.depth = max(n.depth, e.value.depth+1)
	if earlier := n.get(e.key); earlier != nil {
		*earlier = e
		return
	}
	n.entries = append(n.entries, e)
	if n.kind != mappingNode || len(n.entries) < indexFrom {
		return
	}
	if n.index == nil {
		n.index = make(map[string]int, cap(n.entries))
	}
	for i := len(n.index); i < len(n.entries); i++ {
		n.index[n.entries[i].key] = i
	}
}

// with returns a copy of the mapping n in which path leads to a string.
func (n *node) with(path []string, text string) *node {
	return n.withNode(path, newScalar(stringNode, text, place{}))
}

func (n *node) withNode(path []string, value *node) *node {
	result := newCollection(mappingNode, n.at, len(n.entries)+1)
	result.flow, result.shared = n.flow, n.shared
	for _, e := range n.entries {
		result.put(e)
	}
	added := entry{key: path[0], value: &node{}}
	if e := n.get(path[0]); e != nil {
		added = *e
	}
	if len(path) == 1 {
		added.value = value
	} else {
		added.value = added.value.withNode(path[1:], value)
	}
	result.put(added)
	return result
}

// equal compares values, whatever the order of their keys.
func (n *node) equal(other *node) bool {
	if n.kind != other.kind || n.text != other.text || len(n.entries) != len(other.entries) {
		return false
	}
	if n.kind == sequenceNode {
		return slices.EqualFunc(n.entries, other.entries, func(a, b entry) bool { return a.value.equal(b.value) })
	}
	return !slices.ContainsFunc(n.entries, func(e entry) bool {
		twin := other.get(e.key)
		return twin == nil || !e.value.equal(twin.value)
	})
}

func (n *node) appendJSON(out []byte) []byte {
	if n.kind == literalNode {
		return append(out, n.text...)
	}
	if n.kind == stringNode {
		return appendQuoted(out, n.text)
	}
	brackets := "[]"
	if n.kind == mappingNode {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, e := range n.entries {
		if i > 0 {
			out = append(out, ',')
		}
		if n.kind == mappingNode {
			out = append(appendQuoted(out, e.key), ':')
		}
		out = e.value.appendJSON(out)
	}
	return append(out, brackets[1])
}

func appendQuoted(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // invalid UTF-8 becomes U+FFFD, as in kubectl
	return out
}
