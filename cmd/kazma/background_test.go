//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"kazma/core/ide"
)

// A file, an edit of it in two hunks, and the file with only the first.
const (
	poem      = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\n"
	poemBoth  = "ONE\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nTEN\n"
	poemFirst = "ONE\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\n"
	noFile    = "(no file)"
)

func (d driver) home() string { return filepath.Join(filepath.Dir(d.Path), "home") }

// configure writes config.toml, wherever this system looks for it.
func (d *driver) configure(toml string) {
	d.Env = append(d.Env, "XDG_CONFIG_HOME="+filepath.Join(d.home(), ".config"))
	d.Write("../home/.config/kazma/config.toml", toml)
}

func (d driver) holds(name, want string) {
	d.T.Helper()
	data, err := os.ReadFile(d.Abs(name))
	if os.IsNotExist(err) {
		data = []byte(noFile)
	}
	if string(data) != want {
		d.T.Fatalf("%s holds %q, want %q", name, data, want)
	}
}

// background is a program that runs while the test decides its cards.
type background struct {
	driver
	cmd    *exec.Cmd
	output *bytes.Buffer
	done   chan struct{}
}

func (d driver) background(cmd *exec.Cmd) background {
	b := background{driver: d, cmd: cmd, output: new(bytes.Buffer), done: make(chan struct{})}
	cmd.Stderr, cmd.WaitDelay = b.output, 5*time.Second
	if cmd.Stdout == nil {
		cmd.Stdout = b.output
	}
	d.Check(cmd.Start())
	go func() {
		_ = cmd.Wait() // callers check the exit status
		close(b.done)
	}()
	d.T.Cleanup(func() {
		_ = cmd.Process.Kill() // it has ended, unless the test failed
		<-b.done
		if d.T.Failed() {
			d.T.Logf("%q printed:\n%s", cmd.Args, b.output)
		}
	})
	return b
}

// card waits for a pending card.
func (b background) card() ide.Card {
	b.T.Helper()
	for late := time.After(3 * time.Minute); ; {
		for _, card := range b.cards() {
			if card.Status == ide.CardPending {
				return card
			}
		}
		select {
		case <-b.done:
			b.T.Fatal("it ended with no card")
		case <-late:
			b.T.Fatal("no card came")
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// ends waits for the program to end with a status, and returns all that it printed.
func (b background) ends(code int) string {
	b.T.Helper()
	select {
	case <-b.done:
	case <-time.After(3 * time.Minute):
		b.T.Fatalf("it did not end; the open cards are %+v", b.cards())
	}
	if got := b.cmd.ProcessState.ExitCode(); got != code {
		b.T.Fatalf("status %d, want %d", got, code)
	}
	return b.output.String()
}

// statuses checks the status of every card, oldest first.
func (d driver) statuses(want string) {
	d.T.Helper()
	var got []string
	cards := d.cards("--all")
	for _, card := range cards {
		got = append(got, string(card.Status))
	}
	if strings.Join(got, " ") != want {
		d.T.Fatalf("the cards are %+v, want %s", cards, want)
	}
}
