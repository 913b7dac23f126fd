package option

import (
	"slices"
	"strconv"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

// Mistake is a value that Flink cannot parse.
type Mistake struct {
	// Want completes "must be ...", as in "a memory size such as 2g".
	Want string
	// Meant is the value probably meant, which Flink does parse. It may be empty.
	Meant string
	// Doubtful is whether Flink may never meet the mistake. Loading its configuration file
	// drops padding, a trailing comment and a key left blank, and an item may go unused.
	Doubtful bool
}

// Check gives nil if this version can parse text as the option's value.
func (t *Table) Check(o *Option, text string) *Mistake {
	if t.parses(o, text) {
		return nil
	}
	loaded, _, _ := strings.Cut(text, "#")
	loaded = strings.TrimSpace(loaded)
	mended := loaded == "" || t.parses(o, loaded)
	mistake := &Mistake{Want: want(o), Doubtful: mended && !o.Operator} // the operator reads its own from the spec
	if mended {
		mistake.Meant = loaded
	} else if guess := meant(o, strings.Trim(loaded, `"'`)); guess != "" && t.parses(o, guess) {
		mistake.Meant = guess
	}
	return mistake
}

func (t *Table) parses(o *Option, text string) bool {
	var err error
	switch o.Type {
	case String:
	case Bool:
		_, err = value.Bool(text)
	case Int:
		_, err = value.Int(text)
	case Long:
		_, err = value.Long(text)
	case Float, Double:
		_, err = value.Double(text)
	case Memory:
		_, err = value.Memory(text)
	case Duration:
		// The operator parses its own options, with its own Flink.
		version := t.version
		if o.Operator {
			version = release.InOperator
		}
		_, err = value.Duration(text, version)
	case Map:
		_, err = value.Map(text)
	case Enum:
		return o.offers(text)
	case List:
		return o.Enum == nil || !slices.ContainsFunc(value.List(text), func(item string) bool { return !o.offers(item) })
	case MapList:
		return !slices.ContainsFunc(value.List(text), func(item string) bool {
			_, err := value.Map(item)
			return err != nil
		})
	}
	return err == nil
}

func (o *Option) offers(text string) bool {
	return slices.ContainsFunc(o.Enum, func(choice string) bool { return strings.EqualFold(choice, text) })
}

var wants = map[Type]string{
	Bool:     "true or false",
	Int:      "a whole number up to 2147483647",
	Long:     "a whole number",
	Float:    "a number such as 0.4",
	Double:   "a number such as 0.4",
	Memory:   "a memory size such as 2g",
	Duration: "a duration such as 30s",
	Map:      "pairs such as a:1,b:2, with no key twice and quotes around any part that holds a colon or comma",
	MapList:  "groups of pairs such as a:1,b:2;a:3,b:4",
}

func want(o *Option) string {
	switch o.Type {
	case Enum:
		return "one of " + strings.Join(o.Enum, ", ")
	case List:
		return "a list, separated by semicolons, of " + strings.Join(o.Enum, ", ")
	default:
		return wants[o.Type]
	}
}

func meant(o *Option, text string) (guess string) {
	switch o.Type {
	case Bool:
		return meantBool(text)
	case Int, Long:
		return meantWhole(o, text)
	case Float, Double:
		return meantNumber(text)
	case Memory:
		guess, _ = value.SuggestMemory(text)
	case Duration:
		guess, _ = value.SuggestDuration(text)
	case Enum:
		return meantChoice(o.Enum, text)
	case List:
		return strings.ReplaceAll(text, ",", ";")
	case String, Map, MapList:
	}
	return guess
}

func meantBool(text string) string {
	switch strings.ToLower(text) {
	case "yes", "y", "on", "1", "enable", "enabled":
		return "true"
	case "no", "n", "off", "0", "disable", "disabled":
		return "false"
	}
	return meantChoice([]string{"true", "false"}, text)
}

func meantWhole(o *Option, text string) string {
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	// A key that newer versions read as a duration counted milliseconds before.
	if newest := For(release.InOperator).Lookup(o.Key); newest != nil && newest.Type == Duration && newest.Key == o.Key {
		if d, err := value.Duration(text, release.InOperator); err == nil {
			return strconv.FormatInt(d.Milliseconds(), 10)
		}
	}
	return ""
}

func meantNumber(text string) string {
	percent, isPercent := strings.CutSuffix(text, "%")
	if number, err := value.Double(percent); isPercent && err == nil {
		return strconv.FormatFloat(number/100, 'g', 10, 64)
	}
	if fraction, ok := strings.CutPrefix(text, "0,"); ok {
		return "0." + fraction
	}
	return text
}

func meantChoice(choices []string, text string) string {
	bare := string(appendBare(nil, text))
	for _, choice := range choices {
		if string(appendBare(nil, choice)) == bare {
			return choice
		}
	}
	for _, choice := range choices {
		if isSlip(bare, string(appendBare(nil, choice))) {
			return choice
		}
	}
	return ""
}
