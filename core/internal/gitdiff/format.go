package gitdiff

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/parallel"
	"kazma/core/patch"
	"kazma/gitread"
)

// Format writes changes as a patch that git apply takes.
type Format struct {
	// Prefix is the workspace's folder in its repository, ending in a slash, or "". Git reads the paths
	// of such a patch as relative to the top, wherever it runs.
	Prefix string
	// IDLength is the number of digits in the repository's object ids.
	IDLength int
}

// Write writes the patch. Every content must be in memory. Folders are left out, since git does not store them.
func (f Format) Write(w io.Writer, changes changeset.Set) error {
	parts := make([][]byte, len(changes))
	parallel.Each(len(changes), func(i int) { parts[i] = f.appendChange(nil, changes[i]) })
	out := bufio.NewWriterSize(w, 64<<10)
	for _, part := range parts {
		if _, err := out.Write(part); err != nil {
			return err
		}
	}
	return out.Flush()
}

// Mode returns the mode that git would store for a state. It is 0 for a folder, and where nothing exists.
func Mode(file *changeset.File) uint32 {
	switch {
	case file == nil || file.IsFolder():
		return 0
	case file.IsLink():
		return gitread.ModeLink
	case file.IsSubmodule():
		return gitread.ModeSubmodule
	case file.Mode&0o100 != 0:
		return gitread.ModeExecutable
	}
	return gitread.ModeFile
}

func (f Format) appendChange(out []byte, c changeset.Change) []byte {
	oldMode, newMode := Mode(c.Before), Mode(c.After)
	before, after := c.Before.Content(), c.After.Content()
	sameContent := bytes.Equal(before, after)
	if oldMode == newMode && sameContent && (c.From == "" || oldMode == 0) {
		return out
	}
	if oldMode != 0 && newMode != 0 && c.Before.Mode.Type() != c.After.Mode.Type() {
		out = f.appendChange(out, changeset.Change{Path: c.Source(), Before: c.Before})
		return f.appendChange(out, changeset.Change{Path: c.Path, After: c.After})
	}
	from, to := quote("a/"+f.Prefix+c.Source()), quote("b/"+f.Prefix+c.Path)
	out = fmt.Appendf(out, "diff --git %s %s\n", from, to)
	switch {
	case oldMode == 0:
		from = "/dev/null"
		out = fmt.Appendf(out, "new file mode %o\n", newMode)
	case newMode == 0:
		to = "/dev/null"
		out = fmt.Appendf(out, "deleted file mode %o\n", oldMode)
	case oldMode != newMode:
		out = fmt.Appendf(out, "old mode %o\nnew mode %o\n", oldMode, newMode)
	}
	if c.From != "" {
		out = fmt.Appendf(out, "rename from %s\nrename to %s\n", quote(f.Prefix+c.From), quote(f.Prefix+c.Path))
	}
	if sameContent && oldMode != 0 && newMode != 0 {
		return out
	}
	binary := isBinary(before) || isBinary(after)
	if binary || sameContent || !cmp.Or(c.Before, c.After).IsRegular() {
		// Git needs the ids to apply a binary patch, and this line for the mode of a link or a submodule.
		out = fmt.Appendf(out, "index %s..%s", f.objectID(c.Before), f.objectID(c.After))
		if oldMode == newMode {
			out = fmt.Appendf(out, " %o", newMode)
		}
		out = append(out, '\n')
	}
	switch {
	case binary:
		out = append(out, "GIT binary patch\n"...)
		return appendLiteral(appendLiteral(out, after), before)
	case sameContent:
		return out
	}
	out = fmt.Appendf(out, "--- %s\n+++ %s\n", endName(from), endName(to))
	return patch.AppendUnified(out, before, after)
}

func (f Format) objectID(file *changeset.File) string {
	switch {
	case Mode(file) == 0:
		return strings.Repeat("0", f.IDLength)
	case file.IsSubmodule():
		return submoduleCommit(file)
	}
	return gitread.BlobID(file.Data, f.IDLength)
}

// isBinary judges as git does, so UTF-16 counts as binary.
func isBinary(data []byte) bool { return bytes.IndexByte(data[:min(len(data), 8000)], 0) >= 0 }

// quote writes a name as git does: as a C string if it has a byte that is not plain ASCII.
func quote(name string) string {
	const special, letters = "\a\b\t\n\v\f\r\"\\", `abtnvfr"\`
	var quoted []byte
	for _, b := range []byte(name) {
		switch at := strings.IndexByte(special, b); {
		case at >= 0:
			quoted = append(quoted, '\\', letters[at])
		case b < ' ' || b > '~':
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		default:
			quoted = append(quoted, b)
		}
	}
	if len(quoted) == len(name) {
		return name
	}
	return `"` + string(quoted) + `"`
}

// endName adds the tab with which git marks the end of a name that has a space.
func endName(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

// appendLiteral writes one half of a binary patch: the content, deflated, in lines of git's base 85.
func appendLiteral(out, data []byte) []byte {
	const (
		digits       = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
		bytesPerLine = 52
	)
	var deflated bytes.Buffer
	deflater := zlib.NewWriter(&deflated)
	_, _ = deflater.Write(data) // writing to memory cannot fail
	_ = deflater.Close()
	out = fmt.Appendf(out, "literal %d\n", len(data))
	for line := range slices.Chunk(deflated.Bytes(), bytesPerLine) {
		out = append(out, digits[9+len(line)]) // the length: A to Z, then a to z
		for group := range slices.Chunk(line, 4) {
			var padded [4]byte
			copy(padded[:], group)
			value := binary.BigEndian.Uint32(padded[:])
			for place := uint32(85 * 85 * 85 * 85); place > 0; place /= 85 {
				out = append(out, digits[value/place%85])
			}
		}
		out = append(out, '\n')
	}
	return append(out, '\n')
}
