//go:build unix

package scenario

import (
	"strings"
	"testing"

	"kazma/tui/screentest"
)

func TestAChangeOfModeIsInSightFromAnyHunk(t *testing.T) {
	t.Parallel()
	app := screentest.Start(t, screentest.Files{"a.txt": "a\n", "job.sh": strings.Repeat("true\n", 150) + "old\n"}, screentest.Size(80, 24))
	app.Propose("diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-a\n+b\n" +
		"diff --git a/job.sh b/job.sh\nold mode 100644\nnew mode 100755\n--- a/job.sh\n+++ b/job.sh\n@@ -150,2 +150,2 @@\n true\n-old\n+new\n")
	app.Press("f5").Sees("+ b", "! job.sh: mode 644 → 755", ready)
	app.Press("j").Sees("+ new", "job.sh · mode 644 → 755")
}
