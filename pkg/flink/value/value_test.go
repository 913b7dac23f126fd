package value_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

var flink120, flink21 = release.V(1, 20), release.V(2, 1)

func TestParsersMatchFlinksRecordedAnswers(t *testing.T) {
	data, err := os.ReadFile("testdata/values.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, data)
	for line := range bytes.Lines(data) {
		answer := struct {
			Type, Input string
			OK          bool
			Value       json.RawMessage
			Versions    []string
		}{Versions: []string{"1.18", "2.1"}}
		require.NoError(t, json.Unmarshal(line, &answer))
		for _, name := range answer.Versions {
			version, _ := release.Parse(name)
			got, want, err := parseBoth(answer.Type, answer.Input, strings.Trim(string(answer.Value), `"`), version)
			if assert.Equal(t, answer.OK, err == nil, "%s", line) && answer.OK {
				assert.Equal(t, want, got, "%s", line)
			}
		}
	}
}

// parseBoth reads the input with our parser and the recorded value with Go's.
func parseBoth(kind, input, recorded string, version release.Version) (got, want any, err error) {
	whole, _ := strconv.ParseInt(recorded, 10, 64) // saturates
	switch kind {
	case "memory":
		got, err = value.Memory(input)
	case "int":
		got, err = value.Int(input)
	case "long":
		got, err = value.Long(input)
	case "duration":
		got, err = value.Duration(input, version)
		return got, time.Duration(whole), err
	case "bool":
		got, err = value.Bool(input)
		return got, recorded == "true", err
	case "float":
		number, err := value.Float(input)
		expected, _ := strconv.ParseFloat(recorded, 32)
		return fmt.Sprint(number), fmt.Sprint(expected), err // NaN equals itself only as text
	}
	return got, whole, err
}

func TestISODurationsCameWithFlink21(t *testing.T) {
	for version, reads := range map[release.Version]bool{flink120: false, release.V(2, 0): false, flink21: true, {}: true} {
		_, err := value.Duration("PT1M", version)
		assert.Equal(t, reads, err == nil, version)
	}
}

func TestResourceMemoryTakesFlinkSizesThenWholeQuantities(t *testing.T) {
	for text, want := range map[string]int64{
		"2g": 2 << 30, "2G": 2 << 30, "2048m": 2 << 30, "2Gi": 2 << 30, "2 gi": 2 << 30, "2GiB": 2 << 30,
		"512Mi": 512 << 20, "1024": 1024, "1e9": 1e9, "+2G": 2e9,
	} {
		got, err := value.ResourceMemory(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", " ", "1.5Gi", "1.5g", "2.0Gi", "-1Gi", "Gi", "2Gig", "1Ei", "1e-3", "9999999Pi"} {
		_, err := value.ResourceMemory(text)
		assert.Error(t, err, text)
	}
}

func TestFormatsUseTheLargestExactUnit(t *testing.T) {
	for bytes, want := range map[int64]string{0: "0b", 1000: "1000b", 32 << 10: "32k", 982 << 20: "982m", 2 << 30: "2g", 1 << 50: "1024t"} {
		assert.Equal(t, want, value.FormatMemory(bytes))
	}
	for d, want := range map[time.Duration]string{0: "0s", 1: "1ns", 1500 * time.Millisecond: "1500ms", 30 * time.Second: "30s", 90 * time.Minute: "90min", 48 * time.Hour: "2d"} {
		assert.Equal(t, want, value.FormatDuration(d))
	}
	assert.Equal(t, "25.6m", value.RoughMemory(26843542))
	assert.Equal(t, "2g", value.RoughMemory(2<<30))
}

func TestSuggestionsGiveTheSpellingMeant(t *testing.T) {
	for text, want := range map[string]string{
		"2Gi": "2g", "512MiB": "512m", "1.5g": "1536m", "1.5 Gi": "1536m", "0.1g": "103m", `"4g"`: "4g", "128.0": "128b",
		"lots": "", "-1g": "", "1g2m": "", "": "", "1,5g": "",
	} {
		got, ok := value.SuggestMemory(text)
		assert.Equal(t, want, got, text)
		assert.Equal(t, want != "", ok, text)
	}
	for text, want := range map[string]string{
		"1.5h": "90min", "10mins": "10min", "1h30m": "90min", "1 h 30 min": "90min", "PT1M": "1min", "0.1s": "100ms", "2 hrs": "2h", "1w": "7d",
		"soon": "", "-1s": "", "1h30": "", "": "", "3 months": "",
	} {
		got, ok := value.SuggestDuration(text)
		assert.Equal(t, want, got, text)
		assert.Equal(t, want != "", ok, text)
	}
}

func TestListSplitsBothSyntaxes(t *testing.T) {
	for text, want := range map[string][]string{
		"": nil, "https": {"https"}, " https ; s3;": {"https", "s3"}, "a;;b": {"a", "", "b"}, "a,b": {"a,b"},
		`'a;b';"it""s"`: {"a;b", `it"s`}, "[https, s3]": {"https", "s3"}, "- a\n- b": {"a", "b"}, "'open": nil, "'a'b": nil,
	} {
		assert.Equal(t, want, value.List(text), text)
	}
}

func TestMapSplitsBothSyntaxes(t *testing.T) {
	for text, want := range map[string]map[string]string{
		"":               {},
		"a:1, b: 2":      {"a": "1", "b": "2"},
		"url:'http://x'": {"url": "http://x"},
		"{a: 1, b: 2}":   {"a": "1", "b": "2"},
		`{"a":"1"}`:      {"a": "1"},
		"a: 1\nb: 2":     {"a": "1", "b": "2"},
		"a=1":            nil,
		"url:http://x":   nil,
		"a:1,a:2":        nil,
	} {
		got, err := value.Map(text)
		assert.Equal(t, want, got, text)
		assert.Equal(t, want == nil, err != nil, text)
	}
}

func TestExcludedPeriodIsADailyRangeACronOrOneOfEach(t *testing.T) {
	for text, valid := range map[string]bool{
		"09:00-17:00":                       true,
		"9:30:15-10:00":                     true,
		"* * 9-11 ? * MON-FRI":              true,
		"* * * L * ? 2030":                  true,
		"09:00-17:00 && * * * ? * 2-6":      true,
		"":                                  false,
		"22:00-06:00":                       false,
		"09:00 - 17:00":                     false,
		"09:00-24:00":                       false,
		"0 9 * * *":                         false,
		"* * 9 * * *":                       false,
		"* * 25 ? * *":                      false,
		"09:00-10:00 && 11:00-12:00":        false,
		"* * 9 ? * * && * * 10 ? * MON-FRI": false,
	} {
		assert.Equal(t, valid, value.ExcludedPeriod(text) == nil, text)
	}
}

func TestParsersDoNotAllocateOnSuccess(t *testing.T) {
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		_, _ = value.Memory("2 GB")
		_, _ = value.ResourceMemory("2Gi")
		_, _ = value.Duration("10 Minutes", flink120)
		_, _ = value.Duration("PT1M0.5S", flink21)
		_, _ = value.Int("128")
		_, _ = value.Bool("True")
		_, _ = value.Float("0.4f")
		_ = value.ExcludedPeriod("09:00-17:00 && * * * ? * 2-6")
	}))
}
