package viewer

import (
	"cmp"
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/gitread"
	"kazma/tui/diffview"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// Review is a viewer that has the screen to itself, and follows its target as that changes.
type Review struct {
	*Model
	Target ide.Target
	// Dismissed says that the user closed the review, and did not just leave it for another pane.
	Dismissed bool

	// commit is set if the target is one commit, whose message is shown above its files.
	commit  *gitread.Commit
	loaded  bool
	reading pane.Reload
}

// NewReview returns a review that is empty until Load.
func NewReview(e *pane.Env, target ide.Target) *Review {
	r := &Review{Model: New(e), Target: target}
	r.HasWholeScreen = true
	r.Review.Title = "Reading " + target.String() + "…"
	r.Bar = r.requestsBar
	r.Reload = func(done func()) { r.Read(done) }
	return r
}

// NewCommitReview is NewReview for all the files of one commit, with its message above them.
func NewCommitReview(e *pane.Env, commit gitread.Commit) *Review {
	r := NewReview(e, ide.Target{Range: commit.ID})
	commit.Path = ""
	r.commit = &commit
	return r
}

// Present pushes the review on top of what the screen shows, so that closing it goes back there. It calls then once all of it is read.
func (r *Review) Present(then func()) {
	r.Push(r)
	release := r.Hold()
	r.Load(func() {
		release()
		then()
	})
}

// Read reads the target as it is now, shows it, and then calls the functions.
func (r *Review) Read(after ...func()) {
	r.reading.Go(r.Env, func() pane.Work {
		reader, target := r.Reader(), r.Target
		reader.firstLook = !r.loaded && !r.partial
		return func(ctx context.Context) func() {
			changes, err := r.readWith(ctx, reader, target)
			return func() {
				switch {
				case !r.loaded:
					r.Show(changes)
					r.loaded = err == nil && !changes.partial
				case err != nil:
					r.ShowError("This review may be out of date: %v", err)
				default:
					r.Refresh(changes)
				}
			}
		}
	}, after...)
}

func (r *Review) readWith(ctx context.Context, reader Reader, target ide.Target) (Changes, error) {
	if r.commit != nil {
		return reader.Commit(ctx, *r.commit), nil
	}
	return reader.Review(ctx, target)
}

// Load is Read for a review that is being opened. If it is large, its start is shown first, and done waits for all of it.
func (r *Review) Load(done func()) {
	r.Read(func() {
		if r.partial {
			r.Read(done)
		} else {
			done()
		}
	})
}

// PreferredSize implements pane.Overlay.
func (r *Review) PreferredSize(width, height int) (int, int) { return width, height }

// Scopes implements pane.Pane.
func (r *Review) Scopes() []keymap.Scope {
	if r.Typing() {
		return r.Model.Scopes()
	}
	return append([]keymap.Scope{keymap.Reviewing}, r.Model.Scopes()...)
}

// Hints implements pane.Hinter.
func (r *Review) Hints() []keymap.Hint {
	hints := r.Model.Hints()
	if r.Typing() {
		return hints
	}
	if len(hints) > 0 && hints[0].Key == r.Keys.Key(keymap.NextMatch) {
		hints[0].Key = r.Keys.Key(keymap.ReviewNextMatch)
	}
	if !r.Undos.Empty() {
		hints = slices.Insert(hints, min(len(hints), 2), r.Keys.HintsFor(keymap.ReviewUndo)...)
	}
	if len(r.Files) == 0 {
		return hints
	}
	if r.Review.CanStage {
		hints = append(hints, r.Keys.HintsFor(keymap.ReviewStage)...)
	}
	return append(hints, r.Keys.HintsFor(keymap.ReviewOpen, keymap.NextHunk, keymap.NextFile)...)
}

// Update implements pane.Pane.
func (r *Review) Update(msg tea.Msg) {
	event, isEvent := msg.(ide.Event)
	followsFiles := r.Target.IsWorkingTree() && (event.All || len(event.Paths) > 0)
	followsGit := event.Git && (r.Target.IsWorkingTree() || r.Target.Range != "" && r.commit == nil)
	switch {
	case !isEvent:
		r.Model.Update(msg)
	case event.Cards || followsFiles || followsGit:
		r.Read()
	}
}

// Do implements pane.Pane.
func (r *Review) Do(action keymap.Action) {
	same := map[keymap.Action]keymap.Action{
		keymap.ListDown: keymap.DiffDown, keymap.ListUp: keymap.DiffUp, keymap.ListTop: keymap.DiffTop, keymap.ListBottom: keymap.DiffBottom,
		keymap.ReviewNextMatch: keymap.NextMatch,
	}
	switch {
	case action == keymap.WholeScreen:
	case r.Handle(cmp.Or(same[action], action)):
	case action == keymap.ListBack:
		r.Dismiss()
	case action == keymap.ReviewStage:
		r.stage()
	case action == keymap.ReviewUndo:
		r.Undos.Undo(r.Env)
	case action == keymap.ReviewOpen:
		r.open()
	}
}

// Dismiss closes the review, so that the review key no longer returns to it.
func (r *Review) Dismiss() {
	r.Dismissed = true
	r.Close(r)
}

// open opens what the cursor is on.
func (r *Review) open() {
	switch cursor := r.diff.Cursor(); {
	case cursor.On == diffview.OnInset:
		r.Handle(keymap.CommentLines)
	case cursor.On == diffview.OnFold || cursor.File >= 0 && r.diff.Collapsed(cursor.File):
		r.Handle(keymap.Unfold)
	default:
		r.Open(r.Review.CanTakeBack)
	}
}

func (r *Review) requestsBar(width int) (lines []string) {
	for _, request := range r.Review.Requests {
		text := request.Source + " waits for your review: " + r.Keys.Key(keymap.SendComments) + " answers"
		lines = append(lines, pane.WrapWithSign(r.Theme, r.Theme.Warning, "●", text, width)...)
	}
	return lines
}
