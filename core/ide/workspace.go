package ide

import (
	"context"
	"errors"
	"sync"

	"kazma/core/config"
	"kazma/core/debuglog"
	"kazma/core/internal/approval"
	"kazma/core/internal/store"
	"kazma/core/internal/tools"
	"kazma/core/lsp"
	"kazma/core/workspace"
	"kazma/gitread"
	"kazma/index"
)

// Workspace is the service at one root. Its paths are slash-separated and
// relative to that root. It is safe for concurrent use.
type Workspace struct {
	Cards         Cards
	Checkpoints   Checkpoints
	Tools         Tools
	External      External
	Files         Files
	Git           Git
	Search        Search
	Language      Language
	Access        Access
	Conversations Conversations
	Drafts        Drafts

	tree  *tree
	space *store.Space
}

func (s *Service) openWorkspace(ctx context.Context, root string) (*Workspace, error) {
	debuglog.AddWorkspace(s.options.Config.Log, root)
	space, err := s.store.Space(ctx, root)
	if err != nil {
		return nil, err
	}
	settings := s.options.Config
	b := &tree{root: root, space: space, config: settings, policy: s.policy, notify: s.options.Notify, notices: make(chan string, 32)}
	options := index.Options{
		Root: root, Exclude: s.policy.Private(root), Allow: b.allow, Env: settings.Env,
		MaxParseBytes: settings.Limits.ParseBytes, Live: s.options.Live, Log: settings.Log,
	}
	if settings.Log != nil {
		// If the log lies in the workspace, each record would otherwise cause a git read, and so another record.
		options.Exclude = append(options.Exclude, settings.LogPath)
	}
	if settings.Index.Enabled {
		options.Database = space.File("index.db")
	}
	b.index, err = index.Open(options)
	if err != nil {
		return nil, err
	}
	b.language = lsp.New(lsp.Options{Root: root, Config: settings, Index: b.index, Read: b.read, Allowed: b.allowedServers})
	queue := approval.New(space, settings, b)
	registry := tools.New(root, b, queue, settings)
	w := &Workspace{tree: b, space: space}
	w.Files = Files{tree: b, space: space, registry: registry}
	w.Tools = Tools{tree: b, space: space, config: settings, queue: queue, registry: registry, files: w.Files}
	w.Cards = Cards{tree: b, space: space, queue: queue}
	w.Checkpoints = Checkpoints{space: space, queue: queue}
	w.External = External{queue: queue, registry: registry}
	w.Git = Git{tree: b, config: settings, registry: registry}
	w.Search = Search{tree: b, config: settings, files: w.Files, tools: w.Tools}
	w.Language = Language{Engine: b.language, tree: b, space: space, config: settings, tools: w.Tools}
	w.Access = Access{tree: b, space: space, config: settings}
	w.Conversations = Conversations{space: space}
	w.Drafts = Drafts{space: space}
	if err := queue.Recover(ctx); err != nil {
		return nil, errors.Join(err, b.close())
	}
	return w, nil
}

// Root returns the workspace's folder, with links resolved.
func (w *Workspace) Root() string { return w.tree.root }

// Config returns the user's settings.
func (w *Workspace) Config() config.Config { return w.tree.config }

// guarded runs read under the path policy as it stands.
func guarded[T any](ctx context.Context, t *tree, read func(*workspace.Guard) (T, error)) (none T, err error) {
	guard, err := t.Guard(ctx)
	if err != nil {
		return none, err
	}
	defer guard.Close()
	return read(guard)
}

// tree is the side of a workspace that the registry and the queue see. Front
// ends never get it: it hands out what a write needs.
type tree struct {
	root     string
	space    *store.Space
	config   config.Config
	policy   workspace.Policy
	index    *index.Index
	language *lsp.Engine
	notify   func(string)
	notices  chan string

	mu   sync.Mutex
	repo *gitread.Repo
}

func (b *tree) Guard(ctx context.Context) (*workspace.Guard, error) {
	grants, err := b.space.Grants(ctx)
	if err != nil && b.space.CheckPresent() != nil {
		grants, err = nil, nil // they went with the store, and the workspace's own files need none
	}
	guard := &workspace.Guard{Root: b.root, Home: b.config.Home, Policy: b.policy, Grants: grants, MaxBytes: b.config.Limits.FileBytes, Umask: b.config.Umask}
	guard.MaxDepth = b.config.Limits.PathDepth
	if repo, err := b.Repo(); err == nil {
		guard.GitDirs = []string{repo.GitDir(), repo.CommonDir()}
	}
	return guard, err
}

func (b *tree) read(ctx context.Context, name string) ([]byte, error) {
	guard, err := b.Guard(ctx)
	if err != nil {
		return nil, err
	}
	defer guard.Close()
	return guard.ReadFile(name)
}

func (b *tree) allow(abs string) error {
	guard, err := b.Guard(context.Background())
	if err != nil {
		return err
	}
	defer guard.Close()
	return guard.Check(abs, workspace.Read)
}

// Repo looks again until there is a repository, since one can be made at any time.
func (b *tree) Repo() (_ *gitread.Repo, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.repo == nil {
		b.repo, err = gitread.Open(gitread.Options{Root: b.root, Env: b.config.Env, Allow: b.allow, Log: b.config.Log})
	}
	return b.repo, err
}

func (b *tree) Index() *index.Index { return b.index }

func (b *tree) Language() *lsp.Engine { return b.language }

func (b *tree) Changed(paths ...string) {
	b.index.Changed(paths...)
	b.language.Changed(paths...)
}

func (b *tree) close() error {
	b.language.Stop()
	return b.index.Close()
}

func (b *tree) Notify(message string) {
	if b.notify != nil {
		b.notify(message)
		return
	}
	select {
	case b.notices <- message:
	default: // nobody is watching, and the audit trail has it
	}
}
