package redact

import "strings"

// IsCredential reports whether a configuration key, variable or argument of this name and value is, or holds,
// a credential. It goes by names, so it misses some: use it to warn, and Value to decide what is shown.
func IsCredential(name, text string) bool {
	if isLiteral(text) && namesACredential(name) {
		return true
	}
	if !strings.ContainsAny(text, "=: ") {
		return false
	}
	_, assigned := findAssigned(text)
	return assigned || hasPasswordInURI(text)
}

// isLiteral is false for what stands where a credential could, but is none: nothing, a switch, a path or a placeholder.
func isLiteral(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && text != "null" && text != Hidden && !isBoolean(text) &&
		!strings.ContainsAny(text[:1], "/$<{") && !strings.Contains(text, "${") && !strings.Contains(text, "$(")
}

func isBoolean(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// credentialEndings end the names that hold a credential. A name that only points at one, such as password-file,
// ends otherwise. An access key is an id, and is public; its secret key is the credential.
var credentialEndings = []string{
	"password", "passwd", "passphrase", "pgpass", "secret", "token", "credentials", "authparams", "authuserinfo", "signature",
	"secretkey", "secretaccesskey", "sharedaccesskey", "apikey", "privatekey", "accountkey", "licensekey", "servicekey",
	"encryptionkey", "keystorekey", "authorization",
}

// shortEndings also end ordinary words, such as bypass, so they count only as a word of their own.
var shortEndings = []string{"pass", "pwd", "sig"}

// qualifiers may follow the ending, as in API_KEY_PROD.
var qualifiers = []string{"value", "json", "base64", "prod", "production", "staging", "dev"}

func namesACredential(name string) bool {
	// Azure puts the storage account after the word.
	if azure, ok := strings.CutPrefix(name, "fs.azure."); ok {
		return strings.HasPrefix(azure, "account.key.") || strings.Contains(azure, ".client.secret") ||
			(strings.HasPrefix(azure, "sas.") && !strings.HasPrefix(azure, "sas.token.") && !strings.HasPrefix(azure, "sas.expiry"))
	}
	name, _ = cutEnding(name, qualifiers)
	if _, ends := cutEnding(name, credentialEndings); ends {
		return true
	}
	before, ends := cutEnding(name, shortEndings)
	return ends && (before == "" || isSeparator(before[len(before)-1]))
}

// cutEnding cuts the first of some lower-case endings that name has. It ignores case
// and separators, so secret-key, secretKey and SECRET_KEY end alike.
func cutEnding(name string, endings []string) (before string, ends bool) {
next:
	for _, ending := range endings {
		i, left := len(name), len(ending)
		for ; i > 0 && left > 0; i-- {
			if isSeparator(name[i-1]) {
				continue
			}
			if left--; name[i-1]|0x20 != ending[left] {
				continue next
			}
		}
		if left == 0 {
			return name[:i], true
		}
	}
	return name, false
}

func isSeparator(c byte) bool { return c == '.' || c == '-' || c == '_' }

func inName(c byte) bool {
	return isSeparator(c) || ('a' <= c|0x20 && c|0x20 <= 'z') || ('0' <= c && c <= '9')
}

// findAssigned finds where a credential starts within a text: after -Dtrust.password=, &pwd=, "token": or --api-key.
func findAssigned(text string) (start int, found bool) {
	for from := 0; from < len(text); {
		end := from
		for end < len(text) && inName(text[end]) {
			end++
		}
		// A prefix with a slash makes it an annotation, which names a secret and does not hold one.
		if name := text[from:end]; len(name) > 2 && end < len(text) && (from == 0 || text[from-1] != '/') {
			if value, assigns := valueAfter(name, text[end:]); assigns && namesACredential(name) && isLiteral(firstWord(value)) {
				return len(text) - len(value), true
			}
		}
		from = end + 1
	}
	return 0, false
}

// valueAfter gives the rest of the text after the sign that follows a name, if that assigns a value.
func valueAfter(name, rest string) (value string, assigns bool) {
	const quotes = `"'`
	switch rest = strings.TrimLeft(rest, quotes); {
	case rest == "":
		return "", false
	case rest[0] == ' ' && name[0] == '-':
		value = strings.TrimLeft(rest, " "+quotes)
		return value, !strings.HasPrefix(value, "--")
	case rest[0] == '=':
		return strings.TrimLeft(rest[1:], quotes), true
	}
	// In Flink's secretKeyRef and in an ARN, secret: is followed by a name.
	return strings.TrimLeft(rest[1:], " "+quotes), rest[0] == ':' && name != "secret"
}

// firstWord looks only at the start, which is enough to tell a literal.
func firstWord(text string) string {
	text = text[:min(len(text), 64)]
	if end := strings.IndexAny(text, " \n,;&\"'"); end >= 0 {
		return text[:end]
	}
	return text
}

// hasPasswordInURI knows scheme://user:password@host, with any number of slashes, and Oracle's user/password@host.
func hasPasswordInURI(text string) bool {
	if !strings.Contains(text, "@") {
		return false
	}
	for word := range strings.FieldsSeq(text) {
		before, _, hasUser := strings.Cut(word, "@")
		var password string
		if _, user, isOracle := strings.Cut(before, "jdbc:oracle:thin:"); isOracle {
			_, password, _ = strings.Cut(user, "/")
		} else if _, user, isURI := strings.Cut(before, ":/"); isURI {
			if user, password, _ = strings.Cut(strings.TrimLeft(user, "/"), ":"); strings.Contains(user, "/") || startsWithPort(password) {
				continue
			}
		}
		if hasUser && isLiteral(password) {
			return true
		}
	}
	return false
}

// startsWithPort is true of the 8080/path in http://host:8080/path@x.
func startsWithPort(text string) bool {
	rest := strings.TrimLeft(text, "0123456789")
	return rest != text && rest != "" && strings.ContainsAny(rest[:1], "/?;")
}
