//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
)

// After a random script in a random tree, undo gives the tree as it was, plus
// what a second writer did meanwhile. KAZMA_UNDO_CASES sets how many seeds run.
func TestUndoAfterAnyCommandGivesTheTreeAsItWas(t *testing.T) {
	cases, err := strconv.Atoi(os.Getenv("KAZMA_UNDO_CASES"))
	if err != nil {
		cases = 200
	}
	const batch = 25
	for first := 0; first < cases; first += batch {
		t.Run(fmt.Sprint("from-", first), func(t *testing.T) {
			t.Parallel()
			data := t.TempDir()
			for seed := first; seed < min(first+batch, cases); seed++ {
				t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) { newTrial(t, data, seed).run() })
			}
		})
	}
}

// trial is one random tree and script.
type trial struct {
	driver
	random         *rand.Rand
	git            bool
	files, folders []string
	// otherWriter is what the second writer has written in files that the script never names.
	otherWriter map[string]string
}

func newTrial(t *testing.T, data string, seed int) *trial {
	d := newDriver(gittest.Folder(t, ""))
	d.Env = append(d.Env, "KAZMA_DATA_DIR="+data, "SCRATCH="+d.Sub("../scratch").Path)
	random := rand.New(rand.NewPCG(13, uint64(seed)))
	return &trial{driver: d, random: random, git: random.IntN(3) > 0, folders: []string{"."}, otherWriter: map[string]string{}}
}

func (r *trial) chance(inN int) bool        { return r.random.IntN(inN) == 0 }
func (r *trial) pick(from ...string) string { return from[r.random.IntN(len(from))] }

func (r *trial) newName(names ...string) string {
	return path.Join(r.pick(r.folders...), fmt.Sprintf(r.pick(names...), r.random.IntN(1000)))
}

func (r *trial) newFile() string {
	name := r.newName("f%d.txt", "sp ace%d", "é%d.go", "%d.log", ".env.%d", "-%d")
	r.files = append(r.files, name)
	return name
}

func (r *trial) newFolder() string {
	name := r.newName("d%d", "my dir%d", "ignored%d", "src%d/build")
	r.folders = append(r.folders, name)
	return name
}

func (r *trial) text() string {
	ending := r.pick("\n", "\n", "\r\n", "\x00")
	return strings.Repeat(fmt.Sprint(r.random.Int(), ending), r.random.IntN(6))
}

// addRandomFiles adds files, folders and links.
func (r *trial) addRandomFiles(count int) {
	for range count {
		switch r.random.IntN(10) {
		case 0, 1, 2:
			r.Check(os.MkdirAll(r.Abs(r.newFolder()), []fs.FileMode{0o755, 0o700, 0o750}[r.random.IntN(3)]))
		case 3:
			_ = os.Symlink(r.pick(append(r.files, "nowhere", ".")...), r.Abs(r.newName("link%d"))) // the name may be taken
		case 4:
			_ = os.Link(r.Abs(r.pick(r.files...)), r.Abs(r.newFile())) // the name may be taken
		default:
			name := r.newFile()
			r.Write(name, r.text())
			r.Check(os.Chmod(r.Abs(name), []fs.FileMode{0o644, 0o644, 0o755, 0o600}[r.random.IntN(4)]))
		}
	}
}

func (r *trial) buildTree() {
	r.Write(".gitignore", "*.log\n.env*\nignored*/\n", "mine/0", "", r.newFile(), r.text())
	r.addRandomFiles(8)
	if r.git {
		r.Init().Write(".git/info/exclude", "/mine/\n/node_modules/\n", ".git/hooks/post-rewrite", "#!/bin/sh\n", "node_modules/pad/i.js", "pad\n")
		r.Commit("first", "README", "first\n")
		r.Git("switch", "-qc", "other")
		r.Commit("other", "README", "other\n", "only/other.txt", "other\n")
		r.Git("switch", "-q", "main")
		r.Commit("second", r.newFile(), r.text(), r.pick("README", "second.txt"), "second\n")
		if r.chance(4) {
			r.Write("README", "stashed\n")
			r.Git("stash", "-q")
		}
		if r.chance(3) {
			r.Write("staged.txt", "only in the index\n")
			r.Git("add", "staged.txt")
		}
	}
	r.addRandomFiles(6)
	if r.chance(3) {
		lib := r.Sub("lib")
		lib.Git("init", "-q", "--template=")
		lib.Commit("first", "l.txt", "l\n")
		lib.Git("branch", "idea")
		r.files = append(r.files, "lib/l.txt")
		r.folders = append(r.folders, "lib")
	}
}

