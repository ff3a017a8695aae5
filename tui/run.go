// Package tui is Kazma's screen.
package tui

import (
	"context"
	"errors"

	"kazma/core/ide"
	"kazma/tui/editor"
)

// Options says what the screen opens on.
type Options struct {
	Service   *ide.Service
	Workspace *ide.Workspace
	// Open is the file to start in. Its Path is "" if none was named.
	Open editor.Location
}

// Run shows the screen until the user quits.
func Run(ctx context.Context, o Options) error {
	return errors.New("the screen is not built yet")
}
