package approval

import (
	"context"
	"sync"

	"kazma/core/internal/store"
)

// waiters wakes each goroutine that waits for a card when that card has its outcome.
// However many wait, a change in the store costs one query, not one for each.
type waiters struct {
	mu    sync.Mutex
	cards map[chan struct{}]store.ID
	stop  context.CancelFunc
}

// Wait returns a card's outcome once it has one. If ctx ends first, the card
// stays in the queue and the result is pending.
func (q *Queue) Wait(ctx context.Context, id store.ID) Result {
	woken, leave := q.await(id)
	defer leave()
	for {
		result := q.Outcome(context.WithoutCancel(ctx), id)
		if result.Status != Pending {
			return result
		}
		select {
		case <-woken:
		case <-ctx.Done():
			return q.Outcome(context.WithoutCancel(ctx), id)
		}
	}
}

func (q *Queue) await(id store.ID) (woken <-chan struct{}, leave func()) {
	w := &q.waiters
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.cards) == 0 {
		var watching context.Context
		watching, w.stop = context.WithCancel(context.Background())
		w.cards = map[chan struct{}]store.ID{}
		go q.wakeWaiters(watching)
	}
	signal := make(chan struct{}, 1)
	w.cards[signal] = id
	return signal, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.cards, signal)
		if len(w.cards) == 0 {
			w.stop()
		}
	}
}

func (q *Queue) wakeWaiters(ctx context.Context) {
	for range q.Watch(ctx) {
		open, _ := q.space.OpenIDs(ctx) // after a failure all are woken, and find out for themselves
		q.waiters.mu.Lock()
		for signal, id := range q.waiters.cards {
			if !open[id] && len(signal) == 0 {
				signal <- struct{}{}
			}
		}
		q.waiters.mu.Unlock()
	}
}
