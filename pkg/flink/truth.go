package flink

// Truth answers a question that may rest on something unknown.
type Truth int

// The order makes min a logical and, and max a logical or.
const (
	No Truth = iota
	Maybe
	Yes
)

// TruthOf turns a certain answer into a Truth.
func TruthOf(certain bool) Truth {
	if certain {
		return Yes
	}
	return No
}

// Not leaves Maybe as it is.
func (t Truth) Not() Truth { return Yes - t }
