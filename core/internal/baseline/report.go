package baseline

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/store"
	"kazma/core/internal/writelog"
)

// Report is what the owner of a baseline has done to the workspace since.
type Report struct {
	// Changes are the changes that the owner made. If it is not known who made one, it is
	// marked Uncertain. Changes to git's hooks and config come first.
	Changes changeset.Set
	// Git holds the owner's changes to HEAD, the branches and the index.
	Git changeset.Set
	// Moved holds the files and folders that are not covered, but that were only moved.
	Moved changeset.Set
	// Uncovered names the other paths that the owner changed and that cannot be restored.
	Uncovered []string
	// Delegated holds the changes that other programs made, if the owner may have passed work to one of them.
	Delegated changeset.Set
}

// Report compares the workspace with the baseline. It leaves out what Kazma has
// applied meanwhile and, if the owner's command left a log of its writes, what
// other programs wrote. The caller holds the workspace lock.
func (b *Baseline) Report(ctx context.Context) (Report, error) {
	if b.manifestErr != nil {
		return Report{}, b.manifestErr
	}
	log := writelog.Read(b.logFile())
	c := b.compare(ctx)
	var others []*difference
	if log != nil {
		others = c.keepCommandWrites(log)
	}
	if err := c.load(ctx); err != nil {
		return Report{}, err
	}
	later, err := b.laterCards(ctx)
	if err != nil {
		return Report{}, err
	}
	report := Report{Changes: c.changes(log, later)}
	report.Moved, report.Uncovered = c.movedAndLost(log, len(report.Changes) > 0)
	// A commit changes no file, but a rewind must know of it. Without a log it could be the user's own.
	if c.gitChanged && (len(report.Changes) > 0 || log != nil || b.tree.SandboxDir != "" || b.OwnGit) {
		report.Git, err = b.gitEffect(ctx, log, report.Changes, later)
	}
	if err != nil || log == nil || !log.Delegated {
		return report, err
	}
	c.covered = others
	err = c.load(ctx)
	report.Delegated = c.changes(nil, later)
	return report, err
}

// keepCommandWrites leaves only the differences that the command made, and returns the other covered ones.
func (c *comparison) keepCommandWrites(log *writelog.Log) (others []*difference) {
	var own []*difference
	listed := map[string]bool{}
	for _, d := range c.covered {
		listed[d.old.name] = true
		_, underAnotherName := log.WroteInode(d.old.stamp.Inode)
		if log.Wrote(c.tree.absolute(d.old.name)) || underAnotherName && d.old.stamp.Inode == d.now.Inode {
			own = append(own, d)
		} else {
			others = append(others, d)
		}
	}
	// The command may have deleted a file that someone else had only just made.
	for _, abs := range log.Interrupted() {
		name := c.tree.name(abs)
		if listed[name] || c.find(name) != nil || filepath.IsAbs(name) || checkpoint.InGitFolder(name) || c.lister.skips(name, false) {
			continue
		}
		if writelog.Stat(abs) == nil {
			own = append(own, &difference{old: entry{name: name}})
		}
	}
	c.covered = own
	c.uncovered = slices.DeleteFunc(c.uncovered, func(d *difference) bool { return !log.Wrote(c.tree.absolute(d.old.name)) })
	return others
}

// changes turns the loaded differences into changes, each without what others did to the same file.
func (c *comparison) changes(log *writelog.Log, later []laterCard) changeset.Set {
	// joined holds the inodes of files that were hard-linked over an identical file. That name
	// has no change to undo, so it must keep its content when the file's other names are
	// restored.
	joined := map[uint64]bool{}
	for _, d := range c.covered {
		switch {
		case log == nil:
			d.uncertain = c.tree.SandboxDir == ""
			c.applyLaterCards(d, later, true)
		case !c.excludeOtherWriters(d, c.history(d, log)):
			c.applyLaterCards(d, later, false)
		}
		if d.relinked() && changeset.Identical(d.before, d.after) {
			joined[d.now.Inode] = true
		}
	}
	var changes changeset.Set
	for _, d := range c.covered {
		for _, change := range changeset.Transition(d.old.name, d.before, d.after) {
			change.Uncertain = d.uncertain
			change.Relinked = d.relinked() || joined[d.now.Inode]
			changes = append(changes, change)
		}
	}
	changes = c.withoutGitHousekeeping(changes)
	slices.SortStableFunc(changes, func(a, b changeset.Change) int {
		return cmp.Or(cmp.Compare(displayOrder(a.Path), displayOrder(b.Path)), strings.Compare(a.Path, b.Path))
	})
	return changes
}

// displayOrder puts git's hooks and config first, since they decide what runs at the user's
// next commit, and the rest of git's files last.
func displayOrder(name string) int {
	inGit := checkpoint.InGitFolder(name) || filepath.IsAbs(name)
	switch {
	case !inGit:
		return 1
	case checkpoint.IsGitSetting(name):
		return 0
	}
	return 2
}

