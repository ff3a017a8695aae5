package lsp

import (
	"errors"
	"strings"
	"testing"

	"kazma/core/config"
	"kazma/index"
)

// shop is a workspace in which two packages define Rate.
func shop(t *testing.T) *fixture {
	return newFixture(t,
		"aaa/other.go", "package aaa\n\nfunc Rate() string { return \"Rated\" }\n",
		"tax/tax.go", rateFile,
		"cart.go", "package shop\n\nfunc Range() int { Rapid := 1; return Rapid + tax.Rate() }\n",
		"notes.md", "# Rate\n")
}

func TestBuiltInAnswers(t *testing.T) {
	f := shop(t)
	rate := f.at("cart.go", 3, 53)

	definitions, err := f.Definition(t.Context(), rate)
	f.Check(err)
	equal(t, definitions.Value, []Place{{"tax/tax.go", 4, 6, "func Rate() int"}, {"aaa/other.go", 3, 6, "func Rate() string"}})

	hover, err := f.Hover(t.Context(), rate)
	f.Check(err)
	contains(t, hover.Value, "func Rate() int\n\nRate is a share.\n\n")
	contains(t, hover.Value, "tax/tax.go:4, and 1 more of this name")

	references, err := f.References(t.Context(), rate)
	f.Check(err)
	var files []string
	for _, place := range references.Value {
		files = append(files, place.Path)
	}
	equal(t, files, []string{"cart.go", "aaa/other.go", "tax/tax.go", "tax/tax.go"})
	contains(t, references.Note, "kazma workspace servers enable gopls")

	completions, err := f.Complete(t.Context(), rate)
	f.Check(err)
	var labels []string
	for _, completion := range completions.Value {
		labels = append(labels, completion.Label)
	}
	equal(t, labels, []string{"Range", "Rapid", "Rate"})
}

func TestBuiltInAnswersSayWhatIsMissing(t *testing.T) {
	f := shop(t)
	note := func(q Question) string {
		got, err := f.Definition(t.Context(), q)
		f.Check(err)
		equal(t, len(got.Value), 0)
		return got.Note
	}
	contains(t, note(f.at("cart.go", 2, 1)), "no name at that place")
	contains(t, note(f.at("cart.go", 3, 21)), "no definition of Rapid")
	contains(t, note(Question{"a.zig", []byte("Rate"), 1, 1}), "name a language server under lsp.servers")
	f.options.Config.Index.Enabled = false
	contains(t, note(f.at("cart.go", 3, 53)), "The code index is off")

	_, err := f.Rename(t.Context(), f.at("cart.go", 3, 53), "x")
	contains(t, err, "renaming needs a language server")
	f.options.Config.Limits.ParseBytes = 4
	_, err = f.Hover(t.Context(), f.at("cart.go", 1, 1))
	equal(t, errors.As(err, new(*config.LimitError)), true)
	f.options.Config.LSP.Enabled = false
	_, err = f.Hover(t.Context(), f.at("cart.go", 1, 1))
	equal(t, err, ErrOff)
}

func TestBuiltInDiagnostics(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct {
		name, text, note string
		line             int
	}{
		{"a.go", "package a\n", "No problems found", 0},
		{"a.go", "package a\n\nvar x = )\n", "Only the syntax was checked", 3},
		{"a.json", "{\n\"a\": ,}", "Only the syntax was checked", 2},
		{"a.zig", "(", "a.zig was not checked", 0},
	} {
		got, err := f.Diagnostics(t.Context(), c.name, []byte(c.text))
		f.Check(err)
		contains(t, got.Note, c.note)
		line := 0
		if len(got.Value) > 0 {
			line = got.Value[0].Line
		}
		equal(t, line, c.line)
	}
}

func TestBuiltInFormatter(t *testing.T) {
	f := newFixture(t)
	got, err := f.Format(t.Context(), "a.go", []byte("package a\r\nvar  x=1\r\n"), Style{})
	f.Check(err)
	equal(t, string(got.Value), "package a\r\n\r\nvar x = 1\r\n")
	_, err = f.Format(t.Context(), "a.go", []byte("package a\nvar ("), Style{})
	contains(t, err, "a.go:2:")
	_, err = f.Format(t.Context(), "a.py", nil, Style{})
	contains(t, err, "turn on pyright")
}

func TestDocumentation(t *testing.T) {
	// In each text, the definition is the line that holds "def".
	for text, want := range map[string]string{
		"// unrelated\n\n// One.\n// Two.\ndef": "One.\nTwo.",
		"/**\n * One.\n */\n@Override\ndef":     "One.",
		"/// One.\n#[inline]\ndef":              "One.",
		"def\n  \"\"\"One.\n  Two.\"\"\"\n":     "One.\nTwo.",
		"x = 1\ndef":                            "",
	} {
		before, _, _ := strings.Cut(text, "def")
		equal(t, documentation([]byte(text), index.Symbol{Line: strings.Count(before, "\n") + 1}), want)
	}
}
