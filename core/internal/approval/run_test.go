package approval

import (
	"strings"
	"testing"
)

func TestAFailureFromConfinementNamesItsRemedy(t *testing.T) {
	for output, want := range map[string]string{
		"fatal: Unable to create '/a/.git/worktrees/b/index.lock': Permission denied": "git_stage",
		"touch: /etc/a: Permission denied":                                            "write grant",
	} {
		result := Result{Output: output}
		result.explainConfinement()
		if !strings.Contains(result.Output, want) {
			t.Errorf("got %q, want %q in it", result.Output, want)
		}
	}
}
