package sandbox

import (
	"encoding/gob"
	"errors"
	"io/fs"
	"os"

	"kazma/core/changeset"
	"kazma/core/internal/filestamp"
)

// Follow writes the user's edits into the copy file by file, and stores the new bases only at its end. If it is
// interrupted in between, those edits would count as the sandbox's work. So it logs each write before making it.

// followStep is the record of one write to the copy.
type followStep struct {
	Name string
	// Written is what the copy gets, and Base the path's base from then on. That is zero if the path is gone.
	Written fingerprint
	Base    entry
}

// fingerprint stands for a state of a path. It is zero for a path that does not exist.
type fingerprint struct {
	Mode fs.FileMode
	Hash changeset.Hash
}

func fingerprintOf(state *changeset.File) fingerprint {
	switch {
	case state == nil:
		return fingerprint{}
	case state.IsFolder():
		return fingerprint{Mode: fs.ModeDir}
	}
	return fingerprint{Mode: state.Mode, Hash: state.Hash()}
}

// followLog appends steps to a file, which it makes for the first one.
type followLog struct {
	path    string
	file    *os.File
	encoder *gob.Encoder
}

func (l *followLog) add(step followStep) (err error) {
	if l.file == nil {
		l.file, err = os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err != nil {
			return err
		}
		l.encoder = gob.NewEncoder(l.file)
	}
	return l.encoder.Encode(step)
}

func (l *followLog) close() error {
	if l.file == nil {
		return nil
	}
	return l.file.Close()
}

// readFollowLog returns the steps of an interrupted Follow, without a last one that was cut short. It reports whether there is a log.
func (c *Copy) readFollowLog() (steps []followStep, found bool) {
	file, err := os.Open(c.File(followLogFile))
	if err != nil {
		return nil, false
	}
	defer file.Close()
	decoder := gob.NewDecoder(file)
	for {
		var step followStep
		if err := decoder.Decode(&step); err != nil {
			return steps, true
		}
		steps = append(steps, step)
	}
}

// recoverFollow gives each path that an interrupted Follow has written its new base.
func (c *Copy) recoverFollow(l Layout, m manifest) error {
	steps, found := c.readFollowLog()
	if !found {
		return nil
	}
	copied, err := c.openFiles(&listing{root: l.Folder, stamps: map[string]filestamp.Stamp{}})
	if err != nil {
		return err
	}
	defer copied.close()
	reader := filestamp.Reader{Root: l.Folder}
	defer reader.Close()
	for _, step := range steps {
		_ = copied.folder.Remove(temporaryOf(step.Name)) // it exists only if this write was interrupted
		copied.stamps[step.Name] = reader.Stamp(step.Name)
		now, err := copied.load(step.Name)
		if err == nil && fingerprintOf(now) == step.Written && c.hasContent(step.Base) {
			m.set(step.Name, step.Base)
		}
	}
	return c.explain(c.finishFollow(m))
}

// hasContent reports false if a power cut has damaged the stored content of a base.
func (c *Copy) hasContent(base entry) bool {
	if base.Content.Pack == "" {
		return true
	}
	_, err := base.Content.File(c.File(packsFolder), base.Mode, false)
	return err == nil
}

// finishFollow stores the new bases, and then removes the log.
func (c *Copy) finishFollow(m manifest) error {
	if err := c.saveManifest(m); err != nil {
		return err
	}
	if err := os.Remove(c.File(followLogFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
