package ide_test

import (
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
)

func TestEverySpellingOfANameIsOneFile(t *testing.T) {
	b := idetest.In(gittest.Folder(t, "").Sub("Shop"))
	b.Write("Src/Cart.txt", "one\ntwo\n")
	edit := func(path, old string) map[string]string {
		return map[string]string{"path": path, "old_string": old, "new_string": "x"}
	}
	card := b.Is(b.Call("file_apply_patch_set", "patches", []any{edit(`src\cart.TXT`, "one"), edit(strings.ToLower(b.Abs("Src/Cart.txt")), "two")}), ide.Pending, "Edit Src/Cart.txt").Card
	b.Is(b.Accept(card), ide.OK)
	b.Holds("Src/Cart.txt", "x\nx\n")

	both := "*** Begin Patch\n*** Add File: new.txt\n+a\n*** Add File: NEW.txt\n+b\n*** End Patch\n"
	b.Is(b.Accept(b.Is(b.Call("file_apply_patch", "patch", both), ide.Pending).Card), ide.Error, "differs only in case")
	b.Holds("new.txt", gone)
}

func TestAShareIsDeniedUnseen(t *testing.T) {
	b := idetest.In(gittest.Folder(t, "").Sub("shop"))
	const share = `\\?\UNC\localhost\none\é.txt`
	b.Is(b.Call("file_read", "path", share), ide.Error, "network share")
	b.Is(b.Call("file_search", "pattern", "x", "path", share), ide.Error, "network share")
	b.Is(b.Call("request_path_access", "path", share, "mode", "read", "reason", "to see"), ide.Error, "network share")
	b.Is(b.Call("shell_exec", "command", "cat '"+share+"'"), ide.Error, "network share")
}
