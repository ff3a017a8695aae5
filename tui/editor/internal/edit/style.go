package edit

import (
	"strconv"
	"strings"

	"kazma/tui/internal/rope"
)

// Style is how new text is laid out.
type Style struct {
	// Indent is one level: a tab, or some spaces.
	Indent   string
	TabWidth int
	// Ending is the line ending to use while the text has none of its own.
	Ending string
	// TrimTrailing and FinalNewline turn on the two clean-ups that Tidy can make.
	TrimTrailing, FinalNewline bool
}

// guessStyle uses the most common indentation step in the first part of the text.
func guessStyle(t *rope.Text) Style {
	style := Style{Indent: "\t", TabWidth: 4, Ending: "\n"}
	var votes [9]int // by number of spaces; 0 is the tab
	previous := 0
	for line := range strings.Lines(t.Slice(0, 32<<10)) {
		text := strings.TrimLeft(line, " \t")
		if strings.TrimSpace(text) == "" {
			continue
		}
		depth := len(line) - len(text)
		if step := depth - previous; step > 0 && line[0] == '\t' {
			votes[0]++
		} else if step > 1 && step < len(votes) {
			votes[step]++
		}
		previous = depth
	}
	best := 0
	for spaces, n := range votes {
		if n > votes[best] {
			best = spaces
			style.Indent = strings.Repeat(" ", spaces)
		}
	}
	return style
}

// Configure overrides the style with .editorconfig properties.
func (s *Style) Configure(props map[string]string) {
	size := func(key string, fallback int) int {
		if n, err := strconv.Atoi(props[key]); err == nil && n >= 1 && n <= 16 {
			return n
		}
		return fallback
	}
	s.TabWidth = size("tab_width", size("indent_size", s.TabWidth))
	switch style := props["indent_style"]; {
	case style == "tab":
		s.Indent = "\t"
	case s.Indent != "\t":
		s.Indent = strings.Repeat(" ", size("indent_size", len(s.Indent)))
	case style == "space":
		s.Indent = strings.Repeat(" ", size("indent_size", s.TabWidth))
	}
	if props["end_of_line"] == "crlf" {
		s.Ending = "\r\n"
	}
	s.TrimTrailing = props["trim_trailing_whitespace"] == "true"
	s.FinalNewline = props["insert_final_newline"] == "true"
}

// Ending returns the line ending to use at the cursor, which is that of the nearest line that has one.
func (cur *Cursor) Ending() string {
	if cur.text.Lines() == 1 {
		return cur.Style.Ending
	}
	return cur.text.Line(min(cur.text.LineOf(cur.sel.Head), cur.text.Lines()-2)).Ending()
}

// Tidy trims trailing blanks and adds a final newline, if the style asks for
// that. It changes only lines that are not in the saved text.
func (b *Buffer) Tidy(saved *rope.Text) {
	var changes []Change
	if b.Style.TrimTrailing {
		untouched := map[string]bool{}
		for _, line := range lines(saved, 0, saved.Len()) {
			if strings.TrimRightFunc(line, isBlank) != line {
				untouched[line] = true
			}
		}
		for start, line := range lines(b.text, 0, b.text.Len()) {
			if kept := strings.TrimRightFunc(line, isBlank); kept != line && !untouched[line] {
				changes = append(changes, Change{start + len(kept), start + len(line), ""})
			}
		}
	}
	cur := b.firstCursor()
	after := cur.sel.mapped(changes...) // the cursor stays in front of an added final newline
	end := b.text.Len()
	if last := b.text.LineAt(end).String(); b.Style.FinalNewline && strings.TrimSpace(last) != "" && last != saved.LineAt(saved.Len()).String() {
		changes = append(changes, Change{end, end, cur.Ending()})
	}
	cur.commit(standalone, after, changes...)
}
