package patch

import (
	"fmt"
	"slices"
	"strings"
)

// These limit how much an error message quotes.
const (
	maxListed     = 10  // places
	maxShownRows  = 16  // rows of the closest text
	maxShownBytes = 240 // bytes of a row
)

// listLines formats line numbers, as in "lines 1, 3 and 7".
func listLines(numbers []int) string {
	var ranges [][2]int
	for _, n := range slices.Compact(slices.Clone(numbers)) {
		ranges = append(ranges, [2]int{n, n})
	}
	return listRanges(ranges)
}

func listRanges(ranges [][2]int) string {
	var words []string
	for _, r := range ranges[:min(len(ranges), maxListed)] {
		if r[0] == r[1] {
			words = append(words, fmt.Sprint(r[0]))
		} else {
			words = append(words, fmt.Sprintf("%d-%d", r[0], r[1]))
		}
	}
	if len(ranges) > maxListed {
		words = append(words, "more")
	}
	switch last := len(words) - 1; {
	case last > 0:
		return "lines " + strings.Join(words[:last], ", ") + " and " + words[last]
	case ranges[0][0] != ranges[0][1]:
		return "lines " + words[0]
	}
	return "line " + words[0]
}

// describeClosest shows the rows of file that are most like sent, and the first that differs.
func describeClosest(file, sent []string) string {
	for len(sent) > 1 && normalize(sent[len(sent)-1]) == "" {
		sent = sent[:len(sent)-1]
	}
	for len(file) > 0 && file[len(file)-1] == "" {
		file = file[:len(file)-1]
	}
	start, ok := bestAlignment(normalizeAll(file), normalizeAll(sent))
	if !ok {
		return fmt.Sprintf("nothing in the file's %d lines is close to it; read the file again and check the path", len(file))
	}
	differs := 0
	for differs < len(sent)-1 && (start+differs < 0 || start+differs < len(file) && normalize(file[start+differs]) == normalize(sent[differs])) {
		differs++
	}
	from := max(0, start, start+differs-maxShownRows/2)
	to := min(len(file), start+len(sent), from+maxShownRows)
	var b strings.Builder
	fmt.Fprintf(&b, "the closest text is at %s:", listRanges([][2]int{{from + 1, to}}))
	for i := from; i < to; i++ {
		fmt.Fprintf(&b, "\n%6d\t%s", i+1, excerpt(file[i], sent[i-start]))
	}
	if row := start + differs; row < len(file) && normalize(file[row]) != normalize(sent[differs]) {
		fmt.Fprintf(&b, "\nin the place of line %d you sent: %s", row+1, excerpt(sent[differs], ""))
	}
	return b.String()
}

// excerpt shortens a long row to the part that starts like want, or else to its start.
func excerpt(row, want string) string {
	if len(row) > maxShownBytes {
		want = strings.TrimSpace(want)
		if at := strings.Index(row, want[:min(len(want), 12)]); at > 0 {
			row = "…" + row[at:]
		}
	}
	if len(row) > maxShownBytes {
		row = row[:maxShownBytes] + "…"
	}
	return strings.ToValidUTF8(row, "\ufffd")
}

// bestAlignment returns the row of file at which sent most likely starts. The result may be
// negative. Each candidate is scored by the total length of the rows that would be equal. If
// none scores well, the longest row of sent is compared with each row of the file by the pairs
// of bytes that they share.
func bestAlignment(file, sent []string) (start int, ok bool) {
	rowsOf, longest := map[string][]int{}, 0
	for i, row := range sent {
		if len(rowsOf[row]) < 4 {
			rowsOf[row] = append(rowsOf[row], i)
		}
		if len(row) > len(sent[longest]) {
			longest = i
		}
	}
	votes := make([]int, len(file)+len(sent))
	for at, row := range file {
		for _, i := range rowsOf[row] {
			votes[at-i+len(sent)] += len(row)
		}
	}
	most := slices.Max(votes)
	voted := slices.Index(votes, most) - len(sent)
	if 2*most >= len(sent[longest]) && most > 0 {
		return voted, true
	}

	want := sent[longest]
	seenIn := make([]int32, 1<<16) // for each byte pair of want, the last row that had it, from 2
	pairs := 0
	for i := 1; i < len(want); i++ {
		if p := int(want[i-1])<<8 | int(want[i]); seenIn[p] == 0 {
			seenIn[p] = 1
			pairs++
		}
	}
	best := 0.3 // a row that is less similar than this is not worth showing
	for at, row := range file {
		common := 0
		for i := 1; i < len(row); i++ {
			if p := int(row[i-1])<<8 | int(row[i]); seenIn[p] != 0 && seenIn[p] != int32(at+2) {
				seenIn[p] = int32(at + 2)
				common++
			}
		}
		// want may be only a part of the row, so extra length counts for little.
		if score := float64(common) / (float64(pairs) + 0.1*float64(min(len(row), 4*len(want))) + 1); score > best {
			best = score
			start = at - longest
			ok = true
		}
	}
	if !ok {
		return voted, most > 0
	}
	return start, true
}
