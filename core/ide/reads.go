package ide

import (
	"context"

	"kazma/core/changeset"
	"kazma/core/internal/reads"
	"kazma/core/internal/tools"
)

type (
	// Reads remembers which version of each file one agent has read or written.
	Reads = reads.Versions
	// Seen is what Reads remembers of one file.
	Seen = reads.Seen
	// LineRange is a range of lines of a file.
	LineRange = tools.LineRange
)

// NoteRead records that a caller was shown lines of a file other than by
// file_read. Name is as Name gives it, and raw is nil if the file does not exist.
func (t Tools) NoteRead(ctx context.Context, caller Caller, name string, raw []byte, shown ...LineRange) error {
	var file *changeset.File
	if raw != nil {
		file = &changeset.File{Data: raw}
	}
	return t.registry.NoteRead(ctx, caller, name, file, shown...)
}
