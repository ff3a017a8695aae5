package gitpane

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/core/gitaction"
	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/gitread"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
	"kazma/tui/keymap"
)

// stash asks for a name, and stashes the changes. If there are untracked files, it first asks whether they go too.
func (m *Model) stash() {
	push := func(untracked bool) func() {
		return func() {
			m.Prompt("Stash", "Name these changes, or leave the name empty.", "", func(name string) {
				m.runOnFiles(task{
					action: gitaction.StashPush{Message: strings.TrimSpace(name), Untracked: untracked}, doing: "Stashing",
					done: says("Stashed: %s lists the stashes", m.Keys.Key(keymap.GitStashes)),
				})
			})
		}
	}
	untracked := len(slices.DeleteFunc(slices.Clone(m.status.Entries), func(e gitread.Entry) bool { return !e.Untracked }))
	switch {
	case len(m.status.Entries) == 0:
		m.Notify("There are no changes to stash")
	case untracked == 0 || untracked == len(m.status.Entries):
		push(untracked > 0)()
	default:
		m.Ask("Stash", "Git does not track "+pane.Plural(untracked, "file")+" here.",
			pane.Choice{Key: "a", Label: "stash all, untracked files too", Do: push(true)},
			pane.Choice{Key: "t", Label: "stash only the changes to tracked files", Do: push(false)})
	}
}

// stashes is the overlay that lists the stash, beside the changes of the selected entry.
type stashes struct {
	viewer.Browser
	git     *Model
	entries []gitread.Stash
	// shown is the id of the stash whose changes the viewer has.
	shown   string
	listing pane.Reload
	reading pane.Latest
}

func (m *Model) showStashes() {
	s := &stashes{git: m}
	s.Browser = viewer.Browser{Base: pane.Base{Env: m.Env}, Viewer: viewer.New(m.Env), EntryHeight: 1, Entry: s.entry, Selected: func() { s.read(func() {}) }}
	s.Viewer.Reload = s.read
	m.Push(s)
	s.reload(m.Hold())
}

func (s *stashes) Title() string          { return s.Heading("Stashes", "") }
func (s *stashes) Scopes() []keymap.Scope { return s.ScopesWith(keymap.Stashes) }
func (s *stashes) Hints() []keymap.Hint   { return s.HintsWith(keymap.Stashes) }

func (s *stashes) Update(msg tea.Msg) {
	if event, ok := msg.(ide.Event); ok && (event.Git || event.Cards) {
		s.reload()
	}
	s.Browser.Update(msg)
}

func (s *stashes) reload(after ...func()) {
	s.listing.Go(s.Env, func() pane.Work {
		return func(ctx context.Context) func() {
			var entries []gitread.Stash
			repo, err := s.Workspace.Git.Repo()
			if err == nil {
				entries, err = repo.Stashes(ctx)
			}
			return func() {
				if err != nil {
					s.ShowError("%v", err)
				}
				s.entries = entries
				s.Count = len(entries)
				s.SetSize(s.Width, s.Height)
				if at := slices.IndexFunc(entries, func(e gitread.Stash) bool { return e.ID == s.shown }); at >= 0 {
					s.List.Select(at)
				} else {
					s.read(func() {})
				}
			}
		}
	}, after...)
}

// read shows the selected stash. Input is held meanwhile, so that the next key acts on what is shown.
func (s *stashes) read(done func()) {
	if s.Count == 0 {
		done()
		return
	}
	stash, reader := s.entries[s.List.Index()], s.Viewer.Reader()
	s.reading.Await(s.Env, func(ctx context.Context) func() {
		diffs, err := s.Workspace.Reviews.StashDiff(ctx, stash)
		changes := reader.Comparison(ctx, stash.Message, diffs)
		if err != nil {
			changes = viewer.ErrorPage(stash.Message, err)
		}
		return func() {
			if s.shown == stash.ID {
				s.Viewer.Refresh(changes)
			} else {
				s.Viewer.Show(changes)
			}
			s.shown = stash.ID
			done()
		}
	})
}

func (s *stashes) entry(i, width int) []string {
	t, stash := s.Theme, s.entries[i]
	return []string{t.Spread(t.Warning.Render(fmt.Sprintf(" %d ", i))+visible.Line(stash.Message), " "+t.Muted.Render(pane.Age(s.Now, stash.Time))+" ", width)}
}

func (s *stashes) View() []string {
	if s.Count == 0 {
		return s.EmptyState(s.Width, s.Height, "Nothing is stashed", s.Keys.Key(keymap.GitStash)+" in the git pane stashes your changes")
	}
	return s.Browser.View()
}

func (s *stashes) Do(action keymap.Action) {
	switch {
	case s.Handle(action):
	case action == keymap.ListBack:
		s.reading.Stop()
		s.Close(s)
	case action == keymap.StashUndo:
		s.git.viewer.Undos.Undo(s.Env)
	case s.Count == 0:
	case action == keymap.StashDrop:
		s.git.run(task{action: gitaction.StashDrop{ID: s.shown}, doing: "Dropping the stash", done: says("Dropped the stash")})
	case action == keymap.StashApply:
		s.Close(s)
		s.git.runOnFiles(task{action: gitaction.StashApply{ID: s.shown}, doing: "Applying the stash", done: says("Applied the stash, and kept it")})
	case action == keymap.StashPop:
		s.Close(s)
		s.git.runOnFiles(task{action: gitaction.StashApply{ID: s.shown, Pop: true}, doing: "Popping the stash", done: says("Applied the stash, and dropped it")})
	}
}
