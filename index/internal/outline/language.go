package outline

import (
	"path"
	"strings"
)

type language uint8

const (
	unknown language = iota
	golang
	python
	javascript
	typescript
	tsx
	rust
	java
	clang
	cpp
	cHeader // C or C++: only its content can say
	csharp
	ruby
	php
	shell
	kotlin
	swift
	lua
	sql
	markdown
	languages
)

// Supported reports whether a file of this name can have definitions.
func Supported(name string) bool { return languageOf(name) != unknown }

func languageOf(name string) language {
	switch path.Base(name) {
	case "Rakefile", "Gemfile":
		return ruby
	case ".bashrc", ".zshrc", ".profile":
		return shell
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".go":
		return golang
	case ".py", ".pyi", ".pyw":
		return python
	case ".js", ".jsx", ".mjs", ".cjs":
		return javascript
	case ".ts", ".mts", ".cts":
		return typescript
	case ".tsx":
		return tsx
	case ".rs":
		return rust
	case ".java":
		return java
	case ".c":
		return clang
	case ".h":
		return cHeader
	case ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".tcc", ".ipp", ".inl":
		return cpp
	case ".cs":
		return csharp
	case ".rb", ".rake":
		return ruby
	case ".php":
		return php
	case ".sh", ".bash", ".zsh":
		return shell
	case ".kt", ".kts":
		return kotlin
	case ".swift":
		return swift
	case ".lua":
		return lua
	case ".sql":
		return sql
	case ".md", ".markdown":
		return markdown
	}
	return unknown
}
