package lsp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"kazma/core/patch"
)

// syncPosition gives the server the cursor's text, and returns its place as the protocol has it.
func (s *server) syncPosition(ctx context.Context, c cursor) (protocol.TextDocumentPositionParams, error) {
	_, err := s.syncDocument(ctx, c.path, c.text)
	return protocol.TextDocumentPositionParams{TextDocument: s.documentID(c.path), Position: newLineIndex(c.text).position(c.offset)}, err
}

// plainText returns the text of any of the protocol's forms of text.
func plainText(content any) string {
	switch content := content.(type) {
	case protocol.String:
		return string(content)
	case *protocol.MarkupContent:
		if content.Kind == protocol.MarkupKindMarkdown { // some servers send it unasked
			return strings.Join(slices.DeleteFunc(strings.Split(content.Value, "\n"), func(line string) bool { return strings.HasPrefix(line, "```") }), "\n")
		}
		return content.Value
	case *protocol.MarkedStringWithLanguage: //nolint:staticcheck // older servers send it
		return content.Value
	case protocol.MarkedStringSlice:
		parts := make([]string, len(content))
		for i, part := range content {
			parts[i] = plainText(part)
		}
		return strings.Join(parts, "\n\n")
	}
	return ""
}

func (s *server) hover(ctx context.Context, c cursor) (string, error) {
	at, err := s.syncPosition(ctx, c)
	if err != nil {
		return "", err
	}
	hover, err := s.rpc.Hover(ctx, &protocol.HoverParams{TextDocumentPositionParams: at})
	if hover == nil {
		return "", err
	}
	return strings.TrimSpace(plainText(hover.Contents)), err
}

func (s *server) complete(ctx context.Context, c cursor) ([]Completion, error) {
	at, err := s.syncPosition(ctx, c)
	if err != nil {
		return nil, err
	}
	result, err := s.rpc.Completion(ctx, &protocol.CompletionParams{TextDocumentPositionParams: at})
	items, _ := result.(protocol.CompletionItemSlice)
	if list, ok := result.(*protocol.CompletionList); ok && list != nil {
		items = list.Items
	}
	// Some servers send every name in scope, and leave it to the client to filter them and to put the likeliest first.
	_, prefix, _ := c.word()
	order := func(item protocol.CompletionItem) string {
		text, _ := item.SortText.Get()
		return cmp.Or(text, item.Label)
	}
	unlikely := func(item protocol.CompletionItem) int {
		if strings.HasPrefix(item.Label, prefix) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(items, func(a, b protocol.CompletionItem) int {
		return cmp.Or(unlikely(a)-unlikely(b), strings.Compare(order(a), order(b)))
	})
	var completions []Completion
	for _, item := range items {
		if strings.Contains(strings.ToLower(item.Label), strings.ToLower(prefix)) && len(completions) <= maxCompletions {
			detail, _ := item.Detail.Get()
			insert, _ := item.InsertText.Get()
			if edit, ok := item.TextEdit.(*protocol.TextEdit); ok && edit.Range.Start == newLineIndex(c.text).position(c.offset-len(prefix)) {
				insert = edit.NewText
			}
			completions = append(completions, Completion{Label: item.Label, Detail: detail, Insert: insert})
		}
	}
	return completions, err
}

func (s *server) definition(ctx context.Context, c cursor) ([]Place, error) {
	at, err := s.syncPosition(ctx, c)
	if err != nil {
		return nil, err
	}
	result, err := s.rpc.Definition(ctx, &protocol.DefinitionParams{TextDocumentPositionParams: at})
	var locations []protocol.Location
	switch result := result.(type) {
	case *protocol.Location:
		locations = append(locations, *result)
	case protocol.LocationSlice:
		locations = result
	case protocol.DefinitionLinkSlice:
		for _, link := range result {
			locations = append(locations, protocol.Location{URI: link.TargetURI, Range: link.TargetSelectionRange})
		}
	}
	return s.places(ctx, locations), err
}

func (s *server) references(ctx context.Context, c cursor) ([]Place, error) {
	s.awaitProject(ctx, c)
	at, err := s.syncPosition(ctx, c)
	if err != nil {
		return nil, err
	}
	locations, err := s.rpc.References(ctx, &protocol.ReferenceParams{TextDocumentPositionParams: at, Context: protocol.ReferenceContext{IncludeDeclaration: true}})
	return s.places(ctx, locations), err
}

func (s *server) places(ctx context.Context, locations []protocol.Location) (places []Place) {
	var r lineIndex
	for i, location := range locations[:min(len(locations), maxPlaces+1)] {
		start := location.Range.Start
		place := Place{Path: s.pathOf(location.URI), Line: int(start.Line) + 1, Column: int(start.Character) + 1}
		if i == 0 || location.URI != locations[i-1].URI {
			r = newLineIndex(s.textOf(ctx, place.Path))
		}
		if offset := r.offset(start); len(r.text) > 0 {
			place.Line, place.Column = placeAt(r.text, offset)
			place.Text = string(bytes.TrimSpace(lineAt(r.text, offset)))
		}
		places = append(places, place)
	}
	return places
}

func (s *server) format(ctx context.Context, c cursor, style Style) ([]byte, error) {
	at, err := s.syncPosition(ctx, c)
	if err != nil {
		return nil, err
	}
	edits, err := s.rpc.Formatting(ctx, &protocol.DocumentFormattingParams{
		TextDocument: at.TextDocument, Options: protocol.FormattingOptions{TabSize: uint32(style.Width), InsertSpaces: style.Spaces},
	})
	if err != nil {
		return nil, err
	}
	return applyEdits(c.text, edits)
}

// rename asks until every file that the answer touches is one whose saved text
// the server was just given. An edit measured against any other would land wrong.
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
			raw, given := saved[file]
			if !given {
				raw, err = s.engine.options.Read(ctx, file)
				if err != nil {
					return nil, err
				}
			}
			text, encoding := patch.Decode(raw)
			saved[file] = raw
			if !given {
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
