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

// Most servers delay their answers until they have loaded the project. rust-analyzer instead gives
// empty answers while it loads, and reports its progress in a notification of its own.
const (
	statusCapability = `{"serverStatusNotification":true}`
	statusMethod     = "experimental/serverStatus"
	statusSender     = "rust-analyzer"
)

// status is the content of a server's latest status notification.
type status struct {
	Quiescent bool   `json:"quiescent"`
	Health    string `json:"health"`
	Message   string `json:"message"`
	// replaced closes when a newer status arrives.
	replaced chan struct{}
}

func (s *server) setStatus(now status) {
	now.replaced = make(chan struct{})
	if before := s.status.Swap(&now); before != nil {
		close(before.replaced)
	}
}

// healthNote returns the server's own reason why its answers may be incomplete, or "".
func (s *server) healthNote() string {
	if now := s.status.Load(); now.Health != "ok" && now.Message != "" {
		line, _, _ := strings.Cut(now.Message, "\n")
		return s.name + " may miss things: " + line
	}
	return ""
}

// statusStream handles status notifications as it reads them, so that a status is known before any
// answer that follows it.
type statusStream struct {
	jsonrpc2.Stream
	server *server
}

func (s statusStream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	message, size, err := s.Stream.Read(ctx)
	var now status
	if notification, ok := message.(*jsonrpc2.Notification); ok && notification.Method() == statusMethod && json.Unmarshal(notification.Params(), &now) == nil {
		s.server.setStatus(now)
	}
	return message, size, err
}

// askWhenLoaded waits until the server has loaded, and calls ask. It repeats the call if the server's
// status changed during it, or if the server dropped the request.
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

// shouldRetry reports whether a server dropped a request because something changed in the meantime.
func shouldRetry(err error) bool {
	failure, ok := errors.AsType[*jsonrpc2.Error](err)
	return ok && slices.Contains([]protocol.LSPErrorCodes{protocol.LSPErrorCodesContentModified, protocol.LSPErrorCodesServerCancelled}, protocol.LSPErrorCodes(failure.Code))
}

// awaitProject delays the first request about the whole project until the server has sent diagnostics
// for a file. Without this, Pyright answers from only the files that it has found so far. The wait
// takes at most half of the time limit, because a server may never send diagnostics.
func (s *server) awaitProject(ctx context.Context, c cursor) {
	if s.awaitedProject.Load() {
		return
	}
	waiting, stop := context.WithTimeout(ctx, time.Duration(s.engine.options.Config.LSP.TimeoutSeconds)*time.Second/2)
	defer stop()
	_, _ = s.diagnose(waiting, c.path, c.text) // a server that fails will fail the question too
	s.awaitedProject.Store(ctx.Err() == nil)
}
