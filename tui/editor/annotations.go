package editor

import "kazma/tui/internal/pane"

// SetAnnotations shows a note, such as blame, beside each line of an open file.
// Passing nil removes the notes, and so does an edit that adds or removes a line.
func (m *Model) SetAnnotations(path string, notes []pane.Annotation) {
	if d := m.file(path); d != nil {
		d.annotations = notes
		m.reveal(false)
	}
}

// Annotated reports whether an open file has annotations.
func (m *Model) Annotated(path string) bool {
	d := m.file(path)
	return d != nil && d.annotations != nil
}

// annotationAt returns a line's annotation, which is empty if it has none.
func (d *Document) annotationAt(line int) pane.Annotation {
	if line < 0 || line >= len(d.annotations) {
		return pane.Annotation{}
	}
	return d.annotations[line]
}

// annotationBeside returns the text to show beside a line. In a run of lines with the same
// annotation, only the first that is in view shows it.
func (v *View) annotationBeside(line int) string {
	note := v.doc.annotationAt(line)
	if line > v.top.line && note == v.doc.annotationAt(line-1) {
		return ""
	}
	return note.Short
}
