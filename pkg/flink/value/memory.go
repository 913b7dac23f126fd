package value

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

var (
	errNotMemory   = errors.New("not a whole number with a unit such as m or g")
	errNotQuantity = errors.New("not a whole number with a unit such as m, g, Mi or Gi")
)

// Memory reads a memory size, in bytes.
func Memory(text string) (int64, error) {
	digits, unit := cutDigits(trim(text))
	size, ok := memoryUnit(trim(unit))
	if digits == "" || !ok {
		return 0, errNotMemory
	}
	return times(digits, size)
}

func memoryUnit(unit string) (int64, bool) {
	var buffer unitBuffer
	switch string(buffer.lower(unit)) {
	case "", "b", "bytes":
		return 1, true
	case "k", "kb", "kibibytes":
		return 1 << 10, true
	case "m", "mb", "mebibytes":
		return 1 << 20, true
	case "g", "gb", "gibibytes":
		return 1 << 30, true
	case "t", "tb", "tebibytes":
		return 1 << 40, true
	}
	return 0, false
}

func times(number string, unit int64) (int64, error) {
	count, err := Long(number)
	if err != nil {
		return 0, err
	}
	if count > math.MaxInt64/unit || count < math.MinInt64/unit {
		return 0, errTooLarge
	}
	return count * unit, nil
}

// ResourceMemory reads the memory of a JobManager's or TaskManager's resource
// as the operator does: as a Flink size, else as a Kubernetes quantity. The
// operator prints that quantity and reads it back as a Flink size, so any with
// a fraction, such as 1.5Gi or even 2.0Gi, is refused.
func ResourceMemory(text string) (int64, error) {
	if size, err := Memory(text); err == nil {
		return size, nil
	}
	negative, quantity := cutSign(withoutSpaces(trim(text)))
	digits, suffix := cutDigits(quantity)
	unit, ok := quantityUnit(strings.TrimPrefix(suffix, "."))
	if digits == "" || !ok {
		return 0, errNotQuantity
	}
	size, err := times(digits, unit)
	if negative && size != 0 {
		return 0, errNotQuantity
	}
	return size, err
}

// quantityUnit lacks k, n, u and m, which the operator's upper-casing loses or
// turns into M, and whatever is above 10^15, which it prints with an exponent.
func quantityUnit(suffix string) (int64, bool) {
	var buffer unitBuffer
	unit := buffer.lower(suffix)
	if len(unit) > 0 && unit[len(unit)-1] == 'b' {
		unit = unit[:len(unit)-1]
	}
	switch {
	case len(unit) == 0:
		return 1, true
	case len(unit) == 1:
		power := strings.IndexByte("mgtp", unit[0])
		return int64(math.Pow10(6 + 3*power)), power >= 0
	case len(unit) == 2 && unit[1] == 'i':
		power := strings.IndexByte("kmgtp", unit[0])
		return 1 << (10 + 10*power), power >= 0
	case unit[0] == 'e':
		power, err := Int(string(unit[1:]))
		return int64(math.Pow10(int(power))), err == nil && 0 <= power && power <= 15
	}
	return 0, false
}

// FormatMemory writes a size exactly, in the largest unit that divides it.
func FormatMemory(bytes int64) string {
	unit := 0
	for bytes != 0 && bytes%1024 == 0 && unit < 4 {
		bytes /= 1024
		unit++
	}
	return strconv.FormatInt(bytes, 10) + "bkmgt"[unit:unit+1]
}

// RoughMemory writes a size for a sentence, to a tenth of a MiB: "25.6m".
// Flink does not read that spelling.
func RoughMemory(bytes int64) string {
	const mebibyte = 1 << 20
	if bytes < mebibyte || bytes%mebibyte == 0 {
		return FormatMemory(bytes)
	}
	return strconv.FormatFloat(float64(bytes)/mebibyte, 'f', 1, 64) + "m"
}
