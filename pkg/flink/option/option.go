// Package option knows which configuration keys each Flink version and the
// operator read, how they may be spelled, and which values they take.
// Of the project it imports only pkg/flink/release and pkg/flink/value.
package option

import "slices"

// Type is the kind of value that an option takes.
type Type string

// The types, as the tables spell them.
const (
	String   Type = "string"
	Bool     Type = "bool"
	Int      Type = "int"
	Long     Type = "long"
	Float    Type = "float"
	Double   Type = "double"
	Duration Type = "duration"
	Memory   Type = "memory"
	Enum     Type = "enum"
	Map      Type = "map"
	List     Type = "list"
	MapList  Type = "maps"
)

// Option is one setting in one version. Callers share it and must not change it.
type Option struct {
	Key  string
	Type Type
	// Enum holds the choices of an Enum, or of a List's items if they are limited.
	Enum []string
	// Default is in Flink's syntax. It is empty if there is none, and for lists, maps and long texts.
	Default string
	// Spellings are in lookup order, Key first.
	Spellings []string
	// Deprecated is whether the setting itself is on its way out, in any spelling.
	Deprecated bool
	// Operator is whether the operator or its autoscaler reads it, rather than Flink.
	Operator bool

	deprecatedSpellings []string
}

// IsDeprecatedSpelling reports whether key is an old spelling that Key replaces.
func (o *Option) IsDeprecatedSpelling(key string) bool {
	return slices.Contains(o.deprecatedSpellings, key)
}
