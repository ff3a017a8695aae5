package acp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/patch"
	"kazma/core/visible"
)

// turn translates the events of one prompt. In a replay it has no context, and asks nothing.
type turn struct {
	*session
	ctx    context.Context
	cancel context.CancelFunc
	// stopWatching holds, for each card, the function that cancels its permission request and stops its updates.
	stopWatching map[ide.ID]func()
	background   sync.WaitGroup
}

func (t *turn) send(update sdk.SessionUpdate) { t.server.send(t.id, update) }

// sendNotice sends a message from Kazma, as a block quote that sets it apart from the model's text.
func (t *turn) sendNotice(text string) {
	if text != "" {
		t.send(sdk.UpdateAgentMessageText("\n\n> " + strings.ReplaceAll(visible.Text(text), "\n", "\n> ") + "\n\n"))
	}
}

func (t *turn) show(event agent.Event) {
	switch event.Type {
	case agent.Called:
		options := []sdk.ToolCallStartOpt{sdk.WithStartKind(sdk.ToolKind(event.Call.Kind)), sdk.WithStartStatus(sdk.ToolCallStatusPending)}
		if event.Call.Path != "" && event.Worker == "" {
			options = append(options, sdk.WithStartLocations([]sdk.ToolCallLocation{location(t.absolute("", event.Call.Path), event.Call.Line)}))
		}
		if len(event.Call.Args) > 0 {
			options = append(options, sdk.WithStartRawInput(event.Call.Args))
		}
		t.send(sdk.StartToolCall(callID(event), title(event), options...))
	case agent.ApprovalRequested:
		if t.ctx != nil {
			t.requestPermission(event)
		}
	case agent.Returned:
		t.finishToolCall(event)
	}
	if event.Worker != "" { // the swarm's own report has their answers
		return
	}
	switch event.Type {
	case agent.Text:
		t.send(sdk.UpdateAgentMessageText(event.Text))
	case agent.Thought:
		t.send(sdk.UpdateAgentThoughtText(event.Text))
	case agent.Printed:
		t.send(sdk.UpdateAgentMessageText(fenced(event.Text)))
	case agent.Noticed:
		t.sendNotice(event.Text)
	case agent.Retrying:
		t.sendNotice(fmt.Sprintf("%s; the reply starts again in %.0f s (retry %d of %d)", event.Text, event.Retry.Seconds, event.Retry.Attempt, event.Retry.Of))
	case agent.Counted:
		if event.Usage.Window > 0 {
			t.send(sdk.SessionUpdate{UsageUpdate: &sdk.SessionUsageUpdate{SessionUpdate: "usage_update", Used: int64(event.Usage.Context), Size: int64(event.Usage.Window)}})
		}
	}
}

func callID(event agent.Event) sdk.ToolCallId {
	return sdk.ToolCallId(strings.TrimPrefix(event.Worker+"/"+event.Call.ID, "/"))
}

func title(event agent.Event) string {
	return visible.Line(strings.TrimPrefix(event.Worker+": "+event.Call.Title, ": "))
}

func location(path string, line int) sdk.ToolCallLocation {
	if line > 0 {
		return sdk.ToolCallLocation{Path: path, Line: new(int64(line))}
	}
	return sdk.ToolCallLocation{Path: path}
}

// fenced keeps plain text from being read as Markdown.
func fenced(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + "\n" + strings.TrimSuffix(visible.Text(strings.ReplaceAll(text, "\r\n", "\n")), "\n") + "\n" + fence + "\n"
}

func (t *turn) finishToolCall(event agent.Event) {
	if stopWatching := t.stopWatching[event.Card]; stopWatching != nil {
		stopWatching()
	}
	result, status := event.Result, sdk.ToolCallStatusFailed
	if result.Status == ide.OK {
		status = sdk.ToolCallStatusCompleted
	}
	content := []sdk.ToolCallContent{}
	if t.ctx != nil && result.Checkpoint != 0 {
		// What was applied takes the place of what was proposed. A worker's card may be in another workspace, and has none here.
		applied, _ := t.agentSession.Workspace().Checkpoints.Review(context.WithoutCancel(t.ctx), result.Checkpoint)
		// The card may hold the edits of other calls too.
		content, _ = t.diffs("", slices.DeleteFunc(applied, func(diff ide.Diff) bool { return !slices.Contains(result.Files, diff.Path) }))
	}
	if text := strings.TrimSpace(result.Error + "\n" + result.Output); text != "" {
		content = append(content, sdk.ToolContent(sdk.TextBlock(fenced(text))))
	}
	t.send(sdk.UpdateToolCall(callID(event), sdk.WithUpdateStatus(status), sdk.WithUpdateContent(content)))
}

// diffs converts changes to the protocol's form, which is each file's whole text before and
// after. What that form cannot express, such as a change of mode, is added as text.
func (t *turn) diffs(root string, diffs []ide.Diff) (content []sdk.ToolCallContent, places []sdk.ToolCallLocation) {
	content, room := []sdk.ToolCallContent{}, maxLineBytes/4
	for _, diff := range diffs {
		if diff.LeftOut() {
			continue
		}
		if diff.Edit != nil {
			diff = *diff.Edit
		}
		path, line := t.absolute(root, diff.Path), 0
		if len(diff.Hunks) > 0 {
			_, line = diff.Hunks[0].FirstChange()
		}
		places = append(places, location(path, line))
		before, _ := patch.Decode(diff.Before)
		after, _ := patch.Decode(diff.Chosen())
		remarks := strings.Join(append(diff.Labels[:len(diff.Labels):len(diff.Labels)], diff.Notes...), "; ")
		room -= len(before) + len(after)
		switch {
		case len(diff.Hunks) == 0 && diff.Op != "create" || patch.IsBinary(diff.After):
			remarks = cmp.Or(remarks, "changed")
		case room < 0:
			content = append(content, sdk.ToolContent(sdk.TextBlock(fenced(diff.Text()))))
			remarks = ""
		case diff.Op == "create":
			content = append(content, sdk.ToolDiffContent(path, string(after)))
		default:
			content = append(content, sdk.ToolDiffContent(path, string(after), string(before)))
		}
		if remarks != "" {
			content = append(content, sdk.ToolContent(sdk.TextBlock(fenced(diff.Path+": "+remarks))))
		}
	}
	return content, places
}
