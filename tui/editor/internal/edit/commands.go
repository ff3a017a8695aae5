package edit

import (
	"strings"
)

func cursor(at int) Selection { return Selection{at, at} }

func (b *Buffer) put(kind run, from, to int, s string) {
	b.commit(kind, cursor(from+len(s)), Change{from, to, s})
}

// Type puts typed text in place of the selection. A word is one undo step.
func (b *Buffer) Type(s string) {
	from, to := b.sel.Range()
	if s == " " && b.text.Slice(from-1, from) != " " {
		b.Seal()
	}
	if line := b.text.LineAt(from); len(s) == 1 && strings.Contains(")]}", s) && from == to && to == line.End && indentOf(line) == line.Slice(0, sight+1) {
		// A closing bracket alone on its line lines up with its opener's line.
		if _, opener, ok := Partner(b.text.Replace(from, to, s), from, 64<<10, func(int) bool { return false }); ok && opener < from {
			from = line.Start
			s = indentOf(b.text.LineAt(opener)) + s
		}
	}
	b.put(typing, from, to, s)
}

// Insert puts text in place of the selection as a step of its own, with the line endings of its new neighbours.
func (b *Buffer) Insert(s string) {
	from, to := b.sel.Range()
	b.put(noRun, from, to, b.withEndings(s))
}

// InsertLines puts whole lines above the cursor's line.
func (b *Buffer) InsertLines(s string) {
	at := b.text.LineAt(b.sel.Head).Start
	b.Apply(Change{at, at, b.withEndings(s)})
}

func (b *Buffer) withEndings(s string) string {
	ending := b.Ending()
	return strings.NewReplacer("\r\n", ending, "\n", ending).Replace(s)
}

// NewLine breaks the line and indents the new one like it, or deeper after an opening bracket or a colon.
func (b *Buffer) NewLine() {
	from, to := b.sel.Range()
	line := b.text.LineAt(from)
	indent := indentOf(line)
	indent = indent[:min(len(indent), from-line.Start)]
	head, tail := b.Ending()+indent, ""
	last := b.text.Slice(max(from-1, line.Start), from)
	if last != "" && strings.Contains("([{:", last) {
		if pair := last + b.text.Slice(to, to+1); pair == "()" || pair == "[]" || pair == "{}" {
			tail = head
		}
		head += b.Style.Indent
	}
	if from == line.Start+len(indent) {
		from = line.Start // leave no line of only blanks behind
	}
	b.commit(noRun, cursor(from+len(head)), Change{from, to, head + tail})
}

// Delete removes the selection, or if it is empty the text that a motion passes over.
func (b *Buffer) Delete(move Motion) {
	sel, kind := b.sel, noRun
	if sel.Empty() {
		sel.Head = move(b.text, sel.Head)
		kind = erasing
	}
	from, to := sel.Range()
	b.put(kind, from, to, "")
}

// Backspace removes the selection, one level of an indent of spaces, or one character.
func (b *Buffer) Backspace() {
	before, _ := around(b.text, b.sel.Head)
	if !b.sel.Empty() || before == "" || strings.Trim(before, " ") != "" {
		b.Delete(Left)
		return
	}
	b.put(erasing, b.sel.Head-(len(before)-1)%len(b.Style.Indent)-1, b.sel.Head, "")
}

// selectedLines returns the first and last lines that the selection touches.
func (b *Buffer) selectedLines() (first, last int) {
	from, to := b.sel.Range()
	return b.text.LineOf(from), b.text.LineOf(max(to-1, from))
}

// LineRange returns the ends of the selected lines, with the last one's ending.
func (b *Buffer) LineRange() (from, to int) {
	first, last := b.selectedLines()
	return b.text.LineStart(first), b.text.LineStart(last + 1)
}

// SelectLine grows the selection to whole lines, or by one more.
func (b *Buffer) SelectLine() {
	from, to := b.sel.Range()
	b.Select(b.text.LineAt(from).Start, b.text.LineAt(to).Next)
}

