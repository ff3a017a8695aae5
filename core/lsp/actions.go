package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"
)

// Selection is the text from a question's place up to a later one. It may be empty.
type Selection struct {
	Question
	EndLine, EndColumn int
}

// actionKinds are the kinds of action that change code. Others open a browser or run tests.
func actionKinds() []protocol.CodeActionKind {
	return []protocol.CodeActionKind{"quickfix", "refactor", "source.organizeImports", "source.addTest"}
}

// isEditCommand reports whether an action's command is known to do nothing but ask the editor for an
// edit. Any other command could write to the workspace without a card, so it is never run.
func isEditCommand(action *protocol.CodeAction) bool {
	// To move code, the server first creates the new file by itself.
	movesCode := action.Kind != nil && slices.Contains([]protocol.CodeActionKind{"refactor.move", "refactor.move.newFile", "refactor.move.file"}, *action.Kind)
	return action.Command.Command == "_typescript.applyRefactoring" && !movesCode
}

// Actions returns the titles of the fixes and refactorings that the file's server offers for a selection.
func (e *Engine) Actions(ctx context.Context, at Selection) (titles []string, err error) {
	s, from, to, err := e.prepareSelection(ctx, at)
	if err != nil {
		return nil, err
	}
	actions, err := askServer(ctx, s, "actions", at.Path, func(ctx context.Context) ([]*protocol.CodeAction, error) { return s.actions(ctx, from, to) })
	for _, action := range actions {
		if !slices.Contains(titles, action.Title) {
			titles = append(titles, action.Title)
		}
	}
	return titles, err
}

// Action returns the steps of the action with a title. It works on the saved files and writes nothing.
func (e *Engine) Action(ctx context.Context, at Selection, title string) ([]Edit, error) {
	s, from, to, err := e.prepareSelection(ctx, at)
	if err != nil {
		return nil, err
	}
	return askServer(ctx, s, "action", at.Path, func(ctx context.Context) ([]Edit, error) {
		return s.stableEdits(ctx, from, func() (*protocol.WorkspaceEdit, error) {
			actions, err := s.actions(ctx, from, to)
			if err != nil {
				return nil, err
			}
			i := slices.IndexFunc(actions, func(action *protocol.CodeAction) bool { return action.Title == title })
			if i < 0 {
				return nil, errors.New("it no longer offers that action; list the actions again")
			}
			return s.editOf(ctx, actions[i])
		})
	})
}

func (e *Engine) prepareSelection(ctx context.Context, at Selection) (s *server, from, to cursor, err error) {
	from, s, err = e.prepare(ctx, at.Question)
	if err != nil {
		return nil, from, to, err
	}
	if s == nil {
		return nil, from, to, fmt.Errorf("fixes and refactorings need a language server; %s", e.serverHint(at.Path))
	}
	to, err = cursorAt(Question{at.Path, at.Text, at.EndLine, at.EndColumn})
	return s, from, to, err
}

// actions lists the actions that Kazma can turn into edits, with the server's preferred ones first.
func (s *server) actions(ctx context.Context, from, to cursor) (actions []*protocol.CodeAction, err error) {
	problems, err := s.diagnose(ctx, from.path, from.text)
	if err != nil {
		return nil, err
	}
	lines := newLineIndex(from.text)
	selected := protocol.Range{Start: lines.position(from.offset), End: lines.position(to.offset)}
	problems = slices.DeleteFunc(slices.Clone(problems), func(d protocol.Diagnostic) bool {
		return d.Range.End.Line < selected.Start.Line || d.Range.Start.Line > selected.End.Line
	})
	offered, err := s.rpc.CodeAction(ctx, &protocol.CodeActionParams{
		TextDocument: s.documentID(from.path), Range: selected,
		Context: protocol.CodeActionContext{Diagnostics: append([]protocol.Diagnostic{}, problems...), Only: actionKinds(), TriggerKind: protocol.CodeActionTriggerKindInvoked},
	})
	var preferred []*protocol.CodeAction
	for _, entry := range offered {
		action, ok := entry.(*protocol.CodeAction)
		switch {
		case !ok || action.Disabled.Reason != "":
		case action.Edit == nil && action.Command.Command != "" && !isEditCommand(action):
		case action.IsPreferred != nil && *action.IsPreferred:
			preferred = append(preferred, action)
		default:
			actions = append(actions, action)
		}
	}
	return append(preferred, actions...), err
}

// editOf returns an action's edit, which some servers compute only when it is asked for.
func (s *server) editOf(ctx context.Context, action *protocol.CodeAction) (edit *protocol.WorkspaceEdit, err error) {
	switch {
	case action.Edit != nil:
		edit = action.Edit
	case isEditCommand(action):
		edit, err = s.captureEdit(ctx, action.Command)
	default:
		action, err = s.rpc.CodeActionResolve(ctx, action)
		if action != nil {
			edit = action.Edit
		}
	}
	if err == nil && isEmpty(edit) {
		return nil, errors.New("that action changes nothing here")
	}
	return edit, err
}

// captureEdit runs a command, and returns the edit that the server asks for meanwhile.
func (s *server) captureEdit(ctx context.Context, command protocol.Command) (*protocol.WorkspaceEdit, error) {
	s.commandLock.Lock()
	defer s.commandLock.Unlock()
	s.requestedEdit.Store(nil)
	_, err := s.rpc.ExecuteCommand(ctx, &protocol.ExecuteCommandParams{Command: command.Command, Arguments: command.Arguments})
	if edit := s.requestedEdit.Swap(nil); edit != nil {
		return edit, nil // the command may have failed because its edit was not applied
	}
	return nil, err
}
