package ide

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"
	"unicode/utf8"

	"kazma/core/changeset"
	"kazma/core/internal/store"
	"kazma/core/internal/tools"
	"kazma/core/patch"
)

// ErrNotFound reports a card or a conversation that the workspace does not have.
var ErrNotFound = store.ErrNotFound

// ErrStale reports a save that would overwrite a change made since the file was read.
var ErrStale = errors.New("changed on disk since it was opened")

// Document is a file for an editor that can hold Unicode text but not bytes.
type Document struct {
	Path string `json:"path"`
	// Content is the text as Portable gives it, with its line endings and without its BOM.
	Content  string `json:"content"`
	Encoding string `json:"encoding"`
	// Version stands for the file's exact bytes.
	Version string `json:"version"`
	// ReadAt is when the file was read. Only later moves of the file are followed.
	ReadAt time.Time `json:"read_at,omitzero"`
}

// bytes returns the file that the document was made from.
func (d Document) bytes() []byte {
	if d.Encoding == patch.NotUTF8 {
		return fromPortable(d.Content)
	}
	return patch.EncodingNamed(d.Encoding).Encode([]byte(d.Content))
}

// DocumentEdit is an edit of a Document.
type DocumentEdit struct {
	Path, Content string
	// Version is the Document's, or "" for a file that is to be new.
	Version string
	// Base is the Document's Content. With it, an edit of a file that has moved on is merged.
	Base *string
	// Encoding is the Document's. With it and Base, a file that was deleted is made again in its old form.
	Encoding string
}

// Document reads a text file.
func (f Files) Document(ctx context.Context, name string) (Document, error) {
	now := f.space.Store.Now()
	raw, err := f.Read(ctx, name)
	if err != nil {
		return Document{}, err
	}
	name, err = f.Name(ctx, name)
	if err != nil {
		return Document{}, err
	}
	doc, err := NewDocument(name, raw)
	doc.ReadAt = now
	return doc, err
}

// NewDocument returns the Document of a file that holds raw.
func NewDocument(name string, raw []byte) (Document, error) {
	if patch.IsBinary(raw) {
		return Document{}, fmt.Errorf("%s is a binary file; only text can be shown and edited", name)
	}
	text, encoding := patch.Decode(raw)
	return Document{Path: name, Content: Portable(string(text)), Encoding: encoding.String(), Version: version(raw)}, nil
}

func version(raw []byte) string { return fmt.Sprintf("%x", sha256.Sum256(raw)) }

// ProposeSave makes a card of an edit. Unchanged lines keep their endings, and the file keeps its BOM
// and encoding. If the file has changed on disk and the edit cannot be merged into it, the result's
// error wraps ErrStale.
func (f Files) ProposeSave(ctx context.Context, caller Caller, r DocumentEdit) Result {
	base, err := f.Read(ctx, r.Path)
	gone := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !gone:
		return Failure(err)
	case gone && r.Version != "":
		return Failure(fmt.Errorf("%s %w: it was deleted", r.Path, ErrStale))
	case !gone && version(base) != r.Version:
		if r.Base == nil {
			return Failure(fmt.Errorf("%s %w; read it again, and redo the edit", r.Path, ErrStale))
		}
		_, encoding := patch.Decode(base)
		base = Document{Content: *r.Base, Encoding: encoding.String()}.bytes()
	}
	form := base
	if gone && r.Base != nil {
		form = Document{Content: *r.Base, Encoding: r.Encoding}.bytes()
	}
	data, err := Revise(form, r.Content)
	if err != nil {
		return Failure(fmt.Errorf("%s: %w", r.Path, err))
	}
	result := f.registry.ProposeSave(ctx, caller, Rewrite{Path: r.Path, Base: base, Data: data})
	var conflict *patch.ConflictError
	switch {
	case tools.Unchanged(result):
		return Result{Status: OK, Output: "Nothing to change"}
	case errors.As(result.Err(), &conflict):
		return Failure(fmt.Errorf("%s %w: %w", r.Path, ErrStale, conflict))
	}
	return result
}

// Revise returns the bytes of a file that held raw, given the edited Content of its Document.
func Revise(raw []byte, content string) ([]byte, error) {
	if text, _ := patch.Decode(raw); !utf8.Valid(text) {
		content = string(fromPortable(content))
	}
	return patch.Overwrite(raw, content)
}

// standIns+b stands for the byte b, as in the web's x-user-defined encoding.
const standIns = 0xf700

func isStandIn(r rune) bool { return r >= standIns+utf8.RuneSelf && r <= standIns+0xff }

// Portable returns text as valid UTF-8, which JSON can carry. If it is not
// already, the characters U+F780 to U+F7FF stand for its stray bytes.
func Portable(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 || isStandIn(r) {
			r = standIns + rune(text[0])
			size = 1
		}
		out.WriteRune(r)
		text = text[size:]
	}
	return out.String()
}

func fromPortable(text string) []byte {
	out := make([]byte, 0, len(text))
	for _, r := range text {
		if isStandIn(r) {
			out = append(out, byte(r-standIns))
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

// Compare returns the change from one text of a file to another. It reads nothing.
func Compare(name, before, after string) []Diff {
	if before == after {
		return nil
	}
	file := func(text string) *changeset.File { return &changeset.File{Mode: 0o644, Data: []byte(text)} }
	return changeset.Set{{Path: name, Before: file(before), After: file(after)}}.Describe()
}
