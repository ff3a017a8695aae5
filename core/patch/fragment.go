package patch

import (
	"slices"
	"strconv"
	"strings"
)

// A fragment is a hunk as a patch states it, which may be wrong in many ways.
type fragment struct {
	body               []Line // every line that looks like part of it
	counted            []Line // the lines that git would read; nil if it would refuse
	numbered           bool
	oldStart, newStart int
	headings           []string // lines of the file that come before it
	atEnd              bool     // it ends where the file ends
	appends            bool     // with no old lines and no heading, it goes at the end

	// The remaining fields serve to tell a damaged hunk from one whose counts are merely wrong.
	lastLine       int              // where it ends in the patch, from 1
	missing        int              // how many lines it is short of its header's counts
	noFinalNewline bool             // the patch ends in it, with no newline
	blankAfter     bool             // a blank line follows it
	unprefixed     []unprefixedLine // lines without a prefix that were taken as context
	listAfter      bool             // the lines past its counts read as a Markdown list
}

// An unprefixedLine is a line inside a hunk that does not start with a space, - or +.
type unprefixedLine struct {
	number int
	text   string
}

func changesIn(body []Line) int {
	added, removed := Hunk{Lines: body}.Counts()
	return added + removed
}

// exceedsCounts reports whether changes or unprefixed lines follow the lines that the header counts.
func (f fragment) exceedsCounts() bool {
	return f.counted != nil && len(f.body) > len(f.counted) && (changesIn(f.body) > changesIn(f.counted) || len(f.unprefixed) > 0)
}

// onlyAdds reports whether the fragment has neither context nor removed lines, as with diff -U0.
func (f fragment) onlyAdds() bool {
	return !slices.ContainsFunc(f.body, func(l Line) bool { return l.Kind != Added })
}

// createsFile reports whether the fragment describes a whole new file.
func (f fragment) createsFile() bool {
	return f.oldStart == 0 && (f.numbered || len(f.headings) == 0) && f.onlyAdds()
}

// fragment reads the hunk at the current line, whose "@@" header may be missing.
func (p *parser) fragment() fragment {
	var f fragment
	oldCount, newCount := 0, 0
	for !f.numbered && strings.HasPrefix(p.line(0), "@@") {
		header := strings.Trim(p.line(0), "@ \t")
		p.at++
		words := append(strings.SplitN(header, " ", 3), "")
		var okOld, okNew bool
		f.oldStart, oldCount, okOld = parseRange(words[0], "-")
		f.newStart, newCount, okNew = parseRange(words[1], "+")
		f.numbered = okOld && okNew
		if f.numbered {
			header = strings.TrimLeft(words[2], "@ \t")
		}
		if strings.Trim(header, ".… ") != "" && header[0] != '-' {
			f.headings = append(f.headings, header)
		}
	}
	start, end := p.at, p.at
	if f.numbered {
		end = p.countedEnd(oldCount, newCount)
		if end > start {
			f.counted = readBody(p.lines[start:end])
			if changesIn(f.counted) == 0 {
				f.counted = nil
			}
		}
	}
	p.at = end
	if end > start {
		f.unprefixed = p.readPastCounts()
	} else {
		f.unprefixed = p.readUncounted()
	}
	last := p.at
	for last > end && trimEnding(p.lines[last-1]) == "" {
		last--
	}
	f.body = f.counted
	if last > end || f.counted == nil {
		f.body = readBody(p.lines[start:last])
	}
	f.lastLine = last
	f.blankAfter = last < p.at
	f.noFinalNewline = p.noFinalNewline && last == len(p.lines)
	f.listAfter = f.counted != nil && last > end && isList(p.lines[end:last], f.noFinalNewline)
	if f.numbered && end == start {
		added, removed := Hunk{Lines: f.body}.Counts()
		oldShort := oldCount - (len(f.body) - added)
		newShort := newCount - (len(f.body) - removed)
		if oldShort >= 0 && newShort >= 0 { // a hunk that is too long on one side was miscounted
			f.missing = max(oldShort, newShort)
		}
	}
	return f
}

// isList reports whether the lines after a hunk may be Markdown: a list or a
// rule. Open says that the last of them has no newline.
func isList(lines []string, open bool) bool {
	first := trimEnding(lines[0])
	setOff := first == "" || !open && strings.Trim(first, "- ") == ""
	return setOff && !slices.ContainsFunc(lines, func(line string) bool { return isChange(line) && !isListItem(line) })
}

