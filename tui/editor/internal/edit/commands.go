package edit

import (
	"strings"
)

func emptyAt(at int) Selection { return Selection{at, at} }

func (cur *Cursor) replaceRange(kind editKind, from, to int, s string) {
	cur.commit(kind, emptyAt(from+len(s)), Change{from, to, s})
}

// Type puts typed text in place of the selection. A word is one undo step.
func (cur *Cursor) Type(s string) {
	from, to := cur.sel.Range()
	if s == " " && cur.text.Slice(from-1, from) != " " {
		cur.EndUndoStep()
	}
	if line := cur.text.LineAt(from); len(s) == 1 && strings.Contains(")]}", s) && from == to && to == line.End && indentOf(line) == line.Slice(0, maxScan+1) {
		// A closing bracket alone on its line lines up with its opener's line.
		if _, opener, ok := MatchingBracket(cur.text.Replace(from, to, s), from, 64<<10, func(int) bool { return false }); ok && opener < from {
			from = line.Start
			s = indentOf(cur.text.LineAt(opener)) + s
		}
	}
	cur.replaceRange(typing, from, to, s)
}

// Insert replaces the selection by s as a separate undo step. Line
// endings in s are converted to those of the surrounding lines.
func (cur *Cursor) Insert(s string) {
	from, to := cur.sel.Range()
	cur.replaceRange(standalone, from, to, cur.withEndings(s))
}

// InsertLines puts whole lines above the cursor's line.
func (cur *Cursor) InsertLines(s string) {
	at := cur.text.LineAt(cur.sel.Head).Start
	cur.Apply(Change{at, at, cur.withEndings(s)})
}

func (cur *Cursor) withEndings(s string) string {
	ending := cur.Ending()
	return strings.NewReplacer("\r\n", ending, "\n", ending).Replace(s)
}

// NewLine breaks the line and indents the new one like it, or deeper after an opening bracket or a colon.
func (cur *Cursor) NewLine() {
	from, to := cur.sel.Range()
	line := cur.text.LineAt(from)
	indent := indentOf(line)
	indent = indent[:min(len(indent), from-line.Start)]
	head := cur.Ending() + indent
	tail := ""
	last := cur.text.Slice(max(from-1, line.Start), from)
	if last != "" && strings.Contains("([{:", last) {
		if pair := last + cur.text.Slice(to, to+1); pair == "()" || pair == "[]" || pair == "{}" {
			tail = head
		}
		head += cur.Style.Indent
	}
	if from == line.Start+len(indent) {
		from = line.Start // do not leave a line that holds only blanks
	}
	cur.commit(standalone, emptyAt(from+len(head)), Change{from, to, head + tail})
}

// Delete removes the selection, or if it is empty the text that a motion passes over.
func (cur *Cursor) Delete(move Motion) {
	sel, kind := cur.sel, standalone
	if sel.Empty() {
		sel.Head = move(cur.text, sel.Head)
		kind = erasing
	}
	from, to := sel.Range()
	cur.replaceRange(kind, from, to, "")
}

// Backspace removes the selection, one level of an indent of spaces, or one character.
func (cur *Cursor) Backspace() {
	before, _ := around(cur.text, cur.sel.Head)
	if !cur.sel.Empty() || before == "" || strings.Trim(before, " ") != "" {
		cur.Delete(Left)
		return
	}
	cur.replaceRange(erasing, cur.sel.Head-(len(before)-1)%len(cur.Style.Indent)-1, cur.sel.Head, "")
}

// selectedLines returns the first and last lines that the selection touches.
func (cur *Cursor) selectedLines() (first, last int) {
	from, to := cur.sel.Range()
	return cur.text.LineOf(from), cur.text.LineOf(max(to-1, from))
}

// LineRange returns the ends of the selected lines, with the last one's ending.
func (cur *Cursor) LineRange() (from, to int) {
	first, last := cur.selectedLines()
	return cur.text.LineStart(first), cur.text.LineStart(last + 1)
}

