package patch

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Result is a file's content after an edit.
type Result struct {
	Data []byte
	// Notes tell the reviewer where the edit was not taken literally: a
	// tolerant match, an offset, a recount.
	Notes []string
	// ByContent says that git apply would have refused the patch.
	ByContent bool
}

// Replace puts new in the place of old, which must occur once unless all is
// set. CRLF and LF match each other. Failing an exact match, a single one that
// differs only in indentation, trailing space, typographic quotes, no-break spaces or the
// encoding of accents is taken, and noted.
func Replace(content []byte, old, new string, all bool) (Result, error) {
	text, enc := Decode(content)
	if binaryText(text) {
		return Result{}, errBinary
	}
	if enc.mark != "" {
		old = strings.TrimPrefix(old, bom)
		new = strings.TrimPrefix(new, bom)
	}
	switch {
	case old == "" && len(text) > 0:
		return Result{}, errors.New("old_string is empty; give the text to replace, or write the whole file, or append to it")
	case toLF(old) == toLF(new):
		return Result{}, errors.New("old_string and new_string are the same (line endings aside), so nothing would change")
	}
	flat, needle := convert(text, lf), []byte(toLF(old))
	step, limit := 1, maxListed+2 // the first two matches may share a line
	if all {
		step = max(1, len(needle))
		limit = len(flat) + 1
	}
	var spans [][2]int
	for at := 0; len(spans) < limit && at <= len(flat); at += step {
		i := bytes.Index(flat[at:], needle)
		if i < 0 {
			break
		}
		at += i
		spans = append(spans, [2]int{at, at + len(needle)})
		if !all && len(spans) > 1 {
			// The error lists lines, so further matches in this one add nothing.
			rest, _, _ := bytes.Cut(flat[at:], []byte("\n"))
			at += len(rest)
		}
	}

	var notes []string
	switch {
	case len(spans) == 0:
		m, err := matchLoosely(flat, toLF(old), toLF(new))
		if err != nil {
			return Result{}, err
		}
		spans = [][2]int{{m.from, m.to}}
		new = m.text
		notes = []string{fmt.Sprintf("matched at line %d only by ignoring %s", countLF(flat[:m.from])+1, toleratedDifferences)}
	case len(spans) > 1 && !all:
		var at []int
		for _, s := range spans {
			at = append(at, countLF(flat[:s[0]])+1)
		}
		return Result{}, fmt.Errorf("old_string matches more than once, at %s; "+
			"include more of the surrounding text to pick one, or set replace_all", listLines(at))
	}
	replacement := []byte(new)
	out := splice(text, len(flat) != len(text), spans, func(int) []byte { return replacement })
	if err := enc.checkChange(text, out); err != nil {
		return Result{}, err
	}
	return Result{Data: enc.Encode(out), Notes: notes}, nil
}

// splice replaces spans of text. The offsets of the spans count each CRLF as one byte. New
// returns the replacement for the span with the given index.
func splice(text []byte, hasCRLF bool, spans [][2]int, new func(int) []byte) []byte {
	raw, flat := 0, 0
	locate := func(offset int) int {
		if !hasCRLF {
			return offset
		}
		for ; flat < offset; raw, flat = raw+1, flat+1 {
			if text[raw] == '\r' && raw+1 < len(text) && text[raw+1] == '\n' {
				raw++
			}
		}
		return raw
	}
	out := make([]byte, 0, len(text)+len(new(0))+countLF(new(0)))
	at, near, nearUntil := 0, "", -1
	for i, s := range spans {
		from, to := locate(s[0]), locate(s[1])
		if to > nearUntil { // looked up once a line, since a line may hold very many matches
			near = endingAt(text, to)
			nearUntil = lineEnd(text, to) - 1
		}
		out = append(out, text[at:from]...)
		out = append(out, inheritEndings(text[from:to], new(i), near)...)
		at = to
	}
	return append(out, text[at:]...)
}

// Overwrite returns text as the new content of a file, in that file's encoding
// and with its byte order mark. Lines that stay keep their own endings and new
// ones take their neighbours'. A binary file is simply replaced.
func Overwrite(content []byte, text string) ([]byte, error) {
	old, enc := Decode(content)
	if binaryText(old) {
		return []byte(text), nil
	}
	if enc.mark != "" {
		text = strings.TrimPrefix(text, bom)
	}
	out := inheritEndings(old, []byte(text), "")
	if err := enc.checkChange(old, out); err != nil {
		return nil, err
	}
	return enc.Encode(out), nil
}

// Append adds text to the end of a file, in its encoding and with the ending of
// its last line. No newline is put between the two.
func Append(content []byte, text string) ([]byte, error) {
	old, enc := Decode(content)
	if binaryText(old) {
		return nil, errBinary
	}
	if len(content) > 0 {
		text = strings.TrimPrefix(text, bom)
	}
	if err := enc.Check([]byte(text)); err != nil {
		return nil, err
	}
	return enc.Encode(slices.Concat(old, inheritEndings(nil, []byte(text), endingAt(old, len(old))))), nil
}

// SizeAfterReplaceAll returns about how large content would be with new in place of every old, without making it.
func SizeAfterReplaceAll(content []byte, old, new string) int64 {
	if old == "" || len(new) <= len(old) {
		return int64(len(content))
	}
	text, _ := Decode(content)
	return int64(len(content)) + int64(bytes.Count(convert(text, lf), []byte(toLF(old))))*int64(len(new)-len(old))
}