// eachLine applies the changes that change gives for the selected lines. A
// selection that starts at the start of a line still does afterwards.
func (b *Buffer) eachLine(change func(start int, line string) []Change) {
	var changes []Change
	from, to := b.LineRange()
	for start, line := range lines(b.text, from, max(to, from+1)) {
		changes = append(changes, change(start, line)...)
	}
	place := func(offset int) int {
		if offset == from && !b.sel.Empty() {
			return from
		}
		return Map(offset, changes...)
	}
	b.commit(noRun, Selection{place(b.sel.Anchor), place(b.sel.Head)}, changes...)
}

// Indent indents the selected lines, or with no selection types up to the next level.
func (b *Buffer) Indent() {
	unit := b.Style.Indent
	if b.sel.Empty() {
		before, _ := around(b.text, b.sel.Head)
		b.put(typing, b.sel.Head, b.sel.Head, unit[len([]rune(before))%len(unit):])
		return
	}
	b.eachLine(func(start int, line string) []Change {
		if line == "" {
			return nil
		}
		return []Change{{start, start, unit}}
	})
}

// Outdent takes one level of indentation off the selected lines.
func (b *Buffer) Outdent() {
	level := len(b.Style.Indent)
	if b.Style.Indent == "\t" {
		level = b.Style.TabWidth
	}
	b.eachLine(func(start int, line string) []Change {
		n := min(len(line)-len(strings.TrimLeft(line, " ")), level)
		if strings.HasPrefix(line, "\t") {
			n = 1
		}
		return []Change{{start, start + n, ""}}
	})
}

// ToggleComment comments the selected lines out, or back in if all of them are comments.
func (b *Buffer) ToggleComment(open, closing string) {
	commented, margin := true, b.text.Len()
	from, to := b.LineRange()
	for _, line := range lines(b.text, from, to) {
		if text := strings.TrimLeftFunc(line, isBlank); text != "" {
			rest, opened := strings.CutPrefix(text, open)
			commented = commented && opened && strings.HasSuffix(rest, closing)
			margin = min(margin, len(line)-len(text))
		}
	}
	b.eachLine(func(start int, line string) []Change {
		text := strings.TrimLeftFunc(line, isBlank)
		end := start + len(line)
		switch {
		case text == "":
			return nil
		case !commented && closing == "":
			return []Change{{start + margin, start + margin, open + " "}}
		case !commented:
			return []Change{{start + margin, start + margin, open + " "}, {end, end, " " + closing}}
		}
		rest := strings.TrimPrefix(text[len(open):len(text)-len(closing)], " ")
		kept := len(rest)
		if closing != "" {
			kept = len(strings.TrimSuffix(rest, " "))
		}
		body := end - len(closing) - len(rest)
		return []Change{{end - len(text), body, ""}, {body + kept, end, ""}}
	})
}

// MoveLines swaps the selected lines with the one above (by -1) or below (by 1).
func (b *Buffer) MoveLines(by int) {
	t := b.text
	first, last := b.selectedLines()
	block, other := t.Line(first), t.Line(last+1)
	end := t.Line(last)
	if by < 0 {
		other = t.Line(first - 1)
	}
	// The empty line after a final ending is not a line of the file.
	if by < 0 && first == 0 || by > 0 && last == t.Lines()-1 || other.Start == t.Len() || block.Start == t.Len() {
		return
	}
	// The endings at the seam and after both stay put, so a missing final one stays missing.
	moved := t.Slice(block.Start, end.End)
	c := Change{other.Start, end.End, moved + other.Ending() + other.String()}
	shift := other.Start - block.Start
	if by > 0 {
		c = Change{block.Start, other.End, other.String() + end.Ending() + moved}
		shift = other.Len() + len(end.Ending())
	}
	b.commit(noRun, Selection{b.sel.Anchor + shift, b.sel.Head + shift}, c)
}

// DuplicateLines copies the selected lines, and moves the selection to the lower copy.
func (b *Buffer) DuplicateLines() {
	from, to := b.LineRange()
	text := b.text.Slice(from, to)
	if !strings.HasSuffix(text, "\n") {
		text += b.Ending()
	}
	b.Apply(Change{from, from, text})
}

// DeleteLines removes the selected lines.
func (b *Buffer) DeleteLines() {
	from, to := b.LineRange()
	b.put(noRun, from, to, "")
}
