package tools

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/internal/approval"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/remedy"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

var errNoChange = errors.New("this would change nothing: the files are already that way")

// draft is the workspace as a call would leave it. Edits pile up here in
// memory, each seeing the ones before, and become one plan.
type draft struct {
	*call
	files map[string]*draftFile
	order []*draftFile
	// byFoldedName holds the draft files under their folded names.
	byFoldedName map[string]workspace.Target
	bytes        int64
	// produced adds up the size of the file after each edit.
	produced int64
	// byContent says that git would have refused one of the diffs.
	byContent bool
	// summary, if set, is that of the plan.
	summary string
	// opened, unless nil, gets each file as it was when the current call first opened it.
	opened map[*draftFile]draftFile
}

// draftFile is one path of a draft.
type draftFile struct {
	workspace.Target
	before, after *changeset.File
	// origin is the path from which the file was moved here.
	origin *draftFile
	notes  []string
	// secret is set if the caller may not read the file. Patching it is refused too, since the error of a
	// failed patch quotes the file.
	secret error
	// whole says that the call gave all of the file's text, which may rest on an old read.
	whole bool
	// readElsewhere says that the agent can read the file without Kazma, so Kazma cannot tell which
	// version it has seen.
	readElsewhere bool
}

func (c *call) draft() *draft {
	return &draft{call: c, files: map[string]*draftFile{}, byFoldedName: map[string]workspace.Target{}}
}

// file opens a path in the draft, following a symbolic link.
func (d *draft) file(name string) (*draftFile, error) { return d.open(name, d.guard.Resolve) }

// entry opens a path in the draft without following a symbolic link at its end.
func (d *draft) entry(name string) (*draftFile, error) { return d.open(name, d.guard.ResolveLink) }

func (d *draft) open(name string, resolve func(string, workspace.Mode) (workspace.Target, error)) (*draftFile, error) {
	if name == "" {
		return nil, errors.New("the path is empty; give one relative to the workspace root")
	}
	if err := d.guard.CheckDepth(name); err != nil {
		return nil, err
	}
	// A link that this draft has removed no longer leads anywhere.
	for part := path.Clean(name); part != path.Dir(part); part = path.Dir(part) {
		if p := d.files[part]; p != nil && p.before.IsLink() && !p.after.IsLink() {
			resolve = d.guard.Exact
		}
	}
	target, err := resolve(name, workspace.Write)
	if err != nil {
		return nil, err
	}
	if target.Rel == "." {
		return nil, fmt.Errorf("%s is the top of the workspace or of a grant; name something inside it", name)
	}
	return d.load(target)
}

func (d *draft) load(target workspace.Target) (*draftFile, error) {
	if p := d.files[target.Name]; p != nil {
		d.noteOpened(p)
		return p, nil
	}
	file, err := d.guard.Load(target)
	if err != nil {
		return nil, err
	}
	if err := d.refuseSecondName(target); err != nil {
		return nil, err
	}
	// The exact count is known only at the end, and a moved file takes two paths, so this is only a rough
	// bound.
	if limit := d.config.Limits.CardFiles; int64(len(d.files)) > 4*limit {
		return nil, tooManyFiles(limit)
	}
	d.bytes += int64(len(file.Content()))
	if d.bytes > d.config.Limits.CheckpointBytes && len(d.files) > 0 {
		return nil, config.TooLarge("what this would have to checkpoint", "checkpoint_bytes", d.config.Limits.CheckpointBytes)
	}
	p := &draftFile{Target: target, before: file, after: file}
	if file.IsRegular() {
		p.secret = d.checkSecret(target.Name, target.Abs)
	}
	d.files[target.Name], d.order = p, append(d.order, p)
	d.noteOpened(p)
	return p, nil
}

// refuseSecondName refuses a second spelling of a file that the draft has already, since one write
// would undo the other. The disks of macOS and Windows treat names that differ only in case as the
// same.
func (d *draft) refuseSecondName(target workspace.Target) error {
	folded := workspace.Fold(target.Name)
	first, seen := d.byFoldedName[folded]
	if !seen {
		d.byFoldedName[folded] = target
		return nil
	}
	one, _ := first.Stat() // both have just been loaded
	other, _ := target.Stat()
	if one != nil && other != nil && os.SameFile(one, other) {
		return fmt.Errorf("%s and %s are one file on this disk; spell it one way, or to change how it is spelled, move it to a third name first", first.Name, target.Name)
	}
	return nil
}

func tooManyFiles(limit int64) error {
	return fmt.Errorf("%w; split the change into several cards", config.TooMany("this card", "card_files", limit, "files"))
}

// text returns the content of a draft file that must be an existing regular file, and that the caller may read.
func (p *draftFile) text() ([]byte, error) {
	if p.secret != nil {
		return nil, p.secret
	}
	return p.content()
}

