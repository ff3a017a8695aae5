package lsp

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kazma/index"
)

// document is one version of a file that has been sent to a server.
type document struct {
	text    []byte
	version int32
	// outdated is true if another file has changed since, which may have changed this file's diagnostics.
	outdated bool
	// done closes when diagnostics arrive for this version or a later one, or when the file is closed.
	// hasDiagnostics is true only if they arrived for this version.
	done           chan struct{}
	hasDiagnostics bool
	diagnostics    []protocol.Diagnostic
}

func (s *server) absolute(name string) string {
	name = filepath.FromSlash(name)
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.engine.options.Root, name)
}

func (s *server) documentID(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri.File(s.absolute(name))}
}

// pathOf is the reverse of documentID. It returns an absolute path for a file outside the workspace.
func (s *server) pathOf(u uri.URI) string {
	if rel, err := filepath.Rel(s.engine.options.Root, u.FsPath()); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return filepath.ToSlash(u.FsPath())
}

func (s *server) markChanged(paths []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range paths {
		s.changedPaths[name] = true
	}
}

// watchChanges records the files that other programs change, until the server ends.
func (s *server) watchChanges(changes <-chan index.Change, unsubscribe func()) {
	defer context.AfterFunc(s.lifetime, unsubscribe)()
	for change := range changes {
		s.markChanged(change.Written())
	}
}

// syncDocument tells the server which files have changed on disk, and then sends it a file's text if needed.
func (s *server) syncDocument(ctx context.Context, name string, text []byte) (*document, error) {
	select {
	case s.sendLock <- struct{}{}:
		defer func() { <-s.sendLock }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// The caller must not cancel these notifications halfway, or Kazma and the server would disagree on what is open.
	ctx = s.lifetime
	if err := s.syncChangedFiles(ctx); err != nil {
		return nil, err
	}
	s.mu.Lock()
	old := s.documents[name]
	if old != nil && !old.outdated && bytes.Equal(old.text, text) {
		s.mu.Unlock()
		return old, nil
	}
	s.version++
	d := &document{text: text, version: s.version, done: make(chan struct{})}
	if old != nil && !old.hasDiagnostics {
		d.done = old.done
	}
	s.documents[name] = d
	s.markOutdated(d)
	s.mu.Unlock()

	// Each byte that is not UTF-8 becomes one replacement character, which is how lineIndex counts it.
	valid := string(bytes.Runes(text))
	id := s.documentID(name)
	if old == nil {
		return d, s.rpc.DidOpen(ctx, &protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{
			URI: id.URI, LanguageID: protocol.LanguageKind(s.spec.Languages[extension(name)]), Version: d.version, Text: valid,
		}})
	}
	return d, s.rpc.DidChange(ctx, &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: id, Version: d.version},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: valid}},
	})
}

func (s *server) markOutdated(except *document) {
	for _, d := range s.documents {
		d.outdated = d != except
	}
}

// syncChangedFiles tells the server which files have changed. It closes those that are open, so that
// the server reads them from disk again.
func (s *server) syncChangedFiles(ctx context.Context) error {
	var closed []string
	s.mu.Lock()
	changed := s.changedPaths
	for name := range changed {
		if d := s.documents[name]; d != nil {
			closed = append(closed, name)
			if !d.hasDiagnostics {
				close(d.done)
			}
			delete(s.documents, name)
		}
	}
	s.changedPaths = map[string]bool{}
	if len(changed) > 0 {
		s.markOutdated(nil)
	}
	s.mu.Unlock()
	if len(changed) == 0 {
		return nil
	}
	for _, name := range closed {
		if err := s.rpc.DidClose(ctx, &protocol.DidCloseTextDocumentParams{TextDocument: s.documentID(name)}); err != nil {
			return err
		}
	}
	var events []protocol.FileEvent
	for name := range changed {
		// Kazma does not know whether the file is new, so it reports it as both changed and created.
		event := protocol.FileEvent{URI: s.documentID(name).URI, Type: protocol.FileChangeTypeCreated}
		if _, err := os.Lstat(s.absolute(name)); errors.Is(err, fs.ErrNotExist) {
			event.Type = protocol.FileChangeTypeDeleted
		} else {
			events = append(events, protocol.FileEvent{URI: event.URI, Type: protocol.FileChangeTypeChanged})
		}
		events = append(events, event)
	}
	return s.rpc.DidChangeWatchedFiles(ctx, &protocol.DidChangeWatchedFilesParams{Changes: events})
}

func (s *server) document(name string) *document {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.documents[name]
}

// textOf returns a file as the server sees it, or nil if Kazma may not read it.
func (s *server) textOf(ctx context.Context, name string) []byte {
	if d := s.document(name); d != nil {
		return d.text
	}
	return s.engine.text(ctx, name)
}
