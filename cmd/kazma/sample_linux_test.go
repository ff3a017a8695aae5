package main

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"kazma/core/agent/agenttest"
	"kazma/gitread/gittest"
	"kazma/gitread/waittest"
	"kazma/tui/screentest"
)

// sampleFolder is where a sample is written. The path is stored in it, so it names no user or machine.
const sampleFolder = "/tmp/kazma-sample"

// TestWriteASample writes the archive that KAZMA_SAMPLE names, for core/ide/testdata/stored. It
// holds a data folder with every kind of data, and its workspaces. KAZMA_SAMPLE_PROGRAM can name another build.
func TestWriteASample(t *testing.T) {
	archive := os.Getenv("KAZMA_SAMPLE")
	if archive == "" {
		t.Skip("set KAZMA_SAMPLE to the archive to write")
	}
	dir := gittest.Folder(t, "")
	dir.Check(os.Mkdir(sampleFolder, 0o755))
	t.Cleanup(func() { dir.Check(os.RemoveAll(sampleFolder)) })
	dir.Path = sampleFolder
	s := &sample{replies: make(chan agenttest.Reply, 10)}
	model := agenttest.Serve(t, func(agenttest.Request) agenttest.Reply { return <-s.replies })
	dir.Env = append(model.Env("anthropic"), "PATH=/usr/bin:/bin", "HOME="+dir.Abs("home"), "KAZMA_DATA_DIR="+dir.Abs("data"), "GIT_CONFIG_NOSYSTEM=1")
	dir.Write("home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\ntemplateDir =\n")
	s.driver = driver{Dir: dir.Sub("shop"), program: cmp.Or(os.Getenv("KAZMA_SAMPLE_PROGRAM"), screentest.Build(t, "kazma/cmd/kazma")), data: dir.Abs("data")}
	s.Init("poem.txt", poem, "run.sh", "echo run\n", "notes.txt", "notes\n", "typed.txt", "text\n", "old.txt", "old\n")

	s.addFinishedCards()
	s.addConversations()
	s.addTypedText()
	s.addPendingCards()
	s.addTurnsAndReviews()
	s.addSandbox()
	s.addCrashes()
	s.pack(archive)
}

type sample struct {
	driver
	replies chan agenttest.Reply
}

func (s *sample) script(replies ...agenttest.Reply) {
	for _, reply := range replies {
		s.replies <- reply
	}
}

// card calls a tool, with arguments as pairs of name and value, and returns its pending card.
func (s *sample) card(tool string, pairs ...any) string {
	return gjson.Get(s.must("", "tool", tool, agenttest.Tool(tool, pairs...).Args, "--no-wait").stdout, "card").Str
}

// startCommand accepts a command that writes a file and then waits, and returns once it has written that.
func (s *sample) startCommand(file string) (card string, accepting background) {
	card = s.card("shell_exec", "command", "echo begun >"+file+"; sleep 600")
	accepting = s.background(s.command("", "cards", "accept", card))
	if !waittest.Poll(time.Minute, s.has(file, "begun")) {
		s.T.Fatal("the command did not start")
	}
	return card, accepting
}

func (b background) endWith(signal syscall.Signal) {
	b.Check(b.cmd.Process.Signal(signal))
	<-b.done
}

func (s *sample) addFinishedCards() {
	s.must("", "cards", "accept", s.card("file_write", "path", "poem.txt", "content", poemBoth), "--hunks", "1")
	s.must("", "undo")
	s.must("", "cards", "accept", s.card("shell_exec", "command", `chmod +x run.sh; printf '\0\1' >logo.bin; rm old.txt`))
	s.finish(s.command("", "cards", "accept", s.card("shell_exec", "command", "echo half >half.txt; exit 3")))
	written := s.card("file_write", "path", "notes.txt", "content", "rewritten\n")
	s.must("", "cards", "accept", written)
	s.must("", "checkpoints", "restore", written)
	s.must("", "cards", "reject", s.card("file_delete", "path", "poem.txt"), "--reason", "keep it")
	s.must("", "cards", "accept", s.card("shell_exec", "command", "cat notes.txt"), "--always")
	card, accepting := s.startCommand("cancelled.txt")
	s.must("", "cards", "cancel", card)
	accepting.ends(exitFailed)
	_, accepting = s.startCommand("interrupted.txt")
	accepting.endWith(syscall.SIGKILL)

	manual := s.Sub("../manual")
	manual.Write("index.txt", "manual\n")
	s.must("", "workspace", "add", manual.Path)
	s.must("", "-C", manual.Path, "tool", "file_append", `{"path": "index.txt", "content": "more\n"}`, "--no-wait")
	s.must("", "workspace", "roots", "add", "/usr/share", "--mode", "read", "--label", "shared")
}

