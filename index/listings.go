package index

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"kazma/gitread"
	"kazma/index/internal/disk"
	"kazma/index/internal/listing"
)

// minFoldersPerWorker is the least number of folders that justifies another goroutine.
const minFoldersPerWorker = 200

func (x *Index) listingPath() string { return x.besideDatabase(".listing") }

// listingKey names what a stored listing depends on, besides its folders and inputs.
func (x *Index) listingKey(repo *gitread.Repo) string {
	key := append(x.listingSettings(), x.options.Root)
	if repo != nil {
		git, _ := gitread.LookPath(x.options.Env, "git") // without it, the folder is walked
		key = append(key, git, repo.GitDir())
	}
	return fmt.Sprintf("%q", key)
}

// listingSettings returns the options and variables that decide which files are listed.
func (x *Index) listingSettings() []string {
	settings := slices.DeleteFunc(slices.Clone(x.options.Env), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return name != "HOME" && (name != "XDG_CONFIG_HOME" || value == "") && !strings.HasPrefix(name, "GIT_CONFIG_")
	})
	slices.Sort(settings)
	return append(settings, x.options.Exclude...)
}

// stillHolds reports whether listing the files again would give a stored listing. A folder in which a
// file was only replaced, as by an editor's save, has a new stamp but the same entries.
func (x *Index) stillHolds(stored *listing.Listing) bool {
	if slices.ContainsFunc(stored.Inputs, func(input disk.Version) bool { return disk.StatAt(input.Path) != input.Stamp }) {
		return false
	}
	var differs atomic.Bool
	inParallel(len(stored.Folders), minFoldersPerWorker, func(from, to int) {
		reader := disk.NewReader(x.options.Root)
		defer reader.Close()
		for _, was := range stored.Folders[from:to] {
			stamp, err := reader.StatFolder(was.Path)
			if differs.Load() || err != nil || stamp != was.Stamp && readFolder(x.absolute(was.Path)).Sum != was.Sum {
				differs.Store(true)
				return
			}
		}
	})
	return !differs.Load()
}

func readFolder(abs string) listing.Folder {
	return listing.ReadFolder(abs, func(name string) bool { return name == ".gitignore" || name == ".git" || isMarkerFile(name) })
}

var errUnsure = errors.New("the listing may depend on something that its stamps would not show")

// storeListing stores what a lister has found since a time, unless something that this depends on has changed since
// just before then. The earlier listing, which may be nil, saves reading the folders that are as they were.
func (x *Index) storeListing(ctx context.Context, l *lister, began time.Time, key string, earlier *listing.Listing) error {
	fresh := &listing.Listing{Paths: l.paths}
	known := map[string]listing.Folder{}
	if earlier != nil {
		for _, f := range earlier.Folders {
			known[f.Path] = f
		}
	}
	var inputs []string
	reader := disk.NewReader(x.options.Root)
	defer reader.Close()
	err := l.visitFolders(ctx, func(dir string) ([]string, error) {
		stamp, err := reader.StatFolder(dir)
		f := known[dir]
		if err == nil && stamp != f.Stamp {
			f = readFolder(l.abs(dir))
			stamp, err = reader.StatFolder(dir) // this covers the reading too
		}
		hasGit := slices.Contains(f.Notable, ".git") || slices.Contains(f.Notable, ".git/")
		if err != nil || !stamp.Settled(began) || hasGit && l.repos[dir] == nil {
			return nil, errUnsure
		}
		for _, name := range f.Notable {
			if name == ".gitignore" || name == ".git" {
				inputs = append(inputs, filepath.Join(l.abs(dir), name))
			}
		}
		f.Version = disk.Version{Path: dir, Stamp: stamp}
		fresh.Folders = append(fresh.Folders, f)
		return f.Notable, nil
	})
	if err != nil {
		return err
	}
	for _, repo := range l.repos {
		names, err := repo.ListingInputs(ctx)
		if err != nil {
			return err
		}
		inputs = append(inputs, names...)
	}
	for _, name := range inputs {
		stamp := disk.StatAt(name)
		if !stamp.Settled(began) || stamp == (disk.Stamp{}) && !folderStamp(filepath.Dir(name)).Settled(began) { // it may have just gone
			return errUnsure
		}
		fresh.Inputs = append(fresh.Inputs, disk.Version{Path: name, Stamp: stamp})
	}
	slices.SortFunc(fresh.Folders, func(a, b listing.Folder) int { return disk.ByPath(a.Version, b.Version) })
	return fresh.Write(x.listingPath(), key)
}

// folderStamp returns the stamp of the folder at an absolute path, or the zero stamp.
func folderStamp(abs string) disk.Stamp {
	reader := disk.NewReader(abs)
	defer reader.Close()
	stamp, _ := reader.StatFolder("")
	return stamp
}
