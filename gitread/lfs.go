package gitread

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// LFSPointer is what git stores in place of a file that Git LFS manages.
type LFSPointer struct {
	Hash [sha256.Size]byte
	Size int64
}

const (
	pointerFormat = "version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n"
	// maxPointer is the limit that Git LFS sets to the size of a pointer.
	maxPointer = 1024
)

// ParseLFSPointer reports whether some stored data is a pointer. It does not know pointers that name LFS extensions.
func ParseLFSPointer(stored []byte) (pointer LFSPointer, ok bool) {
	if len(stored) > maxPointer {
		return pointer, false
	}
	var hash []byte
	if _, err := fmt.Sscanf(string(stored), pointerFormat, &hash, &pointer.Size); err != nil || len(hash) != sha256.Size {
		return LFSPointer{}, false
	}
	copy(pointer.Hash[:], hash)
	return pointer, true
}

// Bytes returns the pointer as Git LFS writes it. An empty file is stored as it is.
func (p LFSPointer) Bytes() []byte {
	if p.Size == 0 {
		return []byte{}
	}
	return fmt.Appendf(nil, pointerFormat, p.Hash, p.Size)
}

// LFSContent returns the content that a pointer stands for, from the repository's own copy. It
// fails with [fs.ErrNotExist] if that was never downloaded, or is damaged.
func (r *Repo) LFSContent(pointer LFSPointer) ([]byte, error) {
	name := hex.EncodeToString(pointer.Hash[:])
	file, info, err := openRegular(filepath.Join(r.commonDir, "lfs", "objects", name[:2], name[2:4], name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.Size() != pointer.Size {
		return nil, fs.ErrNotExist
	}
	data := make([]byte, pointer.Size)
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, err
	}
	if sha256.Sum256(data) != pointer.Hash {
		return nil, fs.ErrNotExist
	}
	return data, nil
}

// matchingPointers returns those of some files whose content is what their staged pointer stands for.
// Git cannot tell that without running Git LFS. The files are given with the ids of their staged versions.
func (c *Comparer) matchingPointers(ctx context.Context, stagedIDs map[string]string) (map[string]bool, error) {
	var ids []string
	for _, id := range stagedIDs {
		ids = append(ids, id)
	}
	pointers := map[string]LFSPointer{}
	err := c.Objects(ctx, ids, maxPointer, func(id string, _ int64, data []byte) error {
		if pointer, ok := ParseLFSPointer(data); ok {
			pointers[id] = pointer
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // a file whose pointer is missing counts as changed
		return nil, err
	}
	matching := map[string]bool{}
	for path, id := range stagedIDs {
		pointer, ok := pointers[id]
		matching[path] = ok && ctx.Err() == nil && c.repo.fileMatches(path, pointer)
	}
	return matching, ctx.Err()
}

// hashedFile is the hash of a file of the work tree, with the file's state when it was read.
type hashedFile struct {
	info fs.FileInfo
	hash [sha256.Size]byte
}

// fileMatches reports whether a file of the workspace has a pointer's content. These files are large, so their hashes are kept.
func (r *Repo) fileMatches(path string, pointer LFSPointer) bool {
	// A file that was written this recently could be written again with no change to its time.
	const coarsestClock = 2 * time.Second
	info, err := os.Lstat(absolute(r.root, filepath.FromSlash(path)))
	if err != nil || !info.Mode().IsRegular() || info.Size() != pointer.Size {
		return false
	}
	if cached, ok := r.hashes.Load(path); ok {
		known := cached.(hashedFile)
		if os.SameFile(known.info, info) && known.info.Size() == info.Size() && known.info.ModTime().Equal(info.ModTime()) {
			return known.hash == pointer.Hash
		}
	}
	settled := time.Since(info.ModTime()) > coarsestClock
	file, err := os.OpenInRoot(r.root, filepath.FromSlash(path))
	if err != nil {
		return false
	}
	defer file.Close()
	hasher := sha256.New()
	if _, err := io.Copy(hasher, file); err != nil {
		return false
	}
	hash := [sha256.Size]byte(hasher.Sum(nil))
	if settled {
		r.hashes.Store(path, hashedFile{info, hash})
	}
	return hash == pointer.Hash
}
