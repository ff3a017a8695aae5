package pane

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// unsentDelay is how much of a message a crash can lose.
const unsentDelay = 400 * time.Millisecond

// unsent is a message that a pane is writing, kept in the store until it is empty.
type unsent struct {
	name string
	text func() string
	// lastStored is the text that was last passed to the store. TimerSet is
	// true while a timer waits to store it again.
	lastStored string
	timerSet   bool
	// serial numbers the writes, so that a slow one cannot overwrite a later one.
	serial int

	mu      sync.Mutex
	written int
}

// KeepUnsent stores a pane's message whenever it changes, so that it survives a quit or a
// crash. Name says what kind of message it is, and is shown to the user.
func (e *Env) KeepUnsent(name string, text func() string) {
	u := &unsent{name: name, text: text}
	e.unsent = append(e.unsent, u)
	e.BeforeFlush(func() { u.scheduleStore(e) })
}

// RecoverUnsent calls then with the message of that name that an earlier screen left, if there is one.
func (e *Env) RecoverUnsent(name string, then func(text string)) {
	e.Go(func(ctx context.Context) func() {
		text, err := e.Workspace.Drafts.AdoptMessage(ctx, name)
		return func() {
			if err != nil {
				e.ShowError("Cannot recover the unsent %s: %v", name, err)
			}
			if text == "" {
				return
			}
			for _, u := range e.unsent {
				if u.name == name {
					u.lastStored = text
				}
			}
			then(text)
		}
	})
}

// store returns the work that stores the text as it is now.
func (u *unsent) store(e *Env) func() error {
	u.lastStored = u.text()
	u.serial++
	text, serial := u.lastStored, u.serial
	return func() error {
		u.mu.Lock()
		defer u.mu.Unlock()
		if serial < u.written {
			return nil
		}
		u.written = serial
		if err := e.Workspace.Drafts.SaveMessage(context.WithoutCancel(e.Ctx), u.name, text); err != nil && text != "" {
			return fmt.Errorf("the unsent %s cannot be kept: %w", u.name, err)
		}
		return nil
	}
}

// scheduleStore sets a timer to store the message, if it has changed and no timer is set.
func (u *unsent) scheduleStore(e *Env) {
	if u.timerSet || u.text() == u.lastStored {
		return
	}
	u.timerSet = true
	e.After(unsentDelay, func() {
		u.timerSet = false
		store := u.store(e)
		e.Go(func(context.Context) func() {
			if err := store(); err != nil {
				return func() { e.ShowError("%v", err) }
			}
			return nil
		})
	})
}

// StoreUnsent returns a function that stores every message as it is now.
// The function is safe to call in the background.
func (e *Env) StoreUnsent() func() error {
	var stores []func() error
	for _, u := range e.unsent {
		if u.serial > 0 || u.lastStored != "" || u.text() != "" {
			stores = append(stores, u.store(e))
		}
	}
	return func() error {
		var errs []error
		for _, store := range stores {
			errs = append(errs, store())
		}
		return errors.Join(errs...)
	}
}
