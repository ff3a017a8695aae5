//go:build unix

// Package screentest drives the real program in a pseudo-terminal, through a
// terminal emulator, so that a scenario reads as what a user does and sees:
//
//	app := screentest.Start(t, screentest.Files{"a.txt": "one\n"}, screentest.Args("tui", "a.txt"))
//	app.Type("x").Press("ctrl+s").Sees("Saved")
//	app.FileIs("a.txt", "xone\n")
//
// Every check waits for its condition, and prints the screen if it never holds.
// Each App has its own home, data folder and git repository. A package that
// uses it needs
//
//	func TestMain(m *testing.M) { screentest.Main(m) }
package screentest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// builds holds the programs compiled for this test binary.
var builds struct {
	dir  string
	once sync.Map // package path to func() (string, error)
}

// Main runs the tests, and then removes the programs that were built for them.
func Main(m *testing.M) {
	var err error
	builds.dir, err = os.MkdirTemp("", "screentest")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(builds.dir)
	m.Run()
}

// Build compiles a main package, once for the test binary, and returns the program's path.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	if builds.dir == "" {
		t.Fatal("call screentest.Main from TestMain")
	}
	build, _ := builds.once.LoadOrStore(pkg, sync.OnceValues(func() (string, error) {
		program := filepath.Join(builds.dir, filepath.Base(pkg))
		if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, pkg).CombinedOutput(); err != nil {
			return "", fmt.Errorf("building %s: %w\n%s", pkg, err, out)
		}
		return program, nil
	}))
	program, err := build.(func() (string, error))()
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// Files maps slash-separated paths to contents.
type Files map[string]string

// Option changes how an App is set up.
type Option func(*App)

// Args replaces the arguments, which are "tui" by default.
func Args(args ...string) Option { return func(a *App) { a.args = args } }

// Size sets the terminal's size, which is 120 by 36 by default.
func Size(width, height int) Option {
	return func(a *App) {
		a.width = width
		a.height = height
	}
}

// Env adds variables, each as NAME=value.
func Env(vars ...string) Option { return func(a *App) { a.env = append(a.env, vars...) } }

// Program runs another program in place of Kazma, such as a peer in a benchmark.
func Program(path string) Option { return func(a *App) { a.program = path } }

// NoGit leaves the workspace a plain folder.
func NoGit() Option { return func(a *App) { a.git = false } }

// In uses an existing folder as the workspace, and makes no repository in it.
func In(dir string) Option {
	return func(a *App) {
		a.Dir = dir
		a.git = false
	}
}

// App is a workspace, and the program running on it.
type App struct {
	// Dir is the workspace. Home is the user's folder, which holds .config and the data folder.
	Dir, Home string

	t             testing.TB
	program       string
	args, env     []string
	width, height int
	git           bool
	term          *terminal
	// letterPressedAt is when Press last sent a key that could begin a word, if that was the last key.
	letterPressedAt time.Time
}

// Start is New, then Launch, and waits until the program has drawn something.
func Start(t testing.TB, files Files, options ...Option) *App {
	t.Helper()
	return New(t, files, options...).Restart()
}

// New makes a git repository with files in its one commit, and starts nothing yet.
func New(t testing.TB, files Files, options ...Option) *App {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	a := &App{
		Dir: filepath.Join(base, "project"), Home: filepath.Join(base, "home"),
		t: t, args: []string{"tui"}, width: 120, height: 36, git: true,
	}
	a.check(err)
	a.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + a.Home, "XDG_CONFIG_HOME=" + filepath.Join(a.Home, ".config"),
		"KAZMA_DATA_DIR=" + filepath.Join(a.Home, "data"), "GIT_CONFIG_NOSYSTEM=1",
		"TERM=xterm-256color", "COLORTERM=truecolor", "LANG=C.UTF-8",
	}
	for _, option := range options {
		option(a)
	}
	if a.program == "" {
		a.program = Build(t, "kazma/cmd/kazma")
	}
	a.check(os.MkdirAll(a.Dir, 0o755))
	a.check(os.MkdirAll(a.Home, 0o755))
	a.check(os.WriteFile(filepath.Join(a.Home, ".gitconfig"), []byte("[user]\nname = Test\nemail = test@example.com\n"), 0o644))
	for name, content := range files {
		a.Write(name, content)
	}
	if a.git {
		a.Git("init", "-q", "-b", "main")
		a.Git("add", "-A")
		a.Git("commit", "-q", "--allow-empty", "-m", "Start")
	}
	t.Cleanup(func() { a.Kill() })
	return a
}

func (a *App) check(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

// Write writes a file of the workspace, as another program would.
func (a *App) Write(name, content string) *App {
	a.t.Helper()
	file := filepath.Join(a.Dir, name)
	a.check(os.MkdirAll(filepath.Dir(file), 0o755))
	a.check(os.WriteFile(file, []byte(content), 0o644))
	return a
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

func (a *App) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = a.Dir
	cmd.Env = a.env
	return cmd
}

func (a *App) run(program, stdin string, args ...string) Result {
	a.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := a.command(program, args...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		a.check(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (a *App) succeed(program, stdin string, args ...string) string {
	a.t.Helper()
	r := a.run(program, stdin, args...)
	if r.Code != 0 {
		a.t.Fatalf("%s %q exited with %d:\n%s%s", program, args, r.Code, r.Stdout, r.Stderr)
	}
	return r.Stdout
}

// Run runs a subcommand in the workspace, as from another terminal.
func (a *App) Run(args ...string) Result {
	a.t.Helper()
	return a.run(a.program, "", args...)
}

// Propose pipes a diff to kazma propose, which must succeed, and returns the card's id.
func (a *App) Propose(diff string) string {
	a.t.Helper()
	return strings.TrimSpace(a.succeed(a.program, diff, "propose", "-"))
}

// Git runs git in the workspace, which must succeed, and returns its output.
func (a *App) Git(args ...string) string {
	a.t.Helper()
	return a.succeed("git", "", args...)
}
