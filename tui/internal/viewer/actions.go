package viewer

import (
	"context"
	"slices"

	"kazma/core/ide"
	"kazma/tui/diffview"
	"kazma/tui/keymap"
)

// Selecting reports whether a range of lines is selected.
func (m *Model) Selecting() bool { return m.diff.Selecting() }

// Chosen returns the file and the part of it that an action means: the selected lines, on a heading its file
// or hunk, and otherwise the cursor's line, or with wholeHunk its hunk. If there is no such part, or the
// user cannot have seen it yet, Chosen says so and returns a nil file.
func (m *Model) Chosen(action keymap.Action, wholeHunk bool) (*File, ide.Selection) {
	cursor, file := m.diff.Cursor(), m.cursorFile()
	switch {
	case file == nil || file.unchanged():
		m.Notify("Move to a change first")
	case m.JustChanged():
		m.Notify("%s has only just changed: look at it, then press %s again", file.Path, m.Keys.Key(action))
	case m.diff.Selecting() || cursor.On == diffview.OnLine && !wholeHunk:
		if part := m.diff.SelectedChanges(); len(part) > 0 {
			return file, part
		}
		m.Notify("Only added and removed lines count; %s takes back the whole hunk", m.Keys.Key(keymap.TakeBackHunk))
	case cursor.On == diffview.OnFile:
		return file, nil
	case cursor.InHunk && (wholeHunk || cursor.On == diffview.OnHunk):
		return file, ide.Selection{cursor.Hunk + 1: nil}
	default:
		m.Notify("Move to a change first")
	}
	return nil, nil
}

func (m *Model) takeBack(action keymap.Action) {
	chosen, part := m.Chosen(action, action == keymap.TakeBackHunk)
	if chosen == nil {
		return
	}
	file, shown, override, from := *chosen, m.Review, m.TakeBack, m.diff.Cursor()
	switch {
	case shown.CanLeaveOut:
		m.Undos.Push(m.ToggleLines(file, part))
		m.diff.Deselect()
		return
	case shown.Target.SinceRejected:
		m.Notify("This compares two cards; %s shows the card itself", m.Keys.Key(keymap.ShowWhole))
		return
	case file.readOnly:
		m.Notify("This part of the card cannot be taken back")
		return
	}
	m.Act(func(ctx context.Context) ide.Result {
		if override != nil {
			return override(ctx, file.Diff, part)
		}
		return m.Workspace.Reviews.TakeBack(ctx, shown, file.ReviewFile, part)
	}, func(result ide.Result) {
		m.diff.Deselect()
		if result.Checkpoint == 0 {
			m.ShowResult(result)
			return
		}
		resolved, _ := file.Resolve(part)
		m.Undos.Add(m.Env, result, func() { m.reload(func() { m.returnTo(file.Path, from) }) })
		m.Notify("Took back %s (%s undoes it)", file.DescribePart(resolved), m.Keys.Key(keymap.ReviewUndo))
		wasRead := m.hasRead(file)
		m.reload(func() {
			if at := m.indexOf(file.Path); at >= 0 && wasRead {
				m.read[file.Path] = m.Files[at]
			}
		})
	})
}

// returnTo puts the cursor where it was in a file before a take-back that has now been undone.
func (m *Model) returnTo(path string, from diffview.Cursor) {
	switch file := m.indexOf(path); {
	case file < 0:
	case from.On == diffview.OnLine:
		m.diff.GoToLine(file, from.Side, from.Number[from.Side])
	default:
		m.diff.GoToHunk(file, from.Hunk)
	}
}

