package editor

// SetAnnotations shows a note, such as blame, beside each line of an open file.
// Passing nil removes the notes, and so does an edit that adds or removes a line.
func (m *Model) SetAnnotations(path string, notes []string) {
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
