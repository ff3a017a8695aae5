package lsp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"kazma/core/patch"
)

// rename repeats its request until the server has been sent the saved text of every file that its
// answer touches. An edit that the server computed from any other text would be applied at the wrong
// place.
func (s *server) rename(ctx context.Context, c cursor, name string) ([]Edit, error) {
	s.awaitProject(ctx, c)
	saved := map[string][]byte{}
	for range 4 {
		byPath, err := s.renameEdits(ctx, c, name)
		if err != nil {
			return nil, err
		}
		var edits []Edit
		for _, file := range slices.Sorted(maps.Keys(byPath)) {
			raw, synced := saved[file]
			if !synced {
				raw, err = s.engine.options.Read(ctx, file)
				if err != nil {
					return nil, err
				}
			}
			text, encoding := patch.Decode(raw)
			saved[file] = raw
			if !synced {
				if file == c.path && !bytes.Equal(text, c.text) {
					return nil, errors.New(file + " has unsaved edits; save it, then rename")
				}
				_, err = s.syncDocument(ctx, file, text)
			} else {
				text, err = applyEdits(text, byPath[file])
				if err == nil {
					edits = append(edits, Edit{file, raw, encoding.Encode(text)})
				}
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
		}
		if len(edits) == len(byPath) {
			return edits, nil
		}
	}
	return nil, errors.New("its answer keeps changing; try again once it has loaded the project")
}

func (s *server) renameEdits(ctx context.Context, c cursor, name string) (map[string][]protocol.TextEdit, error) {
	at, err := s.syncPosition(ctx, c)
	if err != nil {
		return nil, err
	}
	edit, err := s.rpc.Rename(ctx, &protocol.RenameParams{TextDocumentPositionParams: at, NewName: name})
	if err != nil || edit == nil || len(edit.Changes)+len(edit.DocumentChanges) == 0 {
		return nil, cmp.Or(err, errors.New("there is nothing to rename at that place"))
	}
	byPath := map[string][]protocol.TextEdit{}
	for _, change := range edit.DocumentChanges {
		text, ok := change.(*protocol.TextDocumentEdit)
		if !ok {
			return nil, errors.New("this rename would also move files; move them in the file tree, and replace the name across the project")
		}
		file := s.pathOf(text.TextDocument.URI)
		for _, element := range text.Edits {
			switch element := element.(type) {
			case *protocol.TextEdit:
				byPath[file] = append(byPath[file], *element)
			case *protocol.AnnotatedTextEdit:
				byPath[file] = append(byPath[file], element.TextEdit)
			default:
				return nil, errors.New("it answered with a snippet, which was not asked for")
			}
		}
	}
	if len(byPath) == 0 {
		for u, edits := range edit.Changes {
			byPath[s.pathOf(u)] = edits
		}
	}
	return byPath, nil
}
