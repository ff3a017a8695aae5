package patch

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A rowIndex finds series of rows in a file.
type rowIndex struct {
	rows  []string
	first map[string]occurrence
	next  []int32 // the next row equal to this one, or -1
}

type occurrence struct{ at, count int32 }

func indexRows(rows []string) *rowIndex {
	x := &rowIndex{rows, make(map[string]occurrence), make([]int32, len(rows))}
	for i := len(rows) - 1; i >= 0; i-- {
		o, ok := x.first[rows[i]]
		x.next[i] = o.at
		if !ok {
			x.next[i] = -1
		}
		x.first[rows[i]] = occurrence{int32(i), o.count + 1}
	}
	return x
}

func fitsAt(rows, want []string, at int) bool {
	return at >= 0 && at+len(want) <= len(rows) && slices.Equal(rows[at:at+len(want)], want)
}

// find returns the rows at which want occurs, in order.
func (x *rowIndex) find(want []string) (places []int) {
	rarest := 0
	for i, row := range want {
		if x.first[row].count < x.first[want[rarest]].count {
			rarest = i
		}
	}
	o, ok := x.first[want[rarest]]
	// The row that differed last time is compared first. That keeps the search short when many rows are equal.
	differed := 0
	for at := int(o.at); ok && at >= 0; at = int(x.next[at]) {
		start := at - rarest
		if start < 0 || start+len(want) > len(x.rows) || x.rows[start+differed] != want[differed] {
			continue
		}
		same := 0
		for same < len(want) && x.rows[start+same] == want[same] {
			same++
		}
		if same == len(want) {
			places = append(places, start)
		} else {
			differed = same
		}
	}
	return places
}

// A placer finds the position of each fragment of a patch, in order. It refuses a position that is not unique.
type placer struct {
	rows         []string  // the file's, without endings
	exact, loose *rowIndex // built on first use
	done         int       // the row after the last change placed
	drift        int       // the offset of the last fragment from its line number
	drifted      bool      // some fragment was not at its line number
	byNumber     bool      // an addition was placed by its line number alone
}

// place returns the row where f starts, and whether it took a tolerant match.
func (p *placer) place(f fragment) (at int, loose bool, err error) {
	old := sideOf(f.body, Removed)
	if len(old) == 0 {
		at, err = p.placeAddition(f)
		return at, false, err
	}
	// The usual case, an LF patch for a CRLF file, needs no index. As in git, the heading is
	// ignored if the counts and the line number are right.
	if f.numbered && p.drift == 0 && (f.counted != nil || len(f.headings) == 0) && fitsAt(p.rows, old, f.oldStart-1) {
		return f.oldStart - 1, false, nil
	}
	if p.exact == nil {
		p.exact = indexRows(p.rows)
	}
	places := p.candidates(p.exact, old, f)
	loose = len(places) == 0
	if loose {
		places = p.candidates(p.looseIndex(), normalizeAll(old), f)
	}
	switch len(places) {
	case 0:
		return 0, false, p.explainNoPlace(f, old)
	case 1:
		return places[0], loose, nil
	}
	return 0, false, &AmbiguousError{listRows(places)}
}

// AmbiguousError is a hunk that fits in several places.
type AmbiguousError struct{ lines string }

func (e *AmbiguousError) Error() string {
	return "fits at " + e.lines + "; add context lines, or give the right line number in its @@ header"
}

// listRows formats the first few of rows as line numbers.
func listRows(rows []int) string {
	var numbers []int
	for _, row := range rows[:min(len(rows), maxListed+1)] {
		numbers = append(numbers, row+1)
	}
	return listLines(numbers)
}

func (p *placer) explainNoPlace(f fragment, old []string) error {
	if err := f.unprefixedLineError(p.looseIndex()); err != nil {
		return fmt.Errorf("breaks at %w", err)
	}
	elsewhere := p.looseIndex().find(normalizeAll(old))
	if len(elsewhere) == 0 {
		return fmt.Errorf("has no match; %s", describeClosest(p.rows, old))
	}
	heading := excerpt(strings.Join(f.headings, " @@ "), "")
	if len(p.sections(f)) == 0 {
		return fmt.Errorf("has the heading %q, which is not in the file; after @@ put a line of the file that comes before the hunk, or nothing", heading)
	}
	return fmt.Errorf("has no match under its heading %q, only at %s; read the file again, and correct the lines or the heading", heading, listRows(elsewhere))
}

