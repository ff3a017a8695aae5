// Package gittest makes scratch repositories for tests, with real git and none of the user's settings.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Dir is a scratch folder, which need not be a repository.
type Dir struct {
	T testing.TB
	// Path is absolute, with links resolved.
	Path string
	// Env has an identity, an empty home, and a PATH that finds Program first.
	Env     []string
	Program string
}

// Folder makes an empty folder that uses the git on PATH, or the one at program if that is not "".
func Folder(t testing.TB, program string) Dir {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil && program == "" {
		program, err = exec.LookPath("git")
	}
	if err != nil {
		t.Fatal(err)
	}
	d := Dir{T: t, Path: base, Program: program, Env: []string{
		"PATH=" + filepath.Dir(program) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + filepath.Join(base, "home"), "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}}
	d.Write("home/.gitconfig", "[init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n[maintenance]\nauto = false\n")
	return d.Sub("work")
}

// Sub makes the folder at a path relative to d, which may lead out of it.
func (d Dir) Sub(name string) Dir {
	d.T.Helper()
	d.Path = d.Abs(name)
	d.Check(os.MkdirAll(d.Path, 0o755))
	return d
}

// Init makes d a repository, and commits the given files, if any, as pairs of path and content.
func (d Dir) Init(files ...string) Dir {
	d.T.Helper()
	d.Git("init", "-q")
	if len(files) > 0 {
		d.Commit("first", files...)
	}
	return d
}

// Abs returns the absolute form of a path relative to d.
func (d Dir) Abs(name string) string { return filepath.Join(d.Path, filepath.FromSlash(name)) }

// Check ends the test on an error.
func (d Dir) Check(err error) {
	d.T.Helper()
	if err != nil {
		d.T.Fatal(err)
	}
}

// Write writes pairs of path and content. A content that starts with #! is made executable.
func (d Dir) Write(files ...string) {
	d.T.Helper()
	for ; len(files) > 0; files = files[2:] {
		mode := os.FileMode(0o644)
		if strings.HasPrefix(files[1], "#!") {
			mode = 0o755
		}
		d.Check(os.MkdirAll(filepath.Dir(d.Abs(files[0])), 0o755))
		d.Check(os.WriteFile(d.Abs(files[0]), []byte(files[1]), mode))
	}
}

// Commit writes files, then commits everything.
func (d Dir) Commit(message string, files ...string) {
	d.T.Helper()
	d.Write(files...)
	d.Git("add", "-A")
	d.Git("commit", "-q", "--allow-empty", "-m", message)
}

// Command prepares plain git in d.
func (d Dir) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(d.Program, args...)
	cmd.Dir, cmd.Env = d.Path, d.Env
	return cmd
}

// Git runs plain git, which must succeed, and returns its output.
func (d Dir) Git(args ...string) string {
	d.T.Helper()
	cmd := d.Command(args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		d.T.Fatalf("git %q: %v\n%s", args, err, &stderr)
	}
	return string(out)
}