// ToggleLines leaves a part of a file out of the pending card. If all of that part was left
// out already, it puts it back. It returns a function that restores the earlier choice.
func (m *Model) ToggleLines(file File, part ide.Selection) (undo func()) {
	lines, err := file.Resolve(part)
	switch {
	case file.Edit != nil:
		m.Notify("You edited %s, so it goes in as a whole; %s drops your edit", file.Path, m.Keys.Key(keymap.DropEdit))
		return nil
	case err != nil:
		m.ShowError("%v", err)
		return nil
	case lines == nil && file.Divisible():
		lines = file.Whole()
	}
	// included holds those of the lines that the card would apply now. For a file that cannot be divided it is nil.
	included := ide.Selection{}
	for number, indexes := range lines {
		for _, index := range indexes {
			if !file.IsLineDropped(file.First+number-1, index) {
				included[number] = append(included[number], index)
			}
		}
	}
	choice := ide.Choice{DropLines: map[string]ide.Selection{file.Path: included}}
	switch {
	case lines == nil && !file.LeftOut():
		choice.DropLines[file.Path] = nil
	case len(included) == 0:
		choice = ide.Choice{TakeLines: map[string]ide.Selection{file.Path: lines}}
	}
	m.Choose(choice)
	return func() { m.Choose(ide.Choice{DropLines: choice.TakeLines, TakeLines: choice.DropLines}) }
}

// stage stages the selection, the hunk, or on its heading the file.
func (m *Model) stage() {
	chosen, part := m.Chosen(keymap.ReviewStage, true)
	if chosen == nil {
		return
	}
	file, shown := *chosen, m.Review
	resolved, _ := file.Resolve(part) // if the part is not valid, staging it says why
	what := file.DescribePart(resolved)
	var staged ide.Staged
	m.Act(func(ctx context.Context) (result ide.Result) {
		result, staged = m.Workspace.Reviews.Stage(ctx, shown, file.ReviewFile, part)
		return result
	}, func(ide.Result) {
		m.diff.Deselect()
		if !staged.Changed() {
			m.Notify("Staging %s changed nothing in git's index", what)
			return
		}
		m.Notify("Staged %s", what)
		m.Undos.Push(func() {
			undo := func(ctx context.Context) ide.Result { return m.Workspace.Reviews.UndoStage(ctx, staged) }
			m.Act(undo, func(ide.Result) { m.Notify("Unstaged %s", what) })
		})
	})
}

// toggleSeen marks the cursor's file as seen and goes to the next one that is not, or removes its mark.
func (m *Model) toggleSeen() {
	file := m.cursorFile()
	switch {
	case m.compared:
		m.Notify("Files are marked as seen in a review; %s opens one", m.Keys.Key(keymap.Review))
		return
	case file == nil || file.unchanged():
		m.Notify("Move to a changed file first")
		return
	case m.JustChanged():
		m.Notify("%s has only just changed: look at it, then press %s again", file.Path, m.Keys.Key(keymap.MarkSeen))
		return
	}
	marked, shown := file.ReviewFile, m.Review
	m.Try(func(ctx context.Context) error {
		return m.Workspace.Reviews.SetSeen(ctx, shown, []ide.ReviewFile{marked}, !marked.Seen)
	}, func() {
		m.reload(func() {
			if !marked.Seen {
				m.goToUnseen()
			}
		})
	})
}

func (m *Model) goToUnseen() {
	from := max(m.diff.Cursor().File, 0)
	for n := range len(m.Files) {
		if at := (from + n) % len(m.Files); !m.Files[at].Seen && !m.Files[at].unchanged() {
			m.diff.GoToFile(at)
			return
		}
	}
	m.Notify("You have seen every file")
}

// toggleWhole switches between a whole change and the part of it that is new: since the rejected card before it, or since each file was seen.
func (m *Model) toggleWhole() {
	switch {
	case m.Review.Target.SinceRejected:
		m.sinceRejected = 0
	case m.Review.Follows != 0:
		m.sinceRejected = m.Review.Target.Card
	case m.showWhole || slices.ContainsFunc(m.Files, func(f File) bool { return f.onlyNew }):
		m.showWhole = !m.showWhole
	default:
		m.Notify("The whole change is shown: no file has changed since you saw it")
		return
	}
	m.reload(nil)
}
