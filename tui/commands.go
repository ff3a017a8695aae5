package tui

import (
	"strings"

	"kazma/core/ide"
	"kazma/tui/access"
	"kazma/tui/finder"
	"kazma/tui/gitlog"
	"kazma/tui/history"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/sandboxes"
)

// commands are the actions that the root performs itself, besides those that focus a pane.
func (r *root) commands() map[keymap.Action]func() {
	e := r.env
	// instead returns a command that closes any open overlays before it opens its own.
	instead := func(open func()) func() {
		return func() {
			r.closeOverlays()
			open()
		}
	}
	return map[keymap.Action]func(){
		keymap.FindFile:          instead(func() { finder.New(e, r.editor, finder.Files).Show("", false) }),
		keymap.Search:            instead(func() { r.search.Show(r.selection(), false) }),
		keymap.ReplaceEverywhere: instead(func() { r.search.Show(r.selection(), true) }),
		keymap.Outline:           r.withFile(r.showOutline),
		keymap.RunCommand:        instead(r.run.AskForCommand),
		keymap.RunAgain:          instead(r.run.RunAgain),
		keymap.SendOutput:        r.run.SendOutput,
		keymap.ListJobs:          instead(r.run.PickJob),
		keymap.NextHit:           instead(func() { r.hits.Step(1) }),
		keymap.PreviousHit:       instead(func() { r.hits.Step(-1) }),
		keymap.Reveal:            r.withFile(r.revealInTree),
		keymap.Blame:             r.blame.Toggle,
		keymap.BlameCommit:       r.inEditor(r.blame.OpenCommit),
		keymap.FileHistory:       r.showFileHistory,
		keymap.LogOfAll:          instead(func() { r.Push(gitlog.NewOfAllBranches(e)) }),
		keymap.Hover:             r.inEditor(r.language.Hover),
		keymap.Definition:        r.inEditor(r.language.Definition),
		keymap.References:        r.inEditor(r.language.References),
		keymap.Problems:          instead(r.language.Problems),
		keymap.RenameSymbol:      r.inEditor(r.language.Rename),
		keymap.CodeActions:       r.inEditor(r.language.Actions),
		keymap.Format:            r.inEditor(r.language.Format),
		keymap.LanguageServers:   instead(r.language.Servers),
		keymap.History:           instead(func() { r.Push(history.New(e, 0)) }),
		keymap.ListSandboxes:     instead(func() { r.Push(sandboxes.New(e, r.run)) }),
		keymap.Access:            instead(func() { r.Push(access.New(e)) }),
		keymap.SwitchWorkspace:   instead(r.pickWorkspace),
		keymap.Palette:           r.palette,
		keymap.Review:            r.reviewLatest,
		keymap.ReviewTree:        func() { r.OpenReview(ide.Target{}) },
		keymap.ReviewRange:       r.askForRange,
		keymap.ChooseMode:        r.chat.PickMode,
		keymap.ListTurns:         r.chat.PickTurn,
		keymap.Mark:              r.mark,
		keymap.ClearMark:         r.clearMark,
		keymap.Help:              r.toggleHelp,
		keymap.ListClose:         r.dismissOverlay,
		keymap.ZoomPane:          func() { r.zoomed = !r.zoomed },
		keymap.HidePane:          r.hide,
		keymap.GrowPane:          func() { r.resize(1) },
		keymap.ShrinkPane:        func() { r.resize(-1) },
		keymap.ToggleTheme:       e.Theme.Toggle,
		keymap.Suspend:           r.suspend,
		keymap.Quit:              instead(func() { r.leave("Quit", nil) }),
	}
}

func (r *root) showOutline(string) {
	r.closeOverlays()
	finder.New(r.env, r.editor, finder.Outline).Show("", false)
}

// showFileHistory shows the history of the file that is selected where the focus is, or else of the editor's.
func (r *root) showFileHistory() {
	r.closeDialogs()
	active, _ := r.active()
	open, _ := r.editor.Status()
	path := open.Path
	if owner, ok := active.(pane.PathOwner); ok {
		path = owner.SelectedPath()
	} else if viewer := r.focusedViewer(); viewer != nil {
		path = viewer.SelectedPath()
	}
	if path == "" {
		r.env.Notify("Open or select a file first")
		return
	}
	r.Push(gitlog.NewOfPath(r.env, path))
}

func (r *root) revealInTree(name string) {
	r.Focus(keymap.Files)
	r.tree.Reveal(name)
}

func (r *root) suspend() {
	if stop := suspendCommand(); stop != nil {
		r.env.Cmd(stop)
	} else {
		r.env.Notify("There is no shell to go back to: start Kazma from one to suspend it")
	}
}

func (r *root) withFile(do func(name string)) func() {
	return func() {
		if open, _ := r.editor.Status(); open.Path != "" {
			do(open.Path)
		} else {
			r.env.Notify("Open a file first")
		}
	}
}

// inEditor wraps an action on the cursor's position, and focuses the editor first so that the cursor is visible.
func (r *root) inEditor(do func()) func() {
	return r.withFile(func(string) {
		r.Focus(keymap.Editor)
		do()
	})
}

// selection returns the editor's selected text, if it could be a query.
func (r *root) selection() string {
	if text := r.editor.Selection(); r.focused == r.middle && len(text) < 200 && !strings.ContainsAny(text, "\r\n") {
		return text
	}
	return ""
}
