//go:build unix && interop

package ide_test

import (
	"os"
	"testing"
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
