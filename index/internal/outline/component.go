package outline

import (
	"bytes"
	"regexp"
	"sync"
)

// scriptPart matches the front matter of an Astro file, or a script element. Its groups are the front
// matter, the element's attributes, and the element's code.
var scriptPart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)\A\s*---\r?\n(.*?\n)---|<!--.*?-->|<script\b((?:"[^"]*"|[^">])*)>(.*?)(?:</script>|\z)`)
})

// scriptsOf returns the code in a Vue, Svelte or Astro file, and its language. Everything else becomes
// blank lines, so that the code keeps its offsets.
func scriptsOf(text []byte) (language, []byte) {
	lang := typescript
	code := bytes.Repeat([]byte("\n"), len(text))
	for _, m := range scriptPart().FindAllSubmatchIndex(text, -1) {
		if m[2] >= 0 {
			copy(code[m[2]:], text[m[2]:m[3]])
		} else if m[6] >= 0 {
			copy(code[m[6]:], text[m[6]:m[7]])
			if bytes.Contains(text[m[4]:m[5]], []byte(`sx"`)) { // lang="tsx" or lang="jsx"
				lang = tsx
			}
		}
	}
	return lang, code
}
