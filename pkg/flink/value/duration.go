package value

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

const day = 24 * time.Hour

var errNotDuration = errors.New("not a whole number with a unit such as ms, s, min or h")

// Duration reads a duration as that Flink version does; the zero Version is
// the newest. One beyond time.Duration's 292 years saturates.
func Duration(text string, version release.Version) (time.Duration, error) {
	since := func(major, minor int) bool { return !version.Known() || version.AtLeast(major, minor) }
	text = trim(text)
	digits, label := cutDigits(text)
	if digits == "" && since(2, 1) {
		return isoDuration(text)
	}
	unit, ok := durationUnit(trim(label))
	if digits == "" || !ok {
		return 0, errNotDuration
	}
	count, err := Long(digits)
	switch {
	case err == nil && count <= math.MaxInt64/int64(unit):
		return time.Duration(count) * unit, nil
	case (err == nil || since(2, 0)) && fitsJavaDuration(digits, unit):
		return math.MaxInt64, nil
	}
	return 0, errTooLarge
}

// fitsJavaDuration reports whether the whole seconds fit 64 bits.
func fitsJavaDuration(digits string, unit time.Duration) bool {
	const mostDigits = 28 // of 2^63 seconds in nanoseconds
	digits = strings.TrimLeft(digits, "0")
	if len(digits) > mostDigits {
		return false
	}
	count, _ := new(big.Int).SetString(digits, 10)
	count.Mul(count, big.NewInt(int64(unit)))
	return count.Quo(count, big.NewInt(int64(time.Second))).IsInt64()
}

func durationUnit(label string) (time.Duration, bool) {
	var buffer unitBuffer
	switch string(buffer.lower(label)) {
	case "d", "day", "days":
		return day, true
	case "h", "hour", "hours":
		return time.Hour, true
	case "m", "min", "minute", "minutes":
		return time.Minute, true
	case "s", "sec", "secs", "second", "seconds":
		return time.Second, true
	case "", "ms", "milli", "millis", "millisecond", "milliseconds":
		return time.Millisecond, true
	case "µs", "micro", "micros", "microsecond", "microseconds":
		return time.Microsecond, true
	case "ns", "nano", "nanos", "nanosecond", "nanoseconds":
		return time.Nanosecond, true
	}
	return 0, false
}

// FormatDuration writes a duration exactly, in the largest unit that divides it.
func FormatDuration(d time.Duration) string {
	if d == 0 {
		return "0s"
	}
	for _, label := range [...]string{"d", "h", "min", "s", "ms", "micros"} {
		if unit, _ := durationUnit(label); d%unit == 0 {
			return strconv.FormatInt(int64(d/unit), 10) + label
		}
	}
	return strconv.FormatInt(int64(d), 10) + "ns"
}
