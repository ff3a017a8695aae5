//go:build unix

package scenario

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"kazma/tui/screentest"
)

// serveRemote makes origin a repository behind an HTTP server that wants a password. It returns that repository's folder.
func serveRemote(t *testing.T, app *screentest.App) string {
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	remote := filepath.Join(app.Home, "remote.git")
	app.Git("clone", "-q", "--bare", ".", remote)
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + app.Home, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=tester"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "tester" || password != "open sesame" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	app.Git("remote", "add", "origin", server.URL+"/remote.git")
	return remote
}

func TestAPushAsksForAPassword(t *testing.T) {
	app := startShop(t)
	remote := serveRemote(t, app)
	commit(app, "Add tax", "cart.go", withTax)
	push := func(password string) *screentest.App {
		app.Press("f4", "P").Sees("Push main to origin?").Press("y").Sees("Username for", "Ctrl+C interrupt").NotSees("Password for")
		return app.Type("tester\n").Sees("Password for").Type(password + "\n")
	}
	push("wrong").Sees("Authentication failed", "Check the user name")
	push("open sesame").Sees("Pushed main")
	says(t, app.Git("--git-dir", remote, "log", "-1")+app.Git("status", "-sb"), "Add tax", "main...origin/main")
	if seen := app.Output() + app.Run("log").Stdout + app.Run("cards", "show", "2").Stdout; strings.Contains(seen, "sesame") {
		t.Error("the password was shown or stored")
	}
}

func TestASlowPushShowsItsProgressAndCanBeStopped(t *testing.T) {
	app := startShop(t).Write(".git/hooks/pre-push", "#!/bin/sh\necho testing 1 of 9\nsleep 600\n")
	if err := os.Chmod(filepath.Join(app.Dir, ".git/hooks/pre-push"), 0o755); err != nil {
		t.Fatal(err)
	}
	app.Git("init", "-q", "--bare", "../remote.git")
	app.Git("remote", "add", "origin", "../remote.git")
	app.Press("f4", "P").Sees("Push main").Press("y").Sees("Pushing… testing 1 of 9", "Ctrl+C stop")
	app.Press("f").Sees("Pushing has not ended yet").Press("ctrl+c").Sees("Pushing was stopped")
	if refs := app.Git("-C", "../remote.git", "for-each-ref"); refs != "" {
		t.Errorf("the remote has %s", refs)
	}
}

func TestPullBranchesThatHaveDivergedThenAmendAndForce(t *testing.T) {
	app := startShop(t)
	app.Git("init", "-q", "--bare", "../remote.git")
	app.Git("remote", "add", "origin", "../remote.git")
	commit(app, "Theirs", "theirs.txt", "theirs\n")
	app.Git("push", "-qu", "origin", "main")
	app.Git("reset", "-q", "--hard", "HEAD~")
	app.Git("update-ref", "refs/remotes/origin/main", "HEAD")
	commit(app, "Mine", "cart.go", withTax)

	app.Sees("↑1").Press("f4", "f").Sees("has 1 commit to pull", "↑1 ↓1")
	app.Press("p").Sees("have diverged").NotSees("failed").Press("r").Sees("Pulled origin/main").FileIs("theirs.txt", "theirs\n")
	app.Press("P").Sees("Push main").Press("y").Sees("Pushed main")
	app.Press("A").Sees("already pushed").Press("y").Sees("› Mine").Type(" again\n").Sees("Amended")
	app.Press("P").Sees("push removes there", "Mine").Press("f").Sees("Force-pushed main")
	says(t, app.Git("-C", "../remote.git", "log", "main", "--format=%s"), "Mine again\nTheirs\nStart\n")
}
