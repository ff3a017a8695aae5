package editor

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/core/patch"
	"kazma/index"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/panetest"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// disk is a Service in memory.
type disk struct {
	stored, staged map[string]string
	drafts         map[string][2][]byte
	state          []byte
}

func (s *disk) Read(_ context.Context, path string) ([]byte, error) {
	if text, ok := s.stored[path]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func (s *disk) Save(_ context.Context, path string, base, data []byte) (saved []byte, warning string, err error) {
	saved, err = patch.Merge(base, []byte(s.stored[path]), data)
	if err == nil {
		s.stored[path] = string(saved)
	}
	return saved, "", err
}

func (s *disk) StagedFiles(_ context.Context, known map[string]ide.StagedFile, _ int64) (map[string]ide.StagedFile, error) {
	files := map[string]ide.StagedFile{}
	for path := range known {
		if text, ok := s.staged[path]; ok {
			files[path] = ide.StagedFile{ID: "of " + text, Data: []byte(text)}
		}
	}
	return files, nil
}

func (s *disk) MovedTo(context.Context, string, time.Time) (string, error) { return "", nil }

func (s *disk) EditorConfig(context.Context, string) (map[string]string, error) { return nil, nil }

func (s diskDrafts) Save(_ context.Context, path string, base, data []byte) error {
	s.drafts[path] = [2][]byte{base, data}
	return nil
}

func (s diskDrafts) Drop(_ context.Context, path string) error {
	delete(s.drafts, path)
	return nil
}

func (s diskDrafts) Adopt(context.Context) ([]string, error) {
	return slices.Sorted(maps.Keys(s.drafts)), nil
}

func (s diskDrafts) Load(_ context.Context, path string) (base, data []byte, err error) {
	return s.drafts[path][0], s.drafts[path][1], nil
}

func (s diskDrafts) State(context.Context, string) ([]byte, error) { return s.state, nil }

func (s diskDrafts) SetState(_ context.Context, _ string, value []byte) error {
	s.state = value
	return nil
}

// driver runs a Model as the root model would, and runs its commands to their end after each step.
type driver struct {
	*Model
	*disk
	t testing.TB
	// sent holds the messages that the editor sent, and errorsShown the errors in the status line.
	sent        []tea.Msg
	errorsShown []string
}

// noticeRecorder stands in for the root model, from which the editor needs only Notice.
type noticeRecorder struct {
	pane.Root
	driver *driver
}

func (r noticeRecorder) Notice(text string, failure bool) {
	if failure {
		r.driver.errorsShown = append(r.driver.errorsShown, text)
	}
}

func open(t testing.TB, path, text string) *driver {
	files := map[string]string{path: text}
	return start(t, &disk{stored: files, staged: maps.Clone(files), drafts: map[string][2][]byte{}}).opens(path)
}

func start(t testing.TB, s *disk) *driver {
	th, err := theme.New("dark", nil)
	keys, keysErr := keymap.New(nil)
	if err != nil || keysErr != nil {
		t.Fatal(err, keysErr)
	}
	p := &driver{disk: s, t: t}
	p.Model = New(&pane.Env{Root: noticeRecorder{driver: p}, Runner: pane.NewRunner(t.Context()), Theme: th, Keys: keys}, s.service())
	p.SetFocused(true)
	p.SetSize(60, 12)
	p.Restore()
	return p.settle()
}

// settle runs the editor's background work and timers until none is left.
func (p *driver) settle() *driver {
	panetest.Run(p.Flush(), func(msg tea.Msg) tea.Cmd {
		if done, ok := msg.(pane.Done); ok {
			done()
		} else {
			p.sent = append(p.sent, msg)
			p.Update(msg)
		}
		return p.Flush()
	})
	return p
}

func (p *driver) send(msg tea.Msg) *driver {
	p.Update(msg)
	return p.settle()
}

func (p *driver) opens(path string) *driver {
	p.OpenFile(pane.Location{Path: path})
	return p.settle()
}

// keys presses keys, separated by spaces.
func (p *driver) keys(names string) *driver {
	for name := range strings.FieldsSeq(names) {
		key, err := keymap.Parse(name)
		if err != nil {
			p.t.Fatal(err)
		}
		p.send(key)
	}
	return p
}

func (p *driver) screen() string { return theme.Plain(append([]string{p.Title()}, p.View()...)) }

func (p *driver) sees(text string) *driver {
	p.t.Helper()
	if !strings.Contains(p.screen(), text) {
		p.t.Fatalf("no %q in\n%s", text, p.screen())
	}
	return p
}

func (p *driver) fileIs(path, want string) *driver {
	p.t.Helper()
	if p.stored[path] != want {
		p.t.Fatalf("%s is %q, want %q", path, p.stored[path], want)
	}
	return p
}

// changeOnDisk writes a file as another program would, and tells the editor.
func (p *driver) changeOnDisk(path, text string) *driver {
	p.stored[path] = text
	return p.send(ide.Event{Change: index.Change{Paths: []string{path}}})
}

// diskDrafts is the part of a disk that keeps drafts.
type diskDrafts struct{ *disk }

func (s *disk) service() Service {
	noEditor := func(string, int, int) (*exec.Cmd, error) { return nil, errors.New("there is no editor") }
	return Service{Files: s, Drafts: diskDrafts{s}, Git: s, OutsideEditor: noEditor}
}
