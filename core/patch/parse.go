package patch

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Parse reads a unified diff, git's or plain, or a "*** Begin Patch" envelope.
// Text around it, such as a mail or a Markdown fence, is skipped. Hunks that
// name no file are for path, which may be empty.
func Parse(patch []byte, path string) ([]File, error) {
	text, _ := decodeUnchecked(patch)
	p := parser{lines: slices.AppendSeq(make([]string, 0, countLF(text)+1), strings.Lines(string(text)))}
	p.noFinalNewline = unterminated(text)
	if p.noFinalNewline {
		p.lines[len(p.lines)-1] += lf
	}
	p.dedent()
	if err := cmp.Or(p.checkColour(), p.checkLineBreaks()); err != nil {
		return nil, err
	}
	for p.at < len(p.lines) {
		start := p.at
		err := p.next(path)
		if damage := new(damageError); errors.As(err, &damage) {
			return nil, err
		}
		if err != nil {
			return nil, fmt.Errorf("line %d of the patch: %w", start+1, err)
		}
	}
	if len(p.files) == 0 {
		return nil, errors.New("the patch changes no file; send a unified diff (--- a/FILE, +++ b/FILE, then @@ hunks " +
			"whose lines start with a space, - or +) or a *** Begin Patch envelope")
	}
	return p.files, nil
}

type parser struct {
	lines          []string // each ends in a newline
	at             int
	files          []File
	commit         int
	inEnvelope     bool
	noFinalNewline bool   // the last line came without its newline
	uncounted      bool   // the last hunk had no counts, or wrong ones
	closer         string // the line that ends a here-document or tag around the patch
}

// line returns the line n after the current one without its ending, or "" past the end.
func (p *parser) line(n int) string {
	if p.at+n >= len(p.lines) {
		return ""
	}
	return trimEnding(p.lines[p.at+n])
}

// dedent removes the indentation of a patch that is indented as a whole.
func (p *parser) dedent() {
	indent := ""
	for _, line := range p.lines {
		body := strings.TrimLeft(line, blanks)
		if strings.HasPrefix(body, "diff --git ") || strings.HasPrefix(body, "--- ") || strings.HasPrefix(body, "@@") || isEnvelopeLine(body) {
			if body == line {
				return
			}
			if indent == "" {
				indent = indentOf(line)
			}
		}
	}
	for i, line := range p.lines {
		p.lines[i] = strings.TrimPrefix(line, indent)
	}
	if indent != "" && trimEnding(p.lines[len(p.lines)-1]) == "" {
		p.noFinalNewline = false // only the indentation of a closing quote followed the last newline
	}
}

// next reads whatever starts at the current line.
func (p *parser) next(path string) error {
	switch line := p.line(0); {
	case isEnvelopeLine(line):
		return p.envelope()
	case strings.HasPrefix(line, "diff --git "):
		return p.gitFile()
	case strings.HasPrefix(line, "diff --cc "), strings.HasPrefix(line, "diff --combined "):
		return errors.New("a combined diff of a merge cannot be applied; diff against one parent")
	case p.hasFileHeaderAt(0):
		f := plainFile(p.line(0)[4:], p.line(1)[4:])
		p.at += 2
		if f.OldPath == "" && f.NewPath == "" {
			f.OldPath, f.NewPath = path, path
		} else if path != "" && f.Op != Create {
			f.AltPaths = append(f.AltPaths, path)
		}
		return p.readHunks(f, false)
	case strings.HasPrefix(line, "@@") && len(p.files) == 0 && !p.inMailText():
		return p.readHunks(File{OldPath: path, NewPath: path}, false)
	case strings.HasPrefix(line, "@@") && len(p.files) > 0 && !p.inMailText():
		// Prose or a fence came between two hunks of one file.
		f := p.files[len(p.files)-1]
		p.files = p.files[:len(p.files)-1]
		return p.readHunks(f, false)
	case strings.HasPrefix(line, "Binary files ") && strings.HasSuffix(line, " differ") && !p.inMailText():
		return errNoBinaryData
	case isMailStart(line):
		p.commit++
	case len(p.files) == 0:
		p.noteOpener(line)
	}
	err := p.checkSkipped()
	p.at++
	return err
}

var opener = regexp.MustCompile(`<<-? *['"]?(\w+)['"]?$|^<(\w+)>$`)

// noteOpener remembers how a here-document or tag that starts at line will end.
func (p *parser) noteOpener(line string) {
	match := opener.FindStringSubmatch(line)
	switch {
	case match == nil:
	case match[1] != "":
		p.closer = match[1]
	default:
		p.closer = "</" + match[2] + ">"
	}
}

var errNoBinaryData = errors.New("the patch says that a binary file differs but does not hold its data; make it with git diff --binary")

func isMailStart(line string) bool {
	rest, ok := strings.CutPrefix(line, "From ")
	id, _, _ := strings.Cut(rest, " ")
	return ok && len(id) >= 40 && isHex(id)
}

func isHex(s string) bool { return strings.Trim(s, "0123456789abcdef") == "" }

// inMailText reports whether a mail has started and none of its files has.
func (p *parser) inMailText() bool {
	return p.commit > 0 && (len(p.files) == 0 || p.files[len(p.files)-1].Commit < p.commit)
}

// hasFileHeaderAt reports whether a ---/+++ header and a hunk start n lines on.
func (p *parser) hasFileHeaderAt(n int) bool {
	return strings.HasPrefix(p.line(n), "--- ") && strings.HasPrefix(p.line(n+1), "+++ ") &&
		(strings.HasPrefix(p.line(n+2), "@@") || p.namesOneFile(n) && hasPrefixes(p.line(n)[4:], p.line(n + 1)[4:]))
}

// namesOneFile reports whether the ---/+++ lines n lines on agree about a file,
// as a removed "-- " line and an added "++ " line hardly would.
func (p *parser) namesOneFile(n int) bool {
	old, _ := splitName(p.line(n)[4:])
	new, _ := splitName(p.line(n + 1)[4:])
	return old == devNull || new == devNull || old == new || stripFolder(old) == stripFolder(new)
}

// readHunks reads the hunks of f and adds it to the result. MayBeEmpty says that the header
// alone makes a change, as for a rename.
func (p *parser) readHunks(f File, mayBeEmpty bool) error {
	if f.OldPath == "" && f.NewPath == "" {
		return errors.New("the patch names no file; start it with --- a/FILE and +++ b/FILE lines, or give a path")
	}
	// The first hunk may lack its "@@" line.
	for first := !mayBeEmpty || p.inEnvelope; strings.HasPrefix(p.line(0), "@@") || first && !p.endsHunk(); first = false {
		frag := p.fragment()
		if err := p.checkEnd(frag); err != nil {
			return err
		}
		frag.appends = p.inEnvelope
		p.uncounted = frag.counted == nil && !p.inEnvelope
		if p.line(0) == "*** End of File" {
			frag.atEnd = true
			p.at++
			for p.at < len(p.lines) && p.line(0) == "" {
				p.at++
			}
		}
		if changesIn(frag.body) > 0 {
			f.fragments = append(f.fragments, frag)
		}
	}
	if len(f.fragments) == 0 && !mayBeEmpty && f.Op == Modify {
		return fmt.Errorf("no line of %s is added or removed; start added lines with + and removed lines with -", f.OldPath)
	}
	if f.lacksContent() {
		return truncatedError(p.at, "before the changes that the index line announces")
	}
	f.Commit = p.commit
	p.files = append(p.files, f)
	return nil
}