func (r *trial) step() string {
	quote := func(name string) string { return "'./" + name + "'" }
	file := func() string { return quote(r.pick(r.files...)) }
	folder := func() string { return quote(r.pick(append(r.folders[1:], "absent")...)) }
	steps := []func() string{
		func() string { return "echo more >> " + file() },
		func() string { return "echo new > " + quote(r.newFile()) },
		func() string { return ": > " + r.pick(file(), ".gitignore") },
		func() string { return "sed -i.bak s/1/one/ " + file() },
		func() string { return "rm " + file() },
		func() string { return "rm -rf " + folder() },
		func() string { return "mv " + file() + " " + r.pick(file(), quote(r.newFile())) },
		func() string { return "mv " + folder() + " " + quote(r.newFolder()) },
		func() string { return "cp -p " + file() + " " + file() },
		func() string { return "cp -R " + folder() + " " + quote(r.newName("copy%d")) },
		func() string { return "mkdir -p " + quote(r.newFolder()) },
		func() string { return "chmod " + r.pick("755 ", "600 ", "444 ") + file() },
		func() string { return "chmod " + r.pick("700 ", "555 ", "-R g+w ") + folder() },
		func() string { return "ln -f " + file() + " " + r.pick(file(), quote(r.newFile())) },
		func() string { return "ln -sf " + file() + " " + file() },
		func() string { name := file(); return "rm " + name + "; mkdir " + name + "; echo in > " + name + "/in" },
		func() string { name := folder(); return "rm -rf " + name + "; echo file > " + name },
		func() string { name := folder(); return "mv " + name + " moved; ln -s moved " + name },
		func() string {
			return "test -d lib/.git && git -C lib " + r.pick("commit -qam work", "branch -D idea", "gc -q --prune=now", "switch -qc new", "status")
		},
	}
	if !r.git && r.chance(20) {
		return "git init -q; git add .gitignore; git commit -qm first"
	}
	if r.git && r.chance(3) {
		return r.pick("git switch -qf other", "git switch -qc new", "git switch -qf --detach HEAD~", "git reset -q --hard HEAD~", "git reset -q --hard",
			"git add -A; git commit -qm work", "git commit -qa --amend -m again", "git merge -q --no-edit other", "git cherry-pick other", "git rebase other",
			"git stash -qu", "git stash pop -q", "git clean -fdxq -e /mine -e /node_modules", "git rm -qf README", "git mv README LIESMICH", "git gc -q",
			"git config remote.origin.pushurl elsewhere", "rm -r .git/hooks", "echo exit > .git/hooks/post-rewrite")
	}
	return steps[r.random.IntN(len(steps))]()
}

// state describes the tree with its modes, and of each repository what an undo must put back.
func (r *trial) state() map[string]string {
	state := idetest.Tree(r.T, r.Path)
	for name := range state {
		info, err := os.Lstat(r.Abs(name))
		r.Check(err)
		state[name] = info.Mode().String() + " " + state[name]
	}
	maps.DeleteFunc(state, func(name, _ string) bool { return strings.HasPrefix(name, "mine/") })
	for _, name := range []string{"config", "hooks/post-rewrite", "MERGE_HEAD", "CHERRY_PICK_HEAD", "rebase-merge/head-name"} {
		data, err := os.ReadFile(r.Abs(".git/" + name))
		state[".git/"+name] = fmt.Sprint(string(data), err)
	}
	if _, err := os.Stat(r.Abs("lib/.git")); err == nil {
		state["lib/.git"] = r.Git("--git-dir=lib/.git", "log", "--all", "--raw", "--format=%H %D")
	}
	return state
}

