package lsp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"kazma/core/patch"
)

// Edit is one step of a change that a server asks for. It moves a file or folder, removes one, or else
// gives a file new bytes. Each step sees the result of the steps before it.
type Edit struct {
	Path string
	// Before is nil for a new file.
	Before, After []byte
	MoveTo        string
	Remove        bool
}

// Rename returns the steps that rename the name at a place. It works on the saved files and writes
// nothing. It needs a server, because the index cannot tell which uses of a name refer to the same
// thing.
func (e *Engine) Rename(ctx context.Context, q Question, name string) ([]Edit, error) {
	c, s, err := e.prepare(ctx, q)
	if err != nil {
		return nil, err
	}
	if s == nil {
		return nil, fmt.Errorf("renaming needs a language server; %s, or replace the text across the project", e.serverHint(q.Path))
	}
	return askServer(ctx, s, "rename", q.Path, func(ctx context.Context) ([]Edit, error) {
		return s.stableEdits(ctx, c, func() (*protocol.WorkspaceEdit, error) {
			at, err := s.syncPosition(ctx, c)
			if err != nil {
				return nil, err
			}
			edit, err := s.rpc.Rename(ctx, &protocol.RenameParams{TextDocumentPositionParams: at, NewName: name})
			if isEmpty(edit) {
				return nil, cmp.Or(err, errors.New("there is nothing to rename at that place"))
			}
			return edit, err
		})
	})
}

func isEmpty(edit *protocol.WorkspaceEdit) bool {
	return edit == nil || len(edit.Changes)+len(edit.DocumentChanges) == 0
}

// stableEdits repeats a request until the server has been sent the saved text of every file that its
// answer edits. An edit that the server computed from any other text would be applied at the wrong place.
func (s *server) stableEdits(ctx context.Context, c cursor, request func() (*protocol.WorkspaceEdit, error)) ([]Edit, error) {
	s.awaitProject(ctx, c)
	saved := map[string][]byte{}
	for range 4 {
		edit, err := request()
		if err != nil {
			return nil, err
		}
		synced := len(saved)
		b := editBuilder{server: s, cursor: c, saved: saved, written: map[string][]byte{}}
		for _, change := range orderedChanges(edit) {
			if err := b.add(ctx, change); err != nil {
				return nil, err
			}
		}
		if len(saved) == synced {
			return b.steps, nil
		}
	}
	return nil, errors.New("its answer keeps changing; try again once it has loaded the project")
}

// orderedChanges returns an edit as a list, whichever of the protocol's two forms it has.
func orderedChanges(edit *protocol.WorkspaceEdit) (changes []protocol.DocumentChange) {
	if len(edit.DocumentChanges) > 0 {
		return edit.DocumentChanges
	}
	for _, file := range slices.Sorted(maps.Keys(edit.Changes)) {
		change := &protocol.TextDocumentEdit{}
		change.TextDocument.URI = file
		for i := range edit.Changes[file] {
			change.Edits = append(change.Edits, &edit.Changes[file][i])
		}
		changes = append(changes, change)
	}
	return changes
}

// editBuilder turns a server's changes into steps.
type editBuilder struct {
	server *server
	cursor cursor
	// saved holds the files whose saved bytes the server has been sent.
	saved map[string][]byte
	// written holds the bytes that the steps so far have given to files, by each file's first path.
	written map[string][]byte
	moves   []Edit
	steps   []Edit
}

func (b *editBuilder) add(ctx context.Context, change protocol.DocumentChange) error {
	switch change := change.(type) {
	case *protocol.TextDocumentEdit:
		name := b.server.pathOf(change.TextDocument.URI)
		if err := b.edit(ctx, name, change.Edits); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	case *protocol.CreateFile:
		return b.create(ctx, b.server.pathOf(change.URI), cmp.Or(change.Options, &protocol.CreateFileOptions{}))
	case *protocol.RenameFile:
		move := Edit{Path: b.server.pathOf(change.OldURI), MoveTo: b.server.pathOf(change.NewURI)}
		b.moves = append(b.moves, move)
		b.steps = append(b.steps, move)
	case *protocol.DeleteFile:
		b.steps = append(b.steps, Edit{Path: b.server.pathOf(change.URI), Remove: true})
	}
	return nil
}

// firstPath returns the path that a file had before the moves so far.
func (b *editBuilder) firstPath(name string) string {
	for _, move := range slices.Backward(b.moves) {
		if rest, inside := strings.CutPrefix(name+"/", move.MoveTo+"/"); inside {
			name = strings.TrimSuffix(move.Path+"/"+rest, "/")
		}
	}
	return name
}

// read returns a file's bytes after the steps so far. The first time, it sends the saved text to the server.
func (b *editBuilder) read(ctx context.Context, name string) ([]byte, error) {
	name = b.firstPath(name)
	for _, known := range []map[string][]byte{b.written, b.saved} {
		if raw, found := known[name]; found {
			return raw, nil
		}
	}
	raw, err := b.server.engine.options.Read(ctx, name)
	if err != nil {
		return nil, err
	}
	text, _ := patch.Decode(raw)
	if name == b.cursor.path && !bytes.Equal(text, b.cursor.text) {
		return nil, errors.New("it has unsaved edits; save it, then try again")
	}
	b.saved[name] = raw
	_, err = b.server.syncDocument(ctx, name, text)
	return raw, err
}

func (b *editBuilder) write(name string, before, after []byte) {
	b.written[b.firstPath(name)] = after
	b.steps = append(b.steps, Edit{Path: name, Before: before, After: after})
}

func (b *editBuilder) edit(ctx context.Context, name string, elements []protocol.TextDocumentEditElement) error {
	var edits []protocol.TextEdit
	for _, element := range elements {
		switch element := element.(type) {
		case *protocol.TextEdit:
			edits = append(edits, *element)
		case *protocol.AnnotatedTextEdit:
			edits = append(edits, element.TextEdit)
		default:
			return errors.New("it answered with a snippet, which was not asked for")
		}
	}
	raw, err := b.read(ctx, name)
	if err != nil {
		return err
	}
	text, encoding := patch.Decode(raw)
	text, err = applyEdits(text, edits)
	if err != nil {
		return err
	}
	b.write(name, raw, encoding.Encode(text))
	return nil
}

func (b *editBuilder) create(ctx context.Context, name string, options *protocol.CreateFileOptions) error {
	isSet := func(flag *bool) bool { return flag != nil && *flag }
	raw, err := b.read(ctx, name)
	movedAway := slices.ContainsFunc(b.moves, func(move Edit) bool { return move.Path == name })
	switch {
	case errors.Is(err, fs.ErrNotExist):
		b.write(name, nil, []byte{})
	case err != nil:
		return err
	case movedAway:
		return fmt.Errorf("it would both move %s and create it again; do this in two steps", name)
	case isSet(options.Overwrite):
		b.write(name, raw, []byte{})
	case !isSet(options.IgnoreIfExists):
		return fmt.Errorf("it would create %s, which exists; move that file away first", name)
	}
	return nil
}
