package outline

import (
	"bytes"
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
	dart
	scala
	elixir
	zig
	haskell
	ocaml
	objectiveC
	rlang
	perl
	powershell
	protobuf
	terraform
	graphql
	component // Vue, Svelte or Astro
	markdown
	languages
)

// Supported reports whether a file of this name can have definitions. A file with no extension can be a script.
func Supported(name string) bool { return languageOf(name) != unknown || path.Ext(name) == "" }

// detect returns a file's language. For a file with no extension, its #! line decides. A header can be Objective-C.
func detect(name string, text []byte) language {
	lang := languageOf(name)
	if lang == cHeader && (bytes.Contains(text, []byte("\n@interface ")) || bytes.Contains(text, []byte("\n@protocol "))) {
		return objectiveC
	}
	if lang != unknown || path.Ext(name) != "" || !bytes.HasPrefix(text, []byte("#!")) {
		return lang
	}
	for word := range strings.FieldsSeq(string(text[2:lineEnd(text, 0)])) {
		switch strings.TrimRight(path.Base(word), "0123456789.") {
		case "python", "pypy", "uv":
			return python
		case "node", "nodejs":
			return javascript
		case "deno", "bun", "tsx", "ts-node":
			return typescript
		case "sh", "bash", "zsh", "dash", "ksh", "bats":
			return shell
		case "ruby":
			return ruby
		case "php":
			return php
		case "lua", "luajit":
			return lua
		case "perl":
			return perl
		case "Rscript":
			return rlang
		case "pwsh":
			return powershell
		case "elixir":
			return elixir
		}
	}
	return unknown
}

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
	case ".dart":
		return dart
	case ".scala", ".sc", ".sbt":
		return scala
	case ".ex", ".exs":
		return elixir
	case ".zig":
		return zig
	case ".hs":
		return haskell
	case ".ml", ".mli":
		return ocaml
	case ".m", ".mm":
		return objectiveC
	case ".r":
		return rlang
	case ".pl", ".pm", ".t":
		return perl
	case ".ps1", ".psm1":
		return powershell
	case ".proto":
		return protobuf
	case ".tf", ".tofu":
		return terraform
	case ".graphql", ".graphqls", ".gql":
		return graphql
	case ".vue", ".svelte", ".astro":
		return component
	case ".md", ".markdown":
		return markdown
	}
	return unknown
}
