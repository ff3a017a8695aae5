package ide

import (
	"context"
	"slices"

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
				next.merge(change)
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

func (e *Event) merge(change index.Change) {
	const mostPaths = 10000
	e.All = e.All || change.All
	e.Git = e.Git || change.Git
	e.Progress = e.Progress || change.Progress
	e.Paths = append(e.Paths, change.Paths...)
	slices.Sort(e.Paths)
	e.Paths = slices.Compact(e.Paths)
	if len(e.Paths) > mostPaths {
		e.Paths, e.All = nil, true
	}
}
