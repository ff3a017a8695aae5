package lsp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
)

func (s *server) complete(ctx context.Context, c cursor) ([]Completion, error) {
	items, err := s.completionItems(ctx, c)
	completions := make([]Completion, len(items))
	start := wordStart(c)
	for i, item := range items {
		completions[i] = completionOf(item, start)
	}
	return completions, err
}

func wordStart(c cursor) protocol.Position {
	_, prefix, _ := c.word()
	return newLineIndex(c.text).position(c.offset - len(prefix))
}

// completionItems returns the server's suggestions that fit the typed word, the likeliest first.
func (s *server) completionItems(ctx context.Context, c cursor) ([]protocol.CompletionItem, error) {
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
	items = slices.DeleteFunc(items, func(item protocol.CompletionItem) bool {
		return !strings.Contains(strings.ToLower(item.Label), strings.ToLower(prefix))
	})
	return items[:min(len(items), maxCompletions+1)], err
}

// completionOf converts a suggestion for the word that starts at a position.
func completionOf(item protocol.CompletionItem, start protocol.Position) Completion {
	completion := Completion{Label: item.Label}
	completion.Detail, _ = item.Detail.Get()
	completion.Insert, _ = item.InsertText.Get()
	if edit, ok := item.TextEdit.(*protocol.TextEdit); ok && edit.Range.Start == start {
		completion.Insert = edit.NewText
	}
	// Pyright names the module of an import here, and gives every import the same detail.
	if more := item.LabelDetails; more != nil && more.Description != nil && !strings.Contains(completion.Detail, *more.Description) {
		completion.Detail = strings.TrimSpace(completion.Detail + " " + *more.Description)
	}
	return completion
}

// Import is what a completion needs above the completed word: it replaces the start of the file.
// Both fields are empty if the completion needs nothing.
type Import struct{ Before, After []byte }

// ApplyTo adds the import to a text that may have been edited further down.
func (i Import) ApplyTo(text []byte) ([]byte, error) {
	rest, unchanged := bytes.CutPrefix(text, i.Before)
	if !unchanged {
		return nil, errors.New("the import was not added, because the text above has changed; add it yourself")
	}
	return slices.Concat(i.After, rest), nil
}

// Import returns the import of a completion that Complete gave for the same question.
func (e *Engine) Import(ctx context.Context, q Question, chosen Completion) (Import, error) {
	c, s, err := e.prepare(ctx, q)
	if s == nil {
		return Import{}, err
	}
	edits, err := askServer(ctx, s, "import", q.Path, func(ctx context.Context) ([]protocol.TextEdit, error) { return s.importEdits(ctx, c, chosen) })
	// In a file with no imports yet, gopls also formats the rest, which would disturb the line that is being typed.
	lines := newLineIndex(c.text)
	lineStart := lines.starts[lines.position(c.offset).Line]
	edits = slices.DeleteFunc(edits, func(edit protocol.TextEdit) bool { return lines.offset(edit.Range.End) > lineStart })
	if len(edits) == 0 {
		return Import{}, err
	}
	before := c.text
	after, err := applyEdits(before, edits)
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before = before[:len(before)-1]
		after = after[:len(after)-1]
	}
	return Import{before, after}, err
}

// importEdits asks for the suggestions again, because a server can add the details only to those of its latest answer.
func (s *server) importEdits(ctx context.Context, c cursor, chosen Completion) ([]protocol.TextEdit, error) {
	items, err := s.completionItems(ctx, c)
	start := wordStart(c)
	i := slices.IndexFunc(items, func(item protocol.CompletionItem) bool { return completionOf(item, start) == chosen })
	if i < 0 {
		return nil, err
	}
	item := &items[i]
	// A server attaches data in order to add details later. rust-analyzer does so without announcing that it can.
	if len(item.AdditionalTextEdits) == 0 && len(item.Data) > 0 {
		item, err = s.rpc.CompletionResolve(ctx, item)
	}
	return cmp.Or(item, &items[i]).AdditionalTextEdits, err
}
