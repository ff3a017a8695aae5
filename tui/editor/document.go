package editor

import (
	"path"
	"time"

	"kazma/core/conflict"
	"kazma/core/patch"
	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/highlight"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/rope"
)

// Document is a file, or a scratch text, that is open in the editor. It holds
// all that does not depend on where the user is looking; the rest is in View.
type Document struct {
	// Buffer is the text and its undo history.
	*edit.Buffer
	// path is the file's path, or the title of a scratch text.
	path     string
	encoding patch.Encoding
	// scratch is nil for a file.
	scratch *pane.Scratch

	disk          diskState
	draft         draftState
	git           gitBase
	syntax        syntaxColours
	diagnostics   diagnostics
	annotations   []pane.Annotation
	conflictCache conflictCache

	// views is empty once the document has been closed.
	views []*View
}

// neverSaved is a saved state that no undo history reaches, so the document counts as dirty.
const neverSaved = -1

// diskState is what the editor knows about a document's file on disk.
type diskState struct {
	// base is the file as it was last read or written, or nil if it did not exist.
	base []byte
	// savedState is the buffer's State at which the text equals base.
	savedState int
	// conflict is set while the file has a change that cannot be merged with the unsaved edits.
	conflict bool
	// deleted is set while the file is missing. Base is kept for a merge in case the file comes back.
	deleted bool
	// merges counts how often text from the disk or from a draft was merged into the buffer.
	merges int
	// opened is when the file was opened. Moves made before then concern an earlier file at the same path.
	opened time.Time
}

// inSync records that the file held base when the buffer was in savedState.
func (s *diskState) inSync(base []byte, savedState int) {
	s.base = base
	s.savedState = savedState
	s.conflict = false
	s.deleted = false
}

// syntaxColours is a document's language and the colours of its text.
type syntaxColours struct {
	language highlight.Language
	colours  *highlight.Cache
}

func syntaxFor(path string) syntaxColours {
	language := highlight.Detect(path)
	return syntaxColours{language, highlight.NewCache(language)}
}

// decode returns a file's text. The text shares memory with raw, so that a
// large file is not held twice, and raw must not be changed afterwards.
func decode(raw []byte) (*rope.Text, patch.Encoding) {
	text, encoding := patch.Decode(raw)
	return rope.Share(text), encoding
}

func newDocument(path string, raw []byte) *Document {
	text, encoding := decode(raw)
	d := &Document{
		Buffer: edit.New(text), path: path, encoding: encoding, syntax: syntaxFor(path),
		disk:  diskState{base: raw, opened: time.Now()},
		draft: draftState{outdated: true},
	}
	d.conflictCache.possible = conflict.MayHave(raw) || text.Len() != len(raw) // UTF-16 hides the markers in the raw bytes
	d.OnChange = d.track
	return d
}

func (d *Document) dirty() bool  { return d.State() != d.disk.savedState }
func (d *Document) isOpen() bool { return len(d.views) > 0 }

// name returns the label of the document's tab.
func (d *Document) name() string {
	if d.scratch != nil {
		return d.path
	}
	return path.Base(d.path)
}

// snapshot is a document's text at one moment. It is safe to read in the background.
type snapshot struct {
	text     *rope.Text
	encoding patch.Encoding
}

func (d *Document) snapshot() snapshot { return snapshot{d.Text(), d.encoding} }

// encoded returns the bytes that saving would write.
func (s snapshot) encoded() []byte { return s.encoding.Encode(s.text.Bytes()) }

func placeOf(t *rope.Text, offset int) highlight.Place {
	line := t.LineOf(offset)
	return highlight.Place{Line: line, Col: offset - t.LineStart(line)}
}

// quoted reports whether an offset is in a string or comment.
func (d *Document) quoted(offset int) bool { return d.syntax.colours.Quoted(placeOf(d.Text(), offset)) }

// lineShift says on which line a change ended before it was made, and on which it ends now.
type lineShift struct{ oldEnd, newEnd int }

// apply returns the number that a line has after the change.
func (s lineShift) apply(line int) int {
	if line > s.oldEnd {
		return line + s.newEnd - s.oldEnd
	}
	return min(line, s.newEnd)
}

// track updates everything that refers to positions in the text, after a change to the text.
func (d *Document) track(before *rope.Text, c edit.Change) {
	start := placeOf(before, c.From)
	oldEnd := placeOf(before, c.To)
	newEnd := placeOf(d.Text(), c.From+len(c.Text))
	shift := lineShift{oldEnd.Line, newEnd.Line}

	d.draft.outdated = true
	d.syntax.colours.Edit(start, oldEnd, newEnd)
	d.git.track(shift)
	d.diagnostics.track(c)
	d.conflictCache.track(d.Text(), c)
	if newEnd.Line != oldEnd.Line {
		d.annotations = nil
	}
	for _, v := range d.views {
		v.track(c, shift)
		v.folds.track(start, oldEnd, shift)
	}
}