func (p *placer) looseIndex() *rowIndex {
	if p.loose == nil {
		p.loose = indexRows(normalizeAll(p.rows))
	}
	return p.loose
}

// candidates returns the places of old that nothing in the patch rules out.
func (p *placer) candidates(x *rowIndex, old []string, f fragment) []int {
	var stated []int // by "*** End of File" or a line number
	if end := len(x.rows) - len(old); f.atEnd && fitsAt(x.rows, old, end) {
		stated = []int{end}
	} else if f.numbered {
		stated = []int{f.oldStart - 1 + min(p.drift, 0), f.oldStart - 1 + max(p.drift, 0)}
		stated = slices.DeleteFunc(slices.Compact(stated), func(at int) bool { return !fitsAt(x.rows, old, at) })
	}
	allowed := func(places []int) []int { return places }
	if len(f.headings) > 0 {
		sections := p.sections(f)
		if len(sections) == 0 && f.numbered {
			return stated // the heading's own line may have changed
		}
		allowed = func(places []int) []int { return placesUnder(sections, places, len(old)) }
	}
	if places := allowed(stated); len(places) > 0 {
		return places
	}
	all := x.find(old)
	next, _ := slices.BinarySearch(all, p.done-leadingContext(f.body))
	places := allowed(all[next:])
	if len(places) == 0 {
		places = allowed(all)
	}
	if len(places) > 0 && len(stated) > 0 { // the heading says one place and the number another
		return slices.Sorted(slices.Values(slices.Concat(places, stated)))
	}
	return places
}

var errNoPlace = errors.New("only adds lines, and nothing says for sure where; add the lines before and after it as context")

// placeAddition places a fragment that has neither context nor removed lines.
func (p *placer) placeAddition(f fragment) (int, error) {
	if len(p.rows) == 0 || f.atEnd || f.appends && !f.numbered && len(f.headings) == 0 {
		return len(p.rows), nil
	}
	sections := p.sections(f)
	switch {
	case !f.numbered && len(f.headings) > 0 && len(sections) == 1:
		return sections[0].heading + 1, nil
	case !f.numbered || f.oldStart > len(p.rows):
		return 0, errNoPlace
	case len(sections) > 0 && len(placesUnder(sections, []int{f.oldStart}, 1)) == 0:
		return 0, errNoPlace
	}
	p.byNumber = true
	return f.oldStart, nil // an empty range names the line before it
}

// A rowReplacement replaces rows [from,to) of a file.
type rowReplacement struct {
	from, to int
	rows     []string
	hunk     int
}

// applyByContent applies fragments where their lines are, whatever their
// endings, with counts ignored and line numbers taken as hints.
func applyByContent(text []byte, fragments []fragment) (Result, error) {
	mark := ""
	if strings.HasPrefix(string(text[:min(len(text), len(bom))]), bom) {
		mark = bom
		text = text[len(bom):]
	}
	file := splitLines(text)
	p := placer{rows: make([]string, 0, file.len())}
	for line := range strings.Lines(string(text)) {
		p.rows = append(p.rows, trimEnding(line))
	}
	var notes []string
	var replacements []rowReplacement
	open := unterminated(text)
	unit := indentUnit(p.rows)
	eol := lf
	for n, f := range fragments {
		sent := f.body
		f.body = make([]Line, len(sent))
		for i, l := range sent {
			f.body[i] = Line{l.Kind, strings.TrimPrefix(trimEnding(l.Text), mark)}
			if l.Kind == Added && strings.HasSuffix(l.Text, crlf) {
				eol = crlf
			}
		}
		at, loose, err := p.place(f)
		if err != nil {
			return Result{}, fmt.Errorf("hunk %d %w", n+1, err)
		}
		old := sideOf(f.body, Removed)
		if err := f.checkPlace(p.rows[at+len(old):]); err != nil {
			return Result{}, err
		}
		if loose {
			notes = append(notes, fmt.Sprintf("hunk %d of the patch matched at line %d only by ignoring %s", n+1, at+1, toleratedDifferences))
			restyleBody(f.body, p.rows[at:at+len(old)], unit)
		}
		if f.missing > 0 {
			notes = append(notes, fmt.Sprintf("hunk %d of the patch is shorter than its header says and was recounted; check that it was not cut short", n+1))
		} else if f.numbered && (f.counted == nil || f.exceedsCounts()) {
			notes = append(notes, fmt.Sprintf("hunk %d of the patch had wrong line counts and was recounted", n+1))
		}
		if f.numbered && len(old) > 0 {
			p.drift = at - (f.oldStart - 1)
			if p.drift != 0 {
				p.drifted = true
				notes = append(notes, offsetNote(n, at, f.oldStart-1))
			}
		}
		if p.drifted && p.byNumber {
			return Result{}, fmt.Errorf("hunk %d %w", slices.IndexFunc(fragments, fragment.onlyAdds)+1, errNoPlace)
		}
		replacements = appendReplacements(replacements, f.body, at, n)
		p.done = replacements[len(replacements)-1].to
		if at+len(old) == len(p.rows) {
			open = lacksFinalNewline(sent, open)
		}
	}
	data, err := spliceRows([]byte(mark), file, replacements, eol)
	if err != nil {
		return Result{}, err
	}
	if open {
		data = chomp(data)
	}
	return Result{Data: data, Notes: notes}, nil
}

