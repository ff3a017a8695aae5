package ide

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"kazma/core/patch"
)

// EditedDocument is the text in an editor, with the Document that it started from.
type EditedDocument struct {
	Base    Document `json:"base"`
	Content string   `json:"content"`
}

// Synced is how an EditedDocument stands to its file now.
type Synced struct {
	// Disk is the file, at the path to which it has been moved if it has. It is nil if the file is gone.
	Disk *Document `json:"disk,omitempty"`
	// Content has both the edits and the changes on disk, and Changes lists the lines in which it
	// differs from the edited text. Both are empty if there are Parts.
	Content string          `json:"content"`
	Changes []patch.LineRun `json:"changes,omitempty"`
	// Parts is the merged text, if the two sides conflict somewhere.
	Parts []SyncedPart `json:"parts,omitempty"`
}

// SyncedPart is a stretch of a merged text. Its two versions differ only if it is a conflict.
type SyncedPart struct {
	Conflict bool   `json:"conflict,omitempty"`
	Disk     string `json:"disk"`
	Edited   string `json:"edited"`
}

// Sync merges what has happened to a file into the text of an editor. It writes nothing.
func (f Files) Sync(ctx context.Context, edited EditedDocument) (Synced, error) {
	disk, err := f.follow(ctx, edited.Base)
	if errors.Is(err, fs.ErrNotExist) {
		return Synced{}, nil
	} else if err != nil {
		return Synced{}, err
	}
	// The mark in front keeps a text that starts with U+FEFF from losing that character.
	const mark = "\ufeff"
	base, theirs := []byte(mark+edited.Base.Content), []byte(mark+disk.Content)
	mine, err := patch.Overwrite(base, edited.Content)
	if err != nil {
		return Synced{}, err
	}
	merged, parts, err := patch.MergeOrParts(base, theirs, mine)
	if err == nil && parts == nil {
		return Synced{Disk: &disk, Content: strings.TrimPrefix(string(merged), mark), Changes: patch.DifferingLines(mine, merged)}, nil
	}
	synced := Synced{Disk: &disk}
	for _, part := range parts {
		synced.Parts = append(synced.Parts, SyncedPart{Conflict: part.Conflict, Disk: part.Current, Edited: part.Proposed})
	}
	return synced, err
}

// follow reads the file of a document, wherever cards have moved it since.
func (f Files) follow(ctx context.Context, doc Document) (now Document, err error) {
	err = fs.ErrNotExist
	f.space.FollowMoves(ctx, doc.Path, doc.ReadAt, func(path string) bool {
		now, err = f.Document(ctx, path)
		return !errors.Is(err, fs.ErrNotExist)
	})
	return now, err
}

// SaveDocument is Save for an editor that holds documents.
func (d Drafts) SaveDocument(ctx context.Context, edited EditedDocument) error {
	base := edited.Base.bytes()
	data, err := Revise(base, edited.Content)
	if err != nil {
		// The file's encoding cannot hold the text, which a save will report. The draft must not lose it.
		data = fromPortable(edited.Content)
	}
	return d.Save(ctx, edited.Base.Path, base, data)
}

// AdoptDocuments takes over the drafts of screens that no longer run, and returns them with this process's own.
// With an error, it still returns those that it could read.
func (d Drafts) AdoptDocuments(ctx context.Context) ([]EditedDocument, error) {
	paths, err := d.Adopt(ctx)
	errs := []error{err}
	var drafts []EditedDocument
	for _, path := range paths {
		base, data, loadErr := d.Load(ctx, path)
		before, baseErr := NewDocument(path, base)
		after, dataErr := NewDocument(path, data)
		if err := errors.Join(loadErr, baseErr, dataErr); err != nil {
			errs = append(errs, err)
			continue
		}
		drafts = append(drafts, EditedDocument{Base: before, Content: after.Content})
	}
	return drafts, errors.Join(errs...)
}
