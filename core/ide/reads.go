package ide

import (
	"context"

	"kazma/core/changeset"
	"kazma/core/internal/tools"
)

type (
	// Reads remembers which version of each file one agent has in mind.
	Reads = tools.Reads
	// Seen is what Reads remembers of one file.
	Seen = tools.Seen
	// LineRange is a range of lines of a file.
	LineRange = tools.LineRange
)

// WithReads returns a context for one agent's calls. With it, a whole-file write
// is merged with what changed after the agent read the file, or refused.
func WithReads(ctx context.Context, reads *Reads) context.Context { return tools.WithReads(ctx, reads) }

// NoteRead records that the agent of ctx was shown lines of a file other than by
// file_read. Name is as Name gives it, and raw is nil if the file does not exist.
func (t Tools) NoteRead(ctx context.Context, name string, raw []byte, shown ...LineRange) error {
	var file *changeset.File
	if raw != nil {
		file = &changeset.File{Data: raw}
	}
	return t.registry.NoteRead(ctx, name, file, shown...)
}
