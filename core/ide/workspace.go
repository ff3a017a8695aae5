package ide

import (
	"context"
	"errors"

	"kazma/core/config"
	"kazma/core/debuglog"
	"kazma/core/internal/approval"
	"kazma/core/internal/store"
	"kazma/core/internal/tools"
	"kazma/core/internal/tree"
	"kazma/core/workspace"
)

// Workspace is the service at one root, with its calls grouped by topic. Its paths are slash-separated
// and relative to that root. It is safe for concurrent use.
type Workspace struct {
	Cards         Cards
	Checkpoints   Checkpoints
	Tools         Tools
	Jobs          Jobs
	External      External
	Connected     Connected
	Files         Files
	Git           Git
	Search        Search
	Language      Language
	Access        Access
	Conversations Conversations
	Turns         Turns
	Drafts        Drafts
	Reviews       Reviews
	Comments      Comments
	Sandboxes     Sandboxes

	// root is the folder as commands see it, and sandbox the tree that the calls work in, if that is not the user's own.
	root    string
	sandbox *tree.Tree
	trees   *trees
	space   *store.Space
	config  config.Config
}

func (s *Service) openWorkspace(ctx context.Context, root string) (*Workspace, error) {
	settings := s.options.Config
	debuglog.AddWorkspace(settings.Log, root)
	if err := refuseInsideSandbox(s.policy, root); err != nil {
		return nil, err
	}
	space, err := s.store.Space(ctx, root)
	if err != nil {
		return nil, err
	}
	main, err := tree.Open(tree.Options{Name: store.MainTree, Root: root, Space: space, Config: settings, Policy: s.policy, Live: s.options.Live})
	if err != nil {
		return nil, err
	}
	w := &Workspace{root: root, trees: newTrees(main, s.options.Notify), space: space, config: settings}
	queue := approval.New(space, settings, w.trees)
	w.trees.sandboxes = &sandboxKeeper{
		root: root, space: space, queue: queue, config: settings, policy: s.policy, notify: w.trees.Notify,
		open: map[string]*openSandbox{}, entered: map[*Sandbox]bool{}, failures: map[string]string{},
	}
	w.Sandboxes = Sandboxes{keeper: w.trees.sandboxes, workspace: w}
	registry := tools.New(main, space, queue, settings)
	w.Files = Files{tree: main, space: space, registry: registry}
	w.Tools = Tools{tree: main, space: space, config: settings, queue: queue, registry: registry}
	w.Jobs = Jobs{jobs: approval.JobsOf(queue), registry: registry}
	w.Cards = Cards{tree: main, space: space, queue: queue}
	w.Checkpoints = Checkpoints{space: space, queue: queue}
	w.External = External{queue: queue, registry: registry}
	w.Git = Git{tree: main, config: settings, registry: registry}
	w.Search = Search{tree: main, config: settings, registry: registry}
	w.Language = Language{Engine: main.Language(), space: space, config: settings, registry: registry}
	w.Access = Access{policy: s.policy, space: space, config: settings}
	w.Conversations = Conversations{space: space}
	w.Turns = Turns{space: space, queue: queue, hooks: approval.HooksOf(queue), registry: registry}
	w.Connected = Connected{space: space, hooks: approval.HooksOf(queue), registry: registry, turns: w.Turns, screens: &screenList{}}
	w.Drafts = Drafts{space: space}
	w.Reviews = Reviews{tree: main, space: space, config: settings, queue: queue, registry: registry, turns: w.Turns, mark: approval.MarkOf(queue)}
	w.Comments = Comments{reviews: w.Reviews}
	if err := queue.Recover(ctx); err != nil {
		return nil, errors.Join(err, main.Close())
	}
	return w, nil
}

// close ends the workspace's screens, jobs and watchers, and frees its index.
func (w *Workspace) close() error {
	w.Connected.screens.closeAll()
	w.Jobs.jobs.StopAll()
	w.space.Watchers.Stop()
	w.trees.sandboxes.close()
	return w.trees.main.Close()
}

// Root returns the workspace's folder, with links resolved. In a sandbox whose copy has its own path, it is that path.
func (w *Workspace) Root() string { return w.root }

// Config returns the user's settings.
func (w *Workspace) Config() config.Config { return w.config }

// guarded runs read under the path policy as it is now.
func guarded[T any](ctx context.Context, t *tree.Tree, read func(*workspace.Guard) (T, error)) (none T, err error) {
	guard, err := t.Guard(ctx)
	if err != nil {
		return none, err
	}
	defer guard.Close()
	return read(guard)
}