// addConversations has one turn cancelled and one killed while its card waits, and has a worker answer.
func (s *sample) addConversations() {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		s.script(agenttest.Use("file_write", "path", signal.String()+".md", "content", "by the agent\n"))
		asking := s.background(s.command("", "ask", "Write until "+signal.String()))
		asking.card()
		time.Sleep(time.Second) // the conversation is stored just after the card
		asking.endWith(signal)
	}
	s.script(agenttest.Say("The poem has ten lines."))
	s.must("", "swarm", "Count the lines")
}

// addTypedText saves a file on the screen, and leaves a draft of it.
func (s *sample) addTypedText() {
	screen := screentest.Start(s.T, nil, screentest.In(s.Path), screentest.Program(s.program), screentest.Env(s.Env...), screentest.Args("tui", "typed.txt"))
	screen.Sees("text").Type("saved ").Press("ctrl+s").FileIs("typed.txt", "saved text\n").Type("draft ").Sees("saved draft text")
	time.Sleep(3 * time.Second) // a draft is stored after a pause in the typing
	screen.Signal(syscall.SIGHUP).ExitCode()
}

func (s *sample) addPendingCards() {
	s.card("shell_exec", "command", "echo later >later.txt")
	s.card("request_path_access", "path", "/opt", "mode", "read", "reason", "manuals")
	s.card("git_stage", "paths", []string{"typed.txt"})
	s.card("file_move", "from", "notes.txt", "to", "docs/notes é.txt")
}

// addTurnsAndReviews sets the mark, and has three turns follow it, of which the last is rewound.
func (s *sample) addTurnsAndReviews() {
	s.must("", "mark")
	s.script(uppercaseEdit(), agenttest.Say("Loud."), agenttest.Use("file_write", "path", "title.txt", "content", "Title\n"), agenttest.Say("Titled."))
	s.must("", "ask", "--mode", "edits", "Shout")
	s.must("", "ask", "--continue", "--mode", "edits", "Add a title")
	s.script(agenttest.Use("file_delete", "path", "title.txt"), agenttest.Say("Untitled."))
	s.must("", "ask", "--continue", "--mode", "edits", "Drop the title")
	turns := gjson.Get(s.must("", "turns", "--json").stdout, "#.id").Array()
	s.must("", "rewind", turns[0].Str)
	s.must("", "comments", "add", "--turn", turns[2].Str, "poem.txt:10", "too loud")
	s.must("", "comments", "add", "title.txt", "a better title")
}

func (s *sample) addSandbox() {
	s.must("", "run", "--name", "tidy", "sh", "-ec", `echo stashed >run.sh; git stash push --quiet run.sh
		printf '#!/bin/sh\n' >tidy.sh; chmod +x tidy.sh; ln -s tidy.sh link; mkdir empty; git add tidy.sh; git commit --quiet -m "Add a script"`)
}

// addCrashes leaves a command running and a card half applied. No command may follow, since it would recover them.
func (s *sample) addCrashes() {
	var patch strings.Builder
	for i := range 300 {
		fmt.Fprintf(&patch, "--- /dev/null\n+++ b/many/%03d\n@@ -0,0 +1 @@\n+%[1]d\n", i)
	}
	card := s.propose(patch.String())
	_, accepting := s.startCommand("crashed.txt")
	s.killWhen(s.has("many/000", "0"), "cards", "accept", card)
	accepting.endWith(syscall.SIGKILL)
	if s.has("many/299", "299")() {
		s.T.Fatal("the kill came after the card was applied; try again on a machine that is less busy")
	}
	time.Sleep(3 * time.Second) // the command's supervisor ends it, and finishes its log
}

// pack writes the archive, without the search indexes and the shared memory of the database.
func (s *sample) pack(archive string) {
	s.Check(filepath.WalkDir(s.data, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (strings.HasPrefix(entry.Name(), "index.db") || entry.Name() == "kazma.db-shm") {
			err = os.Remove(path)
		}
		return err
	}))
	s.Check(os.RemoveAll(s.home()))
	file, err := os.Create(archive)
	s.Check(err)
	compressed := gzip.NewWriter(file)
	files := tar.NewWriter(compressed)
	s.Check(errors.Join(files.AddFS(os.DirFS(sampleFolder)), files.Close(), compressed.Close(), file.Close()))
}
