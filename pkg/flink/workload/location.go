package workload

import "strings"

// Location is a URI as Flink's Path splits it, which takes characters that a URL may not have.
type Location struct {
	// Scheme is lower case. Path has no trailing slash.
	Scheme, Authority, Path string
}

// ParseLocation never fails: any text is at least a relative path.
func ParseLocation(text string) Location {
	var l Location
	rest := strings.TrimSpace(text)
	if i := strings.IndexAny(rest, ":/"); i >= 0 && rest[i] == ':' {
		l.Scheme, rest = strings.ToLower(rest[:i]), rest[i+1:]
	}
	if after, ok := strings.CutPrefix(rest, "//"); ok {
		l.Authority, _, _ = strings.Cut(after, "/")
		rest = after[len(l.Authority):]
	}
	l.Path = strings.TrimRight(rest, "/")
	return l
}

// Local reports whether l is on a pod's own file system.
func (l Location) Local() bool { return l.Scheme == "file" || l.Scheme == "" }

// HoldsCheckpoints reports whether Flink takes l as a checkpoint or savepoint directory.
func (l Location) HoldsCheckpoints() bool { return l.Scheme != "" && l.Path != "" }
