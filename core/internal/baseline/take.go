package baseline

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"kazma/core/internal/checkpoint"
	"kazma/core/internal/filestamp"
	"kazma/core/internal/gitstate"
	"kazma/core/internal/pack"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// ErrNotRecorded marks the failure to record a workspace.
var ErrNotRecorded = errors.New("the state of the files could not be recorded")

// Take records the workspace, durably. It then calls keep, which must give the
// pin an owner and store it. An error is keep's, or wraps ErrNotRecorded.
func (t Tree) Take(ctx context.Context, keep func(*store.Pin) error) (*Baseline, error) {
	unlock, err := t.lock(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotRecorded, err)
	}
	defer unlock()
	previous, previousName := t.latest()
	b, err := t.record(ctx, previous, previousName)
	if err != nil {
		t.removeUnreferenced(ctx, previousName, previous)
		return nil, fmt.Errorf("%w: %w", ErrNotRecorded, err)
	}
	err = keep(&b.pin)
	if b.pin.Manifest != previousName {
		t.removeUnreferenced(ctx, b.pin.Manifest, b.manifest)
		t.evictNeighbours(ctx)
	}
	return b, err
}

// lock waits until no other process adds or removes files in the folder of baselines.
func (t Tree) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(t.dir(), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(t.dir(), lockName))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil // closing the file releases it in any case
}

// latest returns the workspace's latest manifest and its name, or an empty one.
func (t Tree) latest() (*manifest, string) {
	name, _ := os.ReadFile(filepath.Join(t.dir(), latestName))
	m, err := readManifest(t.dir(), string(name))
	if err != nil {
		return &manifest{}, ""
	}
	return m, string(name)
}

func (t Tree) record(ctx context.Context, previous *manifest, previousName string) (*Baseline, error) {
	b := &Baseline{tree: t, pin: store.Pin{Tree: t.Name, Taken: fileClock()}}
	// The sequence is read first, so that a card applied during the recording counts as later.
	checkpoints, err := t.Space.Checkpoints(ctx, t.Name, 0, 1)
	if err != nil {
		return nil, err
	}
	if len(checkpoints) > 0 {
		b.pin.Sequence = checkpoints[0].Sequence
	}
	b.manifest = t.scan(ctx, previous, b.pin.Taken)
	if err := b.copyFiles(ctx, previous); err != nil {
		return nil, err
	}
	latest := filepath.Join(t.dir(), latestName)
	if previousName != "" && b.git == previous.git && slices.Equal(b.entries, previous.entries) {
		b.pin.Manifest = previousName
		return b, os.Chtimes(latest, time.Time{}, t.Space.Store.Now())
	}
	b.pin.Manifest = newName(manifestSuffix)
	if err := writeDurably(filepath.Join(t.dir(), b.pin.Manifest), b.encode()); err != nil {
		return nil, err
	}
	// This write need not be durable. If it is lost, the next recording only takes longer.
	return b, os.WriteFile(latest, []byte(b.pin.Manifest), 0o600)
}

func writeDurably(name string, data []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close(), syncFolder(filepath.Dir(name)))
}

// scan returns a manifest of the workspace that has no copies yet. It reads
// no folder and asks git nothing if the previous list of paths still holds.
func (t Tree) scan(ctx context.Context, previous *manifest, began time.Time) *manifest {
	m := &manifest{entries: slices.Clone(previous.entries)}
	if t.Repo != nil {
		m.gitDir = t.Repo.GitDir()
	}
	listIsCurrent := len(m.entries) > 0 && m.gitDir == previous.gitDir
	for i, now := range stampAll(t.Guard.Root, m.entries) {
		e := &m.entries[i]
		listIsCurrent = listIsCurrent && (e.unchanged(now) || e.stamp.HasContent() && now.HasContent() && !affectsIgnoreRules(e))
		e.stamp, e.content = now, pack.Location{}
	}
	if !listIsCurrent {
		m.entries = t.newLister(ctx, t.Repo).all()
	}
	for i := range m.entries {
		m.entries[i].settled = m.entries[i].stamp.Settled(began)
	}
	return m
}

// affectsIgnoreRules reports whether the content of a file can change what git ignores.
func affectsIgnoreRules(e *entry) bool {
	return e.role == stampOnly || path.Base(e.name) == ".gitignore" || checkpoint.InGitFolder(e.name)
}

// Uncovered returns the files and folders that a baseline would not cover now.
func (t Tree) Uncovered(ctx context.Context) []string {
	previous, _ := t.latest()
	m := t.scan(ctx, previous, fileClock())
	wanted := map[*entry]bool{}
	for _, e := range m.filesToCopy(t.Budget) {
		wanted[e] = true
	}
	var names []string
	for i := range m.entries {
		if e := &m.entries[i]; e.role != stampOnly && !e.covered() && !wanted[e] {
			names = append(names, e.label())
		}
	}
	return names
}

// label is the name of an entry as the user reads it.
func (e *entry) label() string {
	if e.stamp.IsFolder() {
		return e.name + "/"
	}
	return e.name
}

// filesToCopy returns the files to copy: all that are required, and the smallest optional ones within a budget.
func (m *manifest) filesToCopy(budget int64) []*entry {
	var wanted, optionals []*entry
	for i := range m.entries {
		switch e := &m.entries[i]; {
		case !e.stamp.HasContent():
		case e.role == required:
			wanted = append(wanted, e)
		case e.role == optional:
			optionals = append(optionals, e)
		}
	}
	slices.SortStableFunc(optionals, func(a, b *entry) int { return cmp.Compare(a.stamp.Size, b.stamp.Size) })
	for _, e := range optionals {
		budget -= e.stamp.Size
		if budget >= 0 {
			wanted = append(wanted, e)
		}
	}
	return wanted
}

