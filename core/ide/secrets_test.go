//go:build unix

package ide_test

import (
	"os"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/secret"
	"kazma/gitread/gittest"
)

const (
	password = "made-up-7f3a9c1e5b2d4086"
	dotenv   = "DEBUG=true\nPORT=3000\nDB_PASSWORD=" + password + "\n"
)

func withSecrets(t *testing.T) *idetest.Fixture {
	b := idetest.New(t, ".gitignore", ".env\n", "app.py", "debug = true\nport = 3000\n", "test/fixture.key", "tracked\n")
	b.Write(".env", dotenv)
	return b
}

func keepsQuiet(b *idetest.Fixture, result ide.Result, values ...string) {
	b.T.Helper()
	for _, value := range values {
		if strings.Contains(result.Output+result.Error, value) {
			b.T.Errorf("%q is in %+v", value, result)
		}
	}
}

func TestASecretFileNeedsAGrantUnderAnyName(t *testing.T) {
	b := withSecrets(t)
	b.Check(os.Symlink(".env", b.Abs("notes.md")))
	b.Check(os.Link(b.Abs(".env"), b.Abs("hard.txt")))
	for _, name := range []string{".env", "notes.md", "hard.txt", "test/../.env", b.Abs(".env")} {
		b.Is(b.Call("file_read", "path", name), ide.Error, "secret file", "request_path_access")
		b.Is(b.Call("file_apply_patch", "path", name, "old_string", "PORT=300 ", "new_string", "x"), ide.Error, "secret file")
		keepsQuiet(b, b.Is(b.Call("file_search", "pattern", "PORT", "path", name), ide.OK, "secret files are left out"), "3000")
	}
	b.Is(b.Call("file_move", "from", ".env", "to", "plain.txt"), ide.Error, "secret file")
	b.Is(b.Call("file_apply_patch", "patch", "diff --git a/.env b/c.txt\nsimilarity index 100%\ncopy from .env\ncopy to c.txt\n"), ide.Error, "secret file")
	b.Card("file_append", "path", ".env", "content", "MORE=1\n")
	b.Is(b.Call("file_read", "path", "test/fixture.key"), ide.OK, "tracked")
	if own, err := b.W.Files.Read(b.Ctx, ".env"); err != nil || string(own) != dotenv {
		t.Errorf("the user's editor gets %q, %v", own, err)
	}

	request := b.Card("request_path_access", "path", "notes.md", "mode", "read", "reason", "the port")
	b.Says(b.Show(request).Text(), "Warning: This is a secret file")
	b.Is(b.Accept(request), ide.OK)
	b.Is(b.Call("file_read", "path", ".env"), ide.OK, "DEBUG=true\nPORT=3000\nDB_PASSWORD=[masked:DB_PASSWORD]\n")
}

func TestAGrantedFolderDoesNotCoverItsSecrets(t *testing.T) {
	b := idetest.In(gittest.Folder(t, "").Sub("app"))
	b.Write("../other/.env", dotenv)
	b.Apply("request_path_access", "path", b.Abs("../other"), "mode", "read", "reason", "to compare")
	b.Is(b.Call("file_read", "path", "../other/.env"), ide.Error, "secret file")
	b.Apply("request_path_access", "path", b.Abs("../other/.env"), "mode", "read", "reason", "to compare")
	keepsQuiet(b, b.Is(b.Call("file_read", "path", "../other/.env"), ide.OK, "PORT=3000"), password)
}

func TestKnownValuesAreMaskedInWhatAToolReturns(t *testing.T) {
	const variable, modelKey, remote = "made-up-github-5c1f7e29ab04", "made-up-model-20c7d5e8", "made-up-remote-93d0b6e4"
	served := secret.NewServeToken()
	b := withSecrets(t).Configure("[models.other]\napi_key = '" + modelKey + "'\n").Reopen("GITHUB_TOKEN=" + variable)
	b.Git("remote", "add", "origin", "https://me:"+remote+"@example.com/shop.git")
	all := []string{password, variable, modelKey, remote, served}
	b.Write("serve.log", strings.Join(all, "\n")+"\n"+strings.Repeat("x", 290)+" at "+strings.Repeat(password, 30)+"\n")
	keepsQuiet(b, b.Is(b.Call("file_read", "path", "serve.log"), ide.OK, "[masked:GITHUB_TOKEN]", "[masked:serve_token]"), all...)
	keepsQuiet(b, b.Is(b.Call("file_search", "pattern", "made-up|kazma|at "), ide.OK), "made-up", "4086", served)
	b.Is(b.Call("file_read", "path", "app.py"), ide.OK, "debug = true\nport = 3000\n")

	// The proposer is told with masks, also of a secret that the command made or removed. The user sees all.
	proposed := b.Call("shell_exec", "command", "cat serve.log .env; echo NEW_TOKEN=made-up-fresh-1a2b3c > .env; cat .env")
	b.Says(b.Is(b.Accept(proposed.Card), ide.OK).Output, password)
	keepsQuiet(b, b.Is(b.W.Tools.Wait(b.Ctx, ide.Caller{}, proposed), ide.OK, "[masked:NEW_TOKEN]"), "made-up", served)
}

func TestNoRuleCoversACommandThatNamesASecretFile(t *testing.T) {
	b := withSecrets(t)
	b.Write("copy.txt", password)
	b.Is(b.W.Cards.Accept(b.Ctx, b.Card("shell_exec", "command", "cat app.py"), ide.Decision{Always: true}), ide.OK)
	b.Is(b.Call("shell_exec", "command", "cat copy.txt"), ide.OK, "[masked:DB_PASSWORD]")
	b.Says(b.Show(b.Card("shell_exec", "command", "cat .env")).Text(), "Names the secret file")
}

func TestAMaskIsNeverWrittenInPlaceOfItsValue(t *testing.T) {
	const mask = "[masked:DB_PASSWORD]"
	b := withSecrets(t)
	b.Write("compose.yaml", "password: "+password+"\nport: 1\n")
	b.Apply("file_write", "path", "compose.yaml", "content", "password: "+mask+"\nport: 2\n")
	b.Apply("file_apply_patch", "path", "compose.yaml", "old_string", mask+"\nport: 2", "new_string", mask+"\nport: 3")
	b.Is(b.Accept(b.W.Tools.Propose(b.Ctx, b.Agent, []byte("--- a/compose.yaml\n+++ b/compose.yaml\n@@ -1,2 +1,2 @@\n password: "+mask+"\n-port: 3\n+port: 4\n")).Card), ide.OK)
	b.Holds("compose.yaml", "password: "+password+"\nport: 4\n")

	keepsQuiet(b, b.Is(b.Call("file_write", "path", "README.md", "content", mask), ide.Error, "does not hold"), password)
	keepsQuiet(b, b.Is(b.Call("file_write", "path", mask, "content", "x"), ide.Error), password)
	b.Is(b.Call("file_write", "path", "compose.yaml", "content", "password: [masked:OLD]\n"), ide.Error, "not known here")
	b.Is(b.Call("shell_exec", "command", "echo 'DB_PASSWORD="+mask+"' > .env"), ide.Error, "stands for a secret")
}
