package patch

import (
	"fmt"
	"slices"
	"strings"
)

func isEnvelopeLine(line string) bool {
	rest, ok := strings.CutPrefix(line, "*** ")
	return ok && slices.ContainsFunc(
		[]string{"Begin Patch", "End Patch", "End of File", "Add File:", "Update File:", "Delete File:", "Move to:"},
		func(word string) bool { return strings.HasPrefix(rest, word) })
}

// envelope reads from "*** Begin Patch" to "*** End Patch".
func (p *parser) envelope() error {
	p.inEnvelope = true
	defer func() { p.inEnvelope = false }()
	begun := strings.HasPrefix(p.line(0), "*** Begin Patch")
	// The patch was saved with CRLF. That does not mean that the files use CRLF.
	if strings.HasSuffix(p.lines[p.at], crlf) {
		for i := p.at; i < len(p.lines); i++ {
			p.lines[i] = toLF(p.lines[i])
		}
	}
	for p.at < len(p.lines) {
		line := strings.TrimSpace(p.line(0))
		verb, name, _ := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		p.at++
		var err error
		switch verb {
		case "*** Begin Patch", "*** End of File", "":
		case "*** End Patch":
			return nil
		case "*** Add File":
			err = p.addedFile(name)
		case "*** Delete File":
			for p.at < len(p.lines) && !isEnvelopeLine(p.line(0)) {
				p.at++ // some senders list the deleted lines
			}
			err = p.readHunks(File{Op: Delete, OldPath: name}, true)
		case "*** Update File":
			f := File{OldPath: name, NewPath: name}
			if to, ok := strings.CutPrefix(p.line(0), "*** Move to:"); ok {
				p.at++
				if strings.TrimSpace(to) != name && strings.TrimSpace(to) != "" {
					f.Op = Rename
					f.NewPath = strings.TrimSpace(to)
				}
			}
			if p.hasFileHeaderAt(0) {
				p.at += 2
			}
			err = p.readHunks(f, f.Op == Rename)
		default:
			err = fmt.Errorf("expected *** Add File:, *** Update File: or *** Delete File: at line %d, not %q", p.at, excerpt(line, ""))
		}
		if err != nil {
			return err
		}
	}
	if begun {
		return truncatedError(p.at, "before its *** End Patch line")
	}
	return nil
}

func (p *parser) addedFile(name string) error {
	if strings.HasPrefix(p.line(0), "@@") {
		p.at++
	}
	start := p.at
	for p.at < len(p.lines) && !isEnvelopeLine(p.line(0)) {
		p.at++
	}
	raw := slices.Clone(p.lines[start:p.at])
	for len(raw) > 0 && raw[len(raw)-1] == lf {
		raw = raw[:len(raw)-1]
	}
	for i, line := range raw {
		if line == lf {
			raw[i] = "+\n"
		} else if kind, _ := kindOf(line); kind != Added && kind != noNewline {
			return fmt.Errorf("every line of the new file %s must start with +, and line %d does not", name, start+i+1)
		}
	}
	f := File{Op: Create, NewPath: name}
	if body := readBody(raw); len(body) > 0 {
		f.fragments = []fragment{{body: body, counted: body}}
	}
	return p.readHunks(f, true)
}
