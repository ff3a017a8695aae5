package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/connect"
	"kazma/core/ide"
	"kazma/core/workspace"
)

// The reasons for which an edit gets no decision. They are worded for the model.
var (
	errCrashed   = errors.New("Kazma, where the user decides on your edits, has crashed, so this edit was not made. Do not try again or make it another way. Stop, and ask the user to open Kazma again") //nolint:staticcheck // it begins with a name
	errClosed    = errors.New("the user closed Kazma without deciding on this edit, so it was not made. Ask the user whether to go on")
	errAbandoned = errors.New("the agent stopped waiting for the decision, so this edit was not made")
)

func errTimedOut(after time.Duration) error {
	return fmt.Errorf("the user did not decide on this edit in Kazma within %s, so it was not made. Do not try again or make it another way. Stop, and tell the user what is left to do", after)
}

// handleEdit answers an event about a tool that edits files. The files choose the workspace, wherever the agent was started.
func (h *handler) handleEdit(ctx context.Context, tool editTool) (answer, error) {
	edits, err := tool.edits(gjson.ParseBytes(h.Input))
	paths := h.makeAbsolute(edits)
	if err != nil {
		paths = []string{workspace.ResolveLinks(h.absolute("."))}
	}
	screen, inside := h.screenOf(paths)
	if inside > 0 && inside < len(paths) {
		err = fmt.Errorf("this changes files both inside and outside %s, where the user reviews edits in Kazma; make one call for each", screen.Root)
	}
	switch {
	case inside == 0:
		return answer{}, nil
	case h.moment() == beforeTool && screen.Crashed:
		return answer{refusal: errCrashed.Error()}, nil
	case h.moment() == beforeTool && err != nil:
		return answer{refusal: "Kazma refused this edit: " + err.Error()}, nil
	}
	if err := h.open(ctx, screen); err != nil {
		return answer{}, err
	}
	switch h.moment() {
	case beforeTool:
		return h.proposeEdit(ctx, tool, edits)
	case permissionRequested:
		return h.approveAccepted(ctx, paths)
	case afterTool:
		return h.finishEdit(ctx)
	}
	return answer{}, nil
}

// makeAbsolute gives edits absolute paths, and returns the files that they change, with links resolved.
func (h *handler) makeAbsolute(edits []ide.Edit) (paths []string) {
	for i := range edits {
		edit := &edits[i]
		edit.Path = h.absolute(edit.Path)
		if edit.Delete { // this removes a link, and not its target
			paths = append(paths, filepath.Join(workspace.ResolveLinks(filepath.Dir(edit.Path)), filepath.Base(edit.Path)))
		} else {
			paths = append(paths, workspace.ResolveLinks(edit.Path))
		}
		if edit.MoveTo != "" {
			edit.MoveTo = h.absolute(edit.MoveTo)
			paths = append(paths, workspace.ResolveLinks(edit.MoveTo))
		}
	}
	return paths
}

// screenOf returns the screen of the outermost workspace that has one of the paths, and how many of them it has.
func (h *handler) screenOf(paths []string) (screen ide.Presence, inside int) {
	for _, path := range paths {
		covering, found := h.screens.Covering(path)
		if found && (screen.Root == "" || workspace.Within(covering.Root, screen.Root)) {
			screen = covering
		}
	}
	for _, path := range paths {
		if screen.Root != "" && workspace.Within(screen.Root, path) {
			inside++
		}
	}
	return screen, inside
}

