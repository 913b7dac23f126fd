package rules

import "strings"

// seenOnce tells a problem's first mention from its repeats, as both roles usually share a template.
type seenOnce map[string]bool

func (seen *seenOnce) first(parts ...string) bool {
	key := strings.Join(parts, "|")
	if (*seen)[key] {
		return false
	}
	if *seen == nil {
		*seen = seenOnce{}
	}
	(*seen)[key] = true
	return true
}
