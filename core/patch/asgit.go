package patch

import (
	"fmt"
	"slices"
)

// applyAsGit applies fragments the way git apply does, and returns false if git would refuse.
// Each fragment goes to the exact match nearest its line number, among lines that no earlier
// fragment touched. Git puts an addition that has no context at the end of the file. That
// counts as a failure here, unless the header says that it belongs there.
func applyAsGit(text []byte, fragments []fragment) (Result, bool) {
	return applyCounted(text, fragments, func(img *image, f fragment, old []string) (int, bool) {
		at, ok := img.find(old, max(f.newStart-1, 0), f.oldStart <= 1, f.counted[len(f.counted)-1].Kind != Context)
		misplaced := len(old) == 0 && img.file.len() > 0 && f.oldStart != img.file.len()
		return at, ok && !misplaced
	})
}

// applyAtLines applies fragments only at exactly the lines that their headers give.
func applyAtLines(text []byte, fragments []fragment) (Result, bool) {
	res, ok := applyCounted(text, fragments, func(img *image, f fragment, old []string) (int, bool) {
		want := f.oldStart + img.len() - img.file.len()
		if len(old) > 0 {
			want-- // an empty range names the line before it
		}
		at, ok := img.find(old, max(want, 0), false, false)
		return at, ok && at == want
	})
	return Result{Data: res.Data}, ok
}

// applyCounted applies the counted lines of each fragment, byte for byte, where place puts them.
func applyCounted(text []byte, fragments []fragment, place func(img *image, f fragment, old []string) (int, bool)) (Result, bool) {
	if slices.ContainsFunc(fragments, func(f fragment) bool { return f.counted == nil }) {
		return Result{}, false
	}
	img := image{file: splitLines(text)}
	img.after = make([]int32, img.file.len())
	for i := range img.after {
		img.after[i] = int32(len(img.after) - 1 - i)
	}
	var res Result
	for n, f := range fragments {
		old := sideOf(f.counted, Removed)
		want := max(f.newStart-1, 0)
		at, ok := place(&img, f, old)
		if !ok {
			return Result{}, false
		}
		if at != want {
			res.Notes = append(res.Notes, offsetNote(n, at, want))
		}
		img.replace(at, len(old), sideOf(f.counted, Added))
	}
	size := len(text)
	for _, line := range img.written {
		size += len(line)
	}
	res.Data = make([]byte, 0, size)
	for i := range img.len() {
		if ref := img.ref(i); ref >= 0 {
			res.Data = append(res.Data, img.file.at(ref)...)
		} else {
			res.Data = append(res.Data, img.written[^ref]...)
		}
	}
	return res, true
}

func offsetNote(n, at, want int) string {
	return fmt.Sprintf("hunk %d of the patch applied at line %d, an offset of %+d from its header", n+1, at+1, at-want)
}

// sideOf returns one side of a hunk: its context lines, and the lines of the given kind.
func sideOf(body []Line, kind Kind) []string {
	rows := make([]string, 0, len(body))
	for _, l := range body {
		if l.Kind == Context || l.Kind == kind {
			rows = append(rows, l.Text)
		}
	}
	return rows
}

// An image is a file being patched, as a gap buffer of references, so that
// hunks in order cost one pass. A reference is a line of file, or the
// complement of an index into written.
type image struct {
	file          lines
	written       []string
	before, after []int32 // after is reversed
}

func (m *image) len() int { return len(m.before) + len(m.after) }

func (m *image) ref(i int) int {
	if i < len(m.before) {
		return int(m.before[i])
	}
	return int(m.after[m.len()-1-i])
}

func (m *image) replace(at, count int, rows []string) {
	move := func(from, to *[]int32) {
		last := len(*from) - 1
		*to = append(*to, (*from)[last])
		*from = (*from)[:last]
	}
	m.before = slices.Grow(m.before, len(m.after))
	for len(m.before) < at {
		move(&m.after, &m.before)
	}
	for len(m.before) > at {
		move(&m.before, &m.after)
	}
	m.after = m.after[:len(m.after)-count]
	m.written = slices.Grow(m.written, len(rows))
	for _, row := range rows {
		m.before = append(m.before, ^int32(len(m.written)))
		m.written = append(m.written, row)
	}
}

// find returns the match of rows that is nearest to the line want. AtStart and atEnd require
// the match to be at that end of the file.
func (m *image) find(rows []string, want int, atStart, atEnd bool) (int, bool) {
	last := m.len() - len(rows)
	// The row that differed last time is compared first. That keeps the search linear when many lines are equal.
	differed := 0
	fits := func(at int) bool {
		if at < 0 || at > last {
			return false
		}
		for k := range rows {
			i := (differed + k) % len(rows)
			if ref := m.ref(at + i); ref < 0 || string(m.file.at(ref)) != rows[i] {
				differed = i
				return false
			}
		}
		return true
	}
	switch {
	case atStart:
		return 0, (!atEnd || last == 0) && fits(0)
	case atEnd:
		return last, fits(last)
	}
	want = min(want, m.len())
	for d := 0; want+d <= last || want-d >= 0; d++ {
		if fits(want + d) {
			return want + d, true
		}
		if fits(want - d) {
			return want - d, true
		}
	}
	return 0, false
}