// proposeEdit makes a card of an edit, and answers once the user has decided.
func (h *handler) proposeEdit(ctx context.Context, tool editTool, edits []ide.Edit) (answer, error) {
	connected := h.workspace.Connected
	if !h.concurrent {
		// The agent has gone on to another edit, so it will not make an earlier one that it has not reported.
		if err := h.abandonAccepted(ctx, h.actor()); err != nil {
			return answer{}, err
		}
	}
	caller, err := connected.Caller(ctx, h.session)
	if err != nil {
		return answer{}, err
	}
	var final bool
	caller.Intent, final = h.intent()
	action := ide.ExternalAction{Call: h.call(), AsksAgain: h.asksAgain || h.PermissionMode == "plan"}
	result := connected.ProposeEdits(ctx, caller, edits, action)
	if result.Status != ide.Pending {
		return answer{refusal: h.explainRefusal(result)}, nil
	}
	waiting, stopWaiting := context.WithCancelCause(ctx)
	var background sync.WaitGroup
	background.Go(func() { stopWaiting(h.watchWait(waiting)) })
	if !final {
		background.Go(func() { h.addLateIntent(waiting, result.Card) })
	}
	accepted, result := connected.AwaitDecision(waiting, result.Card, h.currentScreen)
	stopWaiting(nil)
	background.Wait()
	switch result.Status {
	case ide.Pending:
		return h.passOn(ctx, tool, edits, accepted), nil
	case ide.Rejected:
		return answer{refusal: fromKazma(result.Output)}, nil
	}
	if ctx.Err() != nil {
		return answer{refusal: errAbandoned.Error()}, nil
	}
	return answer{refusal: fromKazma(capitalize(result.Error))}, nil
}

// explainRefusal says why an edit got no card. It leaves out remedies that name Kazma's own tools, which the agent lacks.
func (h *handler) explainRefusal(result ide.Result) string {
	if h.session.Screen.Mode == config.ModePlan {
		return "Kazma refused this edit. " + planNote
	}
	return "Kazma refused this edit: " + result.Cause()
}

// capitalize makes a sentence of an error's text.
func capitalize(text string) string { return strings.ToUpper(text[:1]) + text[1:] + "." }

// currentScreen returns the screen that attends to the workspace now. Its Root is empty if there is none.
func (h *handler) currentScreen() ide.Presence {
	screens, err := ide.ReadPresences(h.DataDir)
	if err != nil {
		return h.session.Screen
	}
	screens = slices.DeleteFunc(screens, func(screen ide.Presence) bool { return screen.Root != h.session.Screen.Root })
	screen, found := screens.Covering(h.session.Screen.Root)
	if !found {
		screen.Lease = h.session.Screen.Lease
	}
	return screen
}

// watchWait returns why the user's decision can no longer be waited for, as soon as that is so. It answers
// before the agent's own time-out, after which some agents would make the edit.
func (h *handler) watchWait(ctx context.Context) error {
	const longestMargin = 15 * time.Second
	timeout := connect.Timeout(h.workspace.Config(), h.Agent)
	deadline := time.After(timeout - min(longestMargin, timeout/2))
	poll := time.Tick(200 * time.Millisecond)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-deadline:
			return errTimedOut(timeout)
		case <-poll:
		}
		switch screen := h.currentScreen(); {
		case screen.Crashed:
			return errCrashed
		case screen.Root == "":
			return errClosed
		case h.Abandoned():
			return errAbandoned
		}
	}
}

// passOn lets the agent make an accepted edit. If the user has changed it, the agent gets other arguments,
// so that nothing else reaches the disk. If its tool cannot express the decision, Kazma writes the files.
func (h *handler) passOn(ctx context.Context, tool editTool, edits []ide.Edit, accepted ide.AcceptedEdit) answer {
	a := answer{approved: h.mayApprove(accepted)}
	decided := fileChanges(accepted.Decided)
	proposed := fileChanges(accepted.Proposed.Flatten())
	unchosen := slices.EqualFunc(proposed, decided, func(p, d changeset.Change) bool { return p.Path == d.Path && changeset.Same(p.After, d.After) })
	if unchosen && matchesLiterally(edits, decided) {
		return a
	}
	stale := h.refusesChangedFiles && len(decided) == 1 && len(proposed) == 1 && !changeset.Same(proposed[0].Before, decided[0].Before)
	for i := range decided {
		decided[i].Path = workspace.Absolute(h.workspace.Root(), decided[i].Path)
	}
	if changed := tool.rewrite(decided); len(decided) > 0 && changed != nil && !stale {
		_ = json.Unmarshal(h.Input, &a.input) // the edits were read from it
		maps.Copy(a.input, changed)
		return a
	}
	if unchosen {
		return a
	}
	result := h.workspace.Connected.FinishEdit(ctx, accepted, ide.WriterKazma)
	if result.Status != ide.OK {
		return answer{refusal: fromKazma(result.Error)}
	}
	return answer{refusal: fromKazma("This is not a failure. The user accepted this edit in a form that your tool cannot write, so Kazma has written it. " +
		"Do not repeat it, and read the file again before you edit it.\n" + result.Output)}
}

