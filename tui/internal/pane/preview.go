package pane

import (
	"time"

	"kazma/core/visible"
	"kazma/tui/diffview"
)

// MinViewTime is how long a card must have been in view before a key can decide it.
const MinViewTime = 300 * time.Millisecond

// Preview shows what a pane has selected, usually as a diff. It also tracks how long that has been visible.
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

// SetSize divides the height between the diff and the bar. It is called
// after every message, because the bar's text can change, and other lines may need colours.
func (s *Preview) SetSize(width, height int) {
	s.width = max(width, 0)
	s.height = max(height, 0)
	s.bar = nil
	if s.Bar != nil && s.height > 3 {
		if lines := s.Bar(s.width); len(lines) > 0 {
			s.bar = append([]string{Rule(s.env.Theme, "", s.width)}, s.env.Theme.Block(lines, s.width, min(len(lines), s.height/2))...)
		}
	}
	s.Diff.SetSize(s.width, s.height-len(s.bar))
	s.env.Cmd(s.Diff.Colour())
}

// View returns the rows of the preview.
func (s *Preview) View() []string { return append(s.Diff.View(), s.bar...) }

// MarkVisible records that the preview is on the screen. While an overlay covers
// it, a preview that has not been seen yet does not count as visible.
func (s *Preview) MarkVisible(covered bool) {
	switch {
	case s.width < 12 || s.height < 1 || covered && !s.Seen():
		s.MarkUnseen()
	case s.since.IsZero():
		s.since = s.env.Now
		if s.Bar != nil {
			s.env.After(MinViewTime, func() {}) // redraw then, because the bar changes once the preview has been seen
		}
	}
}

// MarkUnseen restarts the viewing time. Call it when the preview gets content that the user has not seen.
func (s *Preview) MarkUnseen() { s.since = time.Time{} }

// Seen reports whether the preview had been visible for MinViewTime when the current message arrived.
func (s *Preview) Seen() bool { return !s.since.IsZero() && s.env.Now.Sub(s.since) >= MinViewTime }
