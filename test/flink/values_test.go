//go:build flink

package flink_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/hack/optiontables/table"
	"github.com/flink-guard/flink-guard/pkg/flink/option"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

// declarations are the options of the release's table that have a field of their own, sorted by key.
func declarations(t *testing.T, probe *flinkprobe.Probe) (own []flinkprobe.Declaration) {
	all, err := probe.Declarations()
	require.NoError(t, err)
	chosen := table.Chosen(all)
	for _, key := range slices.Sorted(maps.Keys(chosen)) {
		if slices.ContainsFunc(all, func(d flinkprobe.Declaration) bool { return d.Key == key }) {
			own = append(own, chosen[key])
		}
	}
	return own
}

func (d dice) digits() string {
	if d.oneIn(8) {
		return d.pick("0", "007", "2147483647", "2147483648", "9223372036854775807", "9223372036854775808",
			"106751991167301", "9007199254740992", "99999999999999999999999999999", "１２", "")
	}
	return strconv.Itoa(d.IntN(1 << d.IntN(20)))
}

// text makes a value that is near to what the option takes.
func (d dice) text(o *option.Option) string {
	var text string
	switch o.Type {
	case option.Bool:
		text = d.pick("true", "false", "true", "false", "yes", "1", "off")
	case option.Int, option.Long:
		text = d.pick("", "", "", "-", "+") + d.digits() + d.pick("", "", "", "", ".0", "L", "s")
	case option.Float, option.Double:
		text = d.pick("", "", "-", "0x") + d.pick(d.digits(), "0", "NaN", "Infinity") + d.pick("", ".", "."+d.digits(), ",5") + d.pick("", "", "f", "d", "e-3", "p1", "%")
	case option.Memory:
		text = d.digits() + d.pick("", "", " ", ".5") + d.pick("", "b", "k", "m", "mb", "g", "gb", "t", "mebibytes", "Gi", "MiB", "byte")
	case option.Duration:
		text = d.digits() + d.pick("", "", " ", ".5") + d.pick("", "ns", "µs", "us", "ms", "s", "secs", "m", "min", "mins", "minutes", "h", "hr", "d", "h30m")
		if d.oneIn(3) {
			part := func(unit string) string { return d.pick("", d.digits()+unit, d.pick("", "-", "+")+d.digits()+unit) }
			text = d.pick("P", "P", "-P") + part("D") + d.pick("T", "T", "") + part("H") + part("M") + part(d.pick("S", ".5S", ",000000001S"))
		}
	case option.Enum:
		text = strings.ReplaceAll(d.pick(o.Enum...), "_", d.pick("_", "_", "-"))
	case option.List:
		text = d.pick(o.Enum...) + d.pick(";", ";", " ; ", ",", ";;") + d.pick(o.Enum...)
	case option.Map, option.MapList:
		pair := func() string {
			return d.pick("a", "b", "c.d/e") + d.pick(":", ":", ":", "=") + d.pick("1", "x y", "'u:v'", "u:v", `"open`)
		}
		text = pair() + d.pick("", ","+pair(), ", "+pair(), ";"+pair())
	case option.String:
	}
	return d.pick(text, text, text, text, text, text, text, strings.ToUpper(text), strings.ToLower(text), " "+text, text+" ")
}

// typedOptions groups by type the options whose values can be wrong, so that rare types get their share of cases.
func typedOptions(t *testing.T, probe *flinkprobe.Probe) (groups [][]flinkprobe.Declaration) {
	byType := map[option.Type][]flinkprobe.Declaration{}
	for _, d := range declarations(t, probe) {
		o := option.For(probe.Release.Version()).Lookup(d.Key)
		if o.Type != option.String && (o.Type != option.List || o.Enum != nil) {
			byType[o.Type] = append(byType[o.Type], d)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(byType)) {
		groups = append(groups, byType[kind])
	}
	return groups
}

func TestValuesParseExactlyAsFlinkParsesThem(t *testing.T) {
	onEachFlink(t, func(t *testing.T, probe *flinkprobe.Probe) {
		version := probe.Release.Version()
		options, d := option.For(version), newDice(t)
		var cases tally
		for _, group := range typedOptions(t, probe) {
			for range 1000 {
				declared := group[d.IntN(len(group))]
				o := options.Lookup(declared.Key)
				text := d.text(o)
				theirs, err := probe.Value(declared, config{o.Key: text})
				cases.count(refused(t, err))
				mistake := options.Check(o, text)
				if !assert.Equal(t, err != nil, mistake != nil, "%s: %q: Flink says %v", o.Key, text, err) {
					break
				}
				if mistake == nil {
					assertSameValue(t, o, text, version, theirs)
				} else if mistake.Meant != "" {
					_, err := probe.Value(declared, config{o.Key: mistake.Meant})
					assert.NoError(t, err, "%s: we offer %q for %q", o.Key, mistake.Meant, text)
				}
			}
		}
		cases.requireBothWays(t)
	})
}

func assertSameValue(t *testing.T, o *option.Option, text string, version release.Version, theirs any) {
	t.Helper()
	var ours any
	switch o.Type {
	case option.Bool:
		ours, _ = value.Bool(text)
	case option.Int, option.Long:
		ours, _ = value.Long(text)
	case option.Memory:
		ours, _ = value.Memory(text)
	case option.Duration:
		d, _ := value.Duration(text, version)
		ours = d.Nanoseconds()
		theirs, _ = strconv.ParseInt(theirs.(string), 10, 64) // saturates as we do
	case option.Float:
		ours, _ = value.Float(text)
		theirs, _ = strconv.ParseFloat(theirs.(string), 32)
	case option.Double:
		ours, _ = value.Double(text)
		theirs, _ = strconv.ParseFloat(theirs.(string), 64)
	case option.Map:
		ours, _ = value.Map(text)
	default:
		return
	}
	assert.Equal(t, fmt.Sprint(theirs), fmt.Sprint(ours), "%s: %q", o.Key, text)
}

func TestListsAndMapsSplitAsFlinkSplitsThem(t *testing.T) {
	onEachFlink(t, func(t *testing.T, probe *flinkprobe.Probe) {
		lists := []string{"a", "a;b", " a ; b ;", ";a;;b", "a,b", `'a;b';"c""d"`, "it's;ok"}
		overrides := []string{"a:1", "a:1 , b:2,", "url:'http://x'"}
		if probe.Release.Version().AtLeast(2, 0) {
			lists = append(lists, "[a, b]", `["a;b", c]`, "- a\n- b")
			overrides = append(overrides, "{a: 1, b: '2'}", `{"a":"1"}`, "a: 1\nb: 2")
		}
		all, err := probe.Declarations()
		require.NoError(t, err)
		read := func(key, text string) string {
			theirs, err := probe.Value(table.Chosen(all)[key], config{key: text})
			require.NoError(t, err, text)
			return fmt.Sprintf("%q", theirs)
		}
		for _, text := range lists {
			assert.Equal(t, read("pipeline.jars", text), fmt.Sprintf("%q", value.List(text)), text)
		}
		for _, text := range overrides {
			ours, _ := value.Map(text)
			assert.Equal(t, read("kubernetes.rest-service.annotations", text), fmt.Sprintf("%q", ours), text)
		}
	})
}