// history returns what the log says of a file, under this name or another of its hard links.
func (c *comparison) history(d *difference, log *writelog.Log) writelog.History {
	history := log.History(c.tree.absolute(d.old.name))
	found, _ := log.WroteInode(d.old.stamp.Inode)
	if found != nil && d.old.stamp.HardLinked {
		history.Interruptions = slices.Concat([]writelog.Interruption{{To: found}}, history.Interruptions)
	}
	return history
}

// excludeOtherWriters removes the changes of other programs from the difference of a file that
// the command also wrote, and reports whether there were any. If they cannot be separated, it
// marks the difference as uncertain.
func (c *comparison) excludeOtherWriters(d *difference, history writelog.History) bool {
	for _, interruption := range history.Interruptions {
		to, known := interruption.To.File()
		from := d.before
		if interruption.From != nil && known {
			from, known = interruption.From.File()
		}
		if !known {
			d.uncertain = true
			continue
		}
		merged, err := changeset.MergeStates(from, d.before, to, c.tree.Guard.MaxBytes)
		if err != nil {
			d.uncertain = true
			continue
		}
		d.before = merged
	}
	if history.Left == nil || history.Left.Describes(c.tree.absolute(d.old.name)) {
		return len(history.Interruptions) > 0
	}
	left, known := history.Left.File()
	if known {
		d.after = left
	}
	d.uncertain = d.uncertain || !known
	return true
}

// laterCard is a card that was checkpointed after the baseline was taken.
type laterCard struct {
	command bool
	files   map[string]changeset.Change
	git     changeset.Set
}

func (b *Baseline) laterCards(ctx context.Context) ([]laterCard, error) {
	space := b.tree.Space
	cards, err := space.Checkpoints(ctx, b.tree.Name, b.pin.Sequence, 0)
	if err != nil {
		return nil, err
	}
	var later []laterCard
	for _, card := range slices.Backward(cards) {
		changes, err := space.Changes(ctx, card.ID, store.Checkpointed)
		if err != nil {
			return nil, err
		}
		next := laterCard{command: card.Plan.Runs(), files: map[string]changeset.Change{}}
		for _, c := range changes.Flatten() {
			next.files[c.Path] = c
		}
		next.git, err = space.Changes(ctx, card.ID, store.GitState)
		if err != nil {
			return nil, err
		}
		later = append(later, next)
	}
	return later, nil
}

// applyLaterCards merges into d.before the saves and cards that Kazma has applied since the
// baseline, so that they do not count as the owner's changes. Unless all is set, it skips
// commands, whose changes may be older than the baseline or may be the owner's own.
func (c *comparison) applyLaterCards(d *difference, later []laterCard, all bool) {
	for _, card := range later {
		change, found := card.files[d.old.name]
		if found && (all || !card.command && !change.Uncertain) {
			d.before = changeset.MergeLater(d.before, change, c.tree.Guard.MaxBytes)
		}
	}
}

// movedAndLost divides the uncovered differences into those that are only moves, and the names
// of the rest. A move can be undone only if the command also has a checkpoint.
func (c *comparison) movedAndLost(log *writelog.Log, checkpointed bool) (moved changeset.Set, lost []string) {
	vacated := map[uint64]*difference{}
	for _, d := range c.uncovered {
		if checkpointed && !d.now.Exists() {
			vacated[d.old.stamp.Inode] = d
		}
	}
	named := map[string]bool{}
	for _, d := range c.uncovered {
		from := vacated[d.now.Inode]
		if from == nil || d.old.stamp.Exists() || from.old.stamp.Mode != d.now.Mode || from.old.stamp.Modified != d.now.Modified {
			continue
		}
		file := &changeset.File{Mode: d.now.Mode}
		moved = append(moved, changeset.Change{Path: d.old.name, From: from.old.name, Before: file, After: file})
		named[d.old.name] = true
		named[from.old.name] = true
	}
	name := func(e entry) {
		if !named[e.name] {
			named[e.name] = true
			lost = append(lost, e.label())
		}
	}
	for _, d := range c.uncovered {
		name(entry{name: d.old.name, stamp: cmp.Or(d.now, d.old.stamp)})
	}
	// A change deep in a folder does not show in that folder's stamp.
	for i := 0; log != nil && i < len(c.entries); i++ {
		if e := c.entries[i]; e.role == skipped && log.Wrote(c.tree.absolute(e.name)) {
			name(e)
		}
	}
	if c.gitDir != "" {
		if _, err := os.Lstat(filepath.Join(c.gitDir, "objects")); err != nil {
			lost = append(lost, "the repository's history in "+c.tree.name(c.gitDir))
		}
	}
	if log != nil {
		lost = append(lost, log.Outside...)
	}
	slices.Sort(lost)
	return moved, slices.Compact(lost)
}
