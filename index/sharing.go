package index

import (
	"context"
	"errors"

	"kazma/index/internal/disk"
	"kazma/index/internal/share"
)

// meetingPlace is where a Live index offers its list of files to commands.
func (x *Index) meetingPlace() share.Place {
	return share.Place{Folder: x.besideDatabase(".sockets"), Root: x.options.Root, Settings: x.listingSettings()}
}

// shareList offers the list of files until the index is closed.
func (x *Index) shareList() {
	x.meetingPlace().Serve(x.lifetime, func(ctx context.Context) ([]*disk.Version, error) {
		if !x.isWatching(ctx) {
			return nil, errors.New("the command can list the files as quickly itself")
		}
		files, err := x.refresh(ctx)
		versions := make([]*disk.Version, len(files))
		for i, f := range files {
			versions[i] = &f.Version
		}
		return versions, err
	})
}

func (x *Index) isWatching(ctx context.Context) bool {
	if x.tree.lock(ctx) != nil {
		return false
	}
	defer x.tree.unlock()
	return x.tree.watcher != nil
}
