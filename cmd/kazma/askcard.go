package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/review"
	"kazma/core/visible"
	"kazma/core/workspace"
	"kazma/tui/theme"
)

// decider puts cards to the user of a terminal, one at a time. They are in the
// shared queue all the while, and a decision made elsewhere takes the question away.
type decider struct {
	view *agentView
	ctx  context.Context
	stop context.CancelFunc
	// lines starts to read the terminal. It waits for a need, since reading stops a background job.
	lines func() <-chan string
	// other is offered each line first, and reports whether it was a command of its own.
	other func(line string) bool
	wake  chan struct{}
	work  sync.WaitGroup

	mu      sync.Mutex
	waiting []agent.Event
}

// newDecider returns nil if nobody is there to ask.
func newDecider(ctx context.Context, view *agentView) *decider {
	keyboard := view.stdin
	if !isTerminal(view.stderr) {
		return nil
	}
	if !isTerminal(keyboard) {
		name := "/dev/tty"
		if runtime.GOOS == "windows" {
			name = "CONIN$"
		}
		var err error
		keyboard, err = os.Open(name)
		if err != nil {
			return nil
		}
	}
	d := &decider{view: view, wake: make(chan struct{}, 1)}
	d.ctx, d.stop = context.WithCancel(ctx)
	d.lines = sync.OnceValue(func() <-chan string {
		lines := make(chan string, 1)
		if err := dropTyped(keyboard); err != nil {
			close(lines) // what was typed ahead must not answer a card
			return lines
		}
		go func() {
			defer close(lines)
			for typed := bufio.NewScanner(keyboard); typed.Scan(); {
				if line := strings.TrimSpace(typed.Text()); d.other == nil || !d.other(line) {
					select {
					case lines <- line:
					default: // one line answers one question
					}
				}
			}
		}()
		return lines
	})
	d.work.Go(d.run)
	return d
}

func (d *decider) close() {
	d.stop()
	d.work.Wait()
}

func (d *decider) add(card agent.Event) {
	d.change(func() { d.waiting = append(d.waiting, card) })
}

func (d *decider) settled(card ide.ID) {
	d.change(func() {
		d.waiting = slices.DeleteFunc(d.waiting, func(e agent.Event) bool { return e.Card == card })
	})
}

func (d *decider) change(edit func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	edit()
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

func (d *decider) first() agent.Event {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.waiting) == 0 {
		return agent.Event{}
	}
	return d.waiting[0]
}

func (d *decider) run() {
	for d.ctx.Err() == nil {
		if card := d.first(); card.Card != 0 {
			if err := d.put(card); err != nil && d.ctx.Err() == nil {
				d.print(fmt.Sprintf("kazma: %s; card %s waits in the queue\n", visible.Text(err.Error()), card.Card), "")
				d.settled(card.Card)
			}
			continue
		}
		select {
		case <-d.wake:
		case <-d.ctx.Done():
		}
	}
}

func (d *decider) print(text, question string) {
	d.view.mu.Lock()
	defer d.view.mu.Unlock()
	d.view.note(agent.Event{Type: agent.Done}, "")
	d.view.setStatus("")
	d.view.above(text)
	d.view.setStatus(question)
}

// put shows a card and asks until it is decided, here or elsewhere.
func (d *decider) put(card agent.Event) error {
	w, err := d.view.service.Workspace(workspace.WithScope(d.ctx, card.Root, "the card's"))
	if err != nil {
		return err
	}
	lines := d.lines()
	detail, err := w.Cards.Show(d.ctx, card.Card)
	if err != nil || detail.Status != ide.CardPending {
		d.settled(card.Card)
		return err
	}
	question := "a accept, "
	if detail.Can(review.AlwaysAllow) {
		question += "always, "
	} else if detail.Hunks > 1 {
		question += "1,2 those hunks, "
	}
	reshaped := "" // said again, since a long diff scrolls its heading away
	for _, line := range detail.MetadataChanges() {
		reshaped += "! " + visible.Line(line) + "\n"
	}
	question = fmt.Sprintf("Card %s: %sr [reason] reject > ", card.Card, question)
	select {
	case <-lines: // typed before the card was shown, so no answer to it
	default:
	}
	d.print("\n"+d.coloured(detail.Text()+reshaped)+"\n", question)
	defer d.print("", "")
	for d.first().Card == card.Card {
		select {
		case <-d.ctx.Done():
			return nil
		case <-d.wake:
		case line, open := <-lines:
			if !open {
				return errors.New("the terminal's input has ended")
			}
			if d.decide(w, card, detail.Revision, line) {
				return nil
			}
			d.print("", question)
		}
	}
	return nil
}

// decide acts on an answer to a card that was shown at a revision, and reports whether it was one.
func (d *decider) decide(w *ide.Workspace, card agent.Event, revision, line string) bool {
	decision := ide.Decision{By: commandLine, Revision: revision}
	word, rest, _ := strings.Cut(line, " ")
	switch strings.ToLower(word) {
	case "r", "reject", "n", "no":
		d.settled(card.Card)
		d.askAgainIfPending(w, card, w.Cards.Reject(d.ctx, card.Card, revision, commandLine, strings.TrimSpace(rest)))
		return true
	case "always":
		decision.Always, line = true, rest
	case "a", "accept", "y", "yes":
		line = rest
	case "":
		return false
	}
	for number := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == ',' || r == ' ' }) {
		n, err := strconv.Atoi(number)
		if err != nil {
			return false
		}
		decision.Hunks = append(decision.Hunks, n)
	}
	if line != "" && decision.Hunks == nil {
		return false
	}
	d.settled(card.Card)
	// The question goes first: an error printed above it would invite an answer that nobody reads.
	d.print("", "")
	d.work.Go(func() { // a command may run for long, and other workers have cards too
		d.askAgainIfPending(w, card, w.Cards.Accept(d.ctx, card.Card, decision))
	})
	return true
}

// askAgainIfPending says why a decision was refused, and puts the card back in line. Any other result is the agent's to report.
func (d *decider) askAgainIfPending(w *ide.Workspace, card agent.Event, result ide.Result) {
	if now, err := w.Cards.Show(d.ctx, card.Card); err != nil || now.Status != ide.CardPending {
		return
	}
	d.view.mu.Lock()
	d.view.note(card, result.Error)
	d.view.mu.Unlock()
	d.add(card)
}

// coloured makes a card's text safe to draw, with added and removed lines in colour.
func (d *decider) coloured(text string) string {
	t, err := theme.New("16", d.view.host.Env)
	lines := strings.Split(visible.Text(text), "\n")
	for i, line := range lines {
		switch {
		case err != nil:
		case i == 0:
			lines[i] = t.Strong.Render(line)
		case strings.HasPrefix(line, "+"):
			lines[i] = t.Success.Render(line)
		case strings.HasPrefix(line, "-"), strings.HasPrefix(line, "Warning: "):
			lines[i] = t.Error.Render(line)
		}
	}
	return strings.Join(lines, "\n")
}
