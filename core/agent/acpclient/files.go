package acpclient

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"kazma/core/ide"
	"kazma/core/patch"
)

// readFile serves a file under the path policy. A missing one reads as empty,
// since Gemini CLI cannot create a file whose read fails.
func (t *turn) readFile(ctx context.Context, params gjson.Result) (any, error) {
	name, err := t.Workspace.Files.Name(ctx, params.Get("path").Str)
	if err != nil {
		return nil, err
	}
	raw, err := t.Workspace.Tools.ReadForAgent(ctx, params.Get("path").Str)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if patch.IsBinary(raw) {
		return nil, fmt.Errorf("%s is a binary file", name)
	}
	text, _ := patch.Decode(raw)
	lines := strings.SplitAfter(string(text), "\n")
	skipped := int(min(max(params.Get("line").Int(), 1)-1, int64(len(lines))))
	lines = lines[skipped:]
	shown := ide.LineRange{First: skipped + 1}
	if limit := params.Get("limit"); limit.Type == gjson.Number && limit.Int() < int64(len(lines)) {
		lines = lines[:max(limit.Int(), 0)]
		shown.Last = skipped + len(lines)
	}
	if len(lines) > 0 {
		if err := t.Workspace.Tools.NoteRead(t.ctx, t.Caller(), name, raw, shown); err != nil {
			return nil, err
		}
	}
	return sdk.ReadTextFileResponse{Content: t.Workspace.Tools.Mask(ctx, strings.Join(lines, ""))}, nil
}

// proposal is one file of a card. It is kept to recognise the agent's later write of that file.
type proposal struct {
	before, after []byte
	// agentText is the new text as the agent sent it. It differs from after if the agent had another version of the file.
	agentText string
	written   bool
}

func (t *turn) proposals(id ide.ID, edits []ide.Edit) map[string]*proposal {
	if id == 0 || len(edits) == 0 {
		return nil
	}
	files := map[string]*proposal{}
	detail, _ := t.Workspace.Cards.Show(t.ctx, id) // if this fails, a later write makes its own card
	for _, diff := range detail.Proposed() {
		files[diff.Path] = &proposal{before: diff.Before, after: diff.After}
	}
	for _, edit := range edits {
		if name, _ := t.Workspace.Files.Name(t.ctx, edit.Path); files[name] != nil {
			files[name].agentText = edit.New
		}
	}
	return files
}

// matches reports whether content is the proposed edit, made on the file as it was or as it is now.
func (p *proposal) matches(content string, now []byte) bool {
	plain := func(raw []byte) string {
		text, _ := patch.Decode(raw)
		return string(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	}
	merged, err := patch.Merge(p.before, now, p.after)
	given := plain([]byte(content))
	return given == plain(p.after) || p.agentText != "" && given == plain([]byte(p.agentText)) || err == nil && given == plain(merged)
}

// writeFile makes a card of a write, unless the user has already accepted a card for the same change.
func (t *turn) writeFile(request context.Context, params gjson.Result) (any, error) {
	path := params.Get("path").Str
	content := params.Get("content")
	if path == "" || content.Type != gjson.String {
		return nil, errors.New("a write needs a path and its content")
	}
	// A bad path is reported below, when the card is planned.
	name, _ := t.Workspace.Files.Name(t.ctx, path)
	now, _ := t.Workspace.Files.Read(t.ctx, path)
	edits := []ide.Edit{{Path: path, New: content.Str, ThroughKazma: true}}
	t.mu.Lock()
	var asked *card
	for _, c := range slices.Backward(t.cards) {
		if p := c.files[name]; p != nil && !p.written && isClosed(c.allowed) && p.matches(content.Str, now) {
			p.written = true
			asked = c
			break
		}
	}
	t.mu.Unlock()
	if asked != nil {
		return sdk.WriteTextFileResponse{}, t.Workspace.External.WriteAccepted(context.WithoutCancel(t.ctx), asked.id)
	}

	toolCall := &call{fields: map[string]gjson.Result{"kind": {Str: "edit"}, "title": {Str: "Write " + cmp.Or(name, path)}}}
	c := t.trackCard(request, toolCall, edits, t.proposeEdits(edits))
	t.mu.Lock()
	for _, p := range c.files {
		p.written = true
	}
	t.mu.Unlock()
	c.release(ide.Result{Status: ide.OK})
	if c.result.Status != ide.OK {
		return nil, errors.New(cmp.Or(c.result.Error, c.result.Output))
	}
	return sdk.WriteTextFileResponse{}, nil
}
