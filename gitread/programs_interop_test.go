//go:build interop

package gitread_test

import (
	"os"
	"testing"
)

func programs(t *testing.T) map[string]string {
	second := os.Getenv("KAZMA_TEST_GIT")
	if second == "" {
		t.Log("KAZMA_TEST_GIT names no second git")
		return map[string]string{"git": ""}
	}
	return map[string]string{"git": "", "second git": second}
}
