package ide

import (
	"context"
	"time"
)

// MovedTo returns the path to which any process's card, action or undo has
// moved a file since a time, or "". The file may have moved on from there.
func (w *Workspace) MovedTo(ctx context.Context, name string, since time.Time) (string, error) {
	return w.space.MovedTo(ctx, name, since)
}
