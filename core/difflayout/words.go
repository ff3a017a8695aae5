package difflayout

import (
	"unicode"
)

// Span is the bytes of a line from From up to To.
type Span struct{ From, To int }

// maxWords limits the comparison of two lines, whose cost is the product of their numbers of words.
const maxWords = 200

// words cuts a line into words and single other characters, or gives nil if there are too many.
func words(line string) (out []string) {
	start, inWord := 0, false
	for i, r := range line {
		word := r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M)
		if i > 0 && (!word || !inWord) {
			out = append(out, line[start:i])
			start = i
			if len(out) > maxWords {
				return nil
			}
		}
		inWord = word
	}
	return append(out, line[start:])
}

// ChangedWords returns the parts of line that other lacks. Lines with little in common have none marked.
func ChangedWords(line, other string) (spans []Span) {
	a := words(line)
	b := words(other)
	if a == nil || b == nil {
		head := 0
		tail := 0
		limit := min(len(line), len(other))
		for head < limit && line[head] == other[head] {
			head++
		}
		for head+tail < limit && line[len(line)-1-tail] == other[len(other)-1-tail] {
			tail++
		}
		return []Span{{From: head, To: len(line) - tail}}
	}
	// common[i*w+j] is how many bytes a[i:] and b[j:] can share.
	w := len(b) + 1
	common := make([]int32, (len(a)+1)*w)
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			common[i*w+j] = max(common[(i+1)*w+j], common[i*w+j+1])
			if a[i] == b[j] {
				common[i*w+j] = common[(i+1)*w+j+1] + int32(len(a[i]))
			}
		}
	}
	if 3*int(common[0]) < min(len(line), len(other)) {
		return nil
	}
	for i, j, at := 0, 0, 0; i < len(a); {
		switch {
		case j < len(b) && a[i] == b[j]:
			at += len(a[i])
			i++
			j++
		case j < len(b) && common[i*w+j+1] > common[(i+1)*w+j]:
			j++
		default:
			if n := len(spans); n == 0 || line[spans[n-1].To:at] != "" && line[spans[n-1].To:at] != " " {
				spans = append(spans, Span{From: at})
			}
			at += len(a[i])
			i++
			spans[len(spans)-1].To = at
		}
	}
	return spans
}
