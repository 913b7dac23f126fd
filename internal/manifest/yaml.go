package manifest

import (
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

func (c chunk) parseYAML() parsed {
	var result parsed
	text := c.text
	if !strings.HasSuffix(text, "\n") {
		text += "\n" // as kubectl does; it shows in a block scalar
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	builder := yamlBuilder{cursor: c.cursor()}
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return result
		} else if err != nil {
			// What came before may be a part of the object, cut off by a slip in indentation.
			return parsed{err: c.syntaxError(err)}
		}
		root, err := builder.build(document.Content[0])
		if err != nil {
			return parsed{err: c.errorAt(builder.cursor.Line, err)}
		}
		result.roots = append(result.roots, root)
	}
}

// yamlBuilder makes nodes of the parser's tree, in the order of the text.
type yamlBuilder struct {
	cursor  *cursor
	anchors map[*yaml.Node]*node
	aliased int // bytes that aliases have added
}

func (b *yamlBuilder) build(y *yaml.Node) (*node, error) {
	at := b.cursor.toYAML(y.Line, y.Column)
	var n *node
	var err error
	switch y.Kind {
	case yaml.AliasNode:
		return b.alias(y)
	case yaml.MappingNode:
		n, err = b.mapping(y, at)
	case yaml.SequenceNode:
		n, err = b.sequence(y, at)
	default:
		n, err = b.scalar(y, at)
	}
	if err != nil {
		return nil, err
	}
	if n.depth > maxDepth {
		return nil, errDepth
	}
	n.flow = y.Style&yaml.FlowStyle != 0
	if y.Anchor != "" {
		if b.anchors == nil {
			b.anchors = map[*yaml.Node]*node{}
		}
		b.anchors[y] = n
	}
	return n, nil
}

func (b *yamlBuilder) alias(y *yaml.Node) (n *node, err error) {
	if n = b.anchors[y.Alias]; n == nil {
		if y.Alias.Kind != yaml.ScalarNode {
			return nil, errors.New("an alias refers to a value that contains it")
		}
		if n, err = b.scalar(y.Alias, b.cursor.place); err != nil { // the anchor is on a key
			return nil, err
		}
	}
	if b.aliased += n.size; b.aliased > maxAliasBytes {
		return nil, errAliases
	}
	n.shared = true
	return n, nil
}

func (b *yamlBuilder) sequence(y *yaml.Node, at place) (*node, error) {
	n := newCollection(sequenceNode, at, len(y.Content))
	for _, item := range y.Content {
		itemAt := b.cursor.toYAML(item.Line, item.Column)
		value, err := b.build(item)
		if err != nil {
			return nil, err
		}
		n.put(entry{at: itemAt, value: value})
	}
	return n, nil
}

func (b *yamlBuilder) mapping(y *yaml.Node, at place) (*node, error) {
	n := newCollection(mappingNode, at, len(y.Content)/2)
	for pair := range slices.Chunk(y.Content, 2) {
		e, err := b.key(pair[0])
		if err != nil {
			return nil, err
		}
		if b.startsAnotherObject(n, e.key) {
			return nil, errNoSeparator
		}
		if e.value, err = b.build(pair[1]); err != nil {
			return nil, err
		}
		if pair[0].Value != "<<" || pair[0].Tag != "!!merge" {
			n.put(e)
		} else if err := merge(n, e.value); err != nil {
			return nil, err
		}
	}
	return n, nil
}

var errNoSeparator = errors.New("a second object starts here, and kubectl would keep only one of the two; put --- between them")

// startsAnotherObject tells two objects that have run together, of which one is Flink's, from a key that is merely repeated.
func (b *yamlBuilder) startsAnotherObject(n *node, key string) bool {
	if key != "kind" || n.get("metadata") == nil {
		return false
	}
	earlier := n.get(key)
	return earlier != nil && !earlier.value.shared && strings.Contains(b.cursor.chunk.text, api.APIVersion)
}

// merge follows kubectl, not the YAML specification: a merge also overrides the keys above it.
func merge(into, from *node) error {
	sources := []entry{{value: from}}
	if from.kind == sequenceNode {
		sources = from.entries
	}
	for _, source := range slices.Backward(sources) {
		if source.value.kind != mappingNode {
			return errors.New("only a mapping, or a list of mappings, can be merged with <<")
		}
		for _, e := range source.value.entries {
			e.value.shared = true
			into.put(e)
		}
	}
	return nil
}

func (b *yamlBuilder) key(y *yaml.Node) (entry, error) {
	e := entry{at: b.cursor.toYAML(y.Line, y.Column)}
	if y.Kind == yaml.AliasNode {
		y = y.Alias
		if b.aliased += len(y.Value); b.aliased > maxAliasBytes {
			return e, errAliases
		}
	}
	if y.Kind != yaml.ScalarNode {
		return e, errKey
	}
	value, err := b.meaning(y)
	if err != nil {
		return e, err
	}
	e.written = b.written(y)
	e.key, err = keyText(value)
	return e, err
}

func (b *yamlBuilder) scalar(y *yaml.Node, at place) (*node, error) {
	value, err := b.meaning(y)
	if err != nil {
		return nil, err
	}
	n, err := scalarNode(value, at)
	if err != nil {
		return nil, err
	}
	n.written = b.written(y)
	return n, nil
}

func (b *yamlBuilder) meaning(y *yaml.Node) (any, error) {
	switch {
	case y.Style&yaml.TaggedStyle != 0:
		return resolveTagged(y.Tag, y.Value)
	case y.Style != 0, b.hasBareTag(y):
		return y.Value, nil
	}
	return resolve(y.Value), nil
}

// hasBareTag finds the "!" that makes a scalar a string, which the parser drops.
func (b *yamlBuilder) hasBareTag(y *yaml.Node) bool {
	rest := b.cursor.rest()
	if y.Anchor != "" {
		rest = strings.TrimLeft(strings.TrimPrefix(rest, "&"+y.Anchor), " \t")
	}
	rest, tagged := strings.CutPrefix(rest, "!")
	return tagged && (rest == "" || strings.ContainsAny(rest[:1], " \t\r\n"))
}

// written returns the scalar at the cursor as the file spells it, if that is its value and at most quotes.
func (b *yamlBuilder) written(y *yaml.Node) string {
	rest, quote := b.cursor.rest(), 0
	if y.Style == yaml.DoubleQuotedStyle || y.Style == yaml.SingleQuotedStyle {
		quote = 1
	}
	end := len(y.Value) + 2*quote
	if end > len(rest) || rest[quote:end-quote] != y.Value || quote == 1 && rest[0] != rest[end-1] {
		return ""
	}
	return rest[:end]
}
