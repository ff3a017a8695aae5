//go:build !linux

package share

import (
	"context"

	"kazma/index/internal/disk"
)

// Serve does nothing on this system.
func (Place) Serve(context.Context, func(context.Context) ([]*disk.Version, error)) {}

// Ask finds no list on this system.
func (Place) Ask(context.Context) (versions []disk.Version, ok bool) { return nil, false }
