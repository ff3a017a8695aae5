package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

// firstFrameWait is the longest time for which the screen stays blank while its first file is read.
const firstFrameWait = 25 * time.Millisecond

// firstFrame keeps the screen blank until the first file is read, because drawing empty panes would delay that file.
type firstFrame struct {
	pending bool
	// postponed is the work that the panes began before they were shown. It too would delay the file.
	postponed tea.Cmd
}

// awaitFirstFrame postpones the work that has been asked for so far.
func (r *root) awaitFirstFrame() {
	r.firstFrame = firstFrame{pending: true, postponed: r.env.Flush()}
	r.env.After(firstFrameWait, r.showFirstFrame)
}

func (r *root) showFirstFrame() {
	r.env.Cmd(r.firstFrame.postponed)
	r.firstFrame = firstFrame{}
}
