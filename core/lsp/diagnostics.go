package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"
)

func (s *server) diagnostics(ctx context.Context, c cursor) ([]Diagnostic, error) {
	published, err := s.diagnose(ctx, c.path, c.text)
	if err != nil {
		return nil, err
	}
	r := newLineIndex(c.text)
	found := make([]Diagnostic, len(published))
	for i, given := range published {
		found[i] = Diagnostic{Severity: "info", Message: plainText(given.Message)}
		found[i].Line, found[i].Column = placeAt(c.text, r.offset(given.Range.Start))
		found[i].EndLine, found[i].EndColumn = placeAt(c.text, r.offset(given.Range.End))
		if given.Severity <= protocol.DiagnosticSeverityError {
			found[i].Severity = "error"
		} else if given.Severity == protocol.DiagnosticSeverityWarning {
			found[i].Severity = "warning"
		}
	}
	return found, nil
}

// diagnoseFunc returns the problems that a server finds in a text.
type diagnoseFunc func(ctx context.Context, name string, text []byte) ([]protocol.Diagnostic, error)

// chooseDiagnoseFunc prefers to request diagnostics. It waits for published ones only if the server
// offers no request, because a server need not publish diagnostics that have not changed.
func (s *server) chooseDiagnoseFunc(offered protocol.ServerCapabilities) diagnoseFunc {
	switch {
	case offered.DiagnosticProvider != nil:
		return s.pullingWith(s.pull)
	case slices.Contains(offered.ExecuteCommandProvider.Commands, tsserverRequest):
		return s.pullingWith(s.pullFromTSServer)
	}
	return s.awaitPublished
}

// pullingWith returns a function that sends a text to the server and calls pull. It repeats this if
// another caller replaced the text before the answer came.
func (s *server) pullingWith(pull func(context.Context, protocol.TextDocumentIdentifier) ([]protocol.Diagnostic, error)) diagnoseFunc {
	lock := make(chan struct{}, 1) // without it, two callers could keep replacing each other's text
	return func(ctx context.Context, name string, text []byte) ([]protocol.Diagnostic, error) {
		select {
		case lock <- struct{}{}:
			defer func() { <-lock }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		for {
			given, err := s.syncDocument(ctx, name, text)
			if err != nil {
				return nil, err
			}
			found, err := pull(ctx, s.documentID(name))
			if s.document(name) == given || ctx.Err() != nil {
				return found, errors.Join(err, ctx.Err())
			}
		}
	}
}

func (s *server) pull(ctx context.Context, file protocol.TextDocumentIdentifier) ([]protocol.Diagnostic, error) {
	report, err := s.rpc.Diagnostic(ctx, &protocol.DocumentDiagnosticParams{TextDocument: file})
	if err != nil {
		return nil, err
	}
	full, ok := report.(*protocol.RelatedFullDocumentDiagnosticReport)
	if !ok {
		return nil, errors.New("it answered with no list of problems")
	}
	return full.Items, nil
}

// tsserverRequest is typescript-language-server's command that passes a request to TypeScript's own server.
const tsserverRequest = "typescript.tsserverRequest"

// tsserverPlace counts from 1, and its offset in UTF-16 units.
type tsserverPlace struct{ Line, Offset uint32 }

func (p tsserverPlace) position() protocol.Position {
	return protocol.Position{Line: max(p.Line, 1) - 1, Character: max(p.Offset, 1) - 1}
}

func (s *server) pullFromTSServer(ctx context.Context, file protocol.TextDocumentIdentifier) (found []protocol.Diagnostic, err error) {
	args, err := json.Marshal(map[string]any{"file": string(file.URI)})
	if err != nil {
		return nil, err
	}
	for _, request := range []string{`"syntacticDiagnosticsSync"`, `"semanticDiagnosticsSync"`} {
		raw, err := s.rpc.ExecuteCommand(ctx, &protocol.ExecuteCommandParams{Command: tsserverRequest, Arguments: []protocol.LSPAny{protocol.LSPAny(request), args}})
		if err != nil {
			return nil, err
		}
		var response struct {
			Success bool
			Body    []struct {
				Start, End     tsserverPlace
				Text, Category string
			}
		}
		if err := json.Unmarshal(raw, &response); err != nil || !response.Success {
			return nil, fmt.Errorf("TypeScript did not check the file: %.200s", raw)
		}
		for _, given := range response.Body {
			severity := protocol.DiagnosticSeverityError
			if given.Category != "error" {
				severity = protocol.DiagnosticSeverityWarning
			}
			found = append(found, protocol.Diagnostic{
				Range: protocol.Range{Start: given.Start.position(), End: given.End.position()}, Severity: severity, Message: protocol.String(given.Text),
			})
		}
	}
	return found, nil
}

func (s *server) storeDiagnostics(params *protocol.PublishDiagnosticsParams) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.documents[s.pathOf(params.URI)]
	// If a server sends versions, diagnostics without one describe the file while it was closed.
	version, given := params.Version.Get()
	s.versionedDiagnostics = s.versionedDiagnostics || given
	if d == nil || s.versionedDiagnostics && version != d.version {
		return
	}
	if !d.hasDiagnostics {
		close(d.done)
	}
	d.hasDiagnostics = true
	d.diagnostics = params.Diagnostics
}

// awaitPublished returns the diagnostics that the server publishes for a text. If another caller
// replaces the text in the meantime, it waits for that caller's diagnostics and then sends its own
// text again.
func (s *server) awaitPublished(ctx context.Context, name string, text []byte) ([]protocol.Diagnostic, error) {
	for {
		d, err := s.syncDocument(ctx, name, text)
		if err != nil {
			return nil, err
		}
		select {
		case <-d.done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		s.mu.Lock()
		hasDiagnostics := d.hasDiagnostics
		found := d.diagnostics
		s.mu.Unlock()
		if hasDiagnostics {
			return found, nil
		}
	}
}