// content is like text, but also returns a secret file. Use it only where the result tells the caller
// nothing about the content.
func (p *draftFile) content() ([]byte, error) {
	switch {
	case p.after == nil && strings.HasSuffix(strings.TrimRight(p.Name, "0123456789"), ":"):
		return nil, fmt.Errorf("%s: %w; give the path without a line number", p.Name, fs.ErrNotExist)
	case p.after == nil:
		return nil, &remedy.Error{
			Cause:  fmt.Errorf("%s: %w", p.Name, fs.ErrNotExist),
			Person: "; check the path, or create the file first",
			Model:  "; check the path, or create the file with file_write",
		}
	case !p.after.Mode.IsRegular():
		return nil, fmt.Errorf("%s is a folder; name a file", p.Name)
	}
	return p.after.Data, nil
}

// set gives a draft file new content, and keeps its mode.
func (d *draft) set(p *draftFile, data []byte) {
	mode := 0o666 &^ d.guard.Umask
	if p.after != nil {
		mode = p.after.Mode
	}
	p.after = &changeset.File{Mode: mode, Data: data}
	d.produced += int64(len(data))
}

func (p *draftFile) moveTo(to *draftFile) {
	to.after, to.origin = p.after, p.origin
	if p.origin == nil {
		to.origin = p
	}
	p.after, p.origin = nil, nil
}

// walk visits a draft file and, if it is a folder, all that is in it, parents first.
func (d *draft) walk(p *draftFile, visit func(*draftFile) error) error {
	folder := p.after.IsFolder()
	if err := visit(p); err != nil || !folder {
		return err
	}
	entries, err := p.Entries()
	for _, entry := range entries {
		var child *draftFile
		child, err = d.entry(p.Child(entry.Name()).Name)
		if err == nil {
			err = d.walk(child, visit)
		}
		if err != nil {
			break
		}
	}
	return err
}

// removeEmptyParents removes the folders above a draft file once they hold nothing, as git does.
// Whether they do is decided when the card is applied.
func (d *draft) removeEmptyParents(p *draftFile) error {
	for dir, _ := p.Parent(); dir.Rel != "."; dir, _ = dir.Parent() {
		parent, err := d.load(dir)
		if err != nil {
			return err
		}
		if parent.after.IsFolder() {
			parent.after = nil
		}
	}
	return nil
}

// changes returns the draft's changes, a moved file as one.
func (d *draft) changes() changeset.Set {
	moved := map[*draftFile]bool{}
	isMove := func(p *draftFile) bool {
		return p.origin != nil && p.origin.before != nil && p.origin.after == nil && p.before == nil && p.after != nil && !p.after.IsFolder()
	}
	for _, p := range d.order {
		if isMove(p) {
			moved[p.origin] = true
		}
	}
	var changes changeset.Set
	for _, p := range d.order {
		if isMove(p) {
			changes = append(changes, changeset.Change{Path: p.Name, From: p.origin.Name, Before: p.origin.before, After: p.after})
		} else if !moved[p] {
			changes = append(changes, changeset.Transition(p.Name, p.before, p.after)...)
		}
	}
	return changes
}

// plan turns the draft into a plan. It fails if accepting that plan right now would fail.
func (d *draft) plan() (approval.Plan, error) {
	emptied, err := d.keepLaterEdits()
	if err != nil {
		return approval.Plan{}, err
	}
	plan := approval.Plan{Kind: store.PlanChanges, Changes: d.changes(), Notes: map[string][]string{}}
	paths := plan.Changes.Paths()
	if len(paths) == 0 && emptied != "" {
		return plan, fmt.Errorf("%s has changed since you last read or wrote it, and this would only take that back, so nothing was proposed; read it again first", emptied)
	}
	if len(paths) == 0 {
		return plan, errNoChange
	}
	if limit := d.config.Limits.CardFiles; int64(len(paths)) > limit {
		return plan, tooManyFiles(limit)
	}
	reshapes := false
	for _, c := range plan.Changes {
		if limit := d.config.Limits.FileBytes; int64(len(c.After.Content())) > limit {
			return plan, &fileError{c.Path, config.TooLarge(c.Path, "file_bytes", limit)}
		}
		if err := approval.CheckWritable(d.guard, c); err != nil {
			return plan, &fileError{c.Path, err}
		}
		if notes := d.files[c.Path].notes; len(notes) > 0 {
			plan.Notes[c.Path] = notes
		}
		reshapes = reshapes || c.Before == nil || c.From != ""
	}
	if reshapes {
		if err := d.refuseHiddenReplacement(plan.Changes); err != nil {
			return plan, err
		}
		if conflicts := checkpoint.Rebase(d.guard, plan.Changes).Conflicts; len(conflicts) > 0 {
			return plan, conflicts
		}
	}
	plan.Summary = cmp.Or(d.summary, plan.Changes.Summary())
	return plan, nil
}
