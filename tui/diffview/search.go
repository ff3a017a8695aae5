package diffview

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"kazma/core/difflayout"
	"kazma/core/patch"
	"kazma/tui/internal/cells"
)

// query is text to search for. It matches either case unless it has a capital letter.
type query struct {
	text      string
	matchCase bool
	pattern   *regexp.Regexp // finds the matches to mark, in the lines that are in view
}

func (q query) matches(line string) bool {
	if !q.matchCase {
		line = strings.ToLower(line)
	}
	return q.text != "" && strings.Contains(line, q.text)
}

// SetQuery marks every match of a text, or none if it is empty.
func (m *Model) SetQuery(text string) {
	m.query = query{text: text, matchCase: strings.ToLower(text) != text}
	pattern := regexp.QuoteMeta(text)
	if !m.query.matchCase {
		pattern = "(?i)" + pattern
	}
	if text != "" {
		m.query.pattern, _ = regexp.Compile(pattern) // text that is not UTF-8 is searched for, but not marked
	}
}

// Query returns the text whose matches are marked.
func (m *Model) Query() string { return m.query.text }

// StepMatch goes to the next line that matches the query, or with -1 to the previous one, and wraps around at the ends. With 0 it stays
// on a line that matches. It searches paths, the page, hunks and unfolded lines, and reports whether there is a match.
func (m *Model) StepMatch(by int) bool {
	return !m.empty() && m.seek(cmp.Or(by, 1), by == 0, m.mayMatch, func(s *section, it item) bool {
		switch it.kind {
		case fileHeading:
			return m.query.matches(s.Path)
		case pageLine:
			return m.query.matches(s.versions[difflayout.New].line(int(it.index) + 1))
		case diffRow:
			row := s.rows[it.index]
			return row.Has[difflayout.New] && m.query.matches(s.text(row, difflayout.New)) ||
				row.Has[difflayout.Old] && row.Kind == difflayout.Changed && m.query.matches(s.text(row, difflayout.Old))
		}
		return false
	})
}

// mayMatch reports whether a section has to be laid out and searched.
func (m *Model) mayMatch(s *section) bool {
	if !s.collapsed() && (s.file < 0 || len(s.unfolded)+len(s.Insets) > 0) || m.query.matches(s.Path) {
		return true
	}
	return slices.ContainsFunc(s.Hunks, func(hunk patch.Hunk) bool {
		return slices.ContainsFunc(hunk.Lines, func(line patch.Line) bool { return m.query.matches(line.Text) })
	})
}

// markMatches adds the matches in the part of a line that a row shows.
func (m *Model) markMatches(row *cells.Row, line string) {
	if m.query.pattern == nil {
		return
	}
	from := min(max(row.Offset-len(m.query.text), 0), len(line))
	to := min(row.Offset+len(row.Text)+len(m.query.text), len(line))
	for _, match := range m.query.pattern.FindAllStringIndex(line[from:to], -1) {
		row.Spans = append(row.Spans, cells.Span{From: from + match[0], To: from + match[1], Style: m.theme.Match})
	}
}
