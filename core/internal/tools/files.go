package tools

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"kazma/core/patch"
	"kazma/core/workspace"
)

type writeArgs struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

func fileWrite(d *draft, args writeArgs) error {
	return d.write(args, patch.Overwrite, true)
}

func fileAppend(d *draft, args writeArgs) error {
	return d.write(args, patch.Append, false)
}

func (d *draft) write(args writeArgs, combine func(content []byte, text string) ([]byte, error), whole bool) error {
	if err := d.checkSize(len(args.Content)); err != nil {
		return err
	}
	if strings.HasSuffix(args.Path, "/") {
		return fmt.Errorf("%s names a folder; name a file in it, and the folder is made with it", args.Path)
	}
	p, err := d.file(args.Path)
	if err != nil {
		return err
	}
	data := []byte(args.Content)
	if p.after != nil {
		data, err = p.content()
		if err != nil {
			return err
		}
		data, err = combine(data, args.Content)
		if err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	d.set(p, data)
	p.whole = p.whole || whole
	return nil
}

type deleteArgs struct {
	Path string `json:"path"`
}

func fileDelete(d *draft, args deleteArgs) error {
	top, err := d.existing(args.Path)
	if err != nil {
		return err
	}
	d.summary = "Delete " + top.Name
	return d.remove(top)
}

func (d *draft) remove(top *draftFile) error {
	return d.walk(top, func(p *draftFile) error {
		p.after = nil
		return nil
	})
}

func (d *draft) existing(name string) (*draftFile, error) {
	p, err := d.entry(d.guard.OnDisk(name))
	if err == nil && d.restsOnEarlierEdits(p) {
		return nil, errNeedsOwnCard
	}
	if err == nil && p.after == nil {
		err = fmt.Errorf("%s: %w; check the path, which is relative to the workspace root", p.Name, fs.ErrNotExist)
	}
	return p, err
}

type moveArgs struct {
	From string `json:"from"`
	To   string `json:"to" jsonschema:"the whole new path"`
}

func fileMove(d *draft, args moveArgs) error {
	from, err := d.existing(args.From)
	if err != nil {
		return err
	}
	if strings.HasSuffix(args.To, "/") && !from.after.IsFolder() {
		args.To += path.Base(from.Name)
	}
	if err := checkNewName(args.To); err != nil {
		return err
	}
	to, err := d.entry(args.To)
	switch {
	case err != nil:
		return err
	case to.after != nil:
		return fmt.Errorf("%s already exists; give the whole new path, or delete what is there first", to.Name)
	case from.after.IsFolder() && workspace.Within(from.Abs, to.Abs):
		return fmt.Errorf("%s cannot move into itself; name a place outside it", from.Name)
	}
	d.summary = "Move " + from.Name + " → " + to.Name
	return d.walk(from, func(p *draftFile) error {
		place, err := d.entry(to.Name + strings.TrimPrefix(p.Name, from.Name))
		if err != nil {
			return err
		}
		if p.secret != nil && !d.vault.HasSecretName(place.Abs) {
			return p.secret // under its new name, anyone could read it
		}
		p.moveTo(place)
		return nil
	})
}
