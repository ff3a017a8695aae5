package gitread

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"sync"
)

// gitVersion is one installed git.
type gitVersion struct {
	path, text   string
	major, minor int
}

func (v gitVersion) atLeast(major, minor int) bool {
	return v.major > major || v.major == major && v.minor >= minor
}

func (v gitVersion) hasNoLazyFetch() bool { return v.atLeast(2, 45) }

// program finds git once for a repository and all those nested in it.
type program struct {
	mu    sync.Mutex
	found gitVersion
}

func (p *program) find(ctx context.Context, env []string, log *slog.Logger) (gitVersion, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.found.path != "" {
		return p.found, nil
	}
	path, err := LookPath(env, "git")
	if err != nil {
		return gitVersion{}, err
	}
	cmd := exec.CommandContext(ctx, path, "version")
	cmd.Env = env
	ended := LogProcess(log, "git", cmd.Args, cmd.Dir)
	out, err := cmd.Output()
	ended(cmd.ProcessState.ExitCode(), err)
	if err != nil {
		return gitVersion{}, errors.Join(ctx.Err(), fmt.Errorf("%s version: %w", path, err))
	}
	v := gitVersion{path: path, text: strings.TrimSpace(string(out))}
	if _, err := fmt.Sscanf(v.text, "git version %d.%d", &v.major, &v.minor); err != nil {
		return gitVersion{}, fmt.Errorf("%s is not git: it gives its version as %q", path, v.text)
	}
	p.found = v
	return v, nil
}

// Version reports the git that env's PATH finds.
func Version(ctx context.Context, env []string) (major, minor int, text string, err error) {
	if env == nil {
		env = os.Environ()
	}
	git, err := new(program).find(ctx, readEnv(env), nil)
	return git.major, git.minor, git.text, err
}

// VersionAtLeast reports whether the git that this repository is read with has a given version, or a later one.
func (r *Repo) VersionAtLeast(ctx context.Context, major, minor int) bool {
	git, err := r.program.find(ctx, r.env, r.log)
	return err == nil && git.atLeast(major, minor)
}
