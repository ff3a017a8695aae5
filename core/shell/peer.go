package shell

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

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
	how           string
}

// StartPeer starts a program, named by an absolute path or found on the PATH,
// with the variables of set laid over env.
func StartPeer(argv []string, dir string, env []string, set map[string]string) (*Peer, error) {
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		_, replaced := set[name]
		return replaced || name == "PWD"
	})
	for _, name := range slices.Sorted(maps.Keys(set)) {
		env = append(env, name+"="+set[name])
	}
	j := job{Path: argv[0], Argv: argv, Dir: dir, Env: append(env, "PWD="+dir)}
	var err error
	switch {
	case filepath.IsAbs(j.Path) && !isProgram(j.Path):
		return nil, fmt.Errorf("the program %s %w", j.Path, ErrNotInstalled)
	case filepath.IsAbs(j.Path):
	case filepath.Base(j.Path) != j.Path:
		return nil, fmt.Errorf("%s is a relative path, which would let the workspace supply the program; give an absolute one", j.Path)
	default:
		j.Path, err = gitread.LookPath(env, j.Path)
		if err != nil {
			return nil, fmt.Errorf("the program %s %w on the PATH", argv[0], ErrNotInstalled)
		}
	}
	var readers, writers [3]*os.File
	for i := range readers {
		readers[i], writers[i], err = os.Pipe()
		if err != nil {
			for k := range i {
				readers[k].Close()
				writers[k].Close()
			}
			return nil, err
		}
	}
	life, stop := context.WithCancel(context.Background())
	p := &Peer{Reader: readers[1], Writer: writers[0], input: writers[0], output: readers[1], stop: stop, ended: make(chan struct{})}
	go func() {
		defer close(p.ended)
		defer readers[2].Close()
		complaints := capture{limit: 2 << 10}
		finish := complaints.follow(readers[2])
		code, stopped, err := execute(life, j, readers[0], writers[1], writers[2])
		readers[0].Close()
		writers[1].Close()
		writers[2].Close()
		finish()
		p.how = fmt.Sprintf("exit status %d", code)
		if err != nil {
			p.how = err.Error()
		} else if stopped {
			p.how = "stopped by Kazma"
		}
		if said := strings.TrimSpace(complaints.String()); said != "" {
			p.how += "; it wrote:\n" + said
		}
	}()
	return p, nil
}

// Close ends the peer's input, gives it a moment to leave, and then ends its processes.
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

// End is Close, and says how the peer ended and what it wrote to stderr.
func (p *Peer) End() string {
	p.Close()
	return p.how
}