// copyFiles makes sure that each file to be copied has a copy. It reuses the previous
// manifest's copies of unchanged files.
func (b *Baseline) copyFiles(ctx context.Context, previous *manifest) error {
	usable := b.tree.usablePacks(previous)
	earlier := map[*entry]pack.Location{}
	var missing []*entry
	for _, e := range b.filesToCopy(b.tree.Budget) {
		old := previous.find(e.name)
		switch {
		case old == nil || !usable[old.content.Pack]:
			missing = append(missing, e)
		case old.unchanged(e.stamp):
			e.content = old.content
		default:
			missing = append(missing, e)
			earlier[e] = old.content
		}
	}
	if err := b.tree.checkFreeSpace(missing); err != nil {
		return err
	}

	packs := &pack.Writer{Dir: b.tree.dir()}
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0) + 1)
	group.Go(func() error { return b.copyGitState(working, packs, previous, usable) })
	for _, e := range missing {
		if working.Err() != nil {
			break
		}
		group.Go(func() error { return b.tree.copyFile(packs, e, earlier[e]) })
	}
	return cmp.Or(errors.Join(group.Wait(), packs.Close()), ctx.Err())
}

// usablePacks returns the packs of a manifest that are complete and mostly still in use. The
// files in any other pack are copied again, so that the pack can be removed.
func (t Tree) usablePacks(m *manifest) map[string]bool {
	const slack = 1 << 20
	usable := map[string]bool{}
	for name, used := range m.packBytes() {
		info, err := os.Stat(filepath.Join(t.dir(), name))
		usable[name] = err == nil && used <= info.Size() && info.Size() <= 2*used+slack
	}
	return usable
}

// checkFreeSpace refuses at once to make copies that would fill the disk.
func (t Tree) checkFreeSpace(files []*entry) error {
	var needed uint64
	var largest *entry
	for _, e := range files {
		if e.stamp.Size > pack.LargeFile {
			needed += uint64(e.stamp.Size)
			if largest == nil || e.stamp.Size > largest.stamp.Size {
				largest = e
			}
		}
	}
	if largest == nil {
		return nil
	}
	free, err := freeBytes(t.dir())
	if err != nil || needed <= free {
		return err
	}
	return fmt.Errorf("their copies need %s, the largest being %s, and the disk of %s has %s free",
		humanize.IBytes(needed), largest.name, t.Space.Store.Dir(), humanize.IBytes(free))
}

// copyFile sets an entry's content. A file that is gone, or that the user may not read, gets none.
func (t Tree) copyFile(packs *pack.Writer, e *entry, earlier pack.Location) error {
	err := t.tryCopyFile(packs, e, earlier)
	var unreadable *unreadableError
	if !errors.As(err, &unreadable) {
		return err
	}
	s := filestamp.Reader{Root: t.Guard.Root}
	defer s.Close()
	now := s.Stamp(e.name)
	switch {
	case !now.Exists():
		e.stamp = now
	case now != e.stamp:
		e.stamp, e.settled = now, false
		return t.tryCopyFile(packs, e, earlier)
	case !errors.Is(err, fs.ErrPermission) && !errors.Is(err, workspace.ErrDenied):
		return err
	}
	return nil
}

// unreadableError marks a failure to read a file, as opposed to a failure to write its copy.
type unreadableError struct{ error }

func (e *unreadableError) Unwrap() error { return e.error }

func (t Tree) tryCopyFile(packs *pack.Writer, e *entry, earlier pack.Location) error {
	target, err := t.Guard.Exact(e.name, workspace.Read)
	if err != nil {
		return &unreadableError{err}
	}
	if e.stamp.Size > min(pack.LargeFile, t.Guard.MaxBytes) {
		source, err := target.Open()
		if err != nil {
			return &unreadableError{err}
		}
		defer source.Close()
		e.content, err = packs.AddLarge(source)
		return err
	}
	file, err := t.Guard.Load(target)
	if err != nil || file == nil {
		return &unreadableError{cmp.Or(err, fs.ErrNotExist)}
	}
	hash := sha256.Sum256(file.Data)
	if earlier.Pack != "" && earlier.Hash == hash {
		e.content = earlier
		return nil
	}
	e.content, err = packs.Add(file.Data, hash)
	return err
}

// copyGitState records HEAD, the branches and the index. It runs git only if one of git's own files has changed.
func (b *Baseline) copyGitState(ctx context.Context, packs *pack.Writer, previous *manifest, usable map[string]bool) error {
	if b.tree.Repo == nil {
		return nil
	}
	known := usable[previous.git.Pack]
	for i := range b.entries {
		if e := &b.entries[i]; known && e.role == stampOnly {
			old := previous.find(e.name)
			known = old != nil && old.unchanged(e.stamp)
		}
	}
	if known {
		b.git = previous.git
		return nil
	}
	state, err := gitstate.Read(ctx, b.tree.Repo)
	if err != nil {
		// The failure is not fatal. If git cannot read HEAD, it cannot move it either, and the
		// command may be meant to repair the repository.
		return ctx.Err()
	}
	data := state.Encode()
	hash := sha256.Sum256(data)
	if usable[previous.git.Pack] && previous.git.Hash == hash {
		b.git = previous.git
		return nil
	}
	b.git, err = packs.Add(data, hash)
	return err
}

// newName returns a file name that no other has.
func newName(suffix string) string { return rand.Text()[:12] + suffix }
