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

	trees  *trees
	space  *store.Space
	config config.Config
}

func (s *Service) openWorkspace(ctx context.Context, root string) (*Workspace, error) {
	settings := s.options.Config
	debuglog.AddWorkspace(settings.Log, root)
	space, err := s.store.Space(ctx, root)
	if err != nil {
		return nil, err
	}
	main, err := tree.Open(tree.Options{Name: store.MainTree, Root: root, Space: space, Config: settings, Policy: s.policy, Live: s.options.Live})
	if err != nil {
		return nil, err
	}
	w := &Workspace{trees: newTrees(main, s.options.Notify), space: space, config: settings}
	queue := approval.New(space, settings, w.trees)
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
	w.Turns = Turns{space: space, queue: queue, registry: registry}
	w.Drafts = Drafts{space: space}
	w.Reviews = Reviews{tree: main, space: space, config: settings, queue: queue, registry: registry, turns: w.Turns, mark: approval.MarkOf(queue)}
	w.Comments = Comments{reviews: w.Reviews}
	if err := queue.Recover(ctx); err != nil {
		return nil, errors.Join(err, main.Close())
	}
	return w, nil
}

// close ends the workspace's jobs, and frees its index.
func (w *Workspace) close() error {
	w.Jobs.jobs.StopAll()
	return w.trees.main.Close()
}

// Root returns the workspace's folder, with links resolved.
func (w *Workspace) Root() string { return w.trees.main.Root() }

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
