package tools

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/parallel"
	"kazma/core/internal/remedy"
	"kazma/core/patch"
	"kazma/core/workspace"
)

// Git's modes for what is not a regular file.
const gitLink, gitSubmodule = 0o120000, 0o160000

func (d *draft) applyDiff(diff []byte, name string) error {
	clean, wide := patch.Resaved(diff)
	if clean == nil {
		return d.applyCommits(diff, name)
	}
	// Carriage returns in the patch count as content only if git would apply the whole patch.
	if trial := d.draft(); wide || trial.applyCommits(diff, name) != nil || trial.byContent {
		return d.applyCommits(clean, name)
	}
	known := len(d.order)
	err := d.applyCommits(diff, name)
	for _, p := range d.order[known:] {
		if p.before == nil && p.origin == nil && bytes.Contains(p.after.Content(), []byte("\r\n")) {
			p.notes = append(p.notes, "the patch was saved with CRLF endings, so this file gets them, as from git apply")
		}
	}
	return err
}

func (d *draft) applyCommits(diff []byte, name string) error {
	files, err := patch.Parse(diff, name)
	for len(files) > 0 && err == nil {
		n := 1
		for n < len(files) && files[n].Commit == files[0].Commit {
			n++
		}
		err = d.applyCommit(files[:n])
		files = files[n:]
	}
	return err
}

// applyCommit follows git: renames and copies take their sources as they were
// before the commit, and a path that it vacates is free for any of its files.
func (d *draft) applyCommit(files []patch.File) error {
	sources := make([]*draftFile, len(files))
	var leaving []*draftFile
	parallel.Each(len(files), func(i int) { files[i] = files[i].Resolve(d.exists) })
	for i, file := range files {
		if file.OldMode == gitSubmodule || file.NewMode == gitSubmodule {
			return fmt.Errorf("%s is a submodule, which a patch cannot change; leave it out, and use a git command for it", cmp.Or(file.NewPath, file.OldPath))
		}
		if file.Op == patch.Rename || file.Op == patch.Copy {
			from, err := d.entry(file.OldPath)
			if err != nil {
				return err
			}
			sources[i] = &draftFile{Target: from.Target, after: from.after, secret: from.secret}
			if file.Op == patch.Rename {
				sources[i].origin = cmp.Or(from.origin, from)
				leaving = append(leaving, from)
			}
		}
	}
	for _, p := range leaving {
		p.after, p.origin = nil, nil
		if err := d.removeEmptyParents(p); err != nil {
			return err
		}
	}
	// A deletion goes ahead of the other files, unless one of them writes its path first.
	written := map[string]bool{}
	var ahead, behind []int
	for i, file := range files {
		if file.Op == patch.Delete && !written[file.OldPath] {
			ahead = append(ahead, i)
		} else {
			behind = append(behind, i)
			written[file.NewPath] = true
		}
	}
	for _, i := range slices.Concat(ahead, behind) {
		if err := d.applyFile(files[i], sources[i]); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) exists(name string) bool {
	target, err := d.guard.ResolveLink(name, workspace.Read)
	if err != nil {
		return false
	}
	if p := d.files[target.Name]; p != nil {
		return p.after != nil
	}
	info, _ := target.Stat()
	return info != nil
}

// applyFile applies one file of a diff. Source is set for a rename or a copy.
func (d *draft) applyFile(file patch.File, source *draftFile) error {
	open := d.entry
	if file.Op == patch.Modify && file.OldMode != gitLink && file.NewMode != gitLink {
		open = d.file
	}
	p, err := open(cmp.Or(file.NewPath, file.OldPath))
	if err != nil {
		return err
	}
	if file.Op == patch.Modify || file.Op == patch.Delete {
		source = p
	} else if p.after != nil && !p.after.IsFolder() {
		return &remedy.Error{
			Cause:  fmt.Errorf("%s already exists, but the patch would create it", p.Name),
			Person: "; make the patch against that file, or move the file away",
			Model:  "; edit the file, or replace it with file_write",
		}
	}
	was := &changeset.File{Mode: 0o666 &^ d.guard.Umask}
	if source != nil {
		if _, err := source.text(); err != nil && !source.after.IsLink() {
			return err
		}
		was = source.after
	}
	result, err := file.Apply(was.Data)
	d.produced += int64(len(result.Data))
	if err != nil {
		return fmt.Errorf("%s: %w", p.Name, err)
	}
	p.notes = append(p.notes, result.Notes...)
	d.byContent = d.byContent || result.ByContent
	if file.Op == patch.Delete {
		p.after, p.origin = nil, nil
		return d.removeEmptyParents(p)
	}
	if source == nil { // also after the same patch has deleted it
		p.whole = true
	}
	p.after = (&changeset.File{Mode: d.mode(was.Mode, file), Data: result.Data})
	if source != nil {
		p.origin = source.origin
	}
	return nil
}

// mode applies a diff's change of mode. Git knows only whether a file is
// executable, so the other permissions stay the file's own.
func (d *draft) mode(was fs.FileMode, file patch.File) fs.FileMode {
	switch {
	case file.NewMode == gitLink:
		return fs.ModeSymlink
	case file.NewMode == 0 || file.NewMode == file.OldMode:
		return was
	case !was.IsRegular():
		was = 0o666 &^ d.guard.Umask
	}
	if file.NewMode&0o100 != 0 {
		return was | was&0o444>>2
	}
	return was &^ 0o111
}
