package approval

import (
	"slices"
	"testing"
)

func TestGitsOwnFilesAreNamedByTheirFolder(t *testing.T) {
	got := foldGitFolders([]string{".git/config", ".git/rebase-merge/done", ".git/rebase-merge/end", "a.txt", "sub/.git/HEAD", "sub/.git/index"})
	if want := []string{".git/config", ".git/rebase-merge", "a.txt", "sub/.git"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
