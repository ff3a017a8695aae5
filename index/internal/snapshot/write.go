package snapshot

import (
	"bufio"
	"encoding/binary"
	"errors"
	"math/bits"
	"os"

	"github.com/gofrs/flock"

	"kazma/index/internal/disk"
	"kazma/index/internal/grep"
	"kazma/index/internal/symtab"
)

// File is what goes into a snapshot of one version of a file. The filter and the table may be nil.
type File struct {
	disk.Version
	Filter *grep.Filter
	Table  *symtab.Table
}

// ErrBusy says that another process is writing the snapshot.
var ErrBusy = errors.New("another process is writing the snapshot")

// Write replaces the snapshot at a path with one of the files that collect returns, sorted by path.
// It calls collect only once it knows that it can write.
//
// The file is not flushed to the disk, since damage is detected when it is read.
func Write(path string, collect func() ([]File, error)) error {
	lock := flock.New(path + ".lock")
	locked, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return ErrBusy
	}
	defer lock.Close()
	// There is one name for the new file, so a writer that is killed leaves no more than that behind.
	out, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	files, err := collect()
	if err == nil {
		err = encode(bufio.NewWriterSize(out, 256<<10), files)
	}
	if err := errors.Join(err, out.Close()); err != nil {
		return errors.Join(err, os.Remove(out.Name()))
	}
	return os.Rename(out.Name(), path)
}

func encode(out *bufio.Writer, files []File) error {
	le := binary.LittleEndian
	var entries, blocks []byte
	var sets [classes][][]uint64
	for _, f := range files {
		count, tableSize := uint32(unfiltered), 0
		if f.Filter != nil {
			count = uint32(len(f.Filter.Blocks))
			for _, b := range f.Filter.Blocks {
				class := bits.TrailingZeros(uint(len(b.Bits)))
				sets[class] = append(sets[class], b.Bits)
				for _, n := range [...]uint32{b.Offset, b.Size, b.Line} {
					blocks = le.AppendUint32(blocks, n)
				}
				blocks = append(blocks, byte(class))
			}
		}
		if f.Table != nil {
			tableSize = len(f.Table.Bytes())
		}
		entries = le.AppendUint32(f.AppendTo(entries), count)
		entries = le.AppendUint32(entries, uint32(tableSize))
	}
	header := []byte(format)
	for _, n := range [...]int{len(files), len(entries), len(blocks)} {
		header = le.AppendUint32(header, uint32(n))
	}
	writeChecked(out, header)
	writeChecked(out, append(entries, blocks...))
	for _, sets := range sets {
		writeRows(out, sets)
	}
	for _, f := range files {
		if f.Table != nil {
			_, _ = out.Write(f.Table.Bytes()) // Flush reports it
		}
	}
	return out.Flush()
}

// writeChecked writes data and then its checksum. Flush reports any error.
func writeChecked(out *bufio.Writer, data []byte) {
	_, _ = out.Write(data)
	_, _ = out.Write(binary.LittleEndian.AppendUint32(nil, checksum(data)))
}

// writeRows transposes the bit sets of one class.
func writeRows(out *bufio.Writer, sets [][]uint64) {
	if len(sets) == 0 {
		return
	}
	words := make([]uint64, len(sets))
	row := make([]byte, len(sets))
	for n := range sets[0] {
		for column, set := range sets {
			words[column] = set[n]
		}
		for shift := 0; shift < 64; shift += 8 {
			for column, word := range words {
				row[column] = byte(word >> shift)
			}
			writeChecked(out, row)
		}
	}
}
