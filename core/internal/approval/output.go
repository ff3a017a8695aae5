package approval

import (
	"context"
	"strings"
	"sync"
	"time"

	"kazma/core/internal/store"
)

// liveOutput gathers a running command's output.
type liveOutput struct {
	mu    sync.Mutex
	text  strings.Builder
	grown chan struct{}
}

func (s *liveOutput) add(chunk []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.text.Write(chunk)
	select {
	case s.grown <- struct{}{}:
	default:
	}
}

func (s *liveOutput) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// relay stores a command's output after each signal of grown, and cancels when any process asks. It
// waits for the interval before each write to the store, so a quick command causes none.
func (q *Queue) relay(ctx context.Context, cancel func(), id store.ID, interval time.Duration, grown <-chan struct{}, output func() string) {
	var updates <-chan struct{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
		if updates == nil {
			updates = q.space.Watch(ctx)
		}
		select {
		case <-ctx.Done():
		case <-updates:
		case <-grown:
			soFar := Result{Status: Pending, Card: id}
			soFar.setOutput(output())
			// The final result carries the output whether or not this gets through.
			_ = q.space.Update(context.WithoutCancel(ctx), func(tx *store.Tx) error { return setResult(tx, soFar) })
		}
		if card, err := q.space.Card(ctx, id); err == nil && card.Cancel {
			cancel()
		}
	}
}
