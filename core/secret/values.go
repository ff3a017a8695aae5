package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// value is a secret's text, with the name that appears in its mask.
type value struct{ name, text string }

var (
	// assignment matches a line of a dotenv, ini, npmrc, YAML or JSON file that gives a name a value.
	assignment = regexp.MustCompile(`^\s*(?:(?:export|set|declare|readonly)\s+(?:-\w+\s+)*)?"?(?://\S*:)?([\w.-]+)"?\s*[=:]\s*(.*)$`)
	// netrcPassword matches a password in a .netrc.
	netrcPassword = regexp.MustCompile(`(?:^|\s)password\s+(\S+)`)
	// pgpassLine matches a line of PostgreSQL's password file: host, port, database, user and password.
	pgpassLine = regexp.MustCompile(`^[\w.*/-]+:(?:\d+|\*):[^:]+:[^:]+:(.+)$`)
	// urlLogin matches the user and the password in a URL.
	urlLogin = regexp.MustCompile(`(\w+)://([^/\s:@]*)(?::([^/\s]*))?@`)
	// authorization matches the credential in an HTTP header.
	authorization = regexp.MustCompile(`(?i)\b(?:bearer|basic)\s+([\w+/=.~-]+)`)
	// keyLine matches a line of the body of a private key.
	keyLine  = regexp.MustCompile(`^[A-Za-z0-9+/=]{32,}$`)
	nameWord = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
)

// valuesInFile finds the secrets in the text of a file. If all is set, any value that looks random
// counts. Otherwise, as for git's config, only credentials in URLs and values with names such as
// "token" count.
func valuesInFile(file, text string, all bool) []value {
	var found []value
	inCertificate := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "-----") {
			inCertificate = strings.Contains(line, "BEGIN CERTIFICATE") || strings.Contains(line, "BEGIN PUBLIC KEY")
		}
		password := netrcPassword.FindStringSubmatch(line)
		pgpass := pgpassLine.FindStringSubmatch(line)
		// A line that is commented out often holds the value for another environment.
		pair := assignment.FindStringSubmatch(strings.TrimLeft(line, "#; "))
		switch {
		case inCertificate:
		case keyLine.MatchString(line) && !strings.Contains(strings.TrimRight(line, "="), "="):
			found = append(found, value{file, line})
		case pgpass != nil:
			found = append(found, valuesOf("password", pgpass[1], all)...)
		case pair != nil && !strings.HasPrefix(pair[2], "//"):
			found = append(found, valuesOf(pair[1], unquote(pair[2]), all)...)
		case password != nil:
			found = append(found, valuesOf("password", password[1], all)...)
		default:
			// A token may stand alone, or on a later line of a quoted value.
			found = append(found, valuesOf(file, strings.Trim(line, `"',`), all)...)
		}
	}
	return found
}

// unquote returns a value without its quotes, or else without a comment after it.
func unquote(text string) string {
	for _, quote := range []string{`"`, `'`, "`"} {
		rest, quoted := strings.CutPrefix(text, quote)
		if end := strings.LastIndex(rest, quote); quoted && end >= 0 {
			return rest[:end]
		}
	}
	text, _, _ = strings.Cut(text, " #")
	return strings.TrimSpace(text)
}

// valuesOf returns the secrets in a named value. With anyName, one that looks random counts whatever its name.
func valuesOf(name, text string, anyName bool) []value {
	var found []value
	for _, login := range urlLogin.FindAllStringSubmatch(text, -1) {
		user := login[2]
		password := login[3]
		decoded, _ := url.PathUnescape(password)
		for _, spelling := range []string{password, decoded} {
			if couldBePassword(spelling) {
				found = append(found, value{name, spelling})
			}
		}
		if looksRandom(user) { // a token often stands in place of the user
			found = append(found, value{name, user})
		}
	}
	if header := authorization.FindStringSubmatch(text); header != nil && len(header[1]) >= 16 {
		found = append(found, value{name, header[1]})
	}
	isLocation := strings.Contains(text, "://") || strings.HasPrefix(text, "./") || strings.HasPrefix(text, "~/") || strings.HasPrefix(text, "$")
	hasWord, last := namesASecret(name)
	switch {
	case len(found) > 0:
	case isLocation && anyName:
		// A webhook's address, or a signed one, holds its secret as one part.
		for _, part := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("/?&=", r) }) {
			if looksRandom(part) && !strings.Contains(part, ".") {
				found = append(found, value{name, part})
			}
		}
	case isLocation:
	case last && couldBePassword(text), (hasWord || anyName) && looksRandom(text):
		found = append(found, value{name, text})
	}
	// A private key in one line has "\n" for its line breaks, and a program prints it with real ones.
	for part := range strings.SplitSeq(text, `\n`) {
		if part != text && keyLine.MatchString(part) && (hasWord || anyName) {
			found = append(found, value{name, part})
		}
	}
	return found
}

// namesASecret reports whether a name has a word such as "token" in it, and whether that is its last.
func namesASecret(name string) (hasWord, last bool) {
	if name == "PWD" || strings.HasPrefix(name, "GIT_CONFIG_KEY") || strings.EqualFold(name, "signingkey") {
		return false, false
	}
	words := []string{"key", "apikey", "token", "authtoken", "secret", "password", "pgpassword", "passwd", "pass", "pwd", "passphrase", "auth", "authorization", "pat"}
	for _, word := range nameWord.FindAllString(name, -1) {
		last = slices.Contains(words, strings.ToLower(word))
		hasWord = hasWord || last
	}
	return hasWord, last
}

// couldBePassword reports whether text is unusual enough to mask. Common words such as "postgres" or
// "localhost" are not.
func couldBePassword(text string) bool {
	const shortest, anyText = 8, 12
	letters := strings.ContainsFunc(text, unicode.IsLetter)
	digits := strings.ContainsFunc(text, unicode.IsDigit)
	symbols := strings.ContainsAny(text, "!@#$%^&*+=?")
	return len(text) >= anyText || len(text) >= shortest && letters && (digits || symbols)
}

// looksRandom reports whether text is more likely a token than a name, a version or a path. A token
// has a long run in which letters and digits alternate.
func looksRandom(text string) bool {
	const shortest, changes = 16, 4
	if len(text) < shortest || strings.ContainsAny(text, " \t") {
		return false
	}
	most := 0
	run := 0
	var previous rune
	for _, r := range text {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			run = 0
			r = 0
		case previous != 0 && (unicode.IsDigit(r) != unicode.IsDigit(previous) || unicode.IsUpper(r) && unicode.IsLower(previous)):
			run++
		}
		most = max(most, run)
		previous = r
	}
	return most >= changes && strings.ContainsFunc(text, unicode.IsDigit)
}
