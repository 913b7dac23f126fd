package jar

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// stateType is the type of a state, or of a part of one, as its serializer shows it.
type stateType struct {
	// Name is the serializer's, such as Long or Pojo. It is empty for a whole state, which is made Of a namespace, a key and a value.
	Name  string `json:"name"`
	Class string `json:"class"`
	// Field is its name in the type around it, if it has one.
	Field string      `json:"field"`
	Of    []stateType `json:"of"`
}

const withTTL = "Ttl"

func (t stateType) String() string {
	parts := make([]string, len(t.Of))
	for i, part := range t.Of {
		parts[i] = part.String()
	}
	switch {
	case t.Name == withTTL && len(parts) == 2: // the first is the time
		return parts[1] + " with a TTL"
	case t.Name == "Kryo":
		return t.Class + " (Kryo)"
	case t.Name == "Pojo" || t.Name == "Enum":
		return t.Class
	case t.Name == "VoidNamespace":
		return "none"
	case len(parts) > 0:
		return t.Name + "<" + strings.Join(parts, ", ") + ">"
	}
	return t.Name
}

func (t stateType) equal(other stateType) bool {
	return t.Name == other.Name && t.Class == other.Class && t.Field == other.Field && slices.EqualFunc(t.Of, other.Of, stateType.equal)
}

var partNames = map[string]string{"NAMESPACE_SERIALIZER": "its window", "KEY_SERIALIZER": "its key", "VALUE_SERIALIZER": "its type"}

// describeChange says where two types differ, or gives "".
func describeChange(was, now *stateType) string {
	if was == nil || now == nil {
		return ""
	}
	return difference("it", *was, *now)
}

// difference goes down to the field that has changed, where there are fields with names.
func difference(subject string, was, now stateType) string {
	sameKind := was.Name == now.Name && was.Class == now.Class
	if len(was.Of) == 0 || was.Of[0].Field == "" || !sameKind {
		if before, after := was.String(), now.String(); before != after {
			return fmt.Sprintf("%s was %s, and is now %s", subject, before, after)
		}
		for i := range min(len(was.Of), len(now.Of)) {
			if change := difference(subject, was.Of[i], now.Of[i]); change != "" {
				return change
			}
		}
		return ""
	}
	owner := cmp.Or(was.Class, was.Name)
	if was.Name == "Avro" {
		owner = "the Avro record"
	}
	for _, before := range was.Of {
		i := slices.IndexFunc(now.Of, func(t stateType) bool { return t.Field == before.Field })
		if i < 0 || before.equal(now.Of[i]) {
			continue
		}
		if change := difference(cmp.Or(partNames[before.Field], fmt.Sprintf("the field %s of %s", before.Field, owner)), before, now.Of[i]); change != "" {
			return change
		}
	}
	for _, after := range now.Of {
		if was.Name != "" && !slices.ContainsFunc(was.Of, func(t stateType) bool { return t.Field == after.Field }) {
			return fmt.Sprintf("%s has the new field %s", owner, after.Field)
		}
	}
	return ""
}
