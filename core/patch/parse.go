package patch

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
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

// readHunks reads the hunks of f and records it. With mayBeEmpty, its header alone is a change.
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
			for p.at++; p.at < len(p.lines) && p.line(0) == ""; {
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

// gitFile reads a "diff --git" section.
func (p *parser) gitFile() error {
	old, new := gitNames(strings.TrimPrefix(p.line(0), "diff --git "))
	var f File
	var from, to string
	for p.at++; p.gitHeader(&f, &from, &to); {
		p.at++
	}
	hasNames := strings.HasPrefix(p.line(0), "--- ") && strings.HasPrefix(p.line(1), "+++ ")
	if hasNames {
		minus, _ := splitName(p.line(0)[4:])
		plus, _ := splitName(p.line(1)[4:])
		p.at += 2
		switch {
		case minus == devNull:
			f.Op = Create
		case plus == devNull:
			f.Op = Delete
		default:
			old, new = minus, plus
		}
		if old == "" && f.Op == Create {
			old, new = plus, plus
		} else if old == "" {
			old, new = minus, minus
		}
	}
	if p.at == len(p.lines) && !p.headerIsComplete(f, new, to) {
		return truncatedError(p.at, "in the header of a file")
	}
	f.setPaths(old, new)
	switch {
	case f.Op == Rename || f.Op == Copy:
		f.OldPath = from
		f.NewPath = to
		f.AltPaths = nil
		if from == "" || to == "" {
			return errors.New(`a rename or copy needs both a "from" and a "to" line`)
		}
	case f.Op == Modify && hasNames && stripFolder(old) != stripFolder(new) && hasPrefixes(old, new):
		f.Op = Rename
		f.OldPath = stripFolder(old)
		f.NewPath = stripFolder(new)
		f.AltPaths = nil
	}
	const submodule = 0o160000
	if f.OldMode == submodule || f.NewMode == submodule {
		return fmt.Errorf("%s is a submodule, which a patch to files cannot move; leave it out and run git submodule update", stripFolder(new))
	}

	switch line := p.line(0); {
	case line == "GIT binary patch":
		if err := p.binary(&f); err != nil {
			return err
		}
	case strings.HasPrefix(line, "Binary files "):
		p.at++
		if f.Op != Delete {
			return errNoBinaryData
		}
	}
	changesHeader := f.Op != Modify || f.OldMode != f.NewMode || f.binary != nil
	return p.readHunks(f, changesHeader && (!hasNames || !isChange(p.line(0)) || p.endsHunk()))
}

// headerIsComplete reports whether a patch may end with the header just read. New is
// the name on its "diff --git" line, and to that on its "rename to" line.
func (p *parser) headerIsComplete(f File, new, to string) bool {
	last := trimEnding(p.lines[p.at-1])
	switch {
	case strings.HasPrefix(last, "old mode"):
		return false
	case !p.noFinalNewline:
		return true
	case strings.HasPrefix(last, "new "):
		return f.NewMode >= 0o100000
	case strings.HasPrefix(last, "deleted "):
		return f.OldMode >= 0o100000
	case strings.HasPrefix(last, "+++ "):
		return last == "+++ "+devNull || f.Op == Create
	case hasAnyPrefix(last, "rename ", "copy "):
		return strings.HasSuffix(new, to)
	case strings.HasPrefix(last, "index"):
		return f.newBlob != ""
	}
	return true
}

// gitHeader reads the current line into f if it is one of git's extended headers.
func (p *parser) gitHeader(f *File, from, to *string) bool {
	words := append(strings.SplitN(p.line(0), " ", 3), "", "")
	mode := func(s string) uint32 {
		m, _ := strconv.ParseUint(strings.TrimSpace(strings.TrimPrefix(s, "mode")), 8, 32)
		return uint32(m) // one that cannot be read counts as not stated
	}
	switch words[0] + " " + words[1] {
	case "old mode":
		f.OldMode = mode(words[2])
	case "new mode":
		f.NewMode = mode(words[2])
	case "new file":
		f.Op, f.NewMode = Create, mode(words[2])
	case "deleted file":
		f.Op, f.OldMode = Delete, mode(words[2])
	case "rename from", "rename old":
		f.Op = Rename
		*from = unquote(words[2])
	case "copy from":
		f.Op = Copy
		*from = unquote(words[2])
	case "rename to", "rename new", "copy to":
		*to = unquote(words[2])
	case "similarity index", "dissimilarity index":
	default:
		if words[0] != "index" {
			return false
		}
		oldBlob, newBlob, _ := strings.Cut(words[1], "..")
		if len(oldBlob) >= 4 && isHex(oldBlob) {
			f.oldBlob = oldBlob
		}
		if len(newBlob) >= 4 && isHex(newBlob) {
			f.newBlob = newBlob
		}
		if m := mode(words[2]); m != 0 && f.OldMode == 0 && f.NewMode == 0 {
			f.OldMode, f.NewMode = m, m
		}
	}
	return true
}

// binary reads the forward half of a "GIT binary patch". The reverse half is skipped as prose.
func (p *parser) binary(f *File) error {
	var section strings.Builder
	section.WriteString("diff --git a/f b/f\n")
	for ; p.line(0) != "" && p.line(0) != "```"; p.at++ {
		section.WriteString(p.line(0) + lf)
	}
	files, _, err := gitdiff.Parse(strings.NewReader(section.String() + lf))
	if err != nil {
		return fmt.Errorf("the binary data is damaged (%w); make the patch again with git diff --binary", err)
	}
	f.binary = files[0]
	return nil
}
