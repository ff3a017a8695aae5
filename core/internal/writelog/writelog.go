// Package writelog tells which files a command wrote, as opposed to those that
// merely changed while it ran.
//
// On Linux, a seccomp filter stops each system call of the command that could
// change a file until a Recorder has noted its path. The Recorder runs in the
// command's supervisor and writes to a file, so the log outlives a killed Kazma.
// It is a record, not a security boundary: what really changed is found by
// comparing files, and the log only says whose each change was.
package writelog

import (
	"bufio"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"kazma/core/changeset"
)

// Scope says which writes to record. Its paths are absolute, with links resolved.
type Scope struct {
	// Roots are the folders in which each path is recorded.
	Roots []string
	// Opaque lists files and folders for which the log records only that something in them was
	// written, and not what.
	Opaque []string
	// Outside are opaque too, and are listed by Log.Outside.
	Outside []string
	// Since is when the state before the command was recorded.
	Since time.Time
}

// Log is what a command wrote.
type Log struct {
	// Delegated says that files may have been written for the command by something that the log
	// cannot see, such as a daemon that it connected to.
	Delegated bool
	// Outside lists the paths of Scope.Outside in which the command wrote.
	Outside []string
	paths   map[string]*History
	// inodes holds the files with several hard links that the command wrote, under any name.
	// The value is the file's state before that write if another process had changed it, and
	// otherwise nil.
	inodes map[uint64]*State
}

// History is what is known of one path that the command wrote.
type History struct {
	// Interruptions are the changes that others made before a write of the command's.
	Interruptions []Interruption
	// Left is the state after the command's last write, or nil if that is not known.
	Left *State
}

// Interruption is someone else's change of a path.
type Interruption struct {
	// From is nil for the state before the command began.
	From, To *State
}

// State is a path at one moment.
type State struct {
	Exists   bool        `json:"exists,omitempty"`
	Mode     fs.FileMode `json:"mode,omitempty"`
	Size     int64       `json:"size,omitempty"`
	Modified int64       `json:"modified,omitempty"`
	// Kept says that Data is the content. That of a large file is not kept.
	Kept bool   `json:"kept,omitempty"`
	Data []byte `json:"data,omitempty"`
}

// File returns the state with its content, and whether that is known.
func (s *State) File() (*changeset.File, bool) {
	if !s.Exists {
		return nil, true
	}
	return &changeset.File{Mode: s.Mode, Data: s.Data}, s.Kept
}

// Describes reports whether the path is still in this state.
func (s *State) Describes(path string) bool {
	info := Stat(path)
	if info == nil {
		return !s.Exists
	}
	now := stateOf(info)
	return s.Exists && now.Mode == s.Mode && now.Size == s.Size && now.Modified == s.Modified
}

// Stat returns the file at a path of a log, or nil if there is none. It also returns nil if one
// of the path's folders has since become a link, because the path then leads to a different
// file.
func Stat(path string) fs.FileInfo {
	info, err := os.Lstat(path)
	if err != nil {
		return nil
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil || folder != filepath.Dir(path) {
		return nil
	}
	return info
}

func stateOf(info fs.FileInfo) *State {
	state := &State{Exists: true, Mode: info.Mode(), Size: info.Size(), Modified: info.ModTime().UnixNano()}
	if info.Mode()&fs.ModeSymlink != 0 {
		state.Mode = fs.ModeSymlink
	}
	return state
}

// History returns what is known of a path, which is nothing if the command did not write it.
func (l *Log) History(path string) History {
	if !l.Wrote(path) {
		return History{}
	}
	return *l.paths[path]
}

// Wrote reports whether the command wrote a path.
func (l *Log) Wrote(path string) bool { return l.paths[path] != nil }

// WroteInode reports whether the command wrote a file with several hard links, under any of its
// names. If another process changed the file first, found is its state after that change.
func (l *Log) WroteInode(inode uint64) (found *State, wrote bool) {
	found, wrote = l.inodes[inode]
	return found, wrote
}

// Interrupted returns the paths that others changed before a write of the command's.
func (l *Log) Interrupted() []string {
	var paths []string
	for path, history := range l.paths {
		if len(history.Interruptions) > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

// A log file holds one record a line, as JSON. Each step of a command adds its
// own records, from opBegin to opEnd.
type record struct {
	Op string `json:"op"`
	// Path is bytes because a name need not be UTF-8.
	Path  []byte `json:"path,omitempty"`
	Inode uint64 `json:"inode,omitempty"`
	State *State `json:"state,omitempty"`
}

const (
	opBegin     = "begin"
	opWrite     = "write"     // the command is about to change Path
	opFound     = "found"     // another process changed Path, which is now in State
	opLeft      = "left"      // the command's writes left Path in State
	opDelegated = "delegated" // see Log.Delegated
	opOutside   = "outside"   // see Log.Outside
	opEnd       = "end"       // the step is over, and all its writes were recorded
)

// Read returns the log in a file. It returns nil unless the log is whole, as
// when the system cannot follow a command or the disk was full.
func Read(name string) *Log {
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	log := &Log{paths: map[string]*History{}, inodes: map[uint64]*State{}}
	begun, ended := 0, 0
	for decoder := json.NewDecoder(bufio.NewReader(file)); decoder.More(); {
		var r record
		if decoder.Decode(&r) != nil {
			return nil
		}
		switch r.Op {
		case opBegin:
			begun++
		case opEnd:
			ended++
		case opDelegated:
			log.Delegated = true
		case opOutside:
			log.Outside = append(log.Outside, string(r.Path))
		default:
			log.add(r)
		}
	}
	if begun == 0 || begun != ended {
		return nil
	}
	return log
}

func (l *Log) add(r record) {
	history := l.paths[string(r.Path)]
	first := history == nil
	if first {
		history = &History{}
		l.paths[string(r.Path)] = history
	}
	if _, known := l.inodes[r.Inode]; r.Inode != 0 && !known {
		l.inodes[r.Inode] = r.State
	}
	switch r.Op {
	case opWrite:
		history.Left = nil
	case opLeft:
		history.Left = r.State
	case opFound:
		// A later step of the command finds what an earlier one left, which is no interruption.
		left := history.Left
		unchanged := left != nil && left.Exists == r.State.Exists && left.Mode == r.State.Mode && left.Modified == r.State.Modified
		if first || left != nil && !unchanged {
			history.Interruptions = append(history.Interruptions, Interruption{From: left, To: r.State})
		}
	}
}
