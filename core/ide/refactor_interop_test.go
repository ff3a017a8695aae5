//go:build interop

package ide_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/lsp"
)

// withServer turns on a real language server.
func withServer(t *testing.T, b *idetest.Fixture, server string) *idetest.Fixture {
	t.Helper()
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	b.Check(err)
	b.Configure("[lsp]\ntimeout_seconds = 120\n")
	// The go command writes telemetry under HOME after it returns, which would race the clean-up.
	b.Write("../config/go/telemetry/mode", "off")
	b.Reopen("GOCACHE="+strings.TrimSpace(string(cache)), "GOPROXY=off", "XDG_CONFIG_HOME="+b.Abs("../config"), "GOPLSCACHE="+os.TempDir()+"/kazma-gopls-cache",
		"PATH="+os.Getenv("PATH")+":"+os.Getenv("KAZMA_TEST_PEERS")+"/node_modules/.bin")
	b.Check(b.W.Language.EnableServer(b.Ctx, server, true))
	return b
}

// find returns the first place in a saved file that holds some text.
func find(b *idetest.Fixture, name, text string) lsp.Selection {
	whole, err := os.ReadFile(b.Abs(name))
	b.Check(err)
	before, _, _ := strings.Cut(string(whole), text)
	line := strings.Count(before, "\n") + 1
	column := len(before) - strings.LastIndex(before, "\n")
	return lsp.Selection{Question: lsp.Question{Path: name, Text: whole, Line: line, Column: column}, EndLine: line, EndColumn: column + len(text)}
}

func rustProject(files ...string) []string {
	return append(files, "rust-project.json", `{"crates": [{"root_module": "lib.rs", "edition": "2021", "deps": []}]}`)
}

func TestARenameThatMovesFilesIsOneCard(t *testing.T) {
	for server, c := range map[string]struct {
		files          []string
		in, name       string
		moved, changed string
	}{
		"gopls": {
			[]string{"go.mod", "module shop\ngo 1.26\n", "tax/a.go", "package tax\n\nconst Rate = 1\n", "cart.go", "package shop\n\nimport \"shop/tax\"\n\nconst X = tax.Rate\n"},
			"tax/a.go", "tax", "duty/a.go", "cart.go",
		},
		"rust-analyzer": {rustProject("lib.rs", "mod tax;\npub use tax::rate;\n", "tax.rs", "pub fn rate() {}\n"), "lib.rs", "tax", "duty.rs", "lib.rs"},
	} {
		t.Run(server, func(t *testing.T) {
			b := withServer(t, idetest.New(t, c.files...), server)
			b.Is(b.Accept(b.Is(b.W.Language.ProposeRename(b.Ctx, find(b, c.in, c.name).Question, "duty"), ide.Pending).Card), ide.OK)
			b.Says(b.Git("status", "--porcelain", "-uall"), "?? "+c.moved, " D "+strings.Replace(c.moved, "duty", "tax", 1), "M "+c.changed)
			if text := string(find(b, c.moved, "").Text) + string(find(b, c.changed, "").Text); strings.Contains(text, "tax") {
				t.Errorf("the old name remains:\n%s", text)
			}
			b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
			if status := b.Git("status", "--porcelain"); status != "" {
				t.Errorf("after the undo: %s", status)
			}
		})
	}
}

