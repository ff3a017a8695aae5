// Package snapshot keeps the filters and symbol tables of a whole tree in one file, laid out
// so that a new process can search it at once, and a running one need not hold the filters in memory.
//
// A snapshot is never changed, only replaced. Each entry says which version of a file it describes,
// so a snapshot is never wrong, only incomplete. Every part has a checksum that is verified when the
// part is read. The parts are, in order:
//
//	header   the format, the number of files, and the sizes of the next two parts
//	entries  for each file, its version, its number of blocks and the size of its table
//	blocks   for each block of each file, its span and its class
//	rows     the blocks' bit sets, transposed
//	tables   the symbol tables
//
// The blocks of one class have bit sets of one length. Row n of a class holds byte n of each of those
// sets, so a search reads one row of each class for each gram, and nothing else.
package snapshot

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"unsafe"

	"kazma/index/internal/disk"
	"kazma/index/internal/grep"
	"kazma/index/internal/symtab"
)

const (
	// format changes whenever the layout does, or the way that filters are computed.
	format       = "kazma snapshot 1, tables " + symtab.Format + "\n"
	checksumSize = 4
	headerSize   = len(format) + 3*4 + checksumSize
	blockSize    = 3*4 + 1
	// A block of class c has a bit set of 1<<c words.
	classes = 11
	// unfiltered takes the place of the number of blocks, for a file that is always read.
	unfiltered = 1<<32 - 1
)

// This fails to compile unless the last class is that of the largest bit set.
var _ [grep.MaxWords]uint64 = [1 << (classes - 1)]uint64{}

var errDamaged = errors.New("the snapshot is damaged, or has another format")

// Entry is what a snapshot has of one file.
type Entry struct {
	disk.Version
	firstBlock, blocks uint32
	tableOffset        int64
	tableSize          uint32
}

// Filtered reports whether the file has a filter. One that has none must always be read.
func (e *Entry) Filtered() bool { return e.blocks != unfiltered }

// HasTable reports whether the file's symbol table is in the snapshot.
func (e *Entry) HasTable() bool { return e.tableSize > 0 }

// Snapshot is an open snapshot. It is safe for concurrent use, and stays whole when its file is replaced.
type Snapshot struct {
	// Entries are sorted by path.
	Entries []Entry

	file   *os.File
	blocks []byte
	// columns has the number of blocks in each class, and rowsAt the offset of the class's first row.
	columns [classes]int
	rowsAt  [classes]int64
}

// Open reads the entries of a snapshot.
func Open(path string) (*Snapshot, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{file: file}
	if err := s.readEntries(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return s, nil
}

// Close releases the file. The garbage collector does that too, once no search uses the snapshot.
func (s *Snapshot) Close() error { return s.file.Close() }

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

// readChecked fills buf from an offset, and verifies it by the checksum that is its end. It returns the rest.
func (s *Snapshot) readChecked(buf []byte, offset int64) ([]byte, error) {
	if _, err := s.file.ReadAt(buf, offset); err != nil {
		return nil, err
	}
	data := buf[:len(buf)-checksumSize]
	if binary.LittleEndian.Uint32(buf[len(data):]) != checksum(data) {
		return nil, errDamaged
	}
	return data, nil
}

func (s *Snapshot) readEntries() error {
	le := binary.LittleEndian
	header, err := s.readChecked(make([]byte, headerSize), 0)
	if err != nil {
		return err
	}
	if string(header[:len(format)]) != format {
		return errDamaged
	}
	sizes := header[len(format):]
	count, entriesSize, blocksSize := int(le.Uint32(sizes)), int(le.Uint32(sizes[4:])), int(le.Uint32(sizes[8:]))
	data, err := s.readChecked(make([]byte, entriesSize+blocksSize+checksumSize), int64(headerSize))
	if err != nil {
		return err
	}
	s.blocks = data[entriesSize:]
	for block := range blocksSize / blockSize {
		s.columns[s.class(block)]++
	}
	offset := int64(headerSize + len(data) + checksumSize)
	for class := range classes {
		s.rowsAt[class] = offset
		offset += int64(rowsOf(class)) * int64(s.rowSize(class))
	}
	s.Entries = make([]Entry, count)
	rest := unsafe.String(unsafe.SliceData(data), entriesSize) // nothing writes the data again
	var firstBlock uint32
	for i := range s.Entries {
		e := &s.Entries[i]
		e.Version, rest, err = disk.CutVersion(rest)
		if err != nil || len(rest) < 8 {
			return errDamaged
		}
		e.blocks, e.tableSize = le.Uint32([]byte(rest[:4])), le.Uint32([]byte(rest[4:8]))
		e.firstBlock, e.tableOffset = firstBlock, offset
		rest = rest[8:]
		offset += int64(e.tableSize)
		if e.Filtered() {
			firstBlock += e.blocks
		}
	}
	return nil
}

func (s *Snapshot) class(block int) int { return int(s.blocks[block*blockSize+blockSize-1]) }

func (s *Snapshot) span(block int) grep.Span {
	le := binary.LittleEndian
	data := s.blocks[block*blockSize:]
	return grep.Span{Offset: le.Uint32(data), Size: le.Uint32(data[4:]), Line: le.Uint32(data[8:])}
}

func rowsOf(class int) int { return 8 << class }

// rowSize is the size of a class's row with its checksum. A class that has no blocks takes no room.
func (s *Snapshot) rowSize(class int) int {
	if s.columns[class] == 0 {
		return 0
	}
	return s.columns[class] + checksumSize
}

// readRow reads a row into buf, which has the size of one.
func (s *Snapshot) readRow(class, row int, buf []byte) ([]byte, error) {
	return s.readChecked(buf, s.rowsAt[class]+int64(row)*int64(len(buf)))
}

// Tables calls each with the table of each of the given entries, which must have one and be in order.
// A table holds only during that call.
func (s *Snapshot) Tables(entries []*Entry, each func(i int, table *symtab.Table)) error {
	const readSize = 128 << 10
	buf := make([]byte, readSize)
	var window []byte // what buf holds of the file
	var windowAt int64
	var table symtab.Table
	for i, e := range entries {
		size := int(e.tableSize)
		if e.tableOffset+int64(size) > windowAt+int64(len(window)) {
			if size > len(buf) {
				buf = make([]byte, size)
			}
			n, err := s.file.ReadAt(buf, e.tableOffset)
			if n < size || err != nil && !errors.Is(err, io.EOF) {
				return err
			}
			window, windowAt = buf[:n], e.tableOffset
		}
		var err error
		table, err = symtab.View(window[e.tableOffset-windowAt:][:size])
		if err != nil {
			return err
		}
		each(i, &table)
	}
	return nil
}
