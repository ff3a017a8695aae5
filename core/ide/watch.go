package ide

import (
	"context"

	"kazma/index"
)

// Event says what may have changed since the one before.
type Event struct {
	// Cards says that some process changed a card, a grant or a rule.
	Cards bool
	// Change has the files, git's state and the progress of indexing. Only a Live service sees them.
	index.Change
	// Notices are what Options.Notify would have been told.
	Notices []string
}

// Watch starts the indexing, and reports changes to the workspace until ctx ends, when the channel
// closes. The first event has Cards set. Events that are not received in time are merged.
func (w *Workspace) Watch(ctx context.Context) <-chan Event {
	cards := w.Cards.Watch(ctx)
	changes, unsubscribe := w.trees.main.Index().Subscribe()
	w.Search.StartIndexing()
	events := make(chan Event)
	go func() {
		defer close(events)
		defer unsubscribe()
		var next Event
		var out chan<- Event // nil while there is nothing to send
		for {
			select {
			case out <- next:
				next, out = Event{}, nil
				continue
			case _, open := <-cards:
				next.Cards = true
				if !open {
					return
				}
			case change, open := <-changes:
				next.Merge(change)
				if !open {
					return
				}
			case notice := <-w.trees.notices:
				next.Notices = append(next.Notices, notice)
			}
			out = events
		}
	}()
	return events
}
