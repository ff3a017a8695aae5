package ide

import (
	"context"
	"os"
	"path/filepath"
	"time"
)

// FolderEvent says that the workspace's folder or the data folder has moved or gone. One field is set.
type FolderEvent struct {
	// MovedTo is the new path of the workspace's folder. Open the workspace there to go on with its data.
	MovedTo string
	// StoreLost says that the database is gone, and with it the drafts stored so far.
	StoreLost error
}

// WatchFolders reports the loss of the store, once, and each new path of the
// workspace's folder. The channel closes when ctx ends.
func (w *Workspace) WatchFolders(ctx context.Context) <-chan FolderEvent {
	const period = 500 * time.Millisecond
	upheavals := make(chan FolderEvent)
	locate, release := trackFolder(w.Root())
	go func() {
		defer close(upheavals)
		defer release()
		tick := time.NewTicker(period)
		defer tick.Stop()
		var told FolderEvent
		for {
			select {
			case <-ctx.Done():
				return
			case <-tick.C:
			}
			var news FolderEvent
			if to := w.movedTo(locate); to != "" && to != told.MovedTo {
				news.MovedTo, told.MovedTo = to, to
			} else if err := w.space.Store.CheckPresent(); err != nil && told.StoreLost == nil {
				news.StoreLost = err
				told.StoreLost = err
			} else {
				continue
			}
			select {
			case <-ctx.Done():
			case upheavals <- news:
			}
		}
	}()
	return upheavals
}

// movedTo returns where the root has gone, or "". If another folder has taken its path, the workspace
// has not moved.
func (w *Workspace) movedTo(locate func() string) string {
	if info, err := os.Lstat(w.Root()); err == nil && info.IsDir() {
		return ""
	}
	to := locate()
	if resolved, err := filepath.EvalSymlinks(w.Root()); err == nil && resolved != to {
		return ""
	}
	return to
}
