// Package patch computes edits: bytes and a change go in, bytes and hunks come
// out. It diffs, merges three ways, replaces text and applies patch files, and
// leaves every byte that a change does not touch as it was.
//
// Nothing here reads a file or judges a path. Arguments are never modified,
// but a result may share memory with one.
package patch

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// Encoding says how a file's text is encoded. It is detected from the byte order mark alone,
// and never guessed. The zero value is plain UTF-8.
type Encoding struct {
	mark    string // the byte order mark, if any
	notUTF8 bool   // the text is not valid UTF-8
}

const (
	bom              = "\ufeff"
	bomLE            = "\xff\xfe"
	bomBE            = "\xfe\xff"
	binarySniffBytes = 8000 // how far git looks for a NUL
)

// Decode returns a file's text without its byte order mark. UTF-16 becomes
// UTF-8; anything else is returned without a copy. Encode gives raw back exactly.
func Decode(raw []byte) (text []byte, enc Encoding) {
	text, enc = decodeUnchecked(raw)
	enc.notUTF8 = !utf8.Valid(text)
	return text, enc
}

// decodeUnchecked is Decode without the pass that validates the text.
func decodeUnchecked(raw []byte) ([]byte, Encoding) {
	if text, ok := bytes.CutPrefix(raw, []byte(bom)); ok {
		return text, Encoding{mark: bom}
	}
	if enc := (Encoding{mark: string(raw[:min(2, len(raw))])}); enc.isUTF16() {
		text, err := enc.codec().NewDecoder().Bytes(raw[2:])
		if err == nil && bytes.Equal(enc.Encode(text), raw) {
			return text, enc
		}
	}
	return raw, Encoding{}
}

func (e Encoding) isUTF16() bool { return e.mark == bomLE || e.mark == bomBE }

func (e Encoding) codec() encoding.Encoding {
	if e.mark == bomBE {
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
}

// Encode turns text back into a file's bytes.
func (e Encoding) Encode(text []byte) []byte {
	if e.mark == "" {
		return text
	}
	if e.isUTF16() {
		// The encoder cannot fail. It replaces invalid input, and Check refuses such input beforehand.
		text, _ = e.codec().NewEncoder().Bytes(text)
	}
	return append([]byte(e.mark), text...)
}

// NotUTF8 is the name of the encoding of a text that is not valid UTF-8.
const NotUTF8 = "not UTF-8"

// String names the encoding for a status line.
func (e Encoding) String() string {
	switch {
	case e.notUTF8:
		return NotUTF8
	case e.mark == bom:
		return "UTF-8 BOM"
	case e.mark == bomLE:
		return "UTF-16LE"
	case e.mark == bomBE:
		return "UTF-16BE"
	}
	return "UTF-8"
}

// EncodingNamed returns the encoding with a byte order mark that String gives a name. For any other name it returns plain UTF-8.
func EncodingNamed(name string) Encoding {
	for _, e := range []Encoding{{mark: bom}, {mark: bomLE}, {mark: bomBE}} {
		if e.String() == name {
			return e
		}
	}
	return Encoding{}
}

// Check reports whether newText can go into a file of this encoding. For a file
// that is not UTF-8 it refuses non-ASCII characters, but lets through bytes
// that are not UTF-8 themselves, such as a line moved within the file.
func (e Encoding) Check(newText []byte) error {
	return e.checkChange(nil, newText)
}

// checkChange is like Check, but takes the whole text before and after a change, and checks
// only the characters that the change adds.
func (e Encoding) checkChange(before, after []byte) error {
	if e.isUTF16() && !utf8.Valid(after) {
		return fmt.Errorf("the file is %s and the new text is not valid UTF-8; send it as UTF-8", e)
	}
	if !e.notUTF8 {
		return nil
	}
	had := map[rune]int{}
	for _, r := range multibyte(before) {
		had[r]++
	}
	for _, r := range multibyte(after) {
		had[r]--
		if had[r] < 0 {
			return fmt.Errorf("the file is not UTF-8 and its encoding is unknown, so %q cannot be written to it; "+
				"keep the new text to ASCII, or convert the file to UTF-8 first (with iconv, for example)", r)
		}
	}
	return nil
}

// multibyte lists the well-formed non-ASCII characters of text.
func multibyte(text []byte) (runes []rune) {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if size > 1 {
			runes = append(runes, r)
		}
		text = text[size:]
	}
	return runes
}

// IsBinary reports whether raw cannot be shown as lines: it has a NUL near its
// start, as git judges, or claims to be UTF-16 and is not.
func IsBinary(raw []byte) bool {
	text, _ := decodeUnchecked(raw)
	return binaryText(text)
}

// binaryText is like IsBinary, but takes the result of decodeUnchecked. That starts with a
// UTF-16 byte order mark only if the file could not be decoded.
func binaryText(text []byte) bool {
	head := text[:min(binarySniffBytes, len(text))]
	return bytes.IndexByte(head, 0) >= 0 || bytes.HasPrefix(head, []byte(bomLE)) || bytes.HasPrefix(head, []byte(bomBE))
}

var errBinary = errors.New("the file is binary, so it has no text to edit; replace it whole, or send a patch made with git diff --binary")
