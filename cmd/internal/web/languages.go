package web

import (
	"path"
	"slices"
	"strings"
)

// languages has a language's name, then the endings and whole names of its files.
const languages = `c .c .h
cpp .cc .cpp .cxx .hh .hpp
csharp .cs
css .css
diff .diff .patch
dockerfile dockerfile containerfile
go .go
html .html .htm .vue
java .java
javascript .js .mjs .cjs
json .json .jsonc
jsx .jsx
kotlin .kt .kts
markdown .md .markdown
php .php
python .py .pyi
ruby .rb gemfile rakefile
rust .rs
scss .scss
shell .sh .bash .zsh
sql .sql
toml .toml
tsx .tsx
typescript .ts .mts .cts
xml .xml .svg
yaml .yaml .yml`

// language names a file's language, or "text".
func language(file string) string {
	name := strings.ToLower(path.Base(file))
	for line := range strings.Lines(languages) {
		if words := strings.Fields(line); slices.Contains(words[1:], name) || slices.Contains(words[1:], path.Ext(name)) {
			return words[0]
		}
	}
	return "text"
}
