package flinkprobe

// Declaration is a ConfigOption in a static field.
type Declaration struct {
	Field, Key       string
	Type             string // the Java class of the value, or of a list's items
	Preset           string
	List, Deprecated bool
	Choices          []string
	// Fallbacks are the other spellings in lookup order, and DeprecatedKeys some of them.
	Fallbacks, DeprecatedKeys []string
}

// Declarations lists every option in the release's jars.
func (p *Probe) Declarations() ([]Declaration, error) {
	return ask[[]Declaration](p, question{Ask: "options"})
}
