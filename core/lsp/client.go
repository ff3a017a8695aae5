package lsp

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kazma/gitread"
)

// capabilities tells a server what Kazma understands.
func capabilities() protocol.ClientCapabilities {
	yes := new(true)
	return protocol.ClientCapabilities{
		Experimental: protocol.LSPAny(statusCapability),
		Workspace: &protocol.WorkspaceClientCapabilities{
			Configuration: yes, WorkspaceFolders: yes,
			WorkspaceEdit: &protocol.WorkspaceEditClientCapabilities{
				DocumentChanges: yes, ResourceOperations: []protocol.ResourceOperationKind{"create", "rename", "delete"},
			},
		},
		TextDocument: &protocol.TextDocumentClientCapabilities{
			Hover:              &protocol.HoverClientCapabilities{ContentFormat: []protocol.MarkupKind{protocol.MarkupKindPlainText}},
			Diagnostic:         &protocol.DiagnosticClientCapabilities{},
			PublishDiagnostics: &protocol.PublishDiagnosticsClientCapabilities{VersionSupport: yes},
			Completion: &protocol.CompletionClientCapabilities{CompletionItem: &protocol.ClientCompletionItemOptions{
				LabelDetailsSupport: yes, ResolveSupport: protocol.ClientCompletionItemResolveOptions{Properties: []string{"additionalTextEdits"}},
			}},
			CodeAction: &protocol.CodeActionClientCapabilities{
				IsPreferredSupport: yes, DataSupport: yes, ResolveSupport: protocol.ClientCodeActionResolveOptions{Properties: []string{"edit"}},
				CodeActionLiteralSupport: protocol.ClientCodeActionLiteralOptions{CodeActionKind: protocol.ClientCodeActionKindOptions{ValueSet: actionKinds()}},
			},
		},
	}
}

// client handles the messages that a server sends on its own.
type client struct {
	protocol.UnimplementedClient
	server *server
}

func (c client) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	c.server.storeDiagnostics(params)
	return nil
}

// RegisterCapability agrees to everything, because some servers exit if they are refused. Kazma reports
// all changed files and sends all requests, whether or not the server has registered for them.
func (client) RegisterCapability(context.Context, *protocol.RegistrationParams) error { return nil }

func (client) UnregisterCapability(context.Context, *protocol.UnregistrationParams) error { return nil }

func (client) WorkDoneProgressCreate(context.Context, *protocol.WorkDoneProgressCreateParams) error {
	return nil
}

// ShowMessageRequest answers that the user chose nothing.
func (client) ShowMessageRequest(context.Context, *protocol.ShowMessageRequestParams) (*protocol.MessageActionItem, error) {
	return nil, nil
}

func (c client) WorkspaceFolders(context.Context) ([]protocol.WorkspaceFolder, error) {
	return c.server.folders(), nil
}

func (s *server) folders() []protocol.WorkspaceFolder {
	root := s.engine.options.Root
	return []protocol.WorkspaceFolder{{URI: uri.File(root), Name: filepath.Base(root)}}
}

// ApplyEdit never applies an edit, so a server cannot change the workspace through Kazma. It keeps the
// edit for captureEdit.
func (c client) ApplyEdit(_ context.Context, params *protocol.ApplyWorkspaceEditParams) (*protocol.ApplyWorkspaceEditResult, error) {
	c.server.requestedEdit.Store(&params.Edit)
	return &protocol.ApplyWorkspaceEditResult{FailureReason: new("every edit needs the user's approval")}, nil
}

func (c client) Configuration(_ context.Context, params *protocol.ConfigurationParams) (values []protocol.LSPAny, err error) {
	for _, item := range params.Items {
		section := ""
		if item.Section != nil {
			section = *item.Section
		}
		value, err := json.Marshal(c.server.setting(section))
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// setting returns the part of the server's options that a dotted section names, or nil. The server's own
// name stands for all of them, unless they have a table of that name.
func (s *server) setting(section string) any {
	var value any = s.spec.Options
	if section == "" || section == s.name && s.spec.Options[section] == nil {
		return value
	}
	for key := range strings.SplitSeq(section, ".") {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	if section == "python" {
		return s.withInterpreter(value)
	}
	return value
}

// withInterpreter adds the workspace's virtual environment to Python settings that name no interpreter.
// An environment that the user has activated comes first, and the server finds that on the PATH.
func (s *server) withInterpreter(settings any) any {
	if gitread.Getenv(s.engine.options.Config.Env, "VIRTUAL_ENV") != "" {
		return settings
	}
	for _, name := range []string{".venv/bin/python", "venv/bin/python", ".venv/Scripts/python.exe", "venv/Scripts/python.exe"} {
		if _, err := os.Stat(s.absolute(name)); err == nil {
			all := map[string]any{"pythonPath": s.absolute(name)}
			table, _ := settings.(map[string]any)
			maps.Copy(all, table)
			return all
		}
	}
	return settings
}