// trimEnding removes all trailing CR and LF characters. A conversion to CRLF can leave more than one CR.
func trimEnding(line string) string { return strings.TrimRight(line, crlf) }

// lacksFinalNewline says whether a file lacks its final newline after a hunk at its end.
// Only a marker on a changed line alters that.
func lacksFinalNewline(body []Line, was bool) bool {
	for _, l := range body {
		if l.Kind != Context && !strings.HasSuffix(l.Text, lf) {
			was = l.Kind == Added
			if was {
				break
			}
		}
	}
	return was
}

// restyleBody puts the added lines of body into the style of the rows it matched.
func restyleBody(body []Line, found []string, unit string) {
	st := newStyle(sideOf(body, Removed), found, sideOf(body, Added), unit, false)
	next, unpaired := 0, 0 // the next old row, and the removed rows that no added one has replaced yet
	for i, l := range body {
		switch {
		case l.Kind == Context:
			next++
			unpaired = 0
		case l.Kind == Removed:
			next++
			unpaired++
		case unpaired > 0:
			body[i].Text = st.line(l.Text, next-unpaired, true)
			unpaired--
		default:
			body[i].Text = st.line(l.Text, next-1, false)
		}
	}
}

func appendReplacements(list []rowReplacement, body []Line, at, hunk int) []rowReplacement {
	for i, l := range body {
		if l.Kind == Context {
			at++
			continue
		}
		if i == 0 || body[i-1].Kind == Context {
			list = append(list, rowReplacement{from: at, to: at, hunk: hunk})
		}
		if s := &list[len(list)-1]; l.Kind == Added {
			s.rows = append(s.rows, l.Text)
		} else {
			at++
			s.to = at
		}
	}
	return list
}

// spliceRows appends the spliced file to out, with every line ended. A file
// that has no line ending of its own gets eol.
func spliceRows(out []byte, file lines, list []rowReplacement, eol string) ([]byte, error) {
	slices.SortStableFunc(list, func(a, b rowReplacement) int { return a.from - b.from })
	out = slices.Grow(out, len(file.text))
	near := func(row int) string {
		if own := endingAt(file.text, file.starts[max(row, 0)]); own != "" {
			return own
		}
		return eol
	}
	at := 0
	keep := func(to int) {
		out = append(out, file.span(at, to)...)
		if unterminated(file.span(at, to)) {
			out = append(out, near(to)...)
		}
	}
	for i, s := range list {
		if s.from < at {
			return nil, fmt.Errorf("hunks %d and %d both change line %d; join them into one", list[i-1].hunk+1, s.hunk+1, s.from+1)
		}
		keep(s.from)
		if len(s.rows) > 0 {
			added := []byte(strings.Join(s.rows, lf) + lf)
			out = append(out, inheritEndings(file.span(s.from, s.to), added, near(s.to-1))...)
		}
		at = s.to
	}
	keep(file.len())
	return out, nil
}