// SelectLine grows the selection to whole lines, or by one more.
func (cur *Cursor) SelectLine() {
	from, to := cur.sel.Range()
	cur.Select(cur.text.LineAt(from).Start, cur.text.LineAt(to).Next)
}

// eachLine applies the changes that change gives for the selected lines. A
// selection that starts at the start of a line still does afterwards.
func (cur *Cursor) eachLine(change func(start int, line string) []Change) {
	var changes []Change
	from, to := cur.LineRange()
	for start, line := range lines(cur.text, from, max(to, from+1)) {
		changes = append(changes, change(start, line)...)
	}
	place := func(offset int) int {
		if offset == from && !cur.sel.Empty() {
			return from
		}
		return Map(offset, changes...)
	}
	cur.commit(standalone, Selection{place(cur.sel.Anchor), place(cur.sel.Head)}, changes...)
}

// Indent indents the selected lines, or with no selection types up to the next level.
func (cur *Cursor) Indent() {
	unit := cur.Style.Indent
	if cur.sel.Empty() {
		before, _ := around(cur.text, cur.sel.Head)
		cur.replaceRange(typing, cur.sel.Head, cur.sel.Head, unit[len([]rune(before))%len(unit):])
		return
	}
	cur.eachLine(func(start int, line string) []Change {
		if line == "" {
			return nil
		}
		return []Change{{start, start, unit}}
	})
}

// Outdent takes one level of indentation off the selected lines.
func (cur *Cursor) Outdent() {
	level := len(cur.Style.Indent)
	if cur.Style.Indent == "\t" {
		level = cur.Style.TabWidth
	}
	cur.eachLine(func(start int, line string) []Change {
		n := min(len(line)-len(strings.TrimLeft(line, " ")), level)
		if strings.HasPrefix(line, "\t") {
			n = 1
		}
		return []Change{{start, start + n, ""}}
	})
}

// ToggleComment comments the selected lines out, or back in if all of them are comments.
func (cur *Cursor) ToggleComment(open, closing string) {
	commented := true
	margin := cur.text.Len()
	from, to := cur.LineRange()
	for _, line := range lines(cur.text, from, to) {
		if text := strings.TrimLeftFunc(line, isBlank); text != "" {
			rest, opened := strings.CutPrefix(text, open)
			commented = commented && opened && strings.HasSuffix(rest, closing)
			margin = min(margin, len(line)-len(text))
		}
	}
	cur.eachLine(func(start int, line string) []Change {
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
func (cur *Cursor) MoveLines(by int) {
	t := cur.text
	first, last := cur.selectedLines()
	block := t.Line(first)
	other := t.Line(last + 1)
	end := t.Line(last)
	if by < 0 {
		other = t.Line(first - 1)
	}
	// The empty line after a final ending is not a line of the file.
	if by < 0 && first == 0 || by > 0 && last == t.Lines()-1 || other.Start == t.Len() || block.Start == t.Len() {
		return
	}
	// The line endings between and after the swapped lines stay where they
	// are, so a missing final newline stays missing.
	moved := t.Slice(block.Start, end.End)
	c := Change{other.Start, end.End, moved + other.Ending() + other.String()}
	shift := other.Start - block.Start
	if by > 0 {
		c = Change{block.Start, other.End, other.String() + end.Ending() + moved}
		shift = other.Len() + len(end.Ending())
	}
	cur.commit(standalone, Selection{cur.sel.Anchor + shift, cur.sel.Head + shift}, c)
}

// DuplicateLines copies the selected lines, and moves the selection to the lower copy.
func (cur *Cursor) DuplicateLines() {
	from, to := cur.LineRange()
	text := cur.text.Slice(from, to)
	if !strings.HasSuffix(text, "\n") {
		text += cur.Ending()
	}
	cur.Apply(Change{from, from, text})
}

// DeleteLines removes the selected lines.
func (cur *Cursor) DeleteLines() {
	from, to := cur.LineRange()
	cur.replaceRange(standalone, from, to, "")
}
