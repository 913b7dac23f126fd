package value

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"
)

var (
	errNotWhole  = errors.New("not a whole number")
	errNotNumber = errors.New("not a number")
	errNotBool   = errors.New("neither true nor false")
)

// Int reads a 32-bit whole number.
func Int(text string) (int64, error) { return whole(text, math.MaxInt32) }

// Long reads a 64-bit whole number.
func Long(text string) (int64, error) { return whole(text, math.MaxInt64) }

func whole(text string, limit uint64) (int64, error) {
	negative, digits := cutSign(text)
	if digits == "" {
		return 0, errNotWhole
	}
	if negative {
		limit++
	}
	var number uint64
	for _, r := range digits {
		digit, ok := digitValue(r)
		if !ok {
			return 0, errNotWhole
		}
		if number > (limit-digit)/10 {
			return 0, errTooLarge
		}
		number = number*10 + digit
	}
	if negative {
		number = -number
	}
	return int64(number), nil
}

// digitValue follows Java in taking the digits of every script.
func digitValue(r rune) (uint64, bool) {
	for _, digits := range unicode.Nd.R16 {
		if rune(digits.Lo) <= r && r <= rune(digits.Hi) {
			return uint64(r-rune(digits.Lo)) % 10, true
		}
	}
	return 0, false
}

// Bool reads true or false, in any case.
func Bool(text string) (bool, error) {
	switch {
	case strings.EqualFold(text, "true"):
		return true, nil
	case strings.EqualFold(text, "false"):
		return false, nil
	}
	return false, errNotBool
}

// Float reads a 32-bit number and widens it, so 0.7 is 0.699999988079071.
func Float(text string) (float64, error) { return floating(text, 32) }

// Double reads a 64-bit number.
func Double(text string) (float64, error) { return floating(text, 64) }

func floating(text string, size int) (float64, error) {
	text = trim(text)
	_, unsigned := cutSign(text)
	switch {
	case unsigned == "NaN":
		return math.NaN(), nil
	case unsigned == "Infinity":
	case unsigned == "", !isDigit(unsigned[0]) && unsigned[0] != '.', strings.Contains(text, "_"):
		return 0, errNotNumber
	case strings.IndexByte("fFdD", text[len(text)-1]) >= 0:
		text = text[:len(text)-1]
	}
	number, err := strconv.ParseFloat(text, size)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, errNotNumber
	}
	return number, nil // out of range is infinite, in Java too
}
