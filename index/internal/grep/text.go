package grep

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	chunkSize = 128 << 10
	// sniffSize is how far git looks for a NUL to call a file binary.
	sniffSize = 8000
	utf8BOM   = "\xef\xbb\xbf"
)

func isUTF16(head []byte) bool {
	return bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
}

func isBinary(head []byte) bool { return bytes.IndexByte(head[:min(len(head), sniffSize)], 0) >= 0 }

// Text returns a file's content as UTF-8 without a byte order mark, or nil for a binary file.
func Text(data []byte) []byte {
	if isUTF16(data) {
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // bad units become U+FFFD
	}
	if isBinary(data) {
		return nil
	}
	return bytes.TrimPrefix(data, []byte(utf8BOM))
}

// chunk is a run of whole lines.
type chunk struct {
	data []byte
	// offset is where data lies in the file, or -1 if it was decoded.
	offset int64
	last   bool
}

// chunks reads a file's text in bounded memory until each returns false. It
// gives nothing for a binary file. Where a read fails, it stops and returns the error.
func (s *Scanner) chunks(file io.ReaderAt, size int64, each func(chunk) bool) error {
	var in io.Reader = io.NewSectionReader(file, 0, size)
	buf := s.buffer(chunkSize)
	n, err := io.ReadFull(in, buf)
	decoded := isUTF16(buf[:n])
	if decoded {
		in = transform.NewReader(io.NewSectionReader(file, 0, size), unicode.BOMOverride(transform.Nop))
		n, err = io.ReadFull(in, buf)
	}
	if isBinary(buf[:n]) {
		return nil
	}
	start := 0
	if bytes.HasPrefix(buf[:n], []byte(utf8BOM)) {
		start = len(utf8BOM)
	}
	for offset := int64(start); ; start = 0 {
		c := chunk{data: buf[start:n], offset: offset, last: err != nil}
		if !c.last {
			c.data = c.data[:bytes.LastIndexByte(c.data, '\n')+1]
		}
		if decoded {
			c.offset = -1
		}
		if len(c.data) > 0 && !each(c) || c.last {
			return readFailure(err)
		}
		offset += int64(len(c.data))
		rest := buf[start+len(c.data) : n]
		if len(rest) > len(buf)/2 { // a very long line
			room := 8 * len(buf) // grow in large steps, since each replaced buffer becomes garbage
			if !decoded {
				room = min(room, int(size)+1)
			}
			buf = s.buffer(room)
		}
		kept := copy(buf, rest)
		n, err = io.ReadFull(in, buf[kept:])
		n += kept
	}
}

// readFailure returns an error of [io.ReadFull], unless that only says that the text has ended.
func readFailure(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return err
}

func (s *Scanner) buffer(size int) []byte {
	if len(s.buf) < size {
		s.buf = make([]byte, size)
	}
	return s.buf[:size]
}
