package tui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/index"
	"kazma/tui/chat"
	"kazma/tui/editor"
	"kazma/tui/filetree"
	"kazma/tui/finder"
	"kazma/tui/gitlog"
	"kazma/tui/gitpane"
	"kazma/tui/history"
	"kazma/tui/internal/highlight"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
	"kazma/tui/keymap"
	"kazma/tui/language"
	"kazma/tui/queue"
	"kazma/tui/runpane"
	"kazma/tui/theme"
)

// firstFrameDelay is how long background work is delayed, so that the first frame is drawn sooner.
const firstFrameDelay = 20 * time.Millisecond

// slot is a pane in its place on the screen.
type slot struct {
	pane.Pane
	scope  keymap.Scope  // the scope whose actions the pane performs
	focus  keymap.Action // the action that focuses the pane
	place  place
	weight int // its share of a column
	hidden bool
	// revealed is the layout's count of reveals at this pane's latest.
	revealed int
	rect
}

// overlaySlot is an overlay in its place on the screen.
type overlaySlot struct {
	pane.Overlay
	rect
}

type root struct {
	env     *pane.Env
	options Options

	slots           []*slot
	middle, focused *slot
	overlays        []*overlaySlot
	preview         *viewer.Model // in the editor's place, or nil
	paneRows        []string      // the panes as they were last drawn
	firstFrame      firstFrame
	reviewing
	presence
	layout
	pointer

	editor *editor.Model
	tree   *filetree.Model
	git    *gitpane.Model
	blame  *gitlog.Blame
	queue  *queue.Model
	search *finder.Model
	hits   *finder.List
	chat   *chat.Model
	run    *runpane.Model

	language *language.Model

	keyboard
	notice   notice
	indexing index.Progress

	next    *ide.Workspace // the workspace to switch to after the program has ended
	discard bool           // the user chose to discard unsaved work
	ended   bool
	// renamed says that next is this same workspace at a new path. The next screen's
	// previous then points to this screen until that one has started.
	renamed  bool
	previous *root
}

func newRoot(ctx context.Context, o Options, t *theme.Theme, keys *keymap.Map) *root {
	r := &root{options: o}
	e := &pane.Env{Root: r, Runner: pane.NewRunner(ctx), Workspace: o.Workspace, Theme: t, Keys: keys}
	r.env = e
	r.editor = editor.New(e, editor.Service{Files: o.Workspace.Files, Drafts: o.Workspace.Drafts, Git: o.Workspace.Git, OutsideEditor: o.Workspace.EditorCommand})
	e.Editor = r.editor
	r.tree = filetree.New(e, r.editor)
	r.run = runpane.New(e)
	r.git = gitpane.New(e, r.editor, r.run)
	r.blame = gitlog.NewBlame(e, r.editor)
	r.queue = queue.New(e, r.editor, r.run)
	r.hits = finder.NewList(e, r.editor)
	e.Hits = r.hits
	r.search = r.hits.NewSearch()
	r.chat = chat.New(e, r.editor, chat.Options{Service: o.Service, Agent: o.Agent})
	e.Chat = r.chat
	r.language = language.New(e, r.editor, r.hits)
	r.middle = &slot{Pane: r.editor, scope: keymap.Editor, focus: keymap.FocusEditor, place: middle, weight: 1}
	r.slots = []*slot{
		{Pane: r.tree, scope: keymap.Files, focus: keymap.FocusFiles, place: left, weight: 6},
		{Pane: r.git, scope: keymap.Git, focus: keymap.FocusGit, place: left, weight: 4},
		r.middle,
		{Pane: r.queue, scope: keymap.Approvals, focus: keymap.FocusApprovals, place: right, weight: 5},
		{Pane: r.run, scope: keymap.Run, focus: keymap.FocusRun, place: bottom, weight: 1, hidden: true},
		{Pane: r.chat, scope: keymap.Chat, focus: keymap.FocusChat, place: bottom, weight: 1, hidden: !r.chat.HasModel()},
		{Pane: r.hits, scope: keymap.Hits, focus: keymap.FocusHits, place: bottom, weight: 1, hidden: true},
	}
	return r
}

func (r *root) Init() tea.Cmd {
	e := r.env
	r.awaitFirstFrame()
	switch {
	case r.previous != nil:
		r.resume()
	case r.options.Open.Path != "":
		e.Open(r.options.Open)
		r.editor.Restore()
	default:
		r.Focus(keymap.Files)
		r.editor.Restore()
	}
	e.Cmd(e.Theme.Init())
	e.KeepCommentDrafts(func() { r.broadcast(ide.Event{Cards: true}) })
	watch := func() { e.After(firstFrameDelay, r.watch) }
	if target := r.options.Review; target != nil {
		r.openReview(*target, watch) // the other panes wait, so that the review is read sooner
	} else {
		watch()
	}
	return e.Flush()
}

func (r *root) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	e := r.env
	now := time.Now()
	e.Now = now
	e.Theme.Update(msg)
	switch report := msg.(type) {
	case tea.PasteMsg:
		msg = repairPaste(report)
	case tea.KeyPressMsg:
		msg = keymap.Normalize(report)
	case tea.CursorPositionMsg:
		msg = keymap.MisreadF3(report)
	}
	switch msg := msg.(type) {
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseMsg:
		r.held = append(r.held, input{msg: msg, at: now})
		if _, released := msg.(tea.MouseReleaseMsg); !released {
			e.LastInput = now
		}
	case tea.WindowSizeMsg:
		r.width = max(msg.Width, 0)
		r.height = max(msg.Height, 0)
	case pane.Done:
		msg()
	case queue.ArrivedMsg:
		r.announceCard(msg.Card)
	case queue.ReviewMsg:
		r.Push(history.New(e, msg.ID))
	default:
		r.broadcast(msg)
	}
	if _, open := r.editor.Status(); open && e.LastInput.IsZero() && r.options.Review == nil {
		r.Focus(keymap.Editor) // the last session's tabs have been reopened, and the user has not pressed a key yet
	}
	if !e.Holding() {
		r.showFirstFrame()
	}
	r.takeInput()
	r.publishMode()
	r.arrange()
	return r, e.Flush()
}

// broadcast sends a message that is not input to every pane and overlay.
func (r *root) broadcast(msg tea.Msg) {
	if colours, ok := msg.(highlight.Result); ok {
		colours.Apply()
	}
	r.language.Update(msg)
	r.blame.Update(msg)
	for _, s := range r.slots {
		s.Update(msg)
	}
	for _, o := range slices.Clone(r.overlays) {
		o.Update(msg)
	}
}
