package baseline

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/filestamp"
	"kazma/core/workspace"
)

// difference is a path that may have changed since the baseline.
type difference struct {
	// old is the baseline's entry. Its stamp is zero for a new path.
	old entry
	now filestamp.Stamp
	// before and after are set by load.
	before, after *changeset.File
	uncertain     bool
}

// relinked reports whether the path has become one of the names of another file.
func (d *difference) relinked() bool { return d.now.HardLinked && d.now.Inode != d.old.stamp.Inode }

// comparison is what the stamps say has changed since the baseline.
type comparison struct {
	*Baseline
	lister *lister
	// covered holds the differences that can be undone, and uncovered those that cannot.
	covered, uncovered []*difference
	// gitChanged says that one of git's own files has changed.
	gitChanged bool
}

// compare finds the differences, and reads no file.
func (b *Baseline) compare(ctx context.Context) *comparison {
	c := &comparison{Baseline: b, lister: b.tree.newLister(ctx, b.repository())}
	var added []entry
	// If a folder is gone, so are the paths in it, even if a link in its place still leads to them.
	gone := map[string]bool{}
	for i, now := range stampAll(b.tree.Guard.Root, b.entries) {
		old := &b.entries[i]
		if len(gone) > 0 && gone[path.Dir(old.name)] {
			now = filestamp.Stamp{}
		}
		if old.unchanged(now) {
			continue
		}
		if old.stamp.IsFolder() && !now.IsFolder() && now != filestamp.Unreadable {
			gone[old.name] = true
		}
		d := &difference{old: *old, now: now}
		switch {
		case old.role == stampOnly:
			c.gitChanged = true
		case !old.covered() || now.Mode.Type() == os.ModeIrregular:
			if old.stamp != now {
				c.uncovered = append(c.uncovered, d)
			}
		default:
			c.covered = append(c.covered, d)
			if now.IsFolder() {
				added = c.findNew(added, old.name)
			}
		}
	}
	c.addNew(added)
	return c
}

// findNew adds the paths below a folder that the baseline does not have.
func (c *comparison) findNew(added []entry, folder string) []entry {
	for _, child := range c.lister.children(folder) {
		name := path.Join(folder, child.Name())
		if c.find(name) == nil {
			added = c.lister.walk(added, name, child.IsDir())
		}
	}
	return added
}

// addNew sorts new paths into those that an undo may delete and the others.
func (c *comparison) addNew(added []entry) {
	if len(added) == 0 {
		return
	}
	restorable := map[uint64]bool{}
	present := map[string]uint64{}
	for _, d := range c.covered {
		restorable[d.old.stamp.Inode] = true
		present[workspace.Fold(d.old.name)] = d.now.Inode
	}
	added = c.followMoves(added, restorable)
	mayDelete := func(e entry, now filestamp.Stamp) bool {
		switch {
		case e.role == skipped || now.Mode.Type() == os.ModeIrregular:
			return false
		case now.HardLinked:
			return true
		case present[workspace.Fold(e.name)] == now.Inode:
			return false // on a filesystem that ignores case, this is the old file
		case restorable[now.Inode]:
			return true
		}
		// A new name may belong to an old file, moved from a place that is not covered.
		return !c.isOlder(e.name)
	}

	sortEntries(added)
	uncovered := map[string]bool{}
	for i, now := range stampAll(c.tree.Guard.Root, added) {
		name := added[i].name
		d := &difference{old: entry{name: name}, now: now}
		switch {
		case !now.Exists():
		case uncovered[path.Dir(name)]:
			uncovered[name] = true
		case mayDelete(added[i], now):
			c.covered = append(c.covered, d)
		default:
			uncovered[name] = true
			c.uncovered = append(c.uncovered, d)
		}
	}
}

// isOlder reports whether the file or folder under a name may be older than the baseline.
func (c *comparison) isOlder(name string) bool {
	made, err := birthTime(c.tree.absolute(name))
	return err != nil || made.Before(c.pin.Taken)
}

// followMoves finds new paths that would be skipped, but that are covered files or folders
// which were moved there. It marks them as required.
func (c *comparison) followMoves(added []entry, restorable map[uint64]bool) []entry {
	s := filestamp.Reader{Root: c.tree.Guard.Root}
	defer s.Close()
	for i := 0; i < len(added); i++ {
		name := added[i].name
		if added[i].role != skipped {
			continue
		}
		now := s.Stamp(name)
		if !restorable[now.Inode] || !c.isOlder(name) {
			continue
		}
		added[i].role = required
		if now.IsFolder() {
			added = c.findNew(added, name)
		}
	}
	return added
}

// memoryBudget is how many bytes of a Report's contents are held in memory, and so
// shown as hunks. A command can write any amount, and a diff takes many times its text.
const memoryBudget = 8 << 20

// load reads the states before and after. The smallest are held in memory, and
// the others are blobs. What cannot be read counts as not covered.
func (c *comparison) load(ctx context.Context) error {
	size := func(d *difference) int64 { return d.old.content.Size + d.now.Size }
	slices.SortFunc(c.covered, func(a, b *difference) int { return cmp.Compare(size(a), size(b)) })
	memory, room := int64(memoryBudget), c.tree.Budget/4
	var loaded []*difference
	for _, d := range c.covered {
		if err := ctx.Err(); err != nil {
			return err
		}
		if c.loadOne(d, size(d) <= memory) != nil {
			c.uncovered = append(c.uncovered, d)
			continue
		}
		loaded = append(loaded, d)
		memory -= size(d)
		room -= d.after.Size()
		// An undo needs the new content only to merge later edits. Its hash tells whether there are any.
		if d.after.IsBlob() && (room < 0 || d.after.Size() > c.tree.Guard.MaxBytes) {
			d.after.Blob = &changeset.Blob{Hash: d.after.Blob.Hash, Size: d.after.Blob.Size}
		}
	}
	c.covered = loaded
	return nil
}

func (c *comparison) loadOne(d *difference, inMemory bool) (err error) {
	old := d.old.stamp
	switch {
	case old.IsFolder():
		d.before = &changeset.File{Mode: old.Mode}
	case old.Exists():
		d.before, err = d.old.content.File(c.tree.dir(), old.Mode, inMemory)
	}
	if err != nil || !d.now.Exists() {
		return err
	}
	if d.now.IsFolder() {
		d.after = &changeset.File{Mode: d.now.Mode}
		return nil
	}
	target, err := c.tree.Guard.Exact(d.old.name, workspace.Read)
	if err != nil {
		return err
	}
	limit := int64(0)
	if inMemory {
		limit = memoryBudget
	}
	d.after, err = c.tree.Guard.Inspect(target, limit)
	onlyMode := old.Inode == d.now.Inode && old.Size == d.now.Size && old.Modified == d.now.Modified
	if errors.Is(err, fs.ErrPermission) && onlyMode {
		unreadable := *d.before
		unreadable.Mode = d.now.Mode
		d.after, err = &unreadable, nil
	}
	return err
}
