package gitpane

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kazma/core/gitaction"
	"kazma/core/ide"
	"kazma/gitread"
	"kazma/tui/gitlog"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// commands returns the actions that need no selected file.
func (m *Model) commands() map[keymap.Action]func() {
	return map[keymap.Action]func(){
		keymap.GitCommit:       func() { m.commit(false) },
		keymap.GitCommitLong:   func() { m.commit(true) },
		keymap.GitDraftMessage: m.draftMessage,
		keymap.GitAmend:        m.amend,
		keymap.GitUndoCommit:   m.undoCommit,
		keymap.GitReword:       func() { m.pickOwnCommit("Reword", m.reword) },
		keymap.GitFixup:        m.pickFixup,
		keymap.GitRevert:       func() { m.pickOwnCommit("Revert", func(rev string) { m.revert(rev) }) },
		keymap.GitCherryPick:   m.pickCherry,
		keymap.GitBranches:     m.pickBranch,
		keymap.GitStash:        m.stash,
		keymap.GitStashes:      m.showStashes,
		keymap.GitFetch:        m.fetch,
		keymap.GitPull:         func() { m.pull(gitaction.BySettings) },
		keymap.GitPush:         func() { m.push(false) },
		keymap.GitForcePush:    func() { m.push(true) },
		keymap.GitJoin:         m.joinOrResume,
		keymap.GitMerge:        func() { m.pickOtherBranch("Merge", m.merge) },
		keymap.GitRebase:       func() { m.pickOtherBranch("Rebase onto", m.rebase) },
		keymap.GitContinue:     func() { m.continueOperation(false) },
		keymap.GitSkip:         m.skip,
		keymap.GitAbort:        m.abort,
		keymap.GitStop:         m.stop,
	}
}

func (m *Model) act(action keymap.Action) {
	if command := m.commands()[action]; command != nil {
		command()
		return
	}
	switch action {
	case keymap.GitLog:
		m.Push(gitlog.New(m.Env))
	case keymap.GitUndo:
		m.viewer.Undos.Undo(m.Env)
	default:
		switch r := m.current(); {
		case r.entry.Path == "":
			m.Notify("No file has changed since the last commit")
		case action == keymap.GitStageAll:
			unstage := !slices.ContainsFunc(m.rows, func(r row) bool { return r.heading == "" && !r.staged })
			m.stage(nil, unstage)
		default:
			m.actOnFile(action, r)
		}
	}
}

func (m *Model) actOnFile(action keymap.Action, r row) {
	if action == keymap.GitStage && r.entry.Conflicted {
		m.offerToSave("Stage a conflict", func() { m.stage([]string{r.entry.Path}, false) })
		return
	}
	if action == keymap.GitStage {
		m.stage([]string{r.entry.Path}, r.staged)
		return
	}
	if action == keymap.GitDiscard && r.entry.Conflicted {
		m.askForSide(r.entry)
		return
	}
	file, hunk := m.viewer.Current()
	if file == nil || !r.same(m.shown) {
		return
	}
	shown := file.Diff
	switch {
	case action == keymap.GitOpen && r.entry.Conflicted && len(shown.Hunks) == 0:
		m.askForSide(r.entry)
	case action == keymap.GitOpen:
		m.viewer.Open(true)
	case action == keymap.GitStageHunk && m.viewer.Selecting():
		m.stageLines(r.staged)
	case action == keymap.GitStageHunk:
		move := m.Workspace.Git.Stage
		if r.staged {
			move = m.Workspace.Git.Unstage
		}
		m.change(func(ctx context.Context) ide.Result { return move(ctx, shown.Ref(hunk+1)) }, nil)
	case r.staged:
		m.Notify("Only unstaged changes can be discarded; unstage this first")
	case action == keymap.GitDiscardHunk && m.viewer.Selecting():
		m.viewer.Handle(keymap.TakeBackLines)
	case action == keymap.GitDiscardHunk:
		m.discard(shown.Ref(hunk+1), "the hunk at "+shown.Place(shown.First+hunk))
	case action == keymap.GitDiscard:
		m.discard(shown.Ref(0), "the changes to "+shown.Path)
	}
}

// stageLines stages the selected lines, or unstages them.
func (m *Model) stageLines(unstage bool) {
	file, part := m.viewer.Chosen(keymap.GitStageHunk, false)
	if file == nil {
		return
	}
	ref, move := file.Ref(0), m.Workspace.Git.StageLines
	if unstage {
		move = m.Workspace.Git.UnstageLines
	}
	m.change(func(ctx context.Context) ide.Result { return move(ctx, ref, part) }, nil)
}

// stage stages or unstages some files, or with no paths all. Git treats a staged conflict as
// resolved, so it asks first if a file still has a conflict marker.
func (m *Model) stage(paths []string, unstage bool) {
	var marker *ide.MarkerError
	m.change(func(ctx context.Context) ide.Result {
		result := m.Workspace.Tools.Do(ctx, "git_stage", map[string]any{"paths": paths, "unstage": unstage})
		if errors.As(result.Err(), &marker) {
			return ide.Result{Status: ide.OK}
		}
		return result
	}, func(ide.Result) {
		if marker == nil {
			return
		}
		m.Ask("Stage a conflict", fmt.Sprintf("%s:%d still has a conflict marker.", marker.Path, marker.Line),
			pane.Choice{Key: "e", Label: "edit the file", Do: func() { m.Open(pane.Location{Path: marker.Path, Line: marker.Line}) }},
			pane.Choice{Key: "y", Label: "stage anyway", Do: func() {
				m.change(func(ctx context.Context) ide.Result { return m.Workspace.Git.StageWithMarkers(ctx, paths) }, nil)
			}})
	})
}

type call func(context.Context) ide.Result

// change makes a quick change, and holds input until the list shows it.
func (m *Model) change(do call, then func(ide.Result)) {
	m.Act(do, func(result ide.Result) {
		m.reload(m.Hold())
		if then != nil {
			then(result)
		}
	})
}

func (m *Model) discard(ref ide.HunkRef, what string) {
	m.Ask("Discard", "Discard "+what+"? It can be undone.", pane.Choice{Key: "y", Label: "discard", Do: func() {
		m.change(func(ctx context.Context) ide.Result { return m.Workspace.Git.Discard(ctx, ref) }, func(result ide.Result) {
			m.viewer.Undos.Add(m.Env, result, func() {})
			m.Notify("Discarded %s (%s undoes it)", what, m.Keys.Key(keymap.GitUndo))
		})
	}})
}

// readRepo reads from the repository while input is held. It shows an error, or passes the result to then.
func readRepo[T any](e *pane.Env, read func(context.Context, *gitread.Repo) (T, error), then func(T)) {
	e.Await(func(ctx context.Context) func() {
		var answer T
		repo, err := e.Workspace.Git.Repo()
		if err == nil {
			answer, err = read(ctx, repo)
		}
		if err != nil {
			return func() { e.ShowError("%v", err) }
		}
		return func() { then(answer) }
	})
}
