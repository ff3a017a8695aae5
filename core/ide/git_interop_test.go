//go:build unix && interop

package ide_test

import (
	"os"
	"testing"

	"kazma/gitread"
	"kazma/gitread/gittest"
)

func TestGitCommandsAreUndoneWithACurrentGit(t *testing.T) {
	program := os.Getenv("KAZMA_TEST_GIT")
	if program == "" {
		t.Skip("KAZMA_TEST_GIT names no second git")
	}
	t.Run("reftable", func(t *testing.T) { testGitCommandsAreUndone(t, program, "--ref-format=reftable") })
	t.Run("partial", func(t *testing.T) { testGitCommandsAreUndone(t, program, "--filter=blob:none", "--sparse") })
}

func TestGitToolsDoWhatACurrentGitDoes(t *testing.T) {
	program := os.Getenv("KAZMA_TEST_GIT")
	if program == "" {
		t.Skip("KAZMA_TEST_GIT names no second git")
	}
	testGitToolsBesideGit(t, program)
}

func TestACherryPickIsSeenInAReftableRepository(t *testing.T) {
	program := os.Getenv("KAZMA_TEST_GIT")
	if program == "" {
		t.Skip("KAZMA_TEST_GIT names no second git")
	}
	dir := gittest.Folder(t, program)
	dir.Git("init", "-q", "-b", "main", "--ref-format=reftable")
	for _, text := range []string{"1", "2", "3"} {
		dir.Commit(text, "a.txt", text)
	}
	for _, operation := range []string{"cherry-pick", "revert"} {
		_ = dir.Command(operation, "HEAD~").Run() // it stops at a conflict
		repo, err := gitread.Open(gitread.Options{Root: dir.Path, Env: dir.Env})
		dir.Check(err)
		if got, err := repo.Status(t.Context()); got.Operation != operation || err != nil {
			t.Errorf("during a %s: got %q, %v", operation, got.Operation, err)
		}
		dir.Git(operation, "--abort")
	}
}

func TestGitActionsDoWhatACurrentGitDoes(t *testing.T) {
	program := os.Getenv("KAZMA_TEST_GIT")
	if program == "" {
		t.Skip("KAZMA_TEST_GIT names no second git")
	}
	testGitActionsBesideGit(t, program, "--ref-format=reftable")
}
