package sandbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/filestamp"
	"kazma/core/workspace"
)

// filesInMemory is how many times limits.file_bytes the contents of a Report may take together. The rest are blobs.
const filesInMemory = 4

// Report is what has changed in a sandbox.
type Report struct {
	// Changes have paths relative to the workspace's root. Their blobs can be read until the next Follow.
	Changes changeset.Set
	// Outside are the changes to the rest of the repository, if the workspace is one of its subfolders. They have the user's absolute paths.
	Outside changeset.Set
	// Commits are the messages of the commits that were made in the sandbox, oldest first.
	Commits []string
	// LeftBehind names the ignored folders, and the files outside the workspace's folder, whose changes are not among Changes.
	LeftBehind []string
	// Unreadable names the files and folders that may have changed, but cannot be read.
	Unreadable []string

	// seen is what the copy held, and seenGit its gitVersion.
	seen    *listing
	seenGit string
}

// Changes compares the copy with the bases.
func (c *Copy) Changes(ctx context.Context) (Report, error) {
	l, m, err := c.load()
	if err != nil {
		return Report{}, err
	}
	copied, err := c.list(ctx, l.Folder, decidedPaths(m, l))
	if err != nil {
		return Report{}, err
	}
	git := c.gitVersion(l.Folder)
	changes, unreadable, err := c.compare(m, copied)
	if err != nil {
		return Report{}, err
	}
	report := Report{Unreadable: l.relativeNames(append(unreadable, copied.unreadable...)), seen: copied, seenGit: git}
	leftBehind := c.changedIgnored(l, copied)
	for _, change := range withoutNewFolders(changes, l.Folder) {
		name := change.Path
		change.Path = l.userPath(name)
		if l.inWorkspace(name) {
			report.Changes = append(report.Changes, change)
		} else {
			leftBehind = append(leftBehind, name)
			report.Outside = append(report.Outside, change)
		}
	}
	report.Changes = report.Changes.FindRenames()
	report.LeftBehind = l.relativeNames(leftBehind)
	if len(report.Changes) > 0 {
		report.Commits = c.commits(ctx, l)
	}
	return report, ctx.Err()
}

// MarkStored says that a report has reached the sandbox's card, so MayHaveChanged compares with it from now on.
func (c *Copy) MarkStored(report Report) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.seen = report.seen
	c.seenGit = report.seenGit
}

// MayHaveChanged reports whether Changes could differ from the last report that was stored. It runs no program and reads no file.
func (c *Copy) MayHaveChanged() bool {
	c.mu.Lock()
	seen, git := c.seen, c.seenGit
	c.mu.Unlock()
	if seen == nil || git != c.gitVersion(seen.root) {
		return true
	}
	for i, now := range seen.stampAll() {
		if now != seen.stamps[seen.names[i]] || !now.Settled(seen.taken) {
			return true
		}
	}
	return false
}

func (c *Copy) load() (Layout, manifest, error) {
	l, err := c.Layout()
	if err != nil {
		return l, nil, err
	}
	m, err := c.manifest()
	if err != nil {
		return l, nil, err
	}
	return l, m, c.recoverFollow(l, m)
}

// compare returns the differences between the bases and the copy, sorted by name, and the files that it could not read.
func (c *Copy) compare(m manifest, copied *listing) (changes changeset.Set, unreadable []string, err error) {
	files, err := c.openFiles(copied)
	if err != nil {
		return nil, nil, err
	}
	defer files.close()
	restamped := false
	for _, name := range differingNames(m, copied, func(e entry) filestamp.Stamp { return e.InCopy }) {
		after, err := files.load(name)
		if err != nil {
			unreadable = append(unreadable, name)
			continue
		}
		e, stamp := m[name], copied.stamps[name]
		if e.describes(after) {
			files.release(after)
			if stamp.Settled(copied.taken) {
				e.InCopy = stamp
				m[name] = e
				restamped = true
			}
			continue
		}
		before, err := files.loadBase(m, name)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", name, err)
		}
		changes = append(changes, changeset.Transition(name, before, after)...)
	}
	if restamped {
		_ = c.saveManifest(m) // otherwise those files are only read again
	}
	return changes, unreadable, nil
}