func TestEveryOfferedActionWritesOnlyThroughItsCard(t *testing.T) {
	for server, c := range map[string]struct {
		files       []string
		title, want string
	}{
		"gopls": {[]string{"a.go", "package a\n\nfunc F(n int) int {\n\treturn n * 20\n}\n", "go.mod", "module a\ngo 1.26\n"}, "Extract variable", ":= n * 20"},
		"typescript-language-server": {
			[]string{"a.ts", "export function f(n: number) {\n  return n * 20;\n}\n", "tsconfig.json", "{}"}, "Extract to constant in enclosing scope", "= n * 20",
		},
		"rust-analyzer": {rustProject("lib.rs", "pub fn f(n: i32) -> i32 {\n    1 + n * 20\n}\n"), "Extract into variable", "= n * 20"},
	} {
		t.Run(server, func(t *testing.T) {
			b := withServer(t, idetest.New(t, c.files...), server)
			for _, selected := range []string{"n * 20", strings.TrimSpace(c.files[1][strings.Index(c.files[1], "\n\n")+1:])} {
				at := find(b, c.files[0], selected)
				if strings.Contains(selected, "\n") {
					at.EndLine += strings.Count(selected, "\n")
				}
				titles, err := b.W.Language.Actions(b.Ctx, at)
				b.Check(err)
				for _, title := range titles {
					t.Log(title, b.W.Language.ProposeAction(b.Ctx, at, title))
				}
			}
			if status := b.Git("status", "--porcelain"); status != "" {
				t.Fatalf("the server wrote by itself: %s", status)
			}
			b.Is(b.Accept(b.Is(b.W.Language.ProposeAction(b.Ctx, find(b, c.files[0], "n * 20"), c.title), ide.Pending).Card), ide.OK)
			b.Says(string(find(b, c.files[0], "").Text), c.want)
		})
	}
}

func TestACompletionBringsItsImport(t *testing.T) {
	for server, c := range map[string]struct {
		files []string
		want  string
	}{
		"gopls": {
			[]string{"a.go", "package a\n\nvar _ = tax.SalesRa\n", "go.mod", "module a\ngo 1.26\n", "tax/a.go", "package tax\n\nconst SalesRate = 1\n"}, `import "a/tax"`,
		},
		"pyright": {[]string{"a.py", "import tax\n\nprint(SalesRa)\n", "tax.py", "from rates import *\n", "rates.py", "class SalesRate: ...\n"}, "import SalesRate"},
		"typescript-language-server": {
			[]string{"a.ts", "export const a = SalesRa;\n", "tsconfig.json", "{}", "tax.ts", "export const SalesRate = 1;\n"}, `import { SalesRate } from "./tax"`,
		},
		"rust-analyzer": {rustProject("lib.rs", "mod tax;\n\npub fn f() { SalesRa }\n", "tax.rs", "pub struct SalesRate;\n"), "tax::SalesRate;"},
	} {
		t.Run(server, func(t *testing.T) {
			b := withServer(t, idetest.New(t, c.files...), server)
			at := find(b, c.files[0], "SalesRa")
			at.Column = at.EndColumn
			_, err := b.W.Language.Diagnostics(b.Ctx, at.Path, at.Text)
			b.Check(err)
			found, err := b.W.Language.Complete(b.Ctx, at.Question)
			b.Check(err)
			i := slices.IndexFunc(found.Value, func(c lsp.Completion) bool { return c.Label == "SalesRate" })
			if i < 0 {
				t.Fatalf("got %+v", found)
			}
			needed, err := b.W.Language.Import(b.Ctx, at.Question, found.Value[i])
			b.Check(err)
			text, err := needed.ApplyTo([]byte(strings.Replace(string(at.Text), "SalesRa", "SalesRate", 1)))
			b.Check(err)
			b.Says(string(text), c.want)
		})
	}
}

func TestPyrightFindsTheVirtualEnvironment(t *testing.T) {
	b := idetest.New(t, "main.py", "import mydep\nimport absent\n", ".gitignore", ".venv\n")
	setUp := exec.Command("sh", "-c", `python3 -m venv --without-pip .venv && cd .venv/lib/python*/site-packages && touch mydep.py`)
	setUp.Dir = b.Path
	b.Check(setUp.Run())
	withServer(t, b, "pyright")
	if got := b.Is(b.Call("lsp", "op", "diagnostics", "path", "main.py"), ide.OK, `"absent" could not be resolved`).Output; strings.Contains(got, "mydep") {
		t.Error(got)
	}
}
