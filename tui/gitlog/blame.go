package gitlog

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/gitread"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
)

// Editor is what blame needs from the editor.
type Editor interface {
	Status() (status pane.TabStatus, open bool)
	DirtyPaths() []string
	Annotated(path string) bool
	SetAnnotations(path string, notes []pane.Annotation)
}

// Blame annotates the files that are open in the editor.
type Blame struct {
	*pane.Env
	editor Editor
	// wanted holds the files whose blame the user has turned on. The editor drops a file's annotations
	// when its lines change, so they are read again once the file on disk has those lines.
	wanted     map[string]bool
	refreshing pane.Reload
	head       string
}

// NewBlame returns a Blame that shows nothing yet.
func NewBlame(e *pane.Env, editor Editor) *Blame {
	return &Blame{Env: e, editor: editor, wanted: map[string]bool{}}
}

// Toggle shows beside each line of the open file which commit last changed it, or hides that.
func (b *Blame) Toggle() {
	open, _ := b.editor.Status()
	if b.editor.Annotated(open.Path) {
		delete(b.wanted, open.Path)
		b.editor.SetAnnotations(open.Path, nil)
		return
	}
	b.read(open, func(lines []gitread.BlameLine) {
		b.wanted[open.Path] = true
		b.annotate(open.Path, lines)
	})
}

// OpenCommit opens the commit that last changed the cursor's line as a review, at that line.
func (b *Blame) OpenCommit() {
	open, _ := b.editor.Status()
	b.read(open, func(lines []gitread.BlameLine) {
		if open.Line > len(lines) || lines[open.Line-1].ID == "" {
			b.Notify("This line is not committed yet")
			return
		}
		b.review(lines[open.Line-1])
	})
}

func (b *Blame) review(line gitread.BlameLine) {
	var commits []gitread.Commit
	b.Try(func(ctx context.Context) (err error) {
		commits, err = b.Workspace.Git.Log(ctx, gitread.LogOptions{Revs: []string{line.ID}, Limit: 1})
		return err
	}, func() {
		if len(commits) == 0 || commits[0].ID != line.ID {
			b.Notify("Commit %.7s wrote this line in a file outside the workspace: %s", line.ID, line.Subject)
			return
		}
		review := viewer.NewCommitReview(b.Env, commits[0])
		review.Present(func() { review.GoToLine(line.OldPath, line.OldLine) })
	})
}

// read passes the blame of the editor's file to then, or says why there is none.
func (b *Blame) read(open pane.TabStatus, then func([]gitread.BlameLine)) {
	switch {
	case open.Path == "":
		b.Notify("Open a file to see its blame")
	case open.Dirty:
		b.Notify("Save %s first: blame follows the file on disk", open.Path)
	default:
		var lines []gitread.BlameLine
		b.Try(func(ctx context.Context) (err error) {
			lines, err = b.Workspace.Git.Blame(ctx, open.Path)
			return err
		}, func() { then(lines) })
	}
}

func (b *Blame) annotate(path string, lines []gitread.BlameLine) {
	if !b.wanted[path] || slices.Contains(b.editor.DirtyPaths(), path) {
		return
	}
	if len(lines) == 0 {
		b.editor.SetAnnotations(path, nil)
		return
	}
	byCommit := map[string]pane.Annotation{"": {Short: "not committed", Long: "not committed"}}
	notes := make([]pane.Annotation, len(lines))
	for i, line := range lines {
		if _, described := byCommit[line.ID]; !described {
			firstName, _, _ := strings.Cut(line.Author, " ")
			byCommit[line.ID] = pane.Annotation{
				Short: fmt.Sprintf("%4s %s: %s", pane.Age(b.Now, line.Time), firstName, line.Subject),
				Long:  fmt.Sprintf("%.7s %s · %s, %s", line.ID, line.Subject, line.Author, line.Time.Format(time.DateOnly)),
			}
		}
		notes[i] = byCommit[line.ID]
	}
	b.editor.SetAnnotations(path, notes)
}

// Update keeps the annotations current as files are saved and commits are made.
func (b *Blame) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case pane.FileClosedMsg:
		delete(b.wanted, msg.Path)
	case pane.TextChangedMsg:
		if b.wanted[msg.Path] {
			b.refresh()
		}
	case gitread.Status:
		if msg.Head != b.head && len(b.wanted) > 0 {
			b.refresh()
		}
		b.head = msg.Head
	}
}

func (b *Blame) refresh() {
	b.refreshing.Go(b.Env, func() pane.Work {
		blamed := map[string][]gitread.BlameLine{}
		for path := range b.wanted {
			if !slices.Contains(b.editor.DirtyPaths(), path) {
				blamed[path] = nil
			}
		}
		return func(ctx context.Context) func() {
			for path := range blamed {
				blamed[path], _ = b.Workspace.Git.Blame(ctx, path) // a file that git no longer tracks has no blame
			}
			return func() {
				for path, lines := range blamed {
					b.annotate(path, lines)
				}
			}
		}
	})
}
