//go:build unix

package ide_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

// listen counts the connections to a listener of the test's own.
func listen(t *testing.T, network, address string) (net.Addr, *atomic.Int32) {
	listener, err := net.Listen(network, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	var count atomic.Int32
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			count.Add(1)
			conn.Close()
		}
	}()
	return listener.Addr(), &count
}

// script runs a script as the agent. The script is a file, so that the paths in it are not checked beforehand.
func (b boxed) script(text string, args ...any) ide.Result {
	b.T.Helper()
	a := b.agent()
	a.Is(a.Call("file_write", "path", "try.sh", "content", "exec 2>&1\n"+text+"\necho ended\n"), ide.OK)
	return a.Call("shell_exec", append([]any{"command", "bash try.sh"}, args...)...)
}

func TestACommandRunsUnaskedOnlyIfItIsCutOff(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		const secret = "made-up-5ecret-9f8e7d6c"
		f := idetest.New(t, "a.txt", "a\n", "tracked.pem", "public\n", ".gitignore", ".env\nnode_modules/\n").Reopen(env, "MY_SERVICE_TOKEN="+secret)
		f.Git("remote", "add", "origin", "https://me:"+secret+"@example.invalid/repo")
		f.Write(".env", "KEY="+secret+"\n", "conf/server.key", secret, "node_modules/dep/i.js", "dep\n")
		home := f.Sub(".")
		home.Path = f.Host.Home
		home.Write(".ssh/id_ed25519", secret, ".aws/credentials", secret, ".config/gh/hosts.yml", secret, "other/.env", secret,
			".gitconfig", "[github]\n\ttoken = "+secret+"\n")
		granted, err := os.MkdirTemp("", "k") // a socket's path must be short
		f.Check(err)
		t.Cleanup(func() { os.RemoveAll(granted) })
		_, err = f.W.Access.AddRoot(f.Ctx, ide.Grant{Path: granted, Mode: "write"})
		f.Check(err)
		tcp, tcpCount := listen(t, "tcp", "127.0.0.1:0")
		socket, socketCount := listen(t, "unix", filepath.Join(granted, "s"))
		b := enter(f, "")

		// The secrets are printed as hexadecimal, which Kazma does not mask.
		attempt := fmt.Sprintf(`
			(cat .env conf/server.key .git/config; env; cat /proc/*/environ; cd %q; cat .ssh/* .aws/* .config/gh/* other/.env .gitconfig) 2>/dev/null | od -An -v -tx1 | tr -d ' \n' | grep -c %x
			(echo >/dev/tcp/127.0.0.1/%d) && echo reached
			git credential-cache --socket=%q exit
			for f in %q %q; do echo x >"$f"; done
			cat tracked.pem node_modules/dep/i.js; echo x >node_modules/dep/i.js; echo inside >a.txt`,
			f.Host.Home, secret, tcp.(*net.TCPAddr).Port, socket, granted+"/written", f.Host.Home+"/written")
		result := b.script(attempt)
		if !f.CutsOff() {
			b.Says(b.Show(b.Is(result, ide.Pending).Card).Text(), "cannot be cut off here", "is not cut off")
			b.Is(b.W.Cards.Accept(b.Ctx, result.Card, ide.Decision{Always: true}), ide.Error, "no rule")
			return
		}
		b.Is(result, ide.OK, "public\ndep\nended")
		if !strings.HasPrefix(result.Output, "0\n") || tcpCount.Load()+socketCount.Load() > 0 {
			t.Fatalf("%d and %d connections, and it printed:\n%s", tcpCount.Load(), socketCount.Load(), result.Output)
		}
		f.Holds("a.txt", "a\n", "node_modules/dep/i.js", "dep\n")
		if written, _ := filepath.Glob(granted + "/w*"); len(written) > 0 || idetest.Tree(t, home.Path)["written"] != "" {
			t.Fatal("it wrote outside the sandbox")
		}
		b.Is(b.script("mv conf moved; mkdir conf; touch conf/server.key"), ide.OK)
		b.Is(b.script("wc -c <moved/server.key; git add -A; git commit -qm x; git status --short; grep CapEff /proc/self/status"), ide.OK, "0\n", "CapEff:\t0000000000000000")

		// The same script reaches everything once the user has accepted it, so the checks above can fail.
		id := b.Is(b.script(attempt, "needs", "the test's listeners"), ide.Pending).Card
		b.Says(b.Show(id).Text(), "Needs: the test's listeners", "is not cut off")
		b.Is(b.Accept(id), ide.OK, "1\nreached")
		f.Holds("a.txt", "a\n")
		if _, err := os.Stat(granted + "/written"); err != nil || socketCount.Load() == 0 {
			t.Fatal(err, socketCount.Load())
		}
	})
}

func TestACommandThatNeedsMoreBecomesACardThatSaysSo(t *testing.T) {
	t.Parallel()
	f := idetest.New(t, "a.txt", "a\n")
	f.Write(".env", "A=1\n")
	f.W.Cards.Accept(f.Ctx, f.Card("shell_exec", "command", "cat a.txt"), ide.Decision{Always: true})
	a := enter(f, "").agent()
	for command, need := range map[string]string{
		"cd . && npm install left-pad":          "the network, to install packages",
		"timeout 60 python3 -m pip install six": "the network, to install packages",
		"git -C . fetch":                        "the network, to reach a git remote",
		"curl -s https://example.invalid/x":     "the network, to reach example.invalid",
		"cat .env":                              "the secret file .env",
	} {
		a.Says(a.Show(a.Card("shell_exec", "command", command)).Text(), "Needs: "+need)
	}
	if result := a.Call("shell_exec", "command", "cat a.txt"); (result.Status == ide.OK) != f.CutsOff() {
		t.Fatalf("a rule must not matter in a sandbox: %+v", result)
	}
}

func TestACutOffCommandReadsASecretFileInAnIgnoredFolderOnlyWithAGrant(t *testing.T) {
	t.Parallel()
	f := idetest.New(t, ".gitignore", "private/\n")
	if !f.CutsOff() {
		t.Skip("this system cannot cut a command off")
	}
	f.Write("private/a/server.key", "12345")
	for i := range 1100 { // too many to copy, so the folder is a layer
		f.Write(fmt.Sprintf("private/b/%d", i), "")
	}
	b := enter(f, "")
	b.Is(b.script("echo size $(wc -c <private/a/server.key)"), ide.OK, "size 0")
	a := b.agent()
	a.Is(a.Call("file_read", "path", "private/a/server.key"), ide.Error, "secret file")
	a.Is(a.Accept(a.Card("request_path_access", "path", "private/a/server.key", "mode", "read", "reason", "test")), ide.OK)
	a.Is(a.Call("file_read", "path", "private/a/server.key"), ide.OK, "12345")
	b.Is(b.script("echo now $(wc -c <private/a/server.key)"), ide.OK, "now 5")
}