// differingNames returns the sorted names whose state in a listing may not be their base. Known gives the stamp that shows it is.
func differingNames(m manifest, l *listing, known func(entry) filestamp.Stamp) (names []string) {
	for _, name := range l.names {
		e, found := m[name]
		now := l.stamps[name]
		stillFolder := e.Mode.IsDir() && now.IsFolder()
		if !found || known(e) != now && !stillFolder {
			names = append(names, name)
		}
	}
	for name := range m {
		if !l.stamps[name].Exists() && !l.isUnknown(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// describes reports whether a file or link is as this base.
func (e entry) describes(file *changeset.File) bool {
	return e.Content.Pack != "" && file != nil && file.Mode == e.Mode && file.Size() == e.Content.Size && file.Hash() == e.Content.Hash
}

// withoutNewFolders drops the new folders that hold anything. Applying a card makes the folders that its files need.
func withoutNewFolders(changes changeset.Set, root string) changeset.Set {
	return slices.DeleteFunc(changes, func(c changeset.Change) bool {
		if !c.After.IsFolder() {
			return false
		}
		entries, _ := os.ReadDir(filepath.Join(root, c.Path)) // it may have just been removed
		return len(entries) > 0
	})
}

// relative returns a name as it is from the workspace's root.
func (l Layout) relative(name string) string {
	rel, _ := filepath.Rel(l.Prefix, name) // neither leads out of the copy
	return filepath.ToSlash(rel)
}

func (l Layout) inWorkspace(name string) bool { return isWithin(l.Prefix, name) && name != l.Prefix }

// userPath returns the path that a card has for a file of the copy. It is absolute if the file lies outside the workspace's folder.
func (l Layout) userPath(name string) string {
	if l.inWorkspace(name) {
		return l.relative(name)
	}
	return filepath.ToSlash(filepath.Join(l.Original, name))
}

// relativeNames returns names for a person: sorted, from the workspace's root, and with a slash after a folder.
func (l Layout) relativeNames(names []string) (labels []string) {
	for _, name := range names {
		label := l.relative(name)
		for _, top := range []string{l.Folder, l.Original} {
			if info, err := os.Lstat(filepath.Join(top, name)); err == nil && info.IsDir() {
				label = l.relative(name) + "/"
			}
		}
		labels = append(labels, label)
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// MissingNames names the ignored folders and files that the sandbox does not have.
func (l Layout) MissingNames() []string { return l.relativeNames(l.Missing) }

// files reads the files of a listing, and their bases. No link can lead it out of the listing's folder.
type files struct {
	*listing
	folder *os.Root
	packs  string
	// largest is the size of the largest content that is held in memory, and room how much more may be.
	largest, room int64
}

func (c *Copy) openFiles(l *listing) (*files, error) {
	folder, err := os.OpenRoot(l.root)
	largest := c.options.Config.Limits.FileBytes
	return &files{listing: l, folder: folder, packs: c.File(packsFolder), largest: largest, room: filesInMemory * min(largest, 1<<40)}, err
}

func (f *files) close() { _ = f.folder.Close() } // nothing is written through the handle itself

// reserve reports whether content of some size may be held in memory.
func (f *files) reserve(size int64) bool {
	fits := size <= min(f.largest, f.room)
	if fits {
		f.room -= size
	}
	return fits
}

// release gives back the room of contents that are no longer held.
func (f *files) release(states ...*changeset.File) {
	for _, state := range states {
		f.room += int64(len(state.Content()))
	}
}

// load returns the state of a path, or nil if it does not exist. The modes of folders are not compared.
func (f *files) load(name string) (*changeset.File, error) {
	stamp := f.stamps[name]
	if !stamp.Exists() {
		return nil, nil
	}
	var inMemory int64
	if f.reserve(stamp.Size) {
		inMemory = f.largest
	}
	guard := workspace.Guard{MaxBytes: f.largest}
	file, err := guard.Inspect(workspace.Target{Name: name, Dir: f.folder, Rel: filepath.FromSlash(name)}, inMemory)
	if file.IsBlob() {
		file.Blob.Open = func() (io.ReadCloser, error) { return os.OpenInRoot(f.root, filepath.FromSlash(name)) }
	}
	return file, err
}

// loadBase returns the base of a path, or nil if it has none.
func (f *files) loadBase(m manifest, name string) (*changeset.File, error) {
	e, found := m[name]
	switch {
	case !found:
		return nil, nil
	case e.Mode.IsDir():
		return &changeset.File{Mode: e.Mode}, nil
	}
	return e.Content.File(f.packs, e.Mode, f.reserve(e.Content.Size))
}
