package ide

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"

	"kazma/core/config"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// Presence says whether the user can be asked about a workspace.
type Presence = store.Screen

// Presences are the screens and pages that are open, and those that have crashed.
type Presences []Presence

// ReadPresences returns the screens of a data folder. It does not open the store.
func ReadPresences(dataDir string) (Presences, error) { return store.Screens(dataDir) }

// Covering returns the screen of the innermost workspace that holds a path, whose links are resolved.
// An open screen comes before a crashed one. Of several open ones, it returns the one with the strictest mode.
func (all Presences) Covering(path string) (best Presence, found bool) {
	for _, p := range all {
		if p.Root != "" && workspace.Within(p.Root, path) && (!found || slices.Compare(rank(p), rank(best)) > 0) {
			best = p
			found = true
		}
	}
	return best, found
}

func rank(p Presence) []int {
	switch {
	case p.Crashed:
		return []int{0, len(p.Root)}
	case p.Mode == config.ModeEdits:
		return []int{1, len(p.Root), 0}
	case p.Mode == config.ModePlan:
		return []int{1, len(p.Root), 2}
	}
	return []int{1, len(p.Root), 1}
}

// Screen tells connected agents that the user can decide cards here. It is safe for concurrent use.
type Screen struct {
	connected Connected
	mode      func() Mode

	mu     sync.Mutex
	stored store.Screen
	closed bool
}

// screenList holds the screens that this process has open on a workspace.
type screenList struct {
	mu   sync.Mutex
	open []*Screen
}

// OpenScreen makes connected agents send their edits to this workspace's queue, in the mode that the
// function gives. That lasts until the screen or the workspace is closed. If the process ends before that,
// their edits are refused until a screen is opened again.
func (c Connected) OpenScreen(mode func() Mode) (*Screen, error) {
	stored, err := c.space.NewScreen()
	if err != nil {
		return nil, err
	}
	stored.Mode = connectedMode(mode())
	if err := stored.Save(); err != nil {
		return nil, err
	}
	s := &Screen{connected: c, mode: mode, stored: stored}
	c.screens.mu.Lock()
	c.screens.open = append(c.screens.open, s)
	c.screens.mu.Unlock()
	c.forgetCrashes(stored.Root)
	return s, nil
}

// connectedMode returns the mode in which connected agents work. They are outside any sandbox, so in that mode they must ask.
func connectedMode(mode Mode) Mode {
	if mode == config.ModeSandbox {
		return config.ModeAsk
	}
	return mode
}

// forgetCrashes removes the crashed screens of a root, and those whose folder is gone. It reports
// whether the root still has an open screen.
func (c Connected) forgetCrashes(root string) (stillOpen bool) {
	all, _ := store.Screens(c.space.Store.Dir()) // the hook reports a folder that cannot be read
	for _, p := range all {
		_, err := os.Stat(p.Root)
		if p.Crashed && (p.Root == root || errors.Is(err, fs.ErrNotExist)) {
			p.Remove()
		}
		stillOpen = stillOpen || p.Root == root && !p.Crashed
	}
	return stillOpen
}

// Refresh tells connected agents of the mode, if that has changed.
func (s *Screen) Refresh() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := s.stored
	next.Mode = connectedMode(s.mode())
	if s.closed || next.Mode == s.stored.Mode {
		return nil
	}
	err := next.Save()
	if err == nil {
		s.stored = next
	}
	return err
}

// Close lets connected agents ask in their own way again. If this was the last screen, it ends their turns.
func (s *Screen) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	s.stored.Remove()
	if !s.connected.forgetCrashes(s.stored.Root) {
		s.connected.endAllTurns(context.Background())
	}
	s.markClosed()
}

// MarkCrashed leaves the screen as a crash would, for a front end that has recovered from a panic.
func (s *Screen) MarkCrashed() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.markClosed()
}

func (s *Screen) markClosed() {
	s.closed = true
	list := s.connected.screens
	list.mu.Lock()
	defer list.mu.Unlock()
	list.open = slices.DeleteFunc(list.open, func(other *Screen) bool { return other == s })
}

func (l *screenList) closeAll() {
	l.mu.Lock()
	open := slices.Clone(l.open)
	l.mu.Unlock()
	for _, s := range open {
		s.Close()
	}
}
