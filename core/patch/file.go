package patch

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// Op is what a patch does to a file.
type Op byte

// The operations. Any but Delete may also change the content and the mode.
const (
	Modify Op = iota
	Create
	Delete
	Rename
	Copy
)

// File is one file's part of a patch.
type File struct {
	Op Op
	// OldPath is empty for Create and NewPath for Delete. Neither is checked:
	// a path may be absolute or lead upwards.
	OldPath, NewPath string
	// OldMode and NewMode are git modes, 0 if not stated. 0o120000 is a
	// symbolic link, whose content is its target.
	OldMode, NewMode uint32
	// AltPaths holds other paths that the header may mean, most likely first. Resolve chooses
	// among them if the path does not exist.
	AltPaths []string
	// Commit is the number of the mail that holds this file, in a series from git format-patch.
	// The files of a patch apply in order, except that git reads the source of a Rename or Copy
	// as it was before that commit.
	Commit int

	fragments []fragment
	binary    *gitdiff.File
	// These are the abbreviated git object ids of the content before and after, if the patch states them.
	oldBlob, newBlob string
}

// Resolve returns f with the first of its possible paths that exists. A plain diff that only
// adds lines to a file that does not exist becomes a Create.
func (f File) Resolve(exists func(path string) bool) File {
	if f.Op != Modify && f.Op != Delete || exists(f.OldPath) {
		return f
	}
	if i := slices.IndexFunc(f.AltPaths, exists); i >= 0 {
		f.OldPath = f.AltPaths[i]
		if f.Op == Modify {
			f.NewPath = f.OldPath
		}
	} else if f.Op == Modify && len(f.fragments) == 1 && f.fragments[0].createsFile() {
		f.Op, f.OldPath = Create, ""
	}
	return f
}

// Apply returns the content of the file after the patch, given that of OldPath
// (nil for Create). For Delete it checks that the patch describes the content,
// and returns none.
func (f File) Apply(content []byte) (Result, error) {
	res, err := f.apply(content)
	switch {
	case err != nil:
		return Result{}, err
	case f.Op != Delete:
		if res.Data == nil {
			res.Data = []byte{}
		}
		return res, nil
	case len(f.fragments) == 0:
		if f.oldBlob != "" && !f.madeFrom(content) {
			return Result{}, errors.New("the file is not the one that the patch deletes; make the patch again, or delete the file without a patch")
		}
	default:
		if left, _ := decodeUnchecked(res.Data); len(left) > 0 {
			return Result{}, fmt.Errorf("the patch deletes the file but does not list all of it, leaving %q; list every line, or delete the file without a patch",
				excerpt(string(chomp(left[:lineEnd(left, 0)])), ""))
		}
	}
	return Result{Notes: res.Notes, ByContent: res.ByContent}, nil
}

func (f File) apply(content []byte) (Result, error) {
	if f.binary != nil {
		return f.applyBinary(content)
	}
	if len(f.fragments) == 0 {
		return Result{Data: content}, nil
	}
	text, enc := Decode(content)
	switch {
	case enc.mark == bom:
		text = content // to git, a UTF-8 mark is part of the first line
	case enc.isUTF16() && slices.ContainsFunc(f.fragments[0].body, func(l Line) bool { return strings.Contains(l.Text, "\x00") }):
		text, enc = content, Encoding{} // git diff --text lists the raw bytes
	}
	res, err := f.applyFragments(text)
	if err != nil {
		return Result{}, err
	}
	// Only the index line can tell whether a last line without its newline is whole.
	last := f.fragments[len(f.fragments)-1]
	if last.noFinalNewline && last.body[len(last.body)-1].Kind == Added && f.newBlob != "" && !isBlob(f.newBlob, res.Data) {
		if f.madeFrom(content) {
			return Result{}, truncatedError(last.lastLine, "in the middle of a line, since the result is not the one that its index line names")
		}
		// Models invent index lines, so a mismatch does not prove that the patch was cut.
		res.Notes = append(res.Notes, "the patch ends with no newline, and its index line names another result; check that its last line was not cut short")
	}
	// The encoding check is skipped if the result is valid UTF-8, or if the patch was made from
	// exactly these bytes.
	if (enc.notUTF8 || enc.isUTF16()) && !utf8.Valid(res.Data) && !f.madeFrom(content) {
		if err := enc.checkChange(text, res.Data); err != nil {
			return Result{}, err
		}
	}
	if enc.isUTF16() {
		res.Data = enc.Encode(res.Data)
	}
	return res, nil
}

// applyFragments applies the hunks as git would. If git would refuse, it places them by their
// content instead. It does so at once if a hunk has more changes than its header counts, since
// git would silently drop those.
func (f File) applyFragments(text []byte) (Result, error) {
	if !slices.ContainsFunc(f.fragments, fragment.exceedsCounts) {
		res, ok := applyAsGit(text, f.fragments)
		if !ok && f.madeFrom(text) {
			res, ok = applyAtLines(text, f.fragments)
		}
		if ok {
			return res, nil
		}
	}
	res, err := Result{}, errBinary
	if !binaryText(text) {
		res, err = applyByContent(text, f.fragments)
	}
	if err != nil && slices.ContainsFunc(f.fragments, func(f fragment) bool { return f.listAfter }) {
		return f.applyWithoutLists(text)
	}
	_, gitTakes := applyAsGit(text, f.fragments)
	res.ByContent = !gitTakes
	return res, err
}

// applyWithoutLists tries again, treating lines after a hunk that look like a Markdown list as prose.
func (f File) applyWithoutLists(text []byte) (Result, error) {
	f.fragments = slices.Clone(f.fragments)
	for i := range f.fragments {
		if frag := &f.fragments[i]; frag.listAfter {
			frag.body = frag.counted
			frag.unprefixed = nil
			frag.listAfter = false
			frag.noFinalNewline = false
		}
	}
	res, err := f.applyFragments(text)
	res.Notes = append(res.Notes, "a list after a hunk did not fit the file and was taken for prose")
	return res, err
}

// madeFrom reports whether the patch's index line names content.
func (f File) madeFrom(content []byte) bool { return f.oldBlob != "" && isBlob(f.oldBlob, content) }

// isBlob reports whether the git object name of content starts with prefix.
func isBlob(prefix string, content []byte) bool {
	return slices.ContainsFunc([]hash.Hash{sha1.New(), sha256.New()}, func(h hash.Hash) bool {
		fmt.Fprintf(h, "blob %d\x00", len(content))
		h.Write(content)
		return strings.HasPrefix(hex.EncodeToString(h.Sum(nil)), prefix)
	})
}

// maxBinary bounds what a binary patch may expand to, since a few bytes of one
// can describe gigabytes.
const maxBinary = 256 << 20

func (f File) applyBinary(content []byte) (Result, error) {
	if f.Op != Create && f.oldBlob != "" && !f.madeFrom(content) {
		return Result{}, errors.New("the binary patch was made from other content than the file has; make it again with git diff --binary")
	}
	var out bytes.Buffer
	if err := gitdiff.Apply(&out, bytes.NewReader(content), f.binary, gitdiff.WithMaxBinaryFragmentBytes(maxBinary)); err != nil {
		return Result{}, fmt.Errorf("the binary patch does not apply: %w", err)
	}
	return Result{Data: out.Bytes()}, nil
}
