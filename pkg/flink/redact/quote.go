// Package redact makes users' text safe to show, and is the one place that decides what is a credential.
// Of the project it may import option and release.
package redact

import (
	"strconv"
	"strings"
	"unicode"
)

// The most bytes that are shown of a text. A path gets more, as a fix may ask the user to copy it.
const (
	longestText = 120
	longestPath = 512
)

// Hidden stands in for a credential wherever text is shown.
const Hidden = "***"

// Quote renders a user's text for a message: in quotes, on one line, of bounded
// length, and without anything that looks like a credential. It is for names and
// for fields known to be harmless; give any other value to Value.
func Quote(text string) string {
	text = withoutCredentials(text)
	longest := longestText
	if scheme, _ := splitScheme(text); scheme != "" || strings.HasPrefix(text, "/") {
		longest = longestPath
	}
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return strconv.Quote(text)
}

// Plain is Quote without the quotes, for keys and names.
func Plain(text string) string {
	quoted := Quote(text)
	return quoted[1 : len(quoted)-1]
}

// withoutCredentials hides the user and query of a URI, however it is mistyped, and whatever follows a
// name such as password=.
func withoutCredentials(text string) string {
	scheme, rest := splitScheme(text)
	parameters := strings.IndexAny(rest, "?;#")
	if at := strings.LastIndexByte(rest, '@'); at >= 0 && !strings.HasPrefix(rest[at:], "@sha256:") {
		switch hasPassword := strings.ContainsAny(rest[:at], ":/"); {
		case parameters >= 0 && parameters < at: // a password with a ?, or a query with an @
			return scheme + Hidden
		case hasPassword || (scheme != "" && !namesAContainer(scheme)):
			rest = Hidden + rest[at:]
			parameters = strings.IndexAny(rest, "?;#")
		}
	}
	if scheme != "" && parameters >= 0 {
		rest = rest[:parameters+1] + Hidden
	}
	text = scheme + rest
	if start, found := findAssigned(text); found {
		return text[:start] + Hidden
	}
	return text
}

// splitScheme takes off a start such as s3://, s3:/ or jdbc:mysql://.
func splitScheme(text string) (scheme, rest string) {
	colon := strings.Index(text, ":/")
	name := strings.TrimPrefix(text[:max(colon, 0)], "jdbc:")
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || !inName(byte(r)) }) {
		return "", text
	}
	rest = strings.TrimLeft(text[colon+1:], "/")
	return text[:len(text)-len(rest)], rest
}

// namesAContainer is true of Azure's schemes, which write container@account.
func namesAContainer(scheme string) bool {
	return strings.HasPrefix(scheme, "abfs") || strings.HasPrefix(scheme, "wasb")
}