// readUncounted reads a hunk whose header has no usable counts. A line without a prefix may be
// prose after the patch, context that lost its space, or the rest of a wrapped line. Unless it
// is clearly prose, it is kept as context, so the hunk applies only if the file has that line.
func (p *parser) readUncounted() (unprefixed []unprefixedLine) {
	start := p.at
	lastChange := -1
	for ; !p.endsHunk(); p.at++ {
		if isChange(p.line(0)) {
			lastChange = p.at
		}
	}
	end := p.at
	for p.at = start; p.at < end; p.at++ {
		if _, ok := kindOf(p.lines[p.at]); ok {
			continue
		}
		enclosed := p.at > start && p.line(-1) != "" && strings.HasPrefix(p.line(1), " ")
		if p.at > lastChange+1 && !enclosed {
			break
		}
		unprefixed = append(unprefixed, unprefixedLine{p.at + 1, p.line(0)})
	}
	return unprefixed
}

// readPastCounts reads the lines that go on after those that a header counts.
// Lines with no prefix end the hunk, unless more of the patch follows them at once.
func (p *parser) readPastCounts() (unprefixed []unprefixedLine) {
	for !p.endsHunk() {
		if _, ok := kindOf(p.lines[p.at]); ok {
			p.at++
			continue
		}
		first, before := p.at, p.line(-1)
		var run []unprefixedLine
		for ; !p.endsHunk() && !hasAnyPrefix(p.line(0), " ", "+", "-") && p.line(0) != ""; p.at++ {
			run = append(run, unprefixedLine{p.at + 1, p.line(0)})
		}
		moreChanges := !p.endsHunk() && isChange(p.line(0)) && !isListItem(p.line(0))
		moreHunks := strings.HasPrefix(p.line(0), "@@") && strings.HasPrefix(before, "+")
		if before == "" || !moreChanges && !moreHunks {
			p.at = first
			break
		}
		unprefixed = append(unprefixed, run...)
	}
	return unprefixed
}

func isChange(line string) bool { return strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") }

func parseRange(word, sign string) (start, count int, ok bool) {
	word, signed := strings.CutPrefix(word, sign)
	from, size, hasSize := strings.Cut(word, ",")
	if !hasSize {
		size = "1"
	}
	a, errA := strconv.ParseUint(from, 10, 31)
	b, errB := strconv.ParseUint(size, 10, 31)
	if !signed || errA != nil || errB != nil {
		return 0, 0, false
	}
	return int(a), int(b), true
}

// noNewline is the kind of a "\ No newline at end of file" line.
const noNewline Kind = '\\'

// kindOf returns the kind of a hunk's line, and whether it is well formed.
func kindOf(line string) (Kind, bool) {
	if kind := Kind(line[0]); kind == Context || kind == Added || kind == Removed || strings.HasPrefix(line, `\ `) {
		return kind, true
	}
	return Context, trimEnding(line) == ""
}

// countedEnd returns where the hunk ends if its counts are right, or else the current line.
func (p *parser) countedEnd(old, new int) int {
	end := p.at
	for ; old > 0 || new > 0; end++ {
		if end == len(p.lines) {
			return p.at
		}
		kind, ok := kindOf(p.lines[end])
		if kind == Context || kind == Removed {
			old--
		}
		if kind == Context || kind == Added {
			new--
		}
		// Counts that are too high can swallow the next file's header.
		if !ok || old < 0 || new < 0 || p.hasFileHeaderAt(end-p.at) && p.namesOneFile(end-p.at) {
			return p.at
		}
	}
	if end > p.at && end < len(p.lines) && strings.HasPrefix(p.lines[end], `\ `) {
		end++
	}
	return end
}

// endsHunk reports whether the current line starts something other than more of a hunk.
func (p *parser) endsHunk() bool {
	line := p.line(0)
	switch {
	case p.at == len(p.lines) || strings.HasPrefix(line, "@@") || isEnvelopeLine(line):
		return true
	case p.inEnvelope:
		return false
	case line == "-- " || line == "--":
		next := p.line(1) // a mail's signature, unless the hunk goes on
		_, more := kindOf(next + lf)
		return !more && !strings.HasPrefix(next, "@@") && !strings.HasPrefix(next, "diff ") && !strings.HasPrefix(next, "```") ||
			next == "" && p.commit > 0
	}
	return p.hasFileHeaderAt(0) || isMailStart(line) || line != "" && line == p.closer ||
		hasAnyPrefix(line, "```", "~~~", "diff -", "Index: ", "Only in ", "Binary files ")
}

func readBody(raw []string) []Line {
	body := make([]Line, 0, len(raw))
	for _, line := range raw {
		switch kind, _ := kindOf(line); {
		case kind == noNewline && len(body) > 0:
			body[len(body)-1].Text = strings.TrimSuffix(body[len(body)-1].Text, lf)
		case kind == noNewline:
		case Kind(line[0]) == kind:
			body = append(body, Line{kind, line[1:]})
		default:
			body = append(body, Line{Context, line})
		}
	}
	return body
}
