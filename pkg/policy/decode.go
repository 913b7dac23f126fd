package policy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
)

// maxProblems bounds the report on, and the work spent on, a file that is no policy at all.
const maxProblems = 20

// parser gathers the problems of one file, each with its line.
type parser struct {
	lines    map[string]int // by path, such as overrides[0].profile
	problems []problem
	ruleIDs  map[string]bool
}

type problem struct {
	line int
	text string
}

func (p *parser) fail(path, format string, args ...any) {
	if len(p.problems) < maxProblems {
		line := p.lineOf(path)
		text := fmt.Sprintf("line %d: %s: %s", line, cmp.Or(path, "the file"), fmt.Sprintf(format, args...))
		p.problems = append(p.problems, problem{line, text})
	}
}

// lineOf finds a field, or the nearest one around it if it was left out.
func (p *parser) lineOf(path string) int {
	for path != "" && p.lines[path] == 0 {
		path = path[:max(0, strings.LastIndexAny(path, ".["))]
	}
	return p.lines[path]
}

func (p *parser) err() error {
	slices.SortStableFunc(p.problems, func(a, b problem) int { return a.line - b.line })
	errs := make([]error, len(p.problems))
	for i, problem := range p.problems {
		errs[i] = errors.New(problem.text)
	}
	return errors.Join(errs...)
}

// decode fills target from node. A string takes a scalar as it was typed, so 1.10 stays "1.10".
func (p *parser) decode(node *yaml.Node, path string, target reflect.Value) {
	p.lines[path] = node.Line
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node.ShortTag() == "!!null" {
		return
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		p.decode(node, path, target.Elem())
	case reflect.Struct:
		p.decodeStruct(node, path, target)
	case reflect.Map:
		target.Set(reflect.MakeMap(target.Type()))
		for key, child := range p.entries(node, path) {
			element := reflect.New(target.Type().Elem()).Elem()
			p.decode(&child, join(path, key), element)
			target.SetMapIndex(reflect.ValueOf(key), element)
		}
	case reflect.Slice:
		if node.Kind != yaml.SequenceNode {
			p.fail(path, "must be a list, such as [a, b]")
			return
		}
		target.Set(reflect.MakeSlice(target.Type(), len(node.Content), len(node.Content)))
		for i, child := range node.Content {
			p.decode(child, index(path, i), target.Index(i))
		}
	case reflect.Int64:
		var number float64
		if yaml.Unmarshal([]byte(node.Value), &number) != nil || node.Value == "" ||
			number != math.Trunc(number) || number < 0 || number > math.MaxInt32 {
			p.fail(path, "must be a whole number from 0 to %d", math.MaxInt32)
			return
		}
		target.SetInt(int64(number))
	default: // a string
		if node.Kind != yaml.ScalarNode {
			p.fail(path, "must be a single value; quote text that starts with { or [")
			return
		}
		target.SetString(node.Value)
	}
}

func (p *parser) decodeStruct(node *yaml.Node, path string, target reflect.Value) {
	fields := map[string][]int{}
	for _, field := range reflect.VisibleFields(target.Type()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			fields[name] = field.Index
		}
	}
	for key, child := range p.entries(node, path) {
		if field, known := fields[key]; known {
			p.decode(&child, join(path, key), target.FieldByIndex(field))
			continue
		}
		p.lines[join(path, key)] = keyLine(node, key, child.Line)
		p.failUnknown(join(path, key), "field", key, slices.Sorted(maps.Keys(fields)))
	}
}

// entries returns a mapping's entries, with merge keys resolved.
func (p *parser) entries(node *yaml.Node, path string) map[string]yaml.Node {
	var entries map[string]yaml.Node
	if node.Decode(&entries) != nil {
		p.fail(path, "must be a map of names to values")
	}
	return entries
}

// keyLine finds where a key is written. One that came through a merge key is given its value's line.
func keyLine(mapping *yaml.Node, key string, valueLine int) int {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[0].Line
		}
	}
	return valueLine
}

func (p *parser) failUnknown(path, what, given string, known []string) {
	if len(p.problems) == maxProblems {
		return
	}
	clipped := strings.ToLower(fmt.Sprintf("%.64s", given))
	distance := func(name string) int { return levenshtein.ComputeDistance(clipped, strings.ToLower(name)) }
	if len(known) == 0 {
		p.fail(path, "unknown %s %.64q", what, given)
		return
	}
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	p.fail(path, "unknown %s %.64q; the nearest is %q", what, given, nearest)
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

func index(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }
