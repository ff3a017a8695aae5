package gitread

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// checkOwner refuses a repository that git would refuse because another user owns it. Git makes
// that check only when it discovers the repository itself, but reads pass it in GIT_DIR. So
// unless the user clearly owns the repository, git is asked to discover it once.
func (r *Repo) checkOwner() error {
	if !slices.ContainsFunc([]string{r.top, filepath.Join(r.top, ".git"), r.gitDir}, mayHaveOtherOwner) {
		return nil
	}
	git, err := LookPath(r.env, "git")
	if err != nil {
		return nil // then nothing of the repository can run
	}
	cmd := exec.Command(git, "rev-parse", "--git-dir")
	cmd.Dir = r.top
	cmd.Env = append(r.env, "LC_ALL=C")
	ended := LogProcess(r.log, "git", cmd.Args, cmd.Dir)
	_, err = cmd.Output()
	ended(cmd.ProcessState.ExitCode(), err)
	var exit *exec.ExitError
	if errors.As(err, &exit) && strings.Contains(string(exit.Stderr), "safe.directory") {
		return refuse("the repository at %s belongs to another user, so git refuses it, and its hooks could run as you. "+
			"If you trust it, add its path to git's global setting safe.directory", r.top)
	}
	return nil
}
