package manifest

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

// parseJSON reads one value after another, as jq prints them.
func (c chunk) parseJSON() parsed {
	builder := jsonBuilder{
		cursor:  c.cursor(),
		decoder: jsontext.NewDecoder(strings.NewReader(c.text), api.DecodeOptions),
	}
	var result parsed
	for {
		root, err := builder.build()
		if errors.Is(err, io.EOF) {
			return result
		}
		if err == nil && root.kind != mappingNode && root.kind != sequenceNode {
			err = errors.New("expected an object")
		}
		if err != nil {
			if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
				builder.cursor.toOffset(min(int(syntax.ByteOffset), len(c.text)-1))
				err = syntax.Err
			}
			if err = fmt.Errorf("not valid JSON: %w", err); builder.decoder.StackDepth() >= maxDepth {
				err = errDepth
			}
			result.err = c.errorAt(builder.cursor.Line, err)
			return result
		}
		result.roots = append(result.roots, root)
	}
}

type jsonBuilder struct {
	cursor  *cursor
	decoder *jsontext.Decoder
}

// next reads a token, and returns it also as written.
func (b *jsonBuilder) next() (token jsontext.Token, at place, written string, err error) {
	from := b.decoder.InputOffset()
	if token, err = b.decoder.ReadToken(); err != nil {
		return token, at, "", err
	}
	end := int(b.decoder.InputOffset())
	written = strings.TrimLeft(b.cursor.chunk.text[from:end], " \t\r\n,:")
	return token, b.cursor.toOffset(end - len(written)), written, nil
}

func (b *jsonBuilder) build() (*node, error) {
	token, at, written, err := b.next()
	if err != nil {
		return nil, err
	}
	var n *node
	switch token.Kind() {
	case '{':
		return b.collection(mappingNode, at)
	case '[':
		return b.collection(sequenceNode, at)
	case '"':
		n = newScalar(stringNode, unquoted(token, written), at)
	case '0':
		if n, err = scalarNode(jsonNumber(written), at); err != nil {
			return nil, err
		}
	default:
		n = newScalar(literalNode, written, at)
	}
	n.written = written
	return n, nil
}

func (b *jsonBuilder) collection(kind nodeKind, at place) (*node, error) {
	n := newCollection(kind, at, 0)
	n.flow = true
	for next := b.decoder.PeekKind(); next != '}' && next != ']'; next = b.decoder.PeekKind() {
		var e entry
		if kind == mappingNode {
			token, keyAt, written, err := b.next()
			if err != nil {
				return nil, err
			}
			e = entry{key: unquoted(token, written), written: written, at: keyAt}
		}
		value, err := b.build()
		if err != nil {
			return nil, err
		}
		if e.value = value; kind == sequenceNode {
			e.at = value.at
		}
		n.put(e)
	}
	_, err := b.decoder.ReadToken()
	return n, err
}

// unquoted shares the file's memory where it can.
func unquoted(token jsontext.Token, written string) string {
	if strings.Contains(written, `\`) {
		return token.String()
	}
	return written[1 : len(written)-1]
}

// jsonNumber reads a number as kubectl does, which sends 1.0 as 1.
func jsonNumber(text string) any {
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return whole
	}
	number, _ := strconv.ParseFloat(text, 64) // out of range is infinite, which the caller refuses
	return number
}
