package patch

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A damageError says where a patch was truncated, wrapped or otherwise corrupted before it reached Kazma.
type damageError struct {
	line    int // of the patch, from 1
	problem string
}

func (e *damageError) Error() string {
	return fmt.Sprintf("line %d of the patch: %s", e.line, e.problem)
}

func truncatedError(line int, where string) error {
	return &damageError{line, "the patch is cut short " + where + "; send it whole"}
}

var colourCodes = regexp.MustCompile(`^(\x1b\[[0-9;]*m)+`)

// checkColour refuses a patch in which a colour code hides the start of a line.
// The message of a mail may hold any text.
func (p *parser) checkColour() error {
	inMessage := false
	for i, line := range p.lines {
		coloured := line[0] == '\x1b'
		if coloured {
			line = colourCodes.ReplaceAllString(line, "")
		}
		switch {
		case isMailStart(line):
			inMessage = true
		case hasAnyPrefix(line, "diff -", "--- "):
			inMessage = false
		}
		if coloured && !inMessage && hasAnyPrefix(line, "+", "-", " ", "@@", "diff -", "*** ") {
			return &damageError{i + 1, "the patch holds colour codes; make it again with git diff --no-color"}
		}
	}
	return nil
}

// checkLineBreaks refuses a patch whose first header has lost its line break. Otherwise the
// rest of the patch would be read as a file name.
func (p *parser) checkLineBreaks() error {
	first := slices.IndexFunc(p.lines, func(line string) bool {
		return hasAnyPrefix(line, "diff --git ", "--- ", "@@ ", "*** Begin Patch")
	})
	if first < 0 {
		return nil
	}
	header := trimEnding(p.lines[first])
	followedBy := func(ending string) bool {
		return slices.ContainsFunc([]string{"index ", "--- ", "+++ ", "*** "}, func(next string) bool { return strings.Contains(header, ending+next) })
	}
	switch {
	case followedBy("\r"):
		return &damageError{first + 1, "the lines of the patch end in a bare carriage return; save it with LF or CRLF endings"}
	case followedBy(`\n`) && !strings.HasPrefix(header, "@@"):
		return &damageError{first + 1, `the patch is one line with \n written out in it; send real line breaks, escaped only once in JSON`}
	}
	return nil
}

// endsAt reports whether only blank lines follow the first n lines.
func (p *parser) endsAt(n int) bool {
	return !slices.ContainsFunc(p.lines[n:], func(line string) bool { return trimEnding(line) != "" })
}

// checkSkipped is called before the current line is skipped as prose. It fails if the line
// looks like part of the patch.
func (p *parser) checkSkipped() error {
	if len(p.files) == 0 {
		return nil
	}
	line, number := p.line(0), p.at+1
	midLine := p.noFinalNewline && number == len(p.lines)
	headerOnly := len(p.files[len(p.files)-1].fragments) == 0
	startsHeader := func(header string) bool { return strings.HasPrefix(header, line) }
	switch {
	case midLine && p.inMailText():
		return truncatedError(number, "in the message of a mail")
	case p.inMailText() || line == "":
		return nil
	case midLine && slices.ContainsFunc([]string{"diff -", "@@", `\`}, startsHeader):
		return truncatedError(number, "in the middle of a line")
	case midLine && headerOnly && slices.ContainsFunc([]string{"index ", "--- ", "+++ "}, startsHeader),
		hasAnyPrefix(line, "diff -", "Index: ", "--- ", "+++ ") && p.endsAt(number):
		return truncatedError(number, "in the header of a file")
	case p.uncounted && isChange(line) && !isListItem(line):
		return &damageError{number, fmt.Sprintf("%q is outside any hunk; start each line of a hunk with a space, - or +", excerpt(line, ""))}
	}
	return nil
}

// isListItem reports whether a line that starts with + or - reads as Markdown: an item of a list, or a rule.
func isListItem(line string) bool {
	line = trimEnding(line)
	isRule := len(line) > 1 && strings.Trim(line, "- ") == ""
	return isRule || len(line) > 2 && line[1] == ' ' && line[2] != ' ' && line[2] != '\t'
}

// checkEnd refuses the hunk that was just read if the patch ends in the middle of it. For other
// short hunks, the answer depends on the file, so checkPlace decides.
func (p *parser) checkEnd(f fragment) error {
	midLine := p.noFinalNewline && p.at == len(p.lines)
	switch {
	case midLine && f.missing > 0:
		return truncatedError(p.at, "in the middle of a line, in a hunk that has fewer lines than its header counts")
	case midLine && len(f.body) == 0:
		return truncatedError(p.at, "in the header of a hunk")
	case f.missing > 0 && changesIn(f.body) == 0 && p.endsAt(p.at):
		return truncatedError(f.lastLine, "before the changes of its last hunk")
	}
	return nil
}

// checkPlace refuses a hunk that has fewer lines than its header says and ends with a change,
// although the file has more lines after it. Rest holds those lines.
func (f fragment) checkPlace(rest []string) error {
	if f.missing == 0 || len(rest) == 0 || f.body[len(f.body)-1].Kind == Context {
		return nil
	}
	if f.blankAfter && strings.TrimSpace(rest[0]) == "" {
		return nil // a blank line of context that lost its space
	}
	return &damageError{f.lastLine, "the hunk seems cut short: it has fewer lines than its header counts, and no context after its last change; " +
		"send it whole, or correct the counts"}
}

// unprefixedLineError returns an error if the hunk has a line without a prefix that does not occur in the file.
func (f fragment) unprefixedLineError(file *rowIndex) error {
	for _, stray := range f.unprefixed {
		if _, found := file.first[normalize(stray.text)]; !found {
			return &damageError{stray.number, fmt.Sprintf("%q starts with no space, - or + and is not in the file; "+
				"if a long line was wrapped, join it again, and if it is a remark, leave it out", excerpt(stray.text, ""))}
		}
	}
	return nil
}

// lacksContent reports whether the index line announces a change that no hunk or binary data makes.
func (f File) lacksContent() bool {
	switch {
	case f.Op == Delete || len(f.fragments) > 0 || f.binary != nil || f.newBlob == "":
		return false
	case f.Op == Create:
		return strings.Trim(f.newBlob, "0") != "" && !isBlob(f.newBlob, nil)
	}
	return f.oldBlob != f.newBlob
}

func hasAnyPrefix(line string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
}
