package value

import (
	"errors"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

var (
	errQuoting   = errors.New("a quote is not closed, or text follows it")
	errNotPair   = errors.New("an entry is not one key:value pair")
	errRepeatKey = errors.New("a key is given twice")
)

// List splits "a;b", or the YAML sequence that newer Flink versions also take.
// It gives nil for a list whose quoting Flink refuses.
func List(text string) []string {
	if start := trim(text); strings.HasPrefix(start, "[") || strings.HasPrefix(start, "- ") {
		if items, ok := yamlItems(text, yaml.SequenceNode); ok {
			return items
		}
	}
	items, _ := split(nil, text, ';')
	return items
}

// Map splits "a:1,b:2", or the YAML mapping that newer Flink versions also take.
// Text that reads both ways, such as "a:1, b: 2", is split the first way.
func Map(text string) (map[string]string, error) {
	entries, err := legacyMap(text)
	if err == nil && !strings.HasPrefix(trim(text), "{") {
		return entries, nil
	}
	items, ok := yamlItems(text, yaml.MappingNode)
	if !ok {
		return entries, err
	}
	entries = make(map[string]string, len(items)/2)
	for i := 0; i < len(items); i += 2 {
		entries[items[i]] = items[i+1]
	}
	return entries, nil
}

func legacyMap(text string) (map[string]string, error) {
	var few [8]string
	items, err := split(few[:0], text, ',')
	if err != nil {
		return nil, err
	}
	entries := make(map[string]string, len(items))
	for _, item := range items {
		var two [2]string
		pair, err := split(two[:0], item, ':')
		if err != nil {
			return nil, err
		}
		if len(pair) != 2 {
			return nil, errNotPair
		}
		if _, repeated := entries[pair[0]]; repeated {
			return nil, errRepeatKey
		}
		entries[pair[0]] = pair[1]
	}
	return entries, nil
}

// split appends text's items. An item is empty only between two delimiters or in quotes.
func split(items []string, text string, delimiter byte) ([]string, error) {
	for text = skipSpace(text); text != ""; text = skipSpace(text) {
		switch text[0] {
		case delimiter:
			if text = skipSpace(text[1:]); text != "" && text[0] == delimiter {
				items = append(items, "")
			}
		case '\'', '"':
			item, rest, closed := cutQuoted(text)
			if text = skipSpace(rest); !closed || (text != "" && text[0] != delimiter) {
				return nil, errQuoting
			}
			items = append(items, item)
		default:
			end := strings.IndexByte(text, delimiter)
			if end < 0 {
				end = len(text)
			}
			items, text = append(items, trim(text[:end])), text[end:]
		}
	}
	return items, nil
}

func skipSpace(text string) string { return strings.TrimLeftFunc(text, unicode.IsSpace) }

// cutQuoted reads up to the closing quote; a doubled quote stands for itself.
func cutQuoted(text string) (item, rest string, closed bool) {
	for i := 1; i < len(text); i++ {
		if text[i] != text[0] {
			continue
		}
		if i+1 == len(text) || text[i+1] != text[0] {
			return strings.ReplaceAll(text[1:i], text[:1]+text[:1], text[:1]), text[i+1:], true
		}
		i++
	}
	return "", "", false
}

// yamlItems gives a sequence's items, or a mapping's keys and values in turn.
// Nested collections come out empty.
func yamlItems(text string, kind yaml.Kind) ([]string, bool) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) != 1 || document.Content[0].Kind != kind {
		return nil, false
	}
	items := make([]string, len(document.Content[0].Content))
	for i, node := range document.Content[0].Content {
		items[i] = node.Value
	}
	return items, true
}
