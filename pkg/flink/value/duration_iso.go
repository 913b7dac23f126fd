package value

import (
	"math"
	"strings"
	"time"
)

// isoDuration reads what java.time.Duration.parse does, such as P1DT2H3M4.5S.
// Each part may have a sign, but Flink refuses a negative total.
func isoDuration(text string) (time.Duration, error) {
	negative, text := cutSign(text)
	text, ok := cutLetter(text, 'p')
	if !ok || text == "" {
		return 0, errNotDuration
	}
	total := isoTotal{rest: text}
	total.take('d', 24*60*60)
	if clock, ok := cutLetter(total.rest, 't'); ok && clock != "" {
		total.rest = clock
		total.take('h', 60*60)
		total.take('m', 60)
		total.take('s', 1)
	}
	if negative {
		total.seconds, total.nanos = -total.seconds, -total.nanos
	}
	switch {
	case total.rest != "", total.seconds < 0, total.seconds == 0 && total.nanos < 0:
		return 0, errNotDuration
	case total.seconds >= math.MaxInt64/int64(time.Second):
		return math.MaxInt64, nil
	}
	return time.Duration(total.seconds)*time.Second + time.Duration(total.nanos), nil
}

type isoTotal struct {
	rest           string
	seconds, nanos int64
}

// take adds the next part if it ends in letter and fits; else it leaves it unread.
func (t *isoTotal) take(letter byte, unitSeconds int64) {
	negative, unsigned := cutSign(t.rest)
	_, rest := cutDigits(unsigned)
	number := t.rest[:len(t.rest)-len(rest)]
	var fraction string
	if letter == 's' && (strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, ",")) {
		fraction, rest = cutDigits(rest[1:])
	}
	rest, ok := cutLetter(rest, letter)
	if !ok || len(fraction) > 9 {
		return
	}
	seconds, err := times(number, unitSeconds)
	sum := t.seconds + seconds
	if err != nil || (sum < t.seconds) != (seconds < 0) {
		return
	}
	t.rest, t.seconds = rest, sum
	if digits, err := Long(fraction); err == nil {
		t.nanos = digits * int64(math.Pow10(9-len(fraction)))
	}
	if negative {
		t.nanos = -t.nanos
	}
}

func cutLetter(text string, lower byte) (string, bool) {
	if text != "" && (text[0] == lower || text[0] == lower-'a'+'A') {
		return text[1:], true
	}
	return text, false
}
