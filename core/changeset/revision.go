package changeset

import (
	"crypto/sha256"
	"fmt"

	"kazma/core/patch"
)

// SetRevisions names what a review shows by its content: the whole of it, each
// file and each hunk. A name holds for as long as that part stays the same.
func SetRevisions(diffs []Diff) {
	files := map[string]string{}
	whole := ""
	for i := range diffs {
		d := &diffs[i]
		own := digest(d.Path, d.Labels, sha256.Sum256(d.Before), sha256.Sum256(d.After), d.unloaded)
		// A path has two diffs where a folder took the place of a file.
		files[d.Path] = digest("file", files[d.Path], own)
		whole = digest("review", whole, own)
		d.HunkRevisions = make([]string, d.Count)
		for n := range d.HunkRevisions {
			if d.Count == 1 { // restoring it restores the file, mode and all
				d.HunkRevisions[n] = hunkRevision(d.Path, d.Labels, d.Hunks, own)
			} else {
				d.HunkRevisions[n] = hunkRevision(d.Path, nil, d.Hunks[n:n+1], own)
			}
		}
	}
	for i := range diffs {
		diffs[i].Revision, diffs[i].FileRevision = whole, files[diffs[i].Path]
	}
}

// hunkRevision names a hunk by its lines and its place in the checkpoint's
// text, which edits elsewhere do not move. One with no lines is named by its file.
func hunkRevision(path string, labels []string, hunks []patch.Hunk, file string) string {
	if len(hunks) == 0 {
		return digest("hunk", file)
	}
	hunk := hunks[0]
	hunk.NewStart = hunk.OldStart
	return digest("hunk", path, labels, sha256.Sum256([]byte(patch.Unified([]patch.Hunk{hunk}))))
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:8])
}