// fileChanges returns those of some changes that alter a file, in the order of their paths.
func fileChanges(changes changeset.Set) changeset.Set {
	files := slices.DeleteFunc(slices.Clone(changes), func(c changeset.Change) bool {
		return changeset.Same(c.Before, c.After) || c.Before.IsFolder() && c.After == nil || c.Before == nil && c.After.IsFolder()
	})
	slices.SortFunc(files, func(a, b changeset.Change) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// matchesLiterally reports false if Kazma had to match a replacement loosely. The agent's own tool
// could then fail, or match in another place.
func matchesLiterally(edits []ide.Edit, decided changeset.Set) bool {
	before, _, ok := soleChange(decided)
	return !ok || len(edits) != 1 || strings.Contains(before, strings.ReplaceAll(edits[0].Old, "\r\n", "\n"))
}

// mayApprove reports whether an accepted card stands for the agent's own approval. It does not in the
// agent's plan mode. Nor does mode edits stand for it in a hidden file or folder, where agents keep their settings.
func (h *handler) mayApprove(accepted ide.AcceptedEdit) bool {
	hidden := func(c changeset.Change) bool { return strings.Contains("/"+c.Path, "/.") }
	byMode := accepted.DecidedBy == "mode "+string(config.ModeEdits)
	return h.PermissionMode != "plan" && (!byMode || !slices.ContainsFunc(accepted.Decided, hidden))
}

// approveAccepted answers the agent's request for an approval, if it is about the files of a card that was just accepted.
func (h *handler) approveAccepted(ctx context.Context, paths []string) (answer, error) {
	all, err := h.workspace.Connected.Accepted(ctx, h.actor())
	for _, accepted := range all {
		onCard := map[string]bool{}
		for _, c := range accepted.Decided {
			onCard[workspace.Absolute(h.workspace.Root(), c.Path)] = true
		}
		if !slices.ContainsFunc(paths, func(path string) bool { return !onCard[path] }) {
			return answer{approved: h.mayApprove(accepted)}, nil
		}
	}
	return answer{}, err
}

// finishEdit finishes the card of an edit that the agent has made, and tells the model what the user did to it.
func (h *handler) finishEdit(ctx context.Context) (answer, error) {
	if h.failed() {
		return answer{}, h.abandonAccepted(ctx, h.call())
	}
	all, err := h.workspace.Connected.Reported(ctx, h.call())
	var told []string
	for _, accepted := range all {
		result := h.workspace.Connected.FinishEdit(ctx, accepted, ide.WriterAgent)
		told = append(told, result.Error)
		// The first line says only that the edit was applied, which the agent knows.
		if strings.Contains(result.Output, "\n") {
			told = append(told, result.Output)
		}
		if h.argument("edit_mode").Str == "insert" {
			told = append(told, describeNewCell(accepted.Decided))
		}
	}
	return answer{context: fromKazma(append(told, h.news(ctx))...)}, err
}

// abandonAccepted finishes the accepted edits whose call begins with prefix, and for which the agent has reported no success.
func (h *handler) abandonAccepted(ctx context.Context, prefix string) error {
	all, err := h.workspace.Connected.Accepted(ctx, prefix)
	for _, accepted := range all {
		h.workspace.Connected.FinishEdit(ctx, accepted, ide.WriterUnknown)
	}
	return err
}
