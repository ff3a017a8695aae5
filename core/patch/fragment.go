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
}

func changesIn(body []Line) int {
	added, removed := Hunk{Lines: body}.Counts()
	return added + removed
}

// overruns reports whether changes follow the lines that the header counts.
func (f fragment) overruns() bool {
	return f.counted != nil && len(f.body) > len(f.counted) && changesIn(f.body) > changesIn(f.counted)
}

// fromNothing reports whether the fragment describes a whole new file.
func (f fragment) fromNothing() bool {
	return f.oldStart == 0 && len(f.headings) == 0 && len(sideOf(f.body, Removed)) == 0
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
		if f.numbered = okOld && okNew; !f.numbered && strings.Trim(header, ".… ") != "" && header[0] != '-' {
			f.headings = append(f.headings, header)
		}
	}
	start, end := p.at, p.at
	if f.numbered {
		if end = p.countedEnd(oldCount, newCount); end > start {
			if f.counted = readBody(p.lines[start:end]); changesIn(f.counted) == 0 {
				f.counted = nil
			}
		}
	}
	p.at = end
	for !p.endsHunk() {
		if _, ok := kindOf(p.lines[p.at]); ok {
			p.at++
			continue
		}
		// A line with no prefix is prose after the patch, or context that lost
		// its space. It is the second if the hunk is unfinished and changes follow.
		resume := p.at
		for end == start && !p.endsHunk() && !isChange(p.line(0)) {
			p.at++
		}
		if p.endsHunk() || end > start {
			p.at = resume
			break
		}
	}
	last := p.at
	for last > end && bare(p.lines[last-1]) == "" {
		last--
	}
	if f.body = f.counted; last > end || f.counted == nil {
		f.body = readBody(p.lines[start:last])
	}
	return f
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
	return Context, bare(line) == ""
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
		if !ok || old < 0 || new < 0 || p.namesAt(end-p.at) && p.namesOneFile(end-p.at) {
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
	startsWith := func(prefix string) bool { return strings.HasPrefix(line, prefix) }
	switch {
	case p.at == len(p.lines) || startsWith("@@") || isEnvelopeLine(line):
		return true
	case p.inEnvelope:
		return false
	case line == "-- " || line == "--":
		next := p.line(1) // a mail's signature, unless the hunk goes on
		_, more := kindOf(next + lf)
		return !more && !strings.HasPrefix(next, "@@") && !strings.HasPrefix(next, "diff ") && !strings.HasPrefix(next, "```") ||
			next == "" && p.commit > 0
	}
	return p.namesAt(0) || isMailStart(line) ||
		slices.ContainsFunc([]string{"```", "~~~", "diff -", "Index: ", "Only in ", "Binary files "}, startsWith)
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
