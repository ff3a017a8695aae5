package secret

import (
	"regexp"
	"strings"
	"sync"

	"kazma/core/config"
)

// Redactor removes secrets from text that is kept for diagnosis. It masks more
// than a Vault does, because nobody needs to turn its masks back into values:
// it also reads the secret files that git tracks, and it masks anything that is
// written like a credential. It never runs git or writes to a log, so a log's
// handler can call it. It is safe for concurrent use.
type Redactor struct {
	settings config.Config

	mu sync.Mutex
	// user holds the values that belong to no workspace, and also collects those of the workspaces.
	user       *Vault
	workspaces map[string]*Vault
}

// NewRedactor returns a redactor that knows the secrets of the environment, the settings and the home folder.
func NewRedactor(settings config.Config) *Redactor {
	user := NewVault("", settings)
	user.masks = user.masks.with(settingsValues(settings))
	return &Redactor{settings: settings, user: user, workspaces: map[string]*Vault{}}
}

// AddWorkspace adds the secret files under root.
func (r *Redactor) AddWorkspace(root string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.workspaces[root] == nil {
		r.workspaces[root] = NewVault(root, r.settings)
	}
}

// Current reads the secret files that have changed, and returns a function that masks a text.
func (r *Redactor) Current() func(text string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	found := append(r.user.homeValues(), storedKeyValues(r.settings)...)
	for _, vault := range r.workspaces {
		for _, file := range vault.findFiles() {
			found = append(found, vault.valuesIn(file, true)...)
		}
	}
	known := r.user.masks.with(found)
	r.user.masks = known
	return func(text string) string { return maskCredentials(known.maskCutValues(known.mask(text))) }
}

// maskCutValues masks the start of a value that was cut off when a text was shortened to end in an ellipsis.
func (m masks) maskCutValues(text string) string {
	const shortest = 4
	pieces := strings.Split(text, "…")
	for i, piece := range pieces[:len(pieces)-1] {
		kept := strings.TrimRight(piece, " ")
		longest := shortest - 1
		longestMask := ""
		for value, mask := range m.masks {
			for n := min(len(value), len(kept)); n > longest; n-- {
				if strings.HasSuffix(kept, value[:n]) {
					longest = n
					longestMask = mask
				}
			}
		}
		if longestMask != "" {
			pieces[i] = kept[:len(kept)-longest] + longestMask + piece[len(kept):]
		}
	}
	return strings.Join(pieces, "…")
}

var (
	// urlUser matches the user and password of a URL. The @ is missing if the text was cut off there.
	urlUser = regexp.MustCompile(`(\w://)(?:[^/\s]+(@)|[^/\s:]+:[^/\s]*( ?…))`)
	// lastName matches the name at the end of a text, and firstValue the quoted or bare word at its start.
	lastName   = regexp.MustCompile(`[\w.-]+$`)
	firstValue = regexp.MustCompile(`^(?:"[^"]*"?|'[^']*'?|[^\s&"']+)`)
	// headerCredential matches the value of an Authorization header.
	headerCredential = regexp.MustCompile(`(?i)\b(bearer\s+|authorization:\s*(?:basic|token)\s+)[\w+/=.~-]{8,}`)
)

// maskCredentials masks what is written like a credential, whether or not its value is known.
func maskCredentials(text string) string {
	text = urlUser.ReplaceAllString(text, "${1}[masked:login]${2}${3}")
	text = headerCredential.ReplaceAllString(text, "${1}[masked:authorization]")
	return maskAssignments(text)
}

// maskAssignments masks the value of each NAME=VALUE whose name ends in a word such as "token".
func maskAssignments(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "=")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteByte('=')
		text = after
		name := lastName.FindString(before)
		value := firstValue.FindString(after)
		if _, isSecret := namesASecret(name); isSecret && value != "" && anyMask.FindString(value) != value {
			out.WriteString("[masked:value]")
			text = after[len(value):]
		}
	}
}
