package value

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// SuggestMemory gives Flink's spelling of the size that text seems to mean:
// 2g for 2Gi, 1536m for 1.5g. Fractions are rounded up to a whole MiB.
func SuggestMemory(text string) (string, bool) {
	amount, label, rest, ok := cutAmount(plain(text))
	for _, ending := range [...]string{"ib", "i", "igs", "ig", "egs", "eg", "ilobytes", "egabytes", "igabytes"} {
		if len(label) > 1 && label[1:] == ending {
			label = label[:1]
		}
	}
	unit, known := memoryUnit(label)
	bytes := math.Ceil(amount * float64(unit))
	if !ok || !known || rest != "" || bytes >= 1<<62 {
		return "", false
	}
	const mebibyte = 1 << 20
	if amount != math.Trunc(amount) && unit >= mebibyte {
		bytes = math.Ceil(bytes/mebibyte) * mebibyte
	}
	return FormatMemory(int64(bytes)), true
}

// SuggestDuration gives the spelling, good for every Flink version, of the
// duration that text seems to mean: 90min for 1.5h, 1h30m or PT90M.
func SuggestDuration(text string) (string, bool) {
	rest := plain(text)
	if d, err := isoDuration(rest); err == nil && d < math.MaxInt64 {
		return FormatDuration(d), true
	}
	var total float64
	for first := true; first || rest != ""; first = false {
		amount, label, after, ok := cutAmount(rest)
		unit, known := meantDurationUnit(label)
		if !ok || !known || (label == "" && !first) {
			return "", false
		}
		total += math.Round(amount * float64(unit))
		rest = after
	}
	if total >= 1<<62 {
		return "", false
	}
	return FormatDuration(time.Duration(total)), true
}

func meantDurationUnit(label string) (time.Duration, bool) {
	switch label {
	case "w", "week", "weeks":
		return 7 * day, true
	case "hr", "hrs":
		return time.Hour, true
	case "mins", "mn":
		return time.Minute, true
	case "msec", "msecs":
		return time.Millisecond, true
	case "us", "μs":
		return time.Microsecond, true
	}
	return durationUnit(label)
}

// plain drops what carries no meaning: case, spaces and quotes.
func plain(text string) string {
	return strings.Trim(strings.ToLower(strings.Join(strings.Fields(text), "")), `"'`)
}

// cutAmount splits "1.5h30m" into 1.5, "h" and "30m".
func cutAmount(text string) (amount float64, label, rest string, ok bool) {
	const numeric = "0123456789."
	rest = strings.TrimLeft(text, numeric)
	amount, err := strconv.ParseFloat(text[:len(text)-len(rest)], 64)
	end := strings.IndexAny(rest, numeric)
	if end < 0 {
		end = len(rest)
	}
	return amount, rest[:end], rest[end:], err == nil
}
