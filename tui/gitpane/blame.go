package gitpane

import (
	"context"
	"fmt"
	"slices"
	"time"

	"kazma/gitread"
)

// Blame shows beside each line of the open file which commit last changed it, or hides that.
func (m *Model) Blame() {
	open, _ := m.editor.Status()
	switch {
	case open.Path == "":
		m.Notify("Open a file to see its blame")
	case m.editor.Annotated(open.Path):
		m.editor.SetAnnotations(open.Path, nil)
	case open.Dirty:
		m.Notify("Save %s first: blame follows the file on disk", open.Path)
	default:
		readRepo(m.Env, func(ctx context.Context, repo *gitread.Repo) ([]gitread.BlameLine, error) {
			return repo.Blame(ctx, open.Path)
		}, func(lines []gitread.BlameLine) {
			notes := make([]string, len(lines))
			for i, line := range lines {
				notes[i] = "not committed"
				if line.ID != "" {
					notes[i] = fmt.Sprintf("%.7s %s %s", line.ID, line.Time.Format(time.DateOnly), line.Author)
				}
			}
			if !slices.Contains(m.editor.DirtyPaths(), open.Path) {
				m.editor.SetAnnotations(open.Path, notes)
			}
		})
	}
}
