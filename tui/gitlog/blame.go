package gitlog

import (
	"context"
	"fmt"
	"slices"
	"time"

	"kazma/gitread"
	"kazma/tui/internal/pane"
)

// Editor is what blame needs from the editor.
type Editor interface {
	Status() (status pane.TabStatus, open bool)
	DirtyPaths() []string
	Annotated(path string) bool
	SetAnnotations(path string, notes []string)
}

// Blame annotates the files that are open in the editor.
type Blame struct {
	*pane.Env
	editor Editor
}

// NewBlame returns a Blame that shows nothing yet.
func NewBlame(e *pane.Env, editor Editor) *Blame { return &Blame{Env: e, editor: editor} }

// Toggle shows beside each line of the open file which commit last changed it, or hides that.
func (b *Blame) Toggle() {
	open, _ := b.editor.Status()
	switch {
	case open.Path == "":
		b.Notify("Open a file to see its blame")
	case b.editor.Annotated(open.Path):
		b.editor.SetAnnotations(open.Path, nil)
	case open.Dirty:
		b.Notify("Save %s first: blame follows the file on disk", open.Path)
	default:
		var lines []gitread.BlameLine
		b.Try(func(ctx context.Context) (err error) {
			lines, err = b.Workspace.Git.Blame(ctx, open.Path)
			return err
		}, func() {
			notes := make([]string, len(lines))
			for i, line := range lines {
				notes[i] = "not committed"
				if line.ID != "" {
					notes[i] = fmt.Sprintf("%.7s %s %s", line.ID, line.Time.Format(time.DateOnly), line.Author)
				}
			}
			if !slices.Contains(b.editor.DirtyPaths(), open.Path) {
				b.editor.SetAnnotations(open.Path, notes)
			}
		})
	}
}
