// Package highlight colours source text with chroma, off the keystroke path:
// the lines in view first, then the whole file.
//
// It does not import chroma's lexers package, whose registry is built when the
// program starts and would slow every subcommand. The grammars it needs are
// kept in grammars.zip, with chroma's licence, and loaded one at a time. A test
// holds that file equal to the library; rewrite it with go generate.
package highlight

//go:generate go test -run TestGrammarsMatchChroma -update

import (
	"path"
	"slices"
	"strings"
)

// Language is a kind of file. The zero value is plain text.
type Language struct {
	Name string
	// Comment starts a comment, and CommentEnd closes it if the line's end does not.
	Comment, CommentEnd string

	grammar string // chroma's name for it
	files   string // extensions and whole names, in lower case
}

func languages() []Language {
	return []Language{
		{"Go", "//", "", "go", ".go go.mod go.work"},
		{"Python", "#", "", "python", ".py .pyi .pyw .bzl .bazel .star"},
		{"JavaScript", "//", "", "javascript", ".js .mjs .cjs"},
		{"JSX", "//", "", "react", ".jsx"},
		{"TypeScript", "//", "", "typescript", ".ts .tsx .mts .cts"},
		{"Rust", "//", "", "rust", ".rs"},
		{"C", "//", "", "c", ".c .h"},
		{"C++", "//", "", "c++", ".cc .cpp .cxx .hh .hpp .hxx .cu .ino"},
		{"C#", "//", "", "c#", ".cs"},
		{"Objective-C", "//", "", "objective-c", ".m .mm"},
		{"Java", "//", "", "java", ".java"},
		{"Kotlin", "//", "", "kotlin", ".kt .kts"},
		{"Scala", "//", "", "scala", ".scala .sbt"},
		{"Groovy", "//", "", "groovy", ".groovy .gradle jenkinsfile"},
		{"Swift", "//", "", "swift", ".swift"},
		{"Dart", "//", "", "dart", ".dart"},
		{"Zig", "//", "", "zig", ".zig"},
		{"PHP", "//", "", "php", ".php"},
		{"Ruby", "#", "", "ruby", ".rb .rake .gemspec gemfile rakefile"},
		{"Perl", "#", "", "perl", ".pl .pm"},
		{"Lua", "--", "", "lua", ".lua"},
		{"R", "#", "", "r", ".r"},
		{"Julia", "#", "", "julia", ".jl"},
		{"Elixir", "#", "", "elixir", ".ex .exs"},
		{"Erlang", "%", "", "erlang", ".erl .hrl"},
		{"Haskell", "--", "", "haskell", ".hs"},
		{"OCaml", "(*", "*)", "ocaml", ".ml .mli"},
		{"Clojure", ";;", "", "clojure", ".clj .cljs .edn"},
		{"Shell", "#", "", "bash", ".sh .bash .zsh .bashrc .zshrc .profile .env"},
		{"Fish", "#", "", "fish", ".fish"},
		{"PowerShell", "#", "", "powershell", ".ps1 .psm1"},
		{"Batch", "REM", "", "batchfile", ".bat .cmd"},
		{"Assembly", "//", "", "gas", ".s"},
		{"SQL", "--", "", "sql", ".sql"},
		{"HTML", "<!--", "-->", "html", ".html .htm .vue .svelte"},
		{"XML", "<!--", "-->", "xml", ".xml .svg .xsd .plist .csproj"},
		{"CSS", "/*", "*/", "css", ".css"},
		{"SCSS", "//", "", "scss", ".scss .less"},
		{"JSON", "//", "", "json", ".json .jsonc .jsonl"},
		{"YAML", "#", "", "yaml", ".yml .yaml"},
		{"TOML", "#", "", "toml", ".toml cargo.lock"},
		{"INI", "#", "", "ini", ".ini .cfg .editorconfig .gitconfig .gitmodules .properties"},
		{"Markdown", "<!--", "-->", "markdown", ".md .markdown"},
		{"TeX", "%", "", "tex", ".tex"},
		{"Make", "#", "", "makefile", ".mk makefile gnumakefile"},
		{"CMake", "#", "", "cmake", ".cmake cmakelists.txt"},
		{"Docker", "#", "", "docker", ".dockerfile dockerfile containerfile"},
		{"Terraform", "#", "", "terraform", ".tf .hcl"},
		{"Nix", "#", "", "nix", ".nix"},
		{"Protobuf", "//", "", "protocol buffer", ".proto"},
		{"GraphQL", "#", "", "graphql", ".graphql .gql"},
		{"Diff", "#", "", "diff", ".diff .patch"},
	}
}

// Detect returns the language of the file at a slash-separated path.
func Detect(file string) Language {
	name := strings.ToLower(path.Base(file))
	for _, l := range languages() {
		if files := strings.Fields(l.files); slices.Contains(files, name) || slices.Contains(files, path.Ext(name)) {
			return l
		}
	}
	return Language{}
}
