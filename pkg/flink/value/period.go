package value

import (
	"errors"
	"strings"
)

var (
	errNotPeriod  = errors.New("neither a daily range such as 22:00-23:30, its start before its end, nor a Quartz cron expression such as * * 9-11 ? * MON-FRI")
	errPeriodPair = errors.New("&& must join one daily range and one cron expression")
)

// ExcludedPeriod checks one entry of the autoscaler's excluded periods. A cron
// expression is refused only for a fault that Quartz is sure to refuse.
func ExcludedPeriod(text string) error {
	var dailies, crons int
	for part := range strings.SplitSeq(withoutTrailing(text, "&&"), "&&") {
		switch part = strings.TrimSpace(part); {
		case isDailyRange(part):
			dailies++
		case mayBeCron(part):
			crons++
		default:
			return errNotPeriod
		}
	}
	if dailies > 1 || crons > 1 {
		return errPeriodPair
	}
	return nil
}

// withoutTrailing drops the empty last pieces that Java's String.split drops.
func withoutTrailing(text, separator string) string {
	for strings.HasSuffix(text, separator) {
		text = text[:len(text)-len(separator)]
	}
	return text
}

func isDailyRange(text string) bool {
	from, to, _ := strings.Cut(withoutTrailing(text, "-"), "-")
	start, startOK := timeOfDay(from)
	end, endOK := timeOfDay(to)
	return startOK && endOK && start < end
}

// timeOfDay reads HH:MM[:SS[:mmm]] as milliseconds since midnight.
func timeOfDay(text string) (millis int64, ok bool) {
	for i, limit := range [...]int64{24, 60, 60, 1000} {
		millis *= limit
		if text = strings.TrimLeft(text, ":"); text == "" && i >= 2 {
			continue
		}
		var part string
		part, text, _ = strings.Cut(text, ":")
		number, err := Int(part)
		if err != nil || number < 0 || number >= limit {
			return 0, false
		}
		millis += number
	}
	return millis, strings.TrimLeft(text, ":") == ""
}

// cronFields are the ranges of second, minute, hour, day of month, month and day of week.
var cronFields = [...]struct{ min, max int64 }{{0, 59}, {0, 59}, {0, 23}, {1, 31}, {1, 12}, {1, 7}}

// Quartz lets through the numbers that it uses inside for * and ?.
const quartzEvery, quartzOpen = "99", "98"

func mayBeCron(text string) bool {
	const dayOfMonth, dayOfWeek = 3, 5
	var index, openDays int
	for field := range strings.FieldsSeq(text) {
		if index == len(cronFields) {
			break
		}
		if (index == dayOfMonth || index == dayOfWeek) && (strings.Contains(field, "?") || strings.Contains(field, quartzOpen)) {
			openDays++
		}
		for item := range strings.SplitSeq(field, ",") {
			if outOfRange(item, cronFields[index].min, cronFields[index].max) {
				return false
			}
		}
		index++
	}
	// Unlike Unix cron, Quartz wants seconds, and a ? for just one of the two days.
	return index == len(cronFields) && openDays == 1
}

func outOfRange(item string, least, most int64) bool {
	first, rest := cutDigits(item)
	if first == "" || (rest != "" && rest[0] != '-') || first == quartzEvery || first == quartzOpen {
		return false
	}
	number, err := Int(first)
	return err != nil || number < least || number > most
}
