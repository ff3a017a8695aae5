package approval

import (
	"context"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/internal/store"
	"kazma/core/internal/tree"
	"kazma/core/shell"
	"kazma/core/workspace"
	"kazma/gitread/gittest"
)

func TestMain(m *testing.M) {
	shell.ChildMain()
	m.Run()
}

// fixture is a queue on a real store and a real folder.
type fixture struct {
	gittest.Dir
	ctx    context.Context
	config config.Config
	space  *store.Space
	trees  map[string]*tree.Tree
	queue  *Queue

	mu      sync.Mutex
	notices []string
}

func newFixture(t *testing.T, files ...string) *fixture {
	t.Helper()
	f := &fixture{Dir: gittest.Folder(t, "").Sub("work"), ctx: t.Context()}
	f.Write(files...)
	home := gittest.Folder(t, "").Path
	var err error
	f.config, err = config.Load(config.Host{Env: f.Env, Home: home, ConfigHome: home + "/config", DataHome: home + "/data", Umask: 0o022})
	f.Check(err)
	f.restart()
	return f
}

// restart ends the fixture's process, as far as the store can tell, and starts another.
func (f *fixture) restart() {
	if f.space != nil {
		f.Check(f.space.Store.Close())
	}
	data, err := store.Open(f.ctx, f.config.DataDir, time.Now)
	f.Check(err)
	f.T.Cleanup(func() { _ = data.Close() })
	f.space, err = data.Space(f.ctx, f.Path)
	f.Check(err)
	f.trees = map[string]*tree.Tree{}
	f.addTree(store.MainTree, f.Path)
	f.queue = New(f.space, f.config, f)
}

func (f *fixture) addTree(name, root string) {
	policy, err := workspace.NewPolicy(f.config)
	f.Check(err)
	opened, err := tree.Open(tree.Options{Name: name, Root: root, Space: f.space, Config: f.config, Policy: policy})
	f.Check(err)
	f.T.Cleanup(func() { _ = opened.Close() })
	f.trees[name] = opened
}

func (f *fixture) Tree(name string) (Tree, bool) {
	found, exists := f.trees[name]
	return found, exists
}

func (f *fixture) Notify(message string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.notices = append(f.notices, message)
}

func text(content string) *changeset.File { return &changeset.File{Mode: 0o644, Data: []byte(content)} }

func edit(path, before, after string) changeset.Change {
	return changeset.Change{Path: path, Before: text(before), After: text(after)}
}

func changesPlan(changes ...changeset.Change) Plan {
	return Plan{Kind: store.PlanChanges, Summary: "Edit", Changes: changes}
}

func (f *fixture) commandPlan(line string) Plan {
	script, err := shell.Parse(line, 64)
	f.Check(err)
	return Plan{Kind: store.PlanCommand, Summary: line, Command: &Command{Text: line, Script: &script, Seconds: 60}}
}

func (f *fixture) submit(plan Plan) Result {
	return f.queue.Submit(f.ctx, Caller{Source: "agent"}, "test", plan)
}

func (f *fixture) card(plan Plan) store.ID {
	f.T.Helper()
	return f.expect(f.submit(plan), Pending).Card
}

func (f *fixture) accept(id store.ID) Result {
	return f.queue.Accept(f.ctx, id, Decision{By: "tester"})
}

func (f *fixture) status(id store.ID) store.Status {
	card, err := f.space.Card(f.ctx, id)
	f.Check(err)
	return card.Status
}

func (f *fixture) expect(result Result, status string, texts ...string) Result {
	f.T.Helper()
	said := result.Output + "\n" + result.Error
	if result.Status != status {
		f.T.Fatalf("status %s, want %s: %s", result.Status, status, said)
	}
	for _, text := range texts {
		if !strings.Contains(said, text) {
			f.T.Fatalf("%q is missing from %q", text, said)
		}
	}
	return result
}

// holds checks files, given as pairs of path and content.
func (f *fixture) holds(files ...string) {
	f.T.Helper()
	for i := 0; i < len(files); i += 2 {
		data, err := os.ReadFile(f.Abs(files[i]))
		f.Check(err)
		if string(data) != files[i+1] {
			f.T.Errorf("%s holds %.60q, want %.60q", files[i], data, files[i+1])
		}
	}
}

func (f *fixture) UpdateSandbox(context.Context, string) {}
