package shell

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kazma/core/internal/confine"
	"kazma/gitread"
)

// ErrNotInstalled reports a peer whose program was not found.
var ErrNotInstalled = gitread.ErrNotInstalled

// Peer is a program that the user named and that Kazma talks to on stdio. It is
// not confined. When it ends, or Kazma does, so does every process that it started.
type Peer struct {
	// Reader is its stdout, and Writer its stdin.
	io.Reader
	io.Writer

	input, output *os.File
	stop          context.CancelFunc
	ended         chan struct{}
	exitReport    string
}

// PeerSpec describes a peer to start.
type PeerSpec struct {
	// Argv starts with an absolute path, or with the name of a program on the PATH.
	Argv []string
	Dir  string
	// The variables in Overrides replace those in Env.
	Env       []string
	Overrides map[string]string
	// Sandbox and LockFile are as in an AttachedSpec.
	Sandbox  confine.Sandbox
	LockFile string
	// Log, if set, is the debug log, in which Kind says what the peer is.
	Log  *slog.Logger
	Kind string
}

// StartPeer starts a program and connects to its stdin and stdout.
func StartPeer(spec PeerSpec) (*Peer, error) {
	ended := gitread.LogProcess(spec.Log, spec.Kind, spec.Argv, spec.Dir)
	j, err := spec.job()
	if err == nil {
		err = spec.enterSandbox(&j)
	}
	if err != nil {
		ended(-1, err)
		return nil, err
	}
	pipes, err := openPipes(3)
	if err != nil {
		ended(-1, err)
		return nil, err
	}
	stdin := pipes[0]
	stdout := pipes[1]
	stderr := pipes[2]
	lifetime, stop := context.WithCancel(context.Background())
	p := &Peer{Reader: stdout.reader, Writer: stdin.writer, input: stdin.writer, output: stdout.reader, stop: stop, ended: make(chan struct{})}
	go func() {
		defer close(p.ended)
		defer stderr.reader.Close()
		errorOutput := outputBuffer{limit: 2 << 10}
		finish := errorOutput.readInBackground(stderr.reader)
		code, err := exitForLog(execute(lifetime, j, stdin.reader, stdout.writer, stderr.writer))
		ended(code, err)
		stdin.reader.Close()
		stdout.writer.Close()
		stderr.writer.Close()
		finish()
		p.exitReport = fmt.Sprintf("exit status %d", code)
		if err != nil {
			p.exitReport = err.Error()
		}
		if text := strings.TrimSpace(errorOutput.String()); text != "" {
			p.exitReport += "; it wrote:\n" + text
		}
	}()
	return p, nil
}

// job builds the peer's environment and finds its program.
func (spec PeerSpec) job() (job, error) {
	env := slices.DeleteFunc(slices.Clone(spec.Env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		_, replaced := spec.Overrides[name]
		return replaced || name == "PWD"
	})
	for _, name := range slices.Sorted(maps.Keys(spec.Overrides)) {
		env = append(env, name+"="+spec.Overrides[name])
	}
	program := spec.Argv[0]
	j := job{Path: program, Argv: spec.Argv, Dir: spec.Dir, Env: append(env, "PWD="+spec.Dir)}
	switch {
	case filepath.IsAbs(program) && !isProgram(program):
		return j, fmt.Errorf("the program %s %w", program, ErrNotInstalled)
	case filepath.IsAbs(program):
		return j, nil
	case filepath.Base(program) != program:
		return j, fmt.Errorf("%s is a relative path, which would let the workspace supply the program; give an absolute one", program)
	}
	var err error
	j.Path, err = gitread.LookPath(env, program)
	if err != nil {
		return j, fmt.Errorf("the program %s %w on the PATH", program, ErrNotInstalled)
	}
	return j, nil
}

// enterSandbox makes the peer's job start in its sandbox, if it has one.
func (spec PeerSpec) enterSandbox(j *job) (err error) {
	j.WriteLog = spec.LockFile
	if spec.Sandbox == nil {
		return nil
	}
	j.Launch, err = spec.Sandbox.Prepare(confine.Command{Argv: j.Argv, Dir: j.Dir, Env: j.Env})
	if j.Launch.Prefix != nil {
		j.Argv = append([]string{j.Path}, j.Argv[1:]...)
		j.addPrefix()
	}
	return err
}

type pipe struct{ reader, writer *os.File }

// openPipes opens count pipes, or none.
func openPipes(count int) (pipes []pipe, err error) {
	for range count {
		reader, writer, err := os.Pipe()
		if err != nil {
			for _, opened := range pipes {
				opened.reader.Close()
				opened.writer.Close()
			}
			return nil, err
		}
		pipes = append(pipes, pipe{reader, writer})
	}
	return pipes, nil
}

// Close closes the peer's stdin, waits half a second for it to exit, and then ends its processes.
func (p *Peer) Close() error {
	p.input.Close()
	select {
	case <-p.ended:
	case <-time.After(500 * time.Millisecond):
	}
	p.stop()
	<-p.ended
	p.output.Close()
	return nil
}

// End closes the peer, and returns how it exited and what it wrote to stderr.
func (p *Peer) End() string {
	p.Close()
	return p.exitReport
}
