package terminal

import (
	"regexp"
	"slices"
	"strings"
)

// Snapshot is what a terminal held at one moment. It never changes.
//
// Its lines are as the program wrote them, however many rows each took. They are numbered from
// the start of the output, so a line keeps its number when earlier ones are dropped.
type Snapshot struct {
	// First is the number of the oldest line that is kept.
	First int
	// CursorLine and CursorColumn say where the cursor is. The column counts cells from the start of the line.
	CursorLine, CursorColumn int
	CursorShown              bool
	// FullScreen says that a program such as an editor has switched to the alternate screen.
	FullScreen bool

	// history and screen hold lines with the sequences that style them.
	history, screen []string
}

// End returns the number after that of the last line.
func (s *Snapshot) End() int { return s.Settled() + len(s.screen) }

// Settled returns the number of the first line that the program can still change.
func (s *Snapshot) Settled() int { return s.First + len(s.history) }

// Line returns the text and the styles of a line. A line that is not kept is empty.
func (s *Snapshot) Line(number int) (text string, spans []Span) {
	switch {
	case number < s.First || number >= s.End():
		return "", nil
	case number < s.Settled():
		return SplitColours(s.history[number-s.First])
	}
	return SplitColours(s.screen[number-s.Settled()])
}

const earlierOutputNote = "[… earlier output is left out …]\n"

// Tail returns the last lines as plain text, as many as fit into limit bytes. It marks a cut.
func (s *Snapshot) Tail(limit int) string {
	var lines []string
	number := s.End() - 1
	for ; number >= s.First && limit > 0; number-- {
		text, _ := s.Line(number)
		if len(text) >= limit && len(lines) > 0 {
			break
		}
		if text != "" || len(lines) > 0 {
			lines = append(lines, text+"\n")
			limit -= len(text) + 1
		}
	}
	if number >= 0 {
		lines = append(lines, earlierOutputNote)
	}
	slices.Reverse(lines)
	return strings.Join(lines, "")
}

// prompt matches the end of a line after which a program waits, and question a line that asks even if the cursor has left it.
var (
	prompt   = regexp.MustCompile(`[:?\]>]$`)
	question = regexp.MustCompile(`(?i)\?$|(passw|passphrase|\bpin\b).*:$`)
)

// Asking reports whether the program seems to wait for the user: it has drawn a whole screen, or its last line is a prompt.
func (s *Snapshot) Asking() bool {
	line := s.LastLine()
	return s.FullScreen || question.MatchString(line) || s.CursorShown && s.CursorColumn > 0 && prompt.MatchString(line)
}

// LastLine returns the text of the last line that is not blank.
func (s *Snapshot) LastLine() string {
	for number := s.End() - 1; number >= s.First; number-- {
		if line, _ := s.Line(number); strings.TrimSpace(line) != "" {
			return strings.TrimSpace(line)
		}
	}
	return ""
}
