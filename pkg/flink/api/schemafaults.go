package api

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// SchemaFault is a field that the API server would refuse or drop.
type SchemaFault struct {
	Field Field
	// Want is what the value must be. It is empty for a field that the CRD lacks.
	Want string
	// Quotable is true when quotes around the value would mend it.
	Quotable bool
	// For a field that the CRD lacks: the field it is a slip of, or else where a field of its name belongs.
	NearMiss, BelongsIn string
	// Indented says that BelongsIn was found by moving the field up or down from where it is, which is more of a guess.
	Indented bool
}

var schemas = sync.OnceValue(func() map[Kind]*outline {
	all := map[Kind]*outline{}
	for _, kind := range Kinds {
		all[kind] = schemaOf(kind)
	}
	return all
})

// SchemaFaults checks a manifest against the CRD. An object from a cluster has been through its own.
func (r *Resource) SchemaFaults() []SchemaFault {
	root := schemas()[r.Kind]
	if !r.fromFile || r.source.json == nil || root == nil {
		return nil
	}
	check := schemaCheck{dec: jsontext.NewDecoder(bytes.NewBuffer(r.source.json), DecodeOptions), root: root}
	_ = check.value(root, false) // the source has been decoded once already
	return check.faults
}

type schemaCheck struct {
	dec    *jsontext.Decoder
	root   *outline
	faults []SchemaFault
	// around are the maps that are being read, outermost first.
	around []*outline
}

// value checks the next value. freeKey is true when it stands under a key of the user's choosing.
func (c *schemaCheck) value(want *outline, freeKey bool) error {
	want = want.expanded()
	kind := c.dec.PeekKind()
	if kind == 'f' {
		kind = 't'
	}
	switch {
	case want.kind == 0 || kind == 'n' || (kind == want.kind && kind != '"' && kind != '0' && want.fields == nil && want.items == nil):
		return c.dec.SkipValue()
	case kind != want.kind:
	case kind == '{':
		c.around = append(c.around, want)
		defer func() { c.around = c.around[:len(c.around)-1] }()
		return readMembers(c.dec, '}', func() error { return c.member(want) })
	case kind == '[':
		return readMembers(c.dec, ']', func() error {
			if c.dec.PeekKind() != 'n' || want.items.kind == 0 {
				return c.value(want.items, false)
			}
			err := c.dec.SkipValue() // the API server prunes a null field, and refuses a null item
			c.faults = append(c.faults, SchemaFault{Field: c.here(false), Want: want.items.describe() + ", not null"})
			return err
		})
	}
	text, err := readText(c.dec)
	if !HasPlaceholder(text) && (kind != want.kind || !want.takes(text)) {
		quotable := want.kind == '"' && want.choices == nil && (kind == '0' || kind == 't')
		c.faults = append(c.faults, SchemaFault{Field: c.here(freeKey), Want: want.describe(), Quotable: quotable})
	}
	return err
}

func (c *schemaCheck) member(of *outline) error {
	name, err := readText(c.dec)
	if err != nil {
		return err
	}
	if field := cmp.Or(of.fields[name], of.items); field != nil {
		return c.value(field, of.fields == nil)
	}
	fault := SchemaFault{Field: c.here(redact.Plain(name) != name || strings.Contains(name, ".")), NearMiss: of.nearMiss(name)}
	if fault.NearMiss == "" {
		fault.BelongsIn = c.root.fields["spec"].parentOf(name, "spec", fault.Field.Path)
		if near := c.reindented(name, fault.Field); near != "" && (fault.BelongsIn == "" || name == "spec" || name == "metadata") {
			fault.BelongsIn, fault.Indented = near, true
		}
	}
	c.faults = append(c.faults, fault)
	return c.dec.SkipValue()
}

// here is the field last read.
func (c *schemaCheck) here(asKey bool) (field Field) {
	names := slices.Collect(c.dec.StackPointer().Tokens())
	if asKey {
		names, field.Key = names[:len(names)-1], names[len(names)-1]
	}
	for _, name := range names {
		if _, err := strconv.Atoi(name); err == nil {
			field.Path += "[" + name + "]"
		} else {
			field.Path = strings.TrimPrefix(field.Path+"."+name, ".")
		}
	}
	return field
}

func (s *outline) takes(text string) bool {
	if s.whole {
		number, err := strconv.ParseFloat(text, 64)
		return err == nil && number == math.Trunc(number)
	}
	return s.choices == nil || slices.Contains(s.choices, text)
}

func (s *outline) describe() string {
	switch {
	case len(s.choices) == 1:
		return s.choices[0]
	case s.choices != nil:
		return "one of " + strings.Join(s.choices, ", ")
	case s.whole:
		return "a whole number"
	}
	return describeKind(s.kind)
}

func (s *outline) nearMiss(name string) (nearest string) {
	best := min(2, len(name)/4) + 1
	for _, known := range slices.Sorted(maps.Keys(s.fields)) {
		if len(name) > len(known)+2 {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(known)); distance < best {
			nearest, best = known, distance
		}
	}
	return nearest
}

// parentOf finds a map that has a field of this name: of several, the one nearest to the path.
func (s *outline) parentOf(name, at, path string) (found string) {
	if s.fields[name] != nil {
		return at
	}
	for _, child := range slices.Sorted(maps.Keys(s.fields)) {
		below := at + "." + child
		if parent := s.fields[child].parentOf(name, below, path); parent != "" && (found == "" || strings.HasPrefix(path, below+".")) {
			found = parent
		}
	}
	return found
}

// reindented finds the place in a pod template where a field would be right if it were indented further, or less far.
func (c *schemaCheck) reindented(name string, field Field) string {
	if field.Key != "" {
		return ""
	}
	// The ways down, each the end of the one before: from a spec or a process, a template, and a pod's spec.
	down := []string{"podTemplate", "spec", "containers"}
	path := field.Path
	for _, around := range slices.Backward(c.around) {
		path = path[:max(strings.LastIndexByte(path, '.'), 0)]
		inTemplate := strings.Contains(path, "podTemplate")
		if inTemplate && around.fields[name] != nil {
			return path
		}
		for at, below := path, around; ; {
			i := slices.IndexFunc(down, func(step string) bool { return below.fields[step] != nil })
			if i < 0 || (i > 0 && !strings.Contains(at, "podTemplate")) {
				break
			}
			if at, below = at+"."+down[i], below.fields[down[i]].expanded(); below.items != nil {
				at, below = at+"[]", below.items.expanded()
			}
			if below.fields[name] != nil {
				return at
			}
		}
		if !inTemplate {
			break
		}
	}
	return ""
}

func (s *outline) expanded() *outline {
	if s.expand != nil {
		return s.expand()
	}
	return s
}
