package pane

import (
	"context"
	"fmt"
	"strings"
	"time"

	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Decider names the screen in the audit trail.
const Decider = "screen"

// Root is what a pane may ask of the root model. Each call takes effect at
// once, so that the next key already goes to the right place.
type Root interface {
	// Focus closes the overlays and focuses the pane that owns a scope.
	Focus(scope keymap.Scope)
	// Reveal shows the pane that owns a scope, and leaves the focus where it is.
	Reveal(scope keymap.Scope)
	// Zoom gives the focused pane the whole screen, until the focus moves.
	Zoom()
	Push(o Overlay)
	Close(o Overlay)
	// Perform does an action of any scope, as its key would.
	Perform(action keymap.Action)
	// ShowCard goes to a card in the approvals, or in the history once it is decided.
	ShowCard(id ide.ID)
	// OpenReview gives the screen to a review of a turn, a card, a git range or the working tree.
	OpenReview(target ide.Target)
	// Notice shows text in the status line. The text must be safe to draw, and may have several lines.
	Notice(text string, failure bool)
	// ClearNotice removes a notice, if it is still shown.
	ClearNotice(text string)
}

// Editor is what Env itself needs from the editor. A pane that needs more
// declares an interface of its own, and is given the editor when it is made.
type Editor interface {
	OpenFile(at Location)
	DirtyPaths() []string
	SaveAll(then func())
}

// Chat is what the other panes need from the chat.
type Chat interface {
	HasModel() bool
	// Deliver sends a message to the agent, and calls delivered once the agent has begun to answer it.
	Deliver(text string, delivered func())
	// EnterSandbox focuses the chat, with the conversation and the mode in which the next message goes on with
	// the work of the sandbox that has an ID, and calls then. If that is not possible now, it says why.
	EnterSandbox(id string, then func())
	// Delivering reports whether such a message is still on its way.
	Delivering() bool
	// SendOutput sends a message to the agent, with the output of a command attached.
	SendOutput(text, command, output string)
	// DraftCommitMessage has the agent write a message for what is staged, and passes it to then.
	DraftCommitMessage(ctx context.Context, then func(text string, err error))
}

// SandboxRunner is what the other panes need from the run pane to try the change of a sandbox, which they name.
type SandboxRunner interface {
	// AskForCommandIn asks for a command line, and runs it in the sandbox.
	AskForCommandIn(sandbox string)
	OpenShellIn(sandbox string)
}

// Env is what the panes of one screen share.
type Env struct {
	Root
	*Runner
	Workspace *ide.Workspace
	Theme     *theme.Theme
	Keys      *keymap.Map
	Editor    Editor
	Chat      Chat
	Hits      Hits
	// CommentDrafts are the comments that are begun and not saved.
	CommentDrafts CommentDrafts
	// Now is when the current message arrived, and LastInput is when the latest key, paste or click did.
	Now, LastInput time.Time

	unsent []*unsent
}

// Act makes a quick change while input is held. It shows the error if the
// change fails, and calls then if it succeeds.
func (e *Env) Act(call func(context.Context) ide.Result, then func(ide.Result)) {
	release := e.Hold()
	e.Launch(call, func(result ide.Result) {
		release()
		if result.Status == ide.Error {
			e.ShowResult(result)
		} else {
			then(result)
		}
	})
}

// Try is Act for a call that returns only an error.
func (e *Env) Try(call func(context.Context) error, then func()) {
	e.Act(func(ctx context.Context) ide.Result {
		if err := call(ctx); err != nil {
			return ide.Failure(err)
		}
		return ide.Result{Status: ide.OK}
	}, func(ide.Result) { then() })
}

// Notify shows one line of text in the status line.
func (e *Env) Notify(format string, args ...any) {
	e.Notice(visible.Line(fmt.Sprintf(format, args...)), false)
}

// ShowError shows an error in the status line until the next key.
func (e *Env) ShowError(format string, args ...any) {
	e.Notice(visible.Text(strings.TrimSpace(fmt.Sprintf(format, args...))), true)
}

// ShowResult shows the result of a change: all of a failure, or the first line of a success.
func (e *Env) ShowResult(result ide.Result) {
	if result.Status == ide.Error {
		e.ShowError("%s\n%s", result.Error, result.Output)
		return
	}
	lead, _, _ := strings.Cut(result.Output, "\n")
	e.Notify("%s", lead)
}

// Open shows a place in the editor and focuses it.
func (e *Env) Open(at Location) {
	e.Focus(keymap.Editor)
	e.Editor.OpenFile(at)
}

// OfferToSave calls then, an action that reads files from disk. If there are
// unsaved edits, it first asks the user whether to save them.
func (e *Env) OfferToSave(title string, then func()) {
	dirty := e.Editor.DirtyPaths()
	if len(dirty) == 0 {
		then()
		return
	}
	e.Ask(title, "This works on the files as saved, and there are unsaved changes in "+strings.Join(dirty, ", ")+".",
		Choice{Key: "s", Label: "save them first", Do: func() {
			e.Focus(keymap.Editor) // the editor asks what to do if a save conflicts
			e.Editor.SaveAll(then)
		}},
		Choice{Key: "g", Label: "go on without them", Do: then},
	)
}
