package gitread

import (
	"bufio"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
)

// Blob returns a file's stored bytes at a commit, or in the index if rev is "".
// The error is [fs.ErrNotExist] if there is no such file or no such commit.
func (r *Repo) Blob(ctx context.Context, rev, path string) ([]byte, error) {
	if !wellFormed(path) {
		return nil, refuseOutside(path)
	}
	name := ":0:" + r.prefix + path
	if rev != "" {
		if err := checkCommitName(rev); err != nil {
			return nil, err
		}
		name = rev + "^{commit}:" + r.prefix + path
	}
	g, err := r.guard(ctx, history)
	if err != nil {
		return nil, err
	}
	// Two steps, to tell a file that is absent from an object that was never fetched.
	id, err := r.output(ctx, g.call("rev-parse", "--verify", "--quiet", name))
	if exitedWithOne(err) {
		return nil, &fs.PathError{Op: "read from git", Path: path, Err: fs.ErrNotExist}
	} else if err != nil {
		return nil, err
	}
	data, err := r.output(ctx, g.call("cat-file", "blob", strings.TrimSpace(id)))
	return []byte(data), err
}

// checkCommitName keeps a caller's revision from being read as an option or as REV:path.
func checkCommitName(rev string) error {
	if rev == "" || rev[0] == '-' || strings.ContainsAny(rev, ":\x00\n") {
		return refuse("%q is not a revision; give a commit id, a branch or a tag", rev)
	}
	return nil
}

// Objects calls each with the content of every object, in order, using one git process. The ids
// should come from [Repo.IndexEntries], since they are not checked to lie in the workspace. If
// an object is missing, it stops with [fs.ErrNotExist]. An object of more than most bytes is passed as nil.
func (r *Repo) Objects(ctx context.Context, ids []string, most int64, each func(id string, data []byte) error) error {
	if len(ids) == 0 {
		return nil
	}
	c, err := r.Comparer(ctx)
	if err != nil {
		return err
	}
	return c.Objects(ctx, ids, most, func(id string, _ int64, data []byte) error { return each(id, data) })
}

// Objects is [Repo.Objects], and also gives the size of each object.
func (c *Comparer) Objects(ctx context.Context, ids []string, most int64, each func(id string, size int64, data []byte) error) error {
	if len(ids) == 0 {
		return nil
	}
	for _, id := range ids {
		if len(id) < 40 || strings.Trim(id, "0123456789abcdef") != "" {
			return refuse("%q is not a full object id", id)
		}
	}
	batch := c.guard.call("--no-replace-objects", "cat-file", "--batch=%(objectsize)", "--buffer")
	batch.stdin = strings.NewReader(strings.Join(ids, "\n") + "\n")
	from, to := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		to.CloseWithError(c.repo.runGit(ctx, batch, to))
	}()
	defer func() {
		from.Close()
		<-done
	}()
	in := bufio.NewReaderSize(from, 64<<10)
	for _, id := range ids {
		header, err := in.ReadString('\n')
		if err != nil {
			return err
		}
		size, err := strconv.ParseInt(strings.TrimSpace(header), 10, 64)
		if err != nil {
			if c.guard.partialClone {
				return fmt.Errorf("object %s: %w. %s", id, fs.ErrNotExist, fetchHint)
			}
			return fmt.Errorf("object %s: %w", id, fs.ErrNotExist)
		}
		var data []byte
		if size <= most {
			data = make([]byte, size)
		}
		if _, err := io.ReadFull(in, data); err != nil {
			return err
		}
		// A newline follows each object.
		if _, err := io.CopyN(io.Discard, in, size+1-int64(len(data))); err != nil {
			return err
		}
		if err := each(id, size, data); err != nil {
			return err
		}
	}
	return nil
}

// BlobID returns the name that git gives to data in a repository whose ids have the given length.
func BlobID(data []byte, length int) string { return objectID("blob", data, length) }

func objectID(kind string, data []byte, length int) string {
	hash := sha1.New()
	if length == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "%s %d\x00", kind, len(data))
	hash.Write(data)
	return fmt.Sprintf("%x", hash.Sum(nil))
}
