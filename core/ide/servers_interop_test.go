//go:build interop

package ide_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/lsp"
)

// servedProject defines rate on line 1 of one file, and uses it on line 3 of another, after a wide character.
type servedProject struct {
	defining, definition string
	using, use           string
	// mistake is a line with a type error, which is at column 1 + len(before).
	before, mistake string
	more            []string
}

func servedProjects() map[string]servedProject {
	python := servedProject{
		defining: "impôt.py", definition: "def rate() -> int: return 20\r\n",
		using: "my cart.py", use: "\ufefffrom impôt import rate\r\n\r\nlabel = ('😀', rate())\r\n",
		before: "wrong: int = ", mistake: "'text'",
	}
	// Pyright takes a while to find this many, and answers meanwhile.
	for i := range 1500 {
		python.more = append(python.more, fmt.Sprintf("p%d/m%d.py", i%300, i), "")
	}
	python.more = append(python.more, "zoo/last.py", "from impôt import rate\n")
	return map[string]servedProject{
		"pyright": python,
		"typescript-language-server": {
			defining: "impôt.ts", definition: "export function rate(): number { return 20; }\r\n",
			using: "my cart.ts", use: "\ufeffimport { rate } from './impôt';\r\n\r\nexport const label = ['😀', rate()];\r\n",
			before: "export const ", mistake: "wrong: number = 'text';",
			more: []string{"tsconfig.json", "{}", "zoo/last.ts", "import { rate } from '../impôt';\n"},
		},
		"rust-analyzer": {
			defining: "tax.rs", definition: "pub fn rate() -> i32 { 20 }\r\n",
			using: "cart.rs", use: "\ufeffmod tax;\r\nmod last;\r\npub fn label() -> (char, i32) { ('😀', tax::rate()) }\r\n",
			before: "pub fn wrong() -> i32 { ", mistake: "true }",
			more: []string{
				"rust-project.json", `{"crates": [{"root_module": "cart.rs", "edition": "2021", "deps": []}]}`,
				"last.rs", "pub use crate::tax::rate;\n",
			},
		},
	}
}

func TestReadyServers(t *testing.T) {
	for server, p := range servedProjects() {
		t.Run(server, func(t *testing.T) {
			b := idetest.New(t, append(p.more, p.defining, p.definition, p.using, p.use)...).Configure("[lsp]\ntimeout_seconds = 120\n")
			b.Reopen("PATH=" + os.Getenv("PATH") + ":" + os.Getenv("KAZMA_TEST_PEERS") + "/node_modules/.bin")
			b.Check(b.W.Language.EnableServer(b.Ctx, server, true))

			// The very first question is about the whole project.
			defined := strings.Index(p.definition, "rate") + 1
			card := b.Is(b.W.Language.ProposeRename(b.Ctx, lsp.Question{Path: p.defining, Text: []byte(p.definition), Line: 1, Column: defined}, "share"), ide.Pending).Card
			b.Is(b.Accept(card), ide.OK)
			last := p.more[len(p.more)-2:]
			for name, text := range map[string]string{p.defining: p.definition, p.using: p.use, last[0]: last[1]} {
				b.Holds(name, strings.ReplaceAll(strings.ReplaceAll(text, "rate", "share"), "cshare", "crate"))
			}

			b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
			b.W.Language.Stop()
			head, _, _ := strings.Cut(strings.Split(p.use, "\n")[2], "rate")
			ask := func(op string) string {
				t.Helper()
				said := b.Is(b.Call("lsp", "op", op, "path", p.using, "line", 3, "column", len([]rune(head))+2), ide.OK).Output
				if strings.Contains(said, "Kazma's own") || strings.Contains(said, "```") {
					t.Fatalf("%s: %s", op, said)
				}
				return said
			}
			b.Says(ask("definition"), fmt.Sprintf("%s:1:%d:", p.defining, defined))
			b.Says(ask("hover"), "rate()")
			b.Says(ask("references"), fmt.Sprintf("%s:3:%d:", p.using, len([]rune(head))+1), last[0]+":1:")
			if first, _, _ := strings.Cut(ask("completion"), "\n"); !strings.HasPrefix(first, "r") {
				t.Errorf("the first completion of r is %q", first)
			}

			// An edit that leaves a file clean is answered as well as one that breaks it.
			outcome := func(line string) string {
				pending := b.Call("file_append", "path", p.using, "content", line+"\n")
				b.Is(b.Accept(pending.Card), ide.OK)
				return b.Is(b.W.Tools.Wait(b.Ctx, ide.Caller{}, pending), ide.OK).Output
			}
			for _, text := range []string{"\n", "\n\n"} {
				got, err := b.W.Language.Diagnostics(b.Ctx, p.using, []byte(strings.TrimPrefix(p.use, "\ufeff")+text))
				if err != nil || !got.Served || len(got.Value) > 0 {
					t.Fatalf("a clean file: %+v, %v", got, err)
				}
			}
			b.Says(outcome(p.before+p.mistake), fmt.Sprintf("New error at %s:4:%d:", p.using, len(p.before)+1))
		})
	}
}
