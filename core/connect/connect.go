// Package connect puts Kazma's hooks into the settings of another agent, and takes them out again.
// Package hook is what those hooks run.
package connect

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kazma/core/config"
	"kazma/core/patch"
	"kazma/core/workspace"
)

// Setup is what goes into an agent's settings.
type Setup struct {
	Config config.Config
	// Program is the absolute path of Kazma's program.
	Program string
}

// part is what Kazma keeps in one file of an agent. Its methods get and return UTF-8 text.
type part interface {
	path() string
	// present reports whether the text has anything of Kazma's. It fails if the text does not parse.
	present(text []byte) (bool, error)
	// add returns the text with Kazma's entries up to date. It notes in the origin what remove must put back.
	add(text []byte, o *origin) ([]byte, error)
	// remove returns the text without Kazma's entries. It is empty if nothing else is left of a file that Kazma made.
	remove(text []byte, o origin) ([]byte, error)
}

// origin is what a file was like before Kazma added to it, as far as its text no longer shows that.
type origin struct {
	// Created says that the file did not exist, and Folders are those that did not, innermost first.
	Created bool     `json:"created,omitempty"`
	Folders []string `json:"folders,omitempty"`
	// Blank is the text of a file that held only white space.
	Blank *string `json:"blank,omitempty"`
	// Empty holds, by path, what was between the brackets of each object and array that had no items.
	Empty map[string]string `json:"empty,omitempty"`
}

// Change is the change of one file.
type Change struct {
	Path string `json:"path"`
	// Action is "create", "change" or "delete".
	Action string `json:"action"`
	// Diff holds the hunks of a unified diff.
	Diff string `json:"diff"`

	data   []byte
	origin origin
}

// Plan returns the changes that connect an agent, or with remove, that disconnect it. It writes nothing.
func (s Setup) Plan(agent Agent, remove bool) ([]Change, error) {
	origins := s.readOrigins(agent)
	var changes []Change
	for _, p := range agent.parts(s) {
		change, err := planPart(p, origins[p.path()], remove)
		if err != nil {
			return nil, fmt.Errorf("%s: %w; correct that and try again. No file was changed", p.path(), err)
		}
		if change.Action != "" {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// planPart returns the change of one file. Its Action is empty if the file stays as it is.
func planPart(p part, o origin, remove bool) (Change, error) {
	raw, err := os.ReadFile(p.path())
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return Change{}, errors.Unwrap(err)
	}
	before, encoding := patch.Decode(raw)
	present, err := p.present(before)
	if err != nil || remove && !present {
		return Change{}, err
	}
	if !present {
		o = newOrigin(p.path(), before, missing)
	}
	var after []byte
	if remove {
		after, err = p.remove(before, o)
	} else {
		after, err = p.add(before, &o)
	}
	if err != nil || bytes.Equal(before, after) {
		return Change{}, err
	}
	change := Change{Path: p.path(), Action: "change", origin: o}
	switch {
	case missing:
		change.Action = "create"
	case len(after) == 0 && o.Blank != nil:
		after = []byte(*o.Blank)
	case len(after) == 0:
		change.Action = "delete"
	}
	change.data = encoding.Encode(after)
	change.Diff = strings.ReplaceAll(patch.Unified(patch.Diff(before, after)), "\r\n", "\n")
	return change, nil
}

func newOrigin(path string, text []byte, missing bool) origin {
	o := origin{Created: missing}
	if !missing && len(bytes.TrimSpace(text)) == 0 {
		o.Blank = new(string(text))
	}
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		o.Folders = append(o.Folders, dir)
	}
	return o
}

// Apply connects or disconnects an agent, and returns what it has changed. It reads the files again, since
// the agent may have written them while the user looked at the plan.
func (s Setup) Apply(agent Agent, remove bool) ([]Change, error) {
	changes, err := s.Plan(agent, remove)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	origins := s.readOrigins(agent)
	if !remove {
		for _, change := range changes {
			origins[change.Path] = change.origin
		}
		encoded, _ := json.Marshal(origins) // strings always encode
		if err := config.ReplaceFile(s.originsFile(agent), encoded, 0o600); err != nil {
			return nil, fmt.Errorf("cannot use the data folder: %w; set KAZMA_DATA_DIR to a folder that you can write", err)
		}
	}
	for i, change := range changes {
		if err := change.write(); err != nil {
			return changes[:i], fmt.Errorf("cannot write %s: %w; make it writable and run the command again", change.Path, err)
		}
	}
	if remove {
		removeFolders(changes)
		_ = os.Remove(s.originsFile(agent)) // the next connection replaces it
	}
	return changes, nil
}

// write makes a change. If the file is a link, its target changes.
func (c Change) write() error {
	target := workspace.ResolveLinks(c.Path)
	if c.Action == "delete" {
		return os.Remove(target)
	}
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
	}
	return config.ReplaceFile(target, c.data, mode)
}

// removeFolders removes the folders that Kazma made for the files, unless they hold something else by now.
func removeFolders(changes []Change) {
	for _, change := range changes {
		for _, folder := range change.origin.Folders {
			_ = os.Remove(folder)
		}
	}
}

func (s Setup) originsFile(agent Agent) string {
	return filepath.Join(s.Config.DataDir, "connect", agent.Name+".json")
}

// readOrigins returns the origins of an agent's files by path. Without them, Kazma's entries can still be
// removed, but an empty object may stay or go with them.
func (s Setup) readOrigins(agent Agent) map[string]origin {
	origins := map[string]origin{}
	data, _ := os.ReadFile(s.originsFile(agent))
	_ = json.Unmarshal(data, &origins)
	return origins
}

// Find returns the agent that has a name.
func Find(name string) (Agent, error) {
	all := Agents()
	at := slices.IndexFunc(all, func(a Agent) bool { return a.Name == name })
	if at < 0 {
		return Agent{}, fmt.Errorf("there is no agent %q to connect; choose claude, codex, gemini or opencode", name)
	}
	return all[at], nil
}
