// Package idetest opens the real service on a scratch repository, for tests. A
// package whose tests accept commands needs
//
//	func TestMain(m *testing.M) { shell.ChildMain(); m.Run() }
package idetest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/internal/sandbox"
	"kazma/core/internal/writelog"
	"kazma/core/workspace"
	"kazma/gitread/gittest"
)

// Fixture is a workspace, a user with a home of their own, and the service on both.
type Fixture struct {
	gittest.Dir
	Host    config.Host
	Service *ide.Service
	W       *ide.Workspace
	// Ctx is scoped to the workspace.
	Ctx context.Context
	// Agent is the caller of Call.
	Agent ide.Caller

	mu      sync.Mutex
	ahead   time.Duration
	notices []string
}

// New makes a repository with the given files, as pairs of path and content, in its one commit.
func New(t testing.TB, files ...string) *Fixture {
	t.Helper()
	return In(gittest.Folder(t, "").Sub("repo").Init(files...))
}

// In opens the service on a folder that the test has prepared, with more variables as NAME=value.
func In(dir gittest.Dir, env ...string) *Fixture {
	dir.T.Helper()
	home := gittest.Folder(dir.T, "").Path
	b := &Fixture{Dir: dir, Agent: ide.Caller{Source: "agent"}, Host: config.Host{
		Env: dir.Env, Home: home, ConfigHome: filepath.Join(home, "config"), DataHome: filepath.Join(home, "data"), Umask: 0o022,
	}}
	return b.Reopen(env...)
}

// Configure writes config.toml and opens the service again.
func (b *Fixture) Configure(toml string) *Fixture {
	b.T.Helper()
	b.Check(os.MkdirAll(filepath.Join(b.Host.ConfigHome, "kazma"), 0o755))
	b.Check(os.WriteFile(filepath.Join(b.Host.ConfigHome, "kazma", "config.toml"), []byte(toml), 0o644))
	return b.Reopen()
}

// Reopen opens another service on the same data, as a new process would.
func (b *Fixture) Reopen(env ...string) *Fixture {
	b.T.Helper()
	b.Host.Env = append(b.Host.Env[:len(b.Host.Env):len(b.Host.Env)], env...)
	b.Ctx = workspace.WithScope(b.T.Context(), b.Path, "the test's")
	b.Service = b.Open(ide.Options{Notify: func(message string) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.notices = append(b.notices, message)
	}})
	var err error
	b.W, err = b.Service.Workspace(b.Ctx)
	b.Check(err)
	return b
}

// Open opens one more service on the same data, which closes with the test.
func (b *Fixture) Open(options ide.Options) *ide.Service {
	b.T.Helper()
	var err error
	options.Config, err = config.Load(b.Host)
	b.Check(err)
	options.Now = func() time.Time {
		b.mu.Lock()
		defer b.mu.Unlock()
		return time.Now().Add(b.ahead)
	}
	service, err := ide.Open(b.T.Context(), options)
	b.Check(err)
	b.T.Cleanup(func() { _ = service.Close() })
	return service
}

// Pass moves the service's clock on.
func (b *Fixture) Pass(d time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ahead += d
}

// Notices returns what the service has told the user unasked.
func (b *Fixture) Notices() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return strings.Join(b.notices, "\n")
}

// Call calls a tool as an agent, with arguments as pairs of name and value.
func (b *Fixture) Call(tool string, args ...any) ide.Result {
	b.T.Helper()
	named := map[string]any{}
	for i := 0; i < len(args); i += 2 {
		named[args[i].(string)] = args[i+1]
	}
	encoded, err := json.Marshal(named)
	b.Check(err)
	return b.W.Tools.Call(b.Ctx, b.Agent, tool, encoded)
}

// Card is Call for a call that must make a card.
func (b *Fixture) Card(tool string, args ...any) ide.ID {
	b.T.Helper()
	return b.Is(b.Call(tool, args...), ide.Pending).Card
}

