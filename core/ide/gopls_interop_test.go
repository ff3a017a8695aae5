//go:build interop

package ide_test

import (
	"strings"
	"sync"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/lsp"
	"kazma/core/patch"
	"kazma/gitread/waittest"
)

func TestGopls(t *testing.T) {
	b := withServer(t, shop(t), "gopls")
	exactly := func(result ide.Result, want string) {
		t.Helper()
		if result.Output != want {
			t.Fatalf("got %+v, want %q", result, want)
		}
	}

	exactly(ask(b, "definition"), "tax/tax.go:4:6: func Rate() int { return 20 }")
	b.Is(ask(b, "hover"), ide.OK, "func tax.Rate() int", "share of the state")
	if got := b.Is(ask(b, "references"), ide.OK, "cart.go:5:47:", "tax/tax.go:4:6:").Output; strings.Count(got, "\n") != 1 {
		t.Errorf("references:\n%s", got)
	}
	b.Is(ask(b, "completion"), ide.OK, "Rate\tfunc() int")
	exactly(ask(b, "diagnostics"), "No problems found.")

	// A change to one file shows in the diagnostics of another.
	b.Apply("file_apply_patch", "path", "tax/tax.go", "old_string", "int { return 20 }", "new_string", "bool { return true }")
	waittest.Until(t, "a type error", func() bool { return strings.HasPrefix(ask(b, "diagnostics").Output, "cart.go:5:43: error: cannot use") })
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	waittest.Until(t, "its end", func() bool { return ask(b, "diagnostics").Output == "No problems found." })

	// The proposer hears of the errors that its card brought, and not of those that were there.
	outcome := func(old, new string) string {
		pending := b.Call("file_apply_patch", "path", "cart.go", "old_string", old, "new_string", new)
		b.Is(b.Accept(pending.Card), ide.OK)
		return b.Is(b.W.Tools.Wait(b.Ctx, ide.Caller{}, pending), ide.OK).Output
	}
	b.Says(outcome("tax.Rate()", "tax.Rote()"), "New error at cart.go:5:47: undefined: tax.Rote")
	if said := outcome("func Total", "var x = y\n\nfunc Total"); strings.Count(said, "New error") != 1 || !strings.Contains(said, "cart.go:5:9: undefined: y") {
		t.Errorf("the proposer was told:\n%s", said)
	}
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)

	// Askers with different versions of one file, such as the editor and an agent, each get their own answer.
	var askers sync.WaitGroup
	for _, name := range []string{"a", "b", "c"} {
		askers.Go(func() {
			got, err := b.W.Language.Diagnostics(b.Ctx, "cart.go", []byte("package shop\n\nvar _ = "+name+"\n"))
			if err != nil || len(got.Value) != 1 || got.Value[0].Message != "undefined: "+name {
				t.Errorf("%s: %+v, %v", name, got, err)
			}
		})
	}
	askers.Wait()

	// The server has not heard of this edit, and its first answer is two lines off.
	b.Write("tax/tax.go", "package tax\n\n\n\n// Rate is the share of the state.\nfunc Rate() int { return 20 }\n")
	raw, err := b.W.Files.Read(b.Ctx, "cart.go")
	b.Check(err)
	text, _ := patch.Decode(raw)
	card := b.Is(b.W.Language.ProposeRename(b.Ctx, lsp.Question{Path: "cart.go", Text: text, Line: rateLine, Column: rateColumn}, "Share"), ide.Pending).Card
	b.Holds("cart.go", string(raw))
	b.Is(b.Accept(card), ide.OK)
	b.Holds("cart.go", strings.Replace(string(raw), "Rate", "Share", 1), "tax/tax.go", "package tax\n\n\n\n// Share is the share of the state.\nfunc Share() int { return 20 }\n")

	formatted, err := b.W.Language.Format(b.Ctx, "cart.go", []byte("package shop\r\nvar  x=\"😀\"+y\r\n"), lsp.Style{Width: 8})
	if err != nil || formatted.Note != "" || string(formatted.Value) != "package shop\r\n\r\nvar x = \"😀\" + y\r\n" {
		t.Errorf("formatted %q, %q, %v", formatted.Value, formatted.Note, err)
	}
}

func TestGoplsInASandboxSeesTheCopy(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		user := withServer(t, shop(t).Reopen(env), "gopls")
		agent := enter(user, "").agent()
		agent.Is(agent.Call("file_apply_patch", "path", "tax/tax.go", "old_string", "int { return 20 }", "new_string", "bool { return true }"), ide.OK)
		waittest.Until(t, "a type error", func() bool {
			return strings.HasPrefix(ask(agent, "diagnostics").Output, "cart.go:5:43: error: cannot use")
		})
		agent.Is(ask(agent, "definition"), ide.OK, "tax/tax.go:4:6: func Rate() bool")
		user.Is(ask(user, "diagnostics"), ide.OK, "No problems found.")
	})
}
