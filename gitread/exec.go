package gitread

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	maxStderr = 16 << 10
	fetchHint = "This is a partial clone, and a read never fetches missing objects: " +
		"fetch them with an approved command, then read again."
)

// call is one run of git.
type call struct {
	args         []string
	options      []string // git's own options, which go before the verb
	env          []string
	stdin        io.Reader
	objects      string // if set, a temporary folder in which git stores any object that it writes
	atTop        bool   // run in the top folder, not the root
	partialClone bool   // a failure may come from an object that was never fetched
}

// runGit is the only function that runs git in a repository. Its own settings are enough for a
// read that opens neither objects nor files of the work tree. Any other read must get its call
// from [Repo.guard].
func (r *Repo) runGit(ctx context.Context, c call, stdout io.Writer) error {
	git, err := r.program.find(ctx, r.env, r.log)
	if err != nil {
		return err
	}
	if !git.atLeast(2, 26) {
		return refuse("%s is too old to read a repository safely; upgrade to 2.26 or later", git.text)
	}
	args := []string{"--no-pager"}
	if git.hasNoLazyFetch() {
		args = append(args, "--no-lazy-fetch")
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	cmd := exec.CommandContext(ctx, git.path, slices.Concat(args, fixedSettings(), c.options, c.args)...)
	cmd.Dir = r.root
	if c.atTop {
		cmd.Dir = r.top
	}
	gitDir := r.gitDir
	if gitDir == filepath.Join(cmd.Dir, ".git") {
		gitDir = ".git" // as plain git would print it
	}
	cmd.Env = slices.Concat(r.env, c.env, []string{"GIT_DIR=" + gitDir, "GIT_WORK_TREE=" + r.top})
	if _, err := os.Lstat(filepath.Join(r.gitDir, "info", "sparse-checkout")); err == nil && c.objects == "" {
		// Git writes tree objects when it expands a sparse index.
		c.objects, err = newObjectFolder()
		if err != nil {
			return err
		}
		defer os.RemoveAll(c.objects)
	}
	if c.objects != "" {
		quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(r.commonDir, "objects"))
		cmd.Env = append(cmd.Env, "GIT_OBJECT_DIRECTORY="+c.objects, `GIT_ALTERNATE_OBJECT_DIRECTORIES="`+quoted+`"`)
	}
	var stderr headWriter
	cmd.Stdin = c.stdin
	cmd.Stdout = stopOnError{stdout, cancel}
	cmd.Stderr = &stderr
	cmd.WaitDelay = 5 * time.Second
	// The settings that every read passes would make up most of each record.
	ended := LogProcess(r.log, "git", append([]string{git.path}, c.args...), cmd.Dir)
	err = cmd.Run()
	ended(cmd.ProcessState.ExitCode(), err)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	var exit *exec.ExitError
	if !errors.As(err, &exit) {
		return err
	}
	message := strings.TrimSpace(string(stderr))
	if link := r.externallyLinkedFile(); link != "" && message != "" {
		message = fmt.Sprintf("the message is withheld, because it may quote %s, a link to a file outside the repository", link)
	}
	if c.partialClone && exit.ExitCode() != 1 {
		message += "\n" + fetchHint
	}
	return &ExitError{Code: exit.ExitCode(), Stderr: message}
}

// newObjectFolder makes a temporary object store, which the caller removes. Git gets the real one as an alternate.
func newObjectFolder() (string, error) {
	folder, err := os.MkdirTemp("", "kazma-git-")
	if err != nil {
		return "", fmt.Errorf("make a temporary folder for git: %w", err)
	}
	return folder, nil
}

func (r *Repo) output(ctx context.Context, c call) (string, error) {
	var out bytes.Buffer
	err := r.runGit(ctx, c, &out)
	return out.String(), err
}

// read runs a command line that this package built, with all the protections of a guard.
func (r *Repo) read(ctx context.Context, needs access, args ...string) (string, error) {
	g, err := r.guard(ctx, needs)
	if err != nil {
		return "", err
	}
	defer g.release()
	return r.output(ctx, g.call(args...))
}

// externallyLinkedFile looks at the files that git quotes in an error when it cannot parse
// them. It returns the first that is a link to somewhere outside the repository, or "".
func (r *Repo) externallyLinkedFile() string {
	for _, name := range []string{"packed-refs", "shallow", "info/grafts", "info/attributes", "info/sparse-checkout", "objects/info/alternates"} {
		path := filepath.Join(r.commonDir, name)
		if _, err := os.Stat(path); err == nil && !within(r.commonDir, resolve(path)) {
			return path
		}
	}
	return ""
}

// records splits output whose records each end in a NUL.
func records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}

// headWriter keeps the start of what is written to it.
type headWriter []byte

func (w *headWriter) Write(p []byte) (int, error) {
	*w = append(*w, p[:min(len(p), maxStderr-len(*w))]...)
	return len(p), nil
}

// stopOnError ends git when a write of its output fails, and makes that error the result.
type stopOnError struct {
	w    io.Writer
	stop context.CancelCauseFunc
}

func (s stopOnError) Write(p []byte) (int, error) {
	n, err := s.w.Write(p)
	if err != nil {
		s.stop(err)
	}
	return n, err
}
