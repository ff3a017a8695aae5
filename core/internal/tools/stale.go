package tools

import (
	"bytes"
	"context"
	"fmt"

	"kazma/core/changeset"
	"kazma/core/internal/approval"
	"kazma/core/internal/reads"
	"kazma/core/patch"
)

// This file keeps an agent's whole-file write from taking back what others changed after it read the file.

// knownVersion is the version of a file that an agent knows.
type knownVersion struct {
	// version is "" if the agent has neither read nor written the file.
	version string
	// found says that the version's bytes are still available, in data.
	data  []byte
	found bool
}

// lastKnown returns the version of a file that the agent knows, and whether the file has changed
// since.
func (r *Registry) lastKnown(ctx context.Context, versions *reads.Versions, name string, now *changeset.File) (known knownVersion, stale bool, err error) {
	known.version, err = versions.Known(ctx, r.space, name)
	if err != nil || known.version == "" || known.version == reads.VersionOf(now) {
		return known, false, err
	}
	known.data, known.found = versions.Content(ctx, r.space, known.version)
	return known, true, nil
}

// LineRange is a range of lines, counted from 1, with both ends included. A Last of 0 is the end of the file.
type LineRange struct{ First, Last int }

// NoteRead records that a caller was shown some lines of a file, which is nil if it does not exist.
// What has changed in the other lines since it last read them still counts as unknown to it.
func (r *Registry) NoteRead(ctx context.Context, caller approval.Caller, name string, file *changeset.File, shown ...LineRange) error {
	if caller.Reads == nil {
		return nil
	}
	known, stale, err := r.lastKnown(ctx, caller.Reads, name, file)
	whole := len(shown) == 1 && shown[0].First <= 1 && shown[0].Last == 0
	switch {
	case err != nil:
		return err
	case !stale || whole || file == nil || known.version == reads.Absent:
		caller.Reads.RecordRead(name, file)
	case known.found:
		caller.Reads.RecordRead(name, &changeset.File{Data: applyShownChanges(known.data, file.Data, shown)})
	}
	return nil
}

// applyShownChanges brings an earlier version of a file up to date, but only in the lines that the
// agent was shown.
func applyShownChanges(earlier, now []byte, shown []LineRange) []byte {
	if patch.IsBinary(earlier) {
		return now
	}
	was, _ := patch.Decode(earlier)
	is, encoding := patch.Decode(now)
	lines := bytes.SplitAfter(is, []byte("\n"))
	isShown := func(number int) bool {
		for _, span := range shown {
			if number >= span.First && (span.Last == 0 || number <= span.Last) {
				return true
			}
		}
		return false
	}
	var text []byte
	next := 1 // the line of now that comes next
	for _, hunk := range patch.Diff(was, is) {
		for ; next < hunk.NewStart; next++ {
			text = append(text, lines[next-1]...)
		}
		// A removed line is known to be gone if what stands in its place was shown.
		place := next
		for _, line := range hunk.Lines {
			switch line.Kind {
			case patch.Context:
				text = append(text, line.Text...)
				next++
				place = next
			case patch.Added:
				if isShown(next) {
					text = append(text, line.Text...)
				}
				next++
			case patch.Removed:
				if !isShown(place) {
					text = append(text, line.Text...)
				}
			}
		}
	}
	return encoding.Encode(append(text, bytes.Join(lines[next-1:], nil)...))
}

// keepLaterEdits merges each file that was written whole with what changed after
// the agent read it, and works out what the agent will know afterwards.
// It returns the name of a file that this left with nothing to change, if any.
func (d *draft) keepLaterEdits() (emptied string, err error) {
	if d.caller.Reads == nil {
		return "", nil
	}
	for _, p := range d.order {
		if !p.whole && changeset.Same(p.before, p.after) || p.after != nil && !p.after.IsRegular() || p.before != nil && !p.before.IsRegular() {
			continue
		}
		source := p
		if p.origin != nil && !p.whole {
			source = p.origin
		}
		known, stale, err := d.lastKnown(d.ctx, d.caller.Reads, source.Name, source.before)
		if err != nil {
			return "", err
		}
		if known.version == "" && p.readElsewhere {
			continue
		}
		d.intended[p.Name] = p.after
		switch {
		case !stale || p.whole && changeset.Same(p.before, p.after):
		case p.after == nil:
			p.notes = append(p.notes, "it has changed since the agent read it")
		case p.whole:
			if err := d.mergeWrite(p, known); err != nil {
				return "", &fileError{p.Name, err}
			}
			if changeset.Same(p.before, p.after) {
				emptied = p.Name
			}
		case source.before != nil && known.version != reads.Absent:
			d.followPatch(p, source.before, known)
		}
	}
	return emptied, nil
}

// mergeWrite makes, in the file as it is now, the change from what the agent knew to what it wrote.
func (d *draft) mergeWrite(p *draftFile, known knownVersion) error {
	const remedy = "read it again, and redo your change on what it holds now"
	switch {
	case p.before == nil:
		d.caller.Reads.RecordRead(p.Name, nil) // this error tells it
		return fmt.Errorf("%s has been deleted or moved since you last read or wrote it, so nothing was proposed; if it should be made anew, repeat the call", p.Name)
	case known.version == reads.Absent:
		return fmt.Errorf("%s has been created since you last looked, so nothing was proposed; %s", p.Name, remedy)
	case !known.found:
		return fmt.Errorf("%s has changed since you last read or wrote it, so nothing was proposed; read all of it again, or change a part of it with a patch", p.Name)
	}
	merged, err := patch.Merge(known.data, p.before.Data, p.after.Data)
	if err != nil {
		return fmt.Errorf("%s has changed since you last read or wrote it (%w), so nothing was proposed; %s", p.Name, err, remedy)
	}
	if !bytes.Equal(merged, p.after.Data) {
		p.after = &changeset.File{Mode: p.after.Mode, Data: merged}
		p.notes = append(p.notes, "merged with changes made since the agent last read or wrote it, which are kept")
	}
	return nil
}

// followPatch applies a patch to the version that the agent knows as well. If it does not apply there,
// the known version stays as it is, and a later whole-file write is merged against it.
func (d *draft) followPatch(p *draftFile, patched *changeset.File, known knownVersion) {
	delete(d.intended, p.Name)
	if !known.found {
		return
	}
	if data, err := patch.Merge(patched.Data, known.data, p.after.Data); err == nil {
		d.intended[p.Name] = &changeset.File{Data: data}
	}
}
