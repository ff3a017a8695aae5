package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// Most servers hold a question until they have loaded the project. rust-analyzer
// answers at once that it knows nothing, and says in a notification of its own when
// it is worth asking.
const (
	statusCapability = `{"serverStatusNotification":true}`
	statusMethod     = "experimental/serverStatus"
	statusSender     = "rust-analyzer"
)

// status is what a server last said of itself.
type status struct {
	Quiescent bool   `json:"quiescent"`
	Health    string `json:"health"`
	Message   string `json:"message"`
	// replaced closes when another takes its place.
	replaced chan struct{}
}

func (s *server) setStatus(now status) {
	now.replaced = make(chan struct{})
	if before := s.status.Swap(&now); before != nil {
		close(before.replaced)
	}
}

// healthNote is why a server's answers may be incomplete, by its own account.
func (s *server) healthNote() string {
	if now := s.status.Load(); now.Health != "ok" && now.Message != "" {
		line, _, _ := strings.Cut(now.Message, "\n")
		return s.name + " may miss things: " + line
	}
	return ""
}

// statusStream takes the status from the stream itself, so that it is known before any answer that follows it.
type statusStream struct {
	jsonrpc2.Stream
	server *server
}

func (s statusStream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	message, size, err := s.Stream.Read(ctx)
	var now status
	if told, ok := message.(*jsonrpc2.Notification); ok && told.Method() == statusMethod && json.Unmarshal(told.Params(), &now) == nil {
		s.server.setStatus(now)
	}
	return message, size, err
}

// askWhenLoaded asks until a server that is not loading has answered.
func askWhenLoaded[T any](ctx context.Context, s *server, ask func(context.Context) (T, error)) (none T, err error) {
	for {
		before := s.status.Load()
		var pause <-chan time.Time
		if before.Quiescent {
			value, err := ask(ctx)
			if s.status.Load() == before && !shouldRetry(err) {
				return value, err
			}
			pause = time.After(20 * time.Millisecond)
		}
		select {
		case <-before.replaced:
		case <-pause:
		case <-ctx.Done():
			return none, ctx.Err()
		}
	}
}

// shouldRetry reports whether a server dropped a question because something changed meanwhile.
func shouldRetry(err error) bool {
	failure, ok := errors.AsType[*jsonrpc2.Error](err)
	return ok && slices.Contains([]protocol.LSPErrorCodes{protocol.LSPErrorCodesContentModified, protocol.LSPErrorCodesServerCancelled}, protocol.LSPErrorCodes(failure.Code))
}

// awaitProject holds the first question about the whole project until the server has judged a file.
// Pyright answers sooner, from the files that it has found so far. The wait ends in time for the
// question, since a server may never send diagnostics.
func (s *server) awaitProject(ctx context.Context, c cursor) {
	if s.awaitedProject.Load() {
		return
	}
	waiting, stop := context.WithTimeout(ctx, time.Duration(s.engine.options.Config.LSP.TimeoutSeconds)*time.Second/2)
	defer stop()
	_, _ = s.diagnose(waiting, c.path, c.text) // a server that fails will fail the question too
	s.awaitedProject.Store(ctx.Err() == nil)
}
