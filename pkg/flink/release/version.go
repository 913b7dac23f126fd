// Package release names a minor release of Flink or of its operator.
// It imports nothing else of the project.
package release

import (
	"cmp"
	"strconv"
	"strings"
)

// Version is a minor release. The zero Version is an unknown one.
type Version struct{ Major, Minor int }

// InOperator is the Flink inside the operator, with which it reads every job's configuration
// and builds the JobManager's objects. It knows both the old and the new spellings of keys.
var InOperator = V(1, 20)

// V is short for a Version literal.
func V(major, minor int) Version { return Version{Major: major, Minor: minor} }

// Parse reads "v1_20", "1.20" or "1.20.1-java17".
func Parse(text string) (Version, bool) {
	major, rest, ok := leadingNumber(strings.TrimPrefix(text, "v"))
	if !ok || rest == "" || (rest[0] != '.' && rest[0] != '_') {
		return Version{}, false
	}
	minor, rest, ok := leadingNumber(rest[1:])
	if !ok || (rest != "" && rest[0] != '.' && rest[0] != '-') {
		return Version{}, false
	}
	return V(major, minor), true
}

func leadingNumber(text string) (number int, rest string, ok bool) {
	rest = strings.TrimLeft(text, "0123456789")
	number, err := strconv.Atoi(text[:len(text)-len(rest)])
	return number, rest, err == nil
}

// Known reports whether v is a release at all.
func (v Version) Known() bool { return v != Version{} }

// Compare orders releases from old to new.
func (v Version) Compare(other Version) int {
	return cmp.Or(cmp.Compare(v.Major, other.Major), cmp.Compare(v.Minor, other.Minor))
}

// AtLeast reports whether v is the given release or a later one.
func (v Version) AtLeast(major, minor int) bool { return v.Compare(V(major, minor)) >= 0 }

func (v Version) String() string { return strconv.Itoa(v.Major) + "." + strconv.Itoa(v.Minor) }

// Enum spells v as the flinkVersion field does, such as "v1_20".
func (v Version) Enum() string { return "v" + strconv.Itoa(v.Major) + "_" + strconv.Itoa(v.Minor) }
