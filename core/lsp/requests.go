package lsp

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
)

// syncPosition sends the cursor's text to the server, and returns the cursor's position in the protocol's form.
func (s *server) syncPosition(ctx context.Context, c cursor) (protocol.TextDocumentPositionParams, error) {
	_, err := s.syncDocument(ctx, c.path, c.text)
	return protocol.TextDocumentPositionParams{TextDocument: s.documentID(c.path), Position: newLineIndex(c.text).position(c.offset)}, err
}

// plainText converts any of the protocol's forms of text to a plain string.
func plainText(content any) string {
	switch content := content.(type) {
	case protocol.String:
		return string(content)
	case *protocol.MarkupContent:
		if content.Kind == protocol.MarkupKindMarkdown { // some servers send Markdown although Kazma asks for plain text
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
