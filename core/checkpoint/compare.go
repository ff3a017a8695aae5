package checkpoint

import (
	"bytes"
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"kazma/core/store"
)

// Compare returns what has changed since the snapshot, leaving out what Kazma
// itself applied meanwhile. Uncovered are the changed files that it cannot
// take back: too large, unreadable, or with earlier content that nobody holds.
func (s *Snapshot) Compare(ctx context.Context) (changes []store.Change, uncovered []string, err error) {
	restamped := make(chan []stamp, 1)
	go func() {
		names := make([]string, len(s.files))
		for i := range s.files {
			names[i] = s.files[i].Name
		}
		restamped <- stampAll(s.Guard.Root, names)
	}()
	names, err := s.Files(ctx)
	if err != nil {
		// The command may have broken the repository. What was listed still counts.
		names, uncovered = nil, []string{"new files (" + err.Error() + ")"}
	}
	listed := s.files
	names = slices.DeleteFunc(names, func(name string) bool { return listed.seek(name) != nil })
	touched := map[string]bool{} // for each file that may have changed, whether its stamp has
	for i, now := range stampAll(s.Guard.Root, names) {
		// A file that is new to the list but older than the snapshot was only ignored until now.
		if now != (stamp{}) && !now.settled(s.taken) {
			touched[names[i]] = true
		}
	}
	for i, now := range <-restamped {
		if r := &s.files[i]; !r.Settled || r.Stamp != now {
			touched[r.Name] = r.Stamp != now
		}
	}
	suspects := slices.Sorted(maps.Keys(touched))

	before := s.earlier(ctx, suspects)
	if err := Advance(ctx, s.Space, s.sequence, before); err != nil {
		return nil, nil, err
	}
	unignored := s.unignored(before)
	var read int64
	for _, name := range suspects {
		was, known := before[name]
		if known && read <= s.Budget && (was != nil || !unignored(name)) {
			if now, err := s.read(name); err == nil {
				read += int64(len(Content(now)))
				changes = append(changes, Transition(name, was, now)...)
				continue
			}
		}
		if touched[name] {
			uncovered = append(uncovered, name)
		}
	}
	return s.withNewFolders(changes), uncovered, nil
}

// unignored returns a test for the paths that ignore rules may have stopped
// hiding. Such a file can look new and not be, so an undo must not delete it.
func (s *Snapshot) unignored(before map[string]*store.File) func(name string) bool {
	var folders []string
	for name, was := range before {
		if path.Base(name) != ".gitignore" {
			continue
		}
		now, _ := s.read(name)
		if added, kept := bytes.CutPrefix(Content(now), Content(was)); !kept || bytes.Contains(added, []byte("!")) {
			folders = append(folders, strings.TrimSuffix(name, ".gitignore"))
		}
	}
	return func(name string) bool {
		return path.Base(name) != ".gitignore" && slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name, folder) })
	}
}

// earlier returns the states that files had, leaving out those it cannot get.
func (s *Snapshot) earlier(ctx context.Context, names []string) map[string]*store.File {
	states := map[string]*store.File{}
	found := func(name string, data []byte) {
		states[name] = &store.File{Mode: s.files.find(name).Stamp.Mode, Data: data}
	}
	inGit := map[string][]string{}
	for _, name := range names {
		switch r := s.files.find(name); {
		case r == nil:
			states[name] = nil
		case r.Blob != "":
			inGit[r.Blob] = append(inGit[r.Blob], name)
		case r.Copy != "":
			if data, err := s.Space.Content(ctx, r.copyHash()); err == nil {
				found(name, data)
			}
		}
	}
	if len(inGit) > 0 {
		// An object that the command destroyed leaves its files uncovered.
		_ = s.Repo.Objects(ctx, slices.Collect(maps.Keys(inGit)), func(id string, data []byte) error {
			if BlobID(data, len(id)) == id {
				for _, name := range inGit[id] {
					found(name, slices.Clone(data))
				}
			}
			return nil
		})
	}
	return states
}

// Advance moves the states of files past the saves and cards that have been
// checkpointed later than sequence.
func Advance(ctx context.Context, space *store.Space, sequence int64, states map[string]*store.File) error {
	cards, err := space.Checkpoints(ctx, sequence, 0)
	if err != nil {
		return err
	}
	for _, card := range slices.Backward(cards) {
		applied, err := space.Changes(ctx, card.ID, store.Checkpointed)
		if err != nil {
			return err
		}
		for _, c := range Flatten(applied) {
			was, known := states[c.Path]
			if !known {
				continue
			}
			// Where the two cannot be told apart, the save wins: undo must not take it.
			states[c.Path] = c.After
			if was != nil && c.Before != nil && c.After != nil {
				if merged, err := merge(c.Before, was, c.After); err == nil {
					states[c.Path] = merged
				}
			}
		}
	}
	return nil
}

// withNewFolders adds the folders that hold nothing but new files, so that an
// undo can clear them away once they are empty.
func (s *Snapshot) withNewFolders(changes []store.Change) []store.Change {
	if !slices.ContainsFunc(changes, func(c store.Change) bool { return c.Before == nil }) {
		return changes
	}
	known := map[string]bool{".": true}
	for _, r := range s.files {
		addParents(known, r.Name)
	}
	for _, c := range changes {
		known[c.Path] = true
	}
	for _, c := range changes {
		for dir := path.Dir(c.Path); c.Before == nil && !known[dir]; dir = path.Dir(dir) {
			known[dir] = true
			changes = append(changes, store.Change{Path: dir, After: &store.File{Mode: fs.ModeDir | fs.ModePerm&^s.Guard.Umask}})
		}
	}
	return changes
}
