package grep

import "bytes"

// lanes is how many parts of a text an automaton reads side by side. Each step must wait for the
// one before it, so a processor does four independent ones in about the time of one.
const lanes = 4

// lane is one run of an automaton over whole lines.
type lane struct {
	at, end int
	state   uint32
	// found holds an offset in each line that may match.
	found []int
}

// findLines sets the lanes' lists of the lines in data that may match. Together they are in order.
func (a *automaton) findLines(data []byte, all *[lanes]lane) {
	start := 0
	for i := range all {
		end := endOfLine(data, max(start, len(data)*(i+1)/lanes))
		all[i] = lane{at: start, end: end, state: lineStart, found: all[i].found[:0]}
		start = end
	}
	for a.stepAll(data, all) {
		for i := range all {
			all[i].takeMatch(data)
		}
	}
	for i := range all {
		a.finish(data, &all[i])
	}
}

// endOfLine returns the offset after the first line break from an offset on, or len(data).
func endOfLine(data []byte, from int) int {
	if i := bytes.IndexByte(data[from:], '\n'); i >= 0 {
		return from + i + 1
	}
	return len(data)
}

// stepAll advances all lanes until one of them matches or ends. It returns false if one had ended before.
func (a *automaton) stepAll(data []byte, all *[lanes]lane) bool {
	n := len(data)
	for i := range all {
		n = min(n, all[i].end-all[i].at)
	}
	next := a.next
	d0, d1, d2, d3 := data[all[0].at:][:n], data[all[1].at:][:n], data[all[2].at:][:n], data[all[3].at:][:n]
	s0, s1, s2, s3 := all[0].state, all[1].state, all[2].state, all[3].state
	taken := 0
	for ; taken < n && s0 != matched && s1 != matched && s2 != matched && s3 != matched; taken++ {
		s0 = next[s0+uint32(d0[taken])]
		s1 = next[s1+uint32(d1[taken])]
		s2 = next[s2+uint32(d2[taken])]
		s3 = next[s3+uint32(d3[taken])]
	}
	for i, state := range [lanes]uint32{s0, s1, s2, s3} {
		all[i].state = state
		all[i].at += taken
	}
	return n > 0
}

// takeMatch records the line in which the lane has just matched, if it has, and goes to the next line.
func (l *lane) takeMatch(data []byte) {
	if l.state == matched {
		l.found = append(l.found, l.at-1)
		l.at = endOfLine(data, l.at-1)
		l.state = lineStart
	}
}

// finish runs one lane to its end.
func (a *automaton) finish(data []byte, l *lane) {
	for l.at < l.end {
		state, at := l.state, l.at
		for ; at < l.end && state != matched; at++ {
			state = a.next[state+uint32(data[at])]
		}
		l.state, l.at = state, at
		l.takeMatch(data)
	}
	if l.state != lineStart { // The last line has no line break.
		l.state = a.next[l.state+'\n']
		l.takeMatch(data)
	}
}
