package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/filestamp"
	"kazma/core/internal/pack"
)

// Follow brings the edits of the working tree into the copy, merged with the sandbox's own, and makes the
// working tree's files the bases. Decided are the changes of a card that the user has decided since the last
// call, as they were proposed. What the working tree does not have of them leaves the copy.
//
// It returns the files that both sides have changed in the same lines. They stay as they are in the
// copy. If it is interrupted, calling it again with the same changes finishes the work.
func (c *Copy) Follow(ctx context.Context, decided changeset.Set) (conflicts []string, err error) {
	l, m, err := c.load()
	if err != nil {
		return nil, err
	}
	f, err := c.newFollower(ctx, &l, m, decided)
	if err != nil {
		return nil, err
	}
	defer f.original.close()
	defer f.copied.close()
	err = errors.Join(f.followAll(ctx), f.packs.Close(), f.log.close())
	if err == nil {
		err = errors.Join(c.addIgnored(ctx, &l, f.original.ignored), c.borrowObjects(&l, f.copied.folder))
	}
	if err != nil {
		return nil, c.explain(err)
	}
	l.addSecrets(c.secretFiles(ctx, f.original.listing))
	if len(decided) > 0 {
		c.markCommits(ctx, &l)
	}
	return l.relativeNames(f.conflicts), c.explain(errors.Join(save(c.File(layoutFile), l), c.finishFollow(m)))
}

// follower is one run of Follow.
type follower struct {
	layout           *Layout
	bases            manifest
	original, copied *files
	packs            *pack.Writer
	log              followLog
	// decided holds what the decided card proposed for each of its paths. That takes the place of the base.
	decided   map[string]*changeset.File
	conflicts []string
}

func (c *Copy) newFollower(ctx context.Context, l *Layout, m manifest, decided changeset.Set) (*follower, error) {
	f := &follower{layout: l, bases: m, packs: &pack.Writer{Dir: c.File(packsFolder)}, decided: map[string]*changeset.File{}}
	f.log.path = c.File(followLogFile)
	compared := decidedPaths(m, *l)
	for _, change := range decided.Flatten() {
		name := path.Join(l.Prefix, change.Path)
		f.decided[name] = change.After
		compared[name] = true
		for folder := path.Dir(name); change.After != nil && !m[folder].Mode.IsDir() && folder != "."; folder = path.Dir(folder) {
			f.decided[folder] = &changeset.File{Mode: fs.ModeDir}
			compared[folder] = true
		}
	}
	original, err := c.list(ctx, l.Original, compared)
	if err != nil {
		return nil, err
	}
	// What the working tree compares must be compared in the copy too, even if the copy's rules ignore it.
	for _, name := range original.names {
		compared[name] = true
	}
	copied, err := c.list(ctx, l.Folder, compared)
	if err != nil {
		return nil, err
	}
	f.original, err = c.openFiles(original)
	if err != nil {
		return nil, err
	}
	f.copied, err = c.openFiles(copied)
	if err != nil {
		f.original.close()
	}
	return f, err
}

