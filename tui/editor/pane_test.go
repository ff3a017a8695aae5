package editor

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/core/patch"
	"kazma/tui/internal/panetest"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// disk is a Service in memory.
type disk struct {
	files, staged map[string]string
	drafts        map[string][2][]byte
	state         []byte
}

func (s *disk) Read(_ context.Context, path string) ([]byte, error) {
	if text, ok := s.files[path]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func (s *disk) Save(_ context.Context, path string, base, data []byte) (saved []byte, warning string, err error) {
	saved, err = patch.Merge(base, []byte(s.files[path]), data)
	if err == nil {
		s.files[path] = string(saved)
	}
	return saved, "", err
}

func (s *disk) StagedContent(_ context.Context, path string) ([]byte, error) {
	if text, ok := s.staged[path]; ok {
		return []byte(text), nil
	}
	return nil, errors.New("untracked")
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

// pane drives a Model, and runs its commands to their end after each step.
type pane struct {
	*Model
	*disk
	t    testing.TB
	said []tea.Msg
}

func open(t testing.TB, path, text string) *pane {
	files := map[string]string{path: text}
	p := start(t, &disk{files: files, staged: maps.Clone(files), drafts: map[string][2][]byte{}})
	return p.run(p.Open(Location{Path: path}))
}

func start(t testing.TB, s *disk) *pane {
	th, err := theme.New("dark", nil)
	keys, keysErr := keymap.New(nil)
	if err != nil || keysErr != nil {
		t.Fatal(err, keysErr)
	}
	p := &pane{Model: New(t.Context(), s.service(), th, keys), disk: s, t: t}
	p.SetFocused(true)
	return p.run(p.SetSize(60, 12)).run(p.Init())
}

func (p *pane) run(cmd tea.Cmd) *pane {
	panetest.Run(cmd, func(msg tea.Msg) tea.Cmd {
		p.said = append(p.said, msg)
		return p.Update(msg)
	})
	return p
}

// keys presses keys, separated by spaces.
func (p *pane) keys(names string) *pane {
	for name := range strings.FieldsSeq(names) {
		key, err := keymap.Parse(name)
		if err != nil {
			p.t.Fatal(err)
		}
		p.run(p.Update(key))
	}
	return p
}

func (p *pane) screen() string { return theme.Plain(append([]string{p.Title()}, p.View()...)) }

func (p *pane) sees(text string) *pane {
	p.t.Helper()
	if !strings.Contains(p.screen(), text) {
		p.t.Fatalf("no %q in\n%s", text, p.screen())
	}
	return p
}

func (p *pane) fileIs(path, want string) *pane {
	p.t.Helper()
	if p.files[path] != want {
		p.t.Fatalf("%s is %q, want %q", path, p.files[path], want)
	}
	return p
}

func (p *pane) outside(path, text string) *pane {
	p.files[path] = text
	return p.run(p.DiskChanged(path))
}

// diskDrafts is the part of a disk that keeps drafts.
type diskDrafts struct{ *disk }

func (d *disk) service() Service { return Service{Files: d, Drafts: diskDrafts{d}, Git: d} }
