package pane

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/tui/editor"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Decider names the screen in the audit trail.
const Decider = "screen"

const (
	// longestHold is how long slow work can keep the keyboard waiting. It is long,
	// since keys that are let through early go where they were not meant to.
	longestHold = 10 * time.Second
	// quietHold is how long it can do so before the screen says why.
	quietHold = time.Second
)

// Root is what a pane may ask of the root model. Each call takes effect at
// once, so that the next key already goes to the right place.
type Root interface {
	// Focus closes the overlays and focuses the pane that owns a scope.
	Focus(scope keymap.Scope)
	Push(o Overlay)
	Close(o Overlay)
	// Perform does an action of any scope, as its key would.
	Perform(action keymap.Action)
	// ShowCard goes to a card in the approvals, or in the history once it is decided.
	ShowCard(id ide.ID)
	// Notice shows text, which is safe to draw and may have several lines.
	Notice(text string, failure bool)
	// Withdraw takes a notice down, if it is still on show.
	Withdraw(text string)
}

// Env is what the panes of one screen share.
type Env struct {
	Root
	Ctx       context.Context
	Workspace *ide.Workspace
	Theme     *theme.Theme
	Keys      *keymap.Map
	Editor    *editor.Model
	// Now is when the message in hand arrived, and LastInput when the latest key, paste or click did.
	Now, LastInput time.Time

	cmds   []tea.Cmd
	holds  int
	slow   int // pieces of work that have kept the user waiting
	acting map[*func() func()]bool
	unsent []*unsent
}

// Work runs in the background and must not touch a pane. The function that it
// returns, unless nil, runs in Update, and may.
type Work func(ctx context.Context) (then func())

// Done is the message that ends some work. The root calls it.
type Done func()

// Cmd leaves a command for the root to run.
func (e *Env) Cmd(cmd tea.Cmd) {
	if cmd != nil {
		e.cmds = append(e.cmds, cmd)
	}
}

// Flush hands over the commands that were left.
func (e *Env) Flush() tea.Cmd {
	e.watchUnsent()
	cmds := e.cmds
	e.cmds = nil
	return tea.Batch(cmds...)
}

// Send sends every pane a message.
func (e *Env) Send(msg tea.Msg) { e.Cmd(func() tea.Msg { return msg }) }

// Go starts work in the background.
func (e *Env) Go(work Work) {
	e.Cmd(func() tea.Msg {
		if then := work(e.Ctx); then != nil {
			return Done(then)
		}
		return nil
	})
}

// After calls then in Update after a delay.
func (e *Env) After(delay time.Duration, then func()) {
	e.Cmd(tea.Tick(delay, func(time.Time) tea.Msg { return Done(then) }))
}

// Hold keeps input waiting until release is called, so that keys typed ahead
// meet the state that they were meant for.
func (e *Env) Hold() (release func()) {
	e.holds++
	unblock := sync.OnceFunc(func() { e.holds-- })
	done := false
	slow := 0
	e.After(quietHold, func() {
		if !done {
			slow, e.slow = 1, e.slow+1
			e.After(longestHold-quietHold, unblock)
		}
	})
	return sync.OnceFunc(func() {
		unblock()
		done, e.slow = true, e.slow-slow
	})
}

// Slow reports whether work for which input was held has gone on long enough to be felt.
func (e *Env) Slow() bool { return e.slow > 0 }

// Holding reports whether input must wait.
func (e *Env) Holding() bool { return e.holds > 0 }

// Await is Go, with input held until the work is done.
func (e *Env) Await(work Work) {
	release := e.Hold()
	e.Go(func(ctx context.Context) func() { return both(work(ctx), release) })
}

func both(first, second func()) func() {
	return func() {
		if first != nil {
			first()
		}
		second()
	}
}

// Launch starts a change that may take long, such as a command. Quitting cancels it and waits for its end.
func (e *Env) Launch(call func(context.Context) ide.Result, then func(ide.Result)) {
	run := sync.OnceValue(func() func() {
		result := call(e.Ctx)
		return func() { then(result) }
	})
	if e.acting == nil {
		e.acting = map[*func() func()]bool{}
	}
	e.acting[&run] = true
	e.Go(func(context.Context) func() { return both(run(), func() { delete(e.acting, &run) }) })
}

// Act makes a quick change, holding input meanwhile, and reports a failure.
// Otherwise it calls then.
func (e *Env) Act(call func(context.Context) ide.Result, then func(ide.Result)) {
	release := e.Hold()
	e.Launch(call, func(result ide.Result) {
		release()
		if result.Status == ide.Error {
			e.Report(result)
		} else {
			then(result)
		}
	})
}

// Busy reports whether a change is under way.
func (e *Env) Busy() bool { return len(e.acting) > 0 }

// Finish waits for the changes under way, once the program has ended and Ctx with it.
func (e *Env) Finish() {
	for run := range e.acting {
		(*run)()
	}
}

// Notify shows a line in the status bar.
func (e *Env) Notify(format string, args ...any) {
	e.Notice(visible.Line(fmt.Sprintf(format, args...)), false)
}

// Complain shows what went wrong.
func (e *Env) Complain(format string, args ...any) {
	e.Notice(visible.Text(strings.TrimSpace(fmt.Sprintf(format, args...))), true)
}

// Report shows what came of a change: all of a failure, or the first line of a success.
func (e *Env) Report(result ide.Result) {
	if result.Status == ide.Error {
		e.Complain("%s\n%s", result.Error, result.Output)
		return
	}
	lead, _, _ := strings.Cut(result.Output, "\n")
	e.Notify("%s", lead)
}

// Open shows a place in the editor and focuses it.
func (e *Env) Open(at editor.Location) {
	e.Focus(keymap.Editor)
	e.Cmd(e.Editor.Open(at))
}

// SavedFirst calls then, which reads the files on disk, after asking whether to save any unsaved edits.
func (e *Env) SavedFirst(title string, then func()) {
	dirty := e.Editor.DirtyPaths()
	if len(dirty) == 0 {
		then()
		return
	}
	e.Ask(title, "This works on the files as saved, and there are unsaved changes in "+strings.Join(dirty, ", ")+".",
		Choice{Key: "s", Label: "save them first", Do: func() {
			e.Focus(keymap.Editor) // where a conflict would ask
			e.Cmd(e.Editor.SaveAll(Done(then)))
		}},
		Choice{Key: "g", Label: "go on without them", Do: then},
	)
}
