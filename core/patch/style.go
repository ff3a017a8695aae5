package patch

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// tabWidth is used only to compare indentations. One tab is one level, whatever its width.
const tabWidth = 4

// A style converts new lines from the indentation and quotes that the sender used to those of the file.
type style struct {
	sent, found        []string          // the same rows, as sent and as in the file
	indents            map[string]string // sent indentation to the file's
	sentUnit, fileUnit string            // one level of indentation
	useStraightQuotes  bool              // the sender used typographic quotes where the file has straight ones
}

func newStyle(sent, found, new []string, fileUnit string, midLine bool) style {
	st := style{sent: sent, found: found, indents: map[string]string{}}
	shifts := map[int]bool{}
	for i := len(sent) - 1; i >= 0; i-- {
		from, to := indentOf(sent[i]), indentOf(found[i])
		if i == 0 && (midLine || from == "" && len(st.indents) > 0) || from == sent[i] {
			continue // Senders often leave out the indentation of the first line, so it is ignored.
		}
		st.indents[from] = to
		shifts[width(to)-width(from)] = true
	}
	st.sentUnit = cmp.Or(indentUnit(slices.Concat(sent, new)), fileUnit, "\t")
	st.fileUnit = cmp.Or(fileUnit, st.sentUnit)
	if near := indentUnit(found); near != "" && (near == "\t") != (st.fileUnit == "\t") {
		st.fileUnit = near
	}
	if len(shifts) == 1 && (len(st.indents) > 1 || shifts[0]) && st.sentUnit != "\t" && st.fileUnit != "\t" {
		st.sentUnit = st.fileUnit // the whole block is shifted, so its relative indentation is kept
	}
	curly := func(row string) bool { return straightenQuotes(row) != row }
	st.useStraightQuotes = slices.ContainsFunc(sent, curly) && !slices.ContainsFunc(found, curly)
	return st
}

// line returns a new row in the file's style. It replaces sent row near if
// replaces is set, and otherwise follows it (-1 if it comes first).
func (st style) line(row string, near int, replaces bool) string {
	body := strings.Trim(row, blanks)
	indent := indentOf(row)
	trail := trailingSpaceOf(row)
	if row == "" {
		return ""
	}
	near = max(near, 0)
	if near < len(st.sent) && normalize(st.sent[near]) != "" && indentOf(st.sent[near]) == indent &&
		(replaces || indent != "" || near > 0) {
		indent = indentOf(st.found[near])
	} else {
		indent = st.indent(indent)
	}
	head, tail := "", ""
	if replaces && body != "" {
		if trail == trailingSpaceOf(st.sent[near]) {
			trail = trailingSpaceOf(st.found[near])
		}
		// What the row shares with the one it replaces keeps the file's own quotes.
		sent := strings.Trim(st.sent[near], blanks)
		found := strings.Trim(st.found[near], blanks)
		rest := found
		for sent != "" && rest != "" {
			_, n := utf8.DecodeRuneInString(sent)
			_, m := utf8.DecodeRuneInString(rest)
			if !strings.HasPrefix(body, sent[:n]) {
				break
			}
			sent = sent[n:]
			body = body[n:]
			rest = rest[m:]
		}
		head = found[:len(found)-len(rest)]
		found = rest
		for sent != "" && rest != "" {
			_, n := utf8.DecodeLastRuneInString(sent)
			_, m := utf8.DecodeLastRuneInString(rest)
			if !strings.HasSuffix(body, sent[len(sent)-n:]) {
				break
			}
			sent = sent[:len(sent)-n]
			body = body[:len(body)-n]
			rest = rest[:len(rest)-m]
		}
		tail = found[len(rest):]
	}
	if st.useStraightQuotes {
		body = straightenQuotes(body)
	}
	return indent + head + body + tail + trail
}

// indent translates a sent indentation, by levels from the nearest known one.
func (st style) indent(sent string) string {
	if known, ok := st.indents[sent]; ok {
		return known
	}
	distance := func(s string) int { return max(width(s)-width(sent), width(sent)-width(s)) }
	from, chosen := "", false
	for s := range st.indents {
		if !chosen || cmp.Or(distance(s)-distance(from), strings.Compare(s, from)) < 0 {
			from, chosen = s, true
		}
	}
	extra := width(sent) - width(from)
	columns := max(0, width(st.indents[from])+extra/width(st.sentUnit)*width(st.fileUnit)+extra%width(st.sentUnit))
	if st.fileUnit == "\t" {
		return strings.Repeat("\t", columns/tabWidth) + strings.Repeat(" ", columns%tabWidth)
	}
	return strings.Repeat(" ", columns)
}

func indentOf(row string) string { return row[:len(row)-len(strings.TrimLeft(row, blanks))] }

// trailingSpaceOf returns the space after a row's text; a blank row has only indentation.
func trailingSpaceOf(row string) string {
	row = strings.TrimLeft(row, blanks)
	return row[len(strings.TrimRight(row, blanks)):]
}

func width(indent string) int { return len(indent) + (tabWidth-1)*strings.Count(indent, "\t") }

// indentUnit returns one level of indentation as rows use it, or "" if none is indented.
func indentUnit(rows []string) string {
	tabs, spaces, least := 0, 0, 0
	for _, row := range rows {
		switch indent := indentOf(row); {
		case indent == row:
		case strings.HasPrefix(indent, "\t"):
			tabs++
		case len(indent) > 1:
			spaces++
			least = min(cmp.Or(least, len(indent)), len(indent))
		}
	}
	switch {
	case tabs > spaces:
		return "\t"
	case spaces > 0 && least%tabWidth == 0:
		least = tabWidth
	}
	return strings.Repeat(" ", cmp.Or(indentStep(rows), least))
}

// indentStep returns the most common increase in leading spaces from one row to the next, or 0.
func indentStep(rows []string) int {
	var rises [9]int
	previous := -1
	for _, row := range rows {
		if indent := indentOf(row); indent != row && !strings.Contains(indent, "\t") {
			if rise := len(indent) - previous; previous >= 0 && rise > 1 && rise < len(rises) {
				rises[rise]++
			}
			previous = len(indent)
		}
	}
	return slices.Index(rises[:], slices.Max(rises[:]))
}