func (r *trial) head() string {
	if !r.git {
		return ""
	}
	return r.Git("rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
}

func (r *trial) index() string {
	if !r.git {
		return ""
	}
	return r.Git("ls-files", "--stage")
}

// await returns when the script has reached a gate, at which it waits until the file is closed.
func (r *trial) await(gate string, ended <-chan struct{}) *os.File {
	opened := make(chan *os.File, 1)
	go func() {
		file, _ := os.OpenFile(r.Abs("../scratch/"+gate), os.O_WRONLY, 0)
		opened <- file
	}()
	select {
	case file := <-opened:
		return file
	case <-ended:
		r.T.Fatal("the script never reached the gate " + gate)
		return nil
	}
}

// keepWriting saves files of its own, in both ways that editors do, until stop is called.
func (r *trial) keepWriting() (stop func()) {
	done := make(chan struct{})
	var writer sync.WaitGroup
	writer.Go(func() {
		for i := 0; i < 300; i++ {
			name, text := fmt.Sprint("mine/", i%7), fmt.Sprint(i)
			saved := r.Abs(name) + []string{"", "~"}[i%2]
			if os.WriteFile(saved, []byte(text), 0o644) == nil && os.Rename(saved, r.Abs(name)) == nil {
				r.otherWriter[name] = text
			}
			select {
			case <-done:
				return
			default:
			}
		}
	})
	return func() {
		close(done)
		writer.Wait()
	}
}

var staleLock = regexp.MustCompile(`Unable to create '(.*\.lock)': File exists`)

func (r *trial) run() {
	r.buildTree()
	existing, folders := slices.Clone(r.files), slices.Clone(r.folders)
	script := []string{`read < "$SCRATCH/start"`}
	for range 1 + r.random.IntN(7) {
		script = append(script, r.step())
	}
	killed := r.pick("", "", "", "", "the script", "Kazma")
	if killed != "" {
		stop := map[string]string{"the script": "kill -9 $$", "Kazma": `read < "$SCRATCH/kill"`}[killed]
		script = slices.Insert(script, 1+r.random.IntN(len(script)), stop)
	}
	r.Write("../scratch/script", strings.Join(script, "\n")+"\ntrue\n")
	r.Check(syscall.Mkfifo(r.Abs("../scratch/start"), 0o600))
	r.Check(syscall.Mkfifo(r.Abs("../scratch/kill"), 0o600))
	r.T.Cleanup(func() {
		// A failure may leave folders that cannot be emptied.
		_ = filepath.WalkDir(r.Path, func(name string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.IsDir() {
				return os.Chmod(name, 0o700)
			}
			return nil
		})
	})
	head, index := r.head(), r.index()

	card := r.proposeCommand(`bash "$SCRATCH/script"`)
	accept := r.command("", "cards", "accept", card)
	r.Check(accept.Start())
	ended := make(chan struct{})
	go func() {
		_ = accept.Wait() // the script may be killed, or Kazma
		close(ended)
	}()

	// The second writer first edits files that the script may go on to change.
	gate := r.await("start", ended)
	if idetest.KnowsWriters() {
		for range r.random.IntN(3) {
			r.Write(r.pick(r.pick(existing...), path.Join(r.pick(folders...), "saved meanwhile")), "mine\n"+r.text())
		}
	}
	want := r.state()
	stop := func() {}
	if idetest.KnowsWriters() {
		stop = r.keepWriting()
	}
	r.Check(gate.Close())
	if killed == "Kazma" {
		r.Check(r.await("kill", ended).Close())
		_ = accept.Process.Kill() // it may have been quicker
	}
	<-ended
	stop()

	undo := []string{"undo"}
	if !idetest.KnowsWriters() {
		undo = append(undo, card)
	}
	r.must("", "cards")
	moved := r.head() != head
	undone := r.finish(r.command("", undo...))
	// A git that is killed at the wrong moment leaves its lock. Undo then names the file for the user to remove.
	for killed != "" && staleLock.MatchString(undone.stderr) {
		r.Check(os.Remove(staleLock.FindStringSubmatch(undone.stderr)[1]))
		undone = r.finish(r.command("", undo...))
	}
	fail := func(format string, args ...any) {
		r.T.Fatalf("%s\nScript (killed: %q):\n%s\nUndo: %+v\n%s", fmt.Sprintf(format, args...), killed, strings.Join(script, "\n"),
			undone, r.must("", "cards", "show", card).stdout)
	}
	if difference := idetest.Differ(r.state(), want); difference != "" {
		fail("%s", difference)
	}
	for name, text := range r.otherWriter {
		if data, _ := os.ReadFile(r.Abs(name)); string(data) != text {
			fail("the second writer's %s holds %q, want %q", name, data, text)
		}
	}
	if undone.code == 0 && (r.head() != head || moved && r.index() != index) {
		fail("HEAD is %s with\n%s\nwant %s with\n%s", r.head(), r.index(), head, index)
	}
}
