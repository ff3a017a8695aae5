package highlight

import (
	"context"
	"strings"
)

// Snippet colours a short text at once. Label names its language as a Markdown
// fence does: by name, by extension or by a file's path.
func Snippet(label, text string) *Cache {
	label = strings.ToLower(label)
	language := Detect(label)
	if language.grammar == "" {
		language = Detect("." + label)
	}
	for _, l := range languages() {
		if label == l.grammar || label == strings.ToLower(l.Name) {
			language = l
		}
	}
	c := NewCache(language)
	if language.grammar != "" {
		c.lines = lex(context.Background(), language.grammar, text)
	}
	return c
}
