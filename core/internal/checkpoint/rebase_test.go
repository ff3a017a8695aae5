package checkpoint

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/workspace"
	"kazma/gitread/gittest"
)

func text(content string) *changeset.File { return &changeset.File{Mode: 0o644, Data: []byte(content)} }

// outline writes changes as "path: before → after", with "-" where nothing exists.
func outline(changes changeset.Set) string {
	state := func(f *changeset.File) string {
		switch {
		case f == nil:
			return "-"
		case f.Mode.IsDir():
			return "folder"
		}
		return strings.Join(strings.Fields(string(f.Data)), "")
	}
	var lines []string
	for _, c := range changes {
		lines = append(lines, fmt.Sprintf("%s: %s → %s", c.Path, state(c.Before), state(c.After)))
	}
	return strings.Join(lines, "; ")
}

func TestRebaseOntoWhatIsOnDisk(t *testing.T) {
	const base = "1\n2\n3\n4\n5\n"
	folder := &changeset.File{Mode: fs.ModeDir | 0o755}
	edit := changeset.Set{{Path: "a", Before: text(base), After: text("X\n2\n3\n4\n5\n")}}
	create := changeset.Set{{Path: "d/a", After: text("new")}}
	move := changeset.Set{{Path: "b", From: "a", Before: text(base), After: text(base)}}
	remove := changeset.Set{{Path: "d", Before: folder}, {Path: "d/a", Before: text(base)}}
	for _, c := range []struct {
		name           string
		changes        changeset.Set
		disk           []string
		want, conflict string
		merged         int
	}{
		{name: "an edit of the same file", changes: edit, disk: []string{"a", base}, want: "a: 12345 → X2345"},
		{name: "an edit beside a later one", changes: edit, disk: []string{"a", "1\n2\n3\n4\nY\n"}, want: "a: 1234Y → X234Y", merged: 1},
		{name: "an edit that is there already", changes: edit, disk: []string{"a", "X\n2\n3\n4\n5\n"}},
		{name: "an edit of a line that has changed", changes: edit, disk: []string{"a", "Y\n2\n3\n4\n5\n"}, conflict: "line 1"},
		{name: "an edit of a deleted file", changes: edit, conflict: "deleted or moved"},
		{name: "an edit of what is now a folder", changes: edit, disk: []string{"a/b", ""}, conflict: "is now a folder"},
		{name: "a new file and its folder", changes: create, want: "d/a: - → new; d: - → folder"},
		{name: "a new file that is there already", changes: create, disk: []string{"d/a", "new"}},
		{name: "a new file whose name is taken", changes: create, disk: []string{"d/a", "other"}, conflict: "exists now"},
		{name: "a new file below a file", changes: create, disk: []string{"d", "x"}, conflict: "not a folder"},
		{name: "a move of an edited file", changes: move, disk: []string{"a", "later"}, want: "b: later → later", merged: 1},
		{name: "a move onto a file", changes: move, disk: []string{"a", base, "b", "x"}, conflict: "exists now"},
		{name: "a deletion that empties a folder", changes: remove, disk: []string{"d/a", base}, want: "d/a: 12345 → -; d: folder → -"},
		{name: "a deletion beside a new file", changes: remove, disk: []string{"d/a", base, "d/b", ""}, want: "d/a: 12345 → -"},
		{name: "a deletion of an edited file", changes: remove, disk: []string{"d/a", base + "6\n"}, conflict: "edited at line 6"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := gittest.Folder(t, "")
			dir.Write(c.disk...)
			policy, err := workspace.NewPolicy(config.Config{DataDir: t.TempDir(), Dir: t.TempDir()})
			dir.Check(err)
			guard := &workspace.Guard{Root: dir.Path, Policy: policy, MaxBytes: 1 << 20, Umask: 0o022}
			defer guard.Close()
			got := Rebase(guard, c.changes)
			if c.conflict != "" {
				if !strings.Contains(got.Conflicts.Error(), c.conflict) {
					t.Errorf("conflicts %q, want %q", got.Conflicts, c.conflict)
				}
				return
			}
			if outline(got.Changes) != c.want || len(got.Merged) != c.merged || len(got.Conflicts) > 0 {
				t.Errorf("got %q, merged %v, conflicts %q; want %q", outline(got.Changes), got.Merged, got.Conflicts, c.want)
			}
		})
	}
}