func (f *follower) followAll(ctx context.Context) error {
	names := differingNames(f.bases, f.original.listing, func(e entry) filestamp.Stamp { return e.InOriginal })
	names = slices.AppendSeq(names, maps.Keys(f.decided))
	slices.Sort(names)
	names = slices.Compact(names)
	// Paths that are gone come first, and children before their folder, so that their places are free for the others.
	gone := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return f.original.stamps[name].Exists() })
	slices.Reverse(gone)
	present := slices.DeleteFunc(names, func(name string) bool { return !f.original.stamps[name].Exists() })
	for _, name := range slices.Concat(gone, present) {
		if err := cmp.Or(ctx.Err(), f.follow(name)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// follow brings one path up to date.
func (f *follower) follow(name string) error {
	room := f.original.room
	defer func() { f.original.room, f.copied.room = room, room }()
	theirs, err := f.original.load(name)
	if err != nil || f.original.isUnknown(name) {
		return nil // what the user cannot read is not followed
	}
	proposed, isDecided := f.decided[name]
	if e := f.bases[name]; !isDecided && e.describes(theirs) {
		e.InOriginal = f.original.settledStamp(name)
		f.bases[name] = e
		return nil
	}
	next, err := f.newBase(name, theirs)
	if err != nil {
		return err
	}
	err = errConflict
	if isDecided {
		err = f.merge(name, proposed, theirs, next)
	}
	// If the sandbox has changed again what the user dropped, the earlier base still brings in the user's other edits.
	if errors.Is(err, errConflict) {
		err = f.mergeFromBase(name, theirs, next)
	}
	if err != nil && !errors.Is(err, errConflict) {
		return err
	}
	if err != nil {
		f.conflicts = append(f.conflicts, name)
		// With its old base, the file is a conflict on the card. After a decision that base is gone, so the card shows all that differs.
		if !isDecided {
			return nil
		}
	}
	f.bases.set(name, next)
	return nil
}

var errConflict = errors.New("both sides have changed it")

func (f *follower) mergeFromBase(name string, theirs *changeset.File, next entry) error {
	base, err := f.original.loadBase(f.bases, name)
	if err != nil {
		return err
	}
	return f.merge(name, base, theirs, next)
}

// merge makes the change from base to theirs in the copy. Next is the base that theirs will be.
func (f *follower) merge(name string, base, theirs *changeset.File, next entry) error {
	ours, err := f.copied.load(name)
	if err != nil || f.copied.isUnknown(name) {
		return errConflict
	}
	merged, err := changeset.MergeStates(plainFolder(base), plainFolder(ours), plainFolder(theirs), f.copied.largest)
	switch {
	case changeset.Identical(plainFolder(ours), plainFolder(theirs)):
		return nil
	case err != nil:
		return errConflict
	case changeset.Identical(merged, plainFolder(ours)):
		return nil
	}
	if err := f.packs.Flush(); err != nil {
		return err
	}
	if err := f.log.add(followStep{Name: name, Written: fingerprintOf(merged), Base: next}); err != nil {
		return err
	}
	return f.write(name, merged)
}

// plainFolder returns a folder without its permissions, and any other state as it is.
func plainFolder(state *changeset.File) *changeset.File {
	if state.IsFolder() {
		return &changeset.File{Mode: fs.ModeDir}
	}
	return state
}

// write gives a path of the copy a state. A file gets the present time, so that build tools notice it.
func (f *follower) write(name string, state *changeset.File) error {
	root, was := f.copied.folder, f.copied.stamps[name]
	if state != nil && !f.makeParents(name) {
		return errConflict
	}
	if was.IsFolder() || was.Exists() && state.IsFolder() {
		// A folder that still holds something stays. That is a conflict only if a file needs its place.
		if root.Remove(name) != nil && state != nil {
			return errConflict
		}
		delete(f.copied.stamps, name)
		was = filestamp.Stamp{}
	}
	switch {
	case state.IsFolder():
		f.copied.stamps[name] = filestamp.Stamp{Mode: fs.ModeDir}
		return root.MkdirAll(name, f.original.stamps[name].Mode.Perm()|0o700)
	case state != nil:
		return f.replace(name, was, state)
	case !was.Exists():
		return nil
	case f.stampInCopy(name) != was:
		return errConflict // a program in the sandbox has just written it
	}
	delete(f.copied.stamps, name)
	return root.Remove(name)
}

// makeParents makes the missing folders above a path of the copy. It reports false if a file or a link is in the way.
func (f *follower) makeParents(name string) bool {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if f.copied.stamps[folder].HasContent() {
			return false
		}
	}
	return f.copied.folder.MkdirAll(path.Dir(name), 0o755) == nil
}

// replace writes a file or a link of the copy, unless its stamp is no longer the given one.
func (f *follower) replace(name string, was filestamp.Stamp, state *changeset.File) error {
	root := f.copied.folder
	temporary := temporaryOf(name)
	_ = root.Remove(temporary)   // an interrupted run may have left it
	defer root.Remove(temporary) //nolint:errcheck // it has usually been renamed
	err := writeState(root, temporary, state)
	if errors.Is(err, fs.ErrPermission) || err == nil && f.stampInCopy(name) != was {
		return errConflict
	}
	if err == nil {
		err = root.Rename(temporary, name)
	}
	if inode, isSecret := f.layout.Secrets[name]; isSecret && inode == was.Inode {
		f.layout.Secrets[name] = f.stampInCopy(name).Inode
	}
	return err
}

// temporaryOf returns the name under which a file of the copy is written before it takes its place.
func temporaryOf(name string) string { return path.Join(path.Dir(name), checkpoint.TempName(0, name)) }

func writeState(root *os.Root, name string, state *changeset.File) error {
	if state.IsLink() {
		return root.Symlink(string(state.Data), name)
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = state.WriteTo(file)
	return errors.Join(err, file.Chmod(state.Mode), file.Close())
}

func (f *follower) stampInCopy(name string) filestamp.Stamp {
	reader := filestamp.Reader{Root: f.copied.root}
	defer reader.Close()
	return reader.Stamp(name)
}

// newBase stores a state of the working tree, and returns it as a base. That is zero if the path is gone.
func (f *follower) newBase(name string, state *changeset.File) (e entry, err error) {
	if state == nil {
		return entry{}, nil
	}
	e = entry{Mode: plainFolder(state).Mode, InOriginal: f.original.settledStamp(name)}
	switch {
	case state.IsBlob():
		e.Content, err = addLarge(f.packs, filepath.Join(f.original.root, name))
	case !state.IsFolder():
		e.Content, err = f.packs.Add(state.Data, state.Hash())
	}
	return e, err
}

// settledStamp returns the stamp of a path if any later write is sure to change it, and otherwise zero.
func (l *listing) settledStamp(name string) filestamp.Stamp {
	if stamp := l.stamps[name]; stamp.Settled(l.taken) {
		return stamp
	}
	return filestamp.Stamp{}
}