// Accept accepts a card, or only the given hunks.
func (b *Fixture) Accept(id ide.ID, hunks ...int) ide.Result {
	return b.W.Cards.Accept(b.Ctx, id, ide.Decision{By: "tester", Hunks: hunks})
}

// Apply makes a card and accepts it, which must succeed.
func (b *Fixture) Apply(tool string, args ...any) ide.Result {
	b.T.Helper()
	return b.Is(b.Accept(b.Card(tool, args...)), ide.OK)
}

// Show returns a card in full.
func (b *Fixture) Show(id ide.ID) ide.Detail {
	b.T.Helper()
	detail, err := b.W.Cards.Show(b.Ctx, id)
	b.Check(err)
	return detail
}

// Is ends the test unless a result has the status and says all of the texts.
func (b *Fixture) Is(result ide.Result, status string, texts ...string) ide.Result {
	b.T.Helper()
	if result.Status != status {
		b.T.Fatalf("status %s, want %s: %s %s", result.Status, status, result.Output, result.Error)
	}
	b.Says(result.Output+"\n"+result.Error, texts...)
	return result
}

// Says ends the test unless said holds all of the texts.
func (b *Fixture) Says(said string, texts ...string) {
	b.T.Helper()
	for _, text := range texts {
		if !strings.Contains(said, text) {
			b.T.Fatalf("%q is missing from:\n%s", text, said)
		}
	}
}

// Gone stands for the content of a file that does not exist.
const Gone = "(gone)"

// Holds ends the test unless files, as pairs of path and content, are exactly so.
func (b *Fixture) Holds(files ...string) {
	b.T.Helper()
	for i := 0; i < len(files); i += 2 {
		data, err := os.ReadFile(b.Abs(files[i]))
		if errors.Is(err, fs.ErrNotExist) {
			data = []byte(Gone)
			err = nil
		}
		b.Check(err)
		if string(data) != files[i+1] {
			b.T.Fatalf("%s holds %q, want %q", files[i], data, files[i+1])
		}
	}
}

// Tree describes all that a folder holds, but for .git: contents, link targets,
// folders and whether each file is executable.
func Tree(t testing.TB, root string) map[string]string {
	t.Helper()
	tree := map[string]string{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return err
		}
		name := filepath.ToSlash(path[len(root)+1:])
		info, err := entry.Info()
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir():
			tree[name] = "(folder)"
			return nil
		case !info.Mode().IsRegular():
			target, err := os.Readlink(path)
			tree[name] = "(link) " + target
			return err
		}
		data, err := os.ReadFile(path)
		tree[name] = string(data)
		if info.Mode()&0o100 != 0 {
			tree[name] = "(executable) " + tree[name]
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// Differ names one path at which two results of Tree differ, or returns "".
func Differ(got, want map[string]string) string {
	for _, tree := range []map[string]string{got, want} {
		for name := range tree {
			has, is := got[name]
			if wanted, should := want[name]; has != wanted || is != should {
				return fmt.Sprintf("%s is %.200q (exists: %t), want %.200q (%t)", name, has, is, wanted, should)
			}
		}
	}
	return ""
}

// KnowsWriters reports whether this system can tell a command's writes from those of other programs.
func KnowsWriters() bool { return writelog.Available() }

// EachSandboxKind runs a test with namespaces and without. Env is the variable that chooses. Where the system has
// no namespaces, both runs test the fallback.
func EachSandboxKind(t *testing.T, test func(t *testing.T, env string)) {
	t.Helper()
	for name, env := range map[string]string{"namespaces": "KAZMA_SANDBOX_NAMESPACES=1", "fallback": "KAZMA_SANDBOX_NAMESPACES=0"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, env)
		})
	}
}

// CutsOff reports whether a command in one of this fixture's sandboxes can be cut off.
func (b *Fixture) CutsOff() bool { return sandbox.Probe(b.Ctx, b.T.TempDir(), b.W.Config()).CutOff }
