package lsp

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// unresponsiveLimit is how long all requests to a server may time out before it is stopped. It is
// long, because a large project takes minutes to load.
const unresponsiveLimit = 3 * time.Minute

// askServer calls ask under the time limit. The call runs on its own goroutine, because a write to a
// hung server blocks even after its context has ended. Request and path describe it in the debug log.
func askServer[T any](ctx context.Context, s *server, request, path string, ask func(context.Context) (T, error)) (none T, err error) {
	if log := s.engine.options.Config.Log; log != nil {
		started := time.Now()
		defer func() {
			log.Info("language request", "server", s.name, "request", request, "path", path, "duration", time.Since(started), "error", err)
		}()
	}
	seconds := s.engine.options.Config.LSP.TimeoutSeconds
	late := fmt.Errorf("no answer within %d s (lsp.timeout_seconds); it may still be loading", seconds)
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second, late)
	defer cancel()
	var value T
	done := make(chan error, 1)
	go func() {
		select {
		case <-s.ready:
			var err error
			value, err = askWhenLoaded(ctx, s, ask)
			done <- err
		case <-ctx.Done():
		}
	}()
	select {
	case err = <-done:
		if err == nil {
			s.firstTimeout.Store(0)
			return value, nil
		}
	case <-s.lifetime.Done():
	case <-ctx.Done():
	}
	switch {
	case s.lifetime.Err() != nil:
		err = context.Cause(s.lifetime)
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	}
	if errors.Is(err, late) && s.status.Load().Quiescent {
		s.recordTimeout()
	}
	return none, fmt.Errorf("%s: %w", s.name, err)
}

// recordTimeout stops the server if it has answered nothing for unresponsiveLimit.
func (s *server) recordTimeout() {
	s.firstTimeout.CompareAndSwap(0, time.Now().Unix())
	if first := s.firstTimeout.Load(); first != 0 && time.Since(time.Unix(first, 0)) > unresponsiveLimit {
		s.stop(errors.New("it stopped answering"))
	}

}
