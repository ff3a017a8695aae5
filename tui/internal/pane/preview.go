package pane

import (
	"time"

	"kazma/core/visible"
	"kazma/tui/diffview"
)

// MinViewTime is how long a card must have been in view before a key can decide it.
const MinViewTime = 300 * time.Millisecond

// Preview is the large view of what a pane has selected.
type Preview struct {
	Diff  *diffview.Model
	Title string
	// Bar, if set, returns styled lines that stay in view below the diff.
	Bar func(width int) []string

	env           *Env
	width, height int
	bar           []string
	since         time.Time
}

// NewPreview returns an empty preview.
func NewPreview(e *Env) *Preview { return &Preview{Diff: diffview.New(e.Theme), env: e} }

// Heading returns the title, styled to fit a frame whose inside is width wide.
func (s *Preview) Heading(width int) string {
	return s.env.Theme.Strong.Render(s.env.Theme.Tail(visible.Line(s.Title), width-2))
}

// SetSize shares a size between the bar and the diff. It is called after every message, since the bar changes.
func (s *Preview) SetSize(width, height int) {
	s.width = max(width, 0)
	s.height = max(height, 0)
	s.bar = nil
	if s.Bar != nil && s.height > 3 {
		lines := s.Bar(s.width)
		s.bar = append([]string{Rule(s.env.Theme, "", s.width)}, s.env.Theme.Block(lines, s.width, min(len(lines), s.height/2))...)
	}
	s.env.Cmd(s.Diff.SetSize(s.width, s.height-len(s.bar)))
}

// View returns the rows of the preview.
func (s *Preview) View() []string { return append(s.Diff.View(), s.bar...) }

// MarkVisible says that the preview is on the screen, and whether an overlay covers it.
func (s *Preview) MarkVisible(covered bool) {
	switch {
	case s.width < 12 || s.height < 1 || covered && !s.Seen():
		s.MarkUnseen()
	case s.since.IsZero():
		s.since = s.env.Now
		if s.Bar != nil {
			s.env.After(MinViewTime, func() {}) // the bar may say so
		}
	}
}

// MarkUnseen says that the preview now holds something that the user has yet to see.
func (s *Preview) MarkUnseen() { s.since = time.Time{} }

// Seen reports whether the preview had been in view long enough to be read when the message in hand arrived.
func (s *Preview) Seen() bool { return !s.since.IsZero() && s.env.Now.Sub(s.since) >= MinViewTime }
