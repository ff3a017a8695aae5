package patch

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// gitFile reads a "diff --git" section.
func (p *parser) gitFile() error {
	old, new := gitNames(strings.TrimPrefix(p.line(0), "diff --git "))
	var f File
	var from, to string
	p.at++
	for p.gitHeader(&f, &from, &to) {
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
