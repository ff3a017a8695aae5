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

// cardPrompter asks the user of a terminal to decide cards, one at a time. The cards stay in
// the shared queue, and a decision made elsewhere removes the prompt.
type cardPrompter struct {
	view *agentView
	ctx  context.Context
	stop context.CancelFunc
	// lines returns the lines that the user types. Reading starts at its first call, since
	// reading the terminal suspends a background job.
	lines func() <-chan string
	// handleCommand, if set, sees each line first, and returns true if it handled the line.
	handleCommand func(line string) bool
	wake          chan struct{}
	work          sync.WaitGroup

	mu      sync.Mutex
	waiting []agent.Event
}

// newCardPrompter returns nil if there is no terminal.
func newCardPrompter(ctx context.Context, view *agentView) *cardPrompter {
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
	p := &cardPrompter{view: view, wake: make(chan struct{}, 1)}
	p.ctx, p.stop = context.WithCancel(ctx)
	p.lines = sync.OnceValue(func() <-chan string {
		lines := make(chan string, 1)
		if err := discardTypeahead(keyboard); err != nil {
			close(lines) // what was typed ahead must not answer a card
			return lines
		}
		go func() {
			defer close(lines)
			for typed := bufio.NewScanner(keyboard); typed.Scan(); {
				if line := strings.TrimSpace(typed.Text()); p.handleCommand == nil || !p.handleCommand(line) {
					select {
					case lines <- line:
					default: // one line answers one question
					}
				}
			}
		}()
		return lines
	})
	p.work.Go(p.run)
	return p
}

func (p *cardPrompter) close() {
	p.stop()
	p.work.Wait()
}

func (p *cardPrompter) add(card agent.Event) {
	p.change(func() { p.waiting = append(p.waiting, card) })
}

func (p *cardPrompter) remove(card ide.ID) {
	p.change(func() {
		p.waiting = slices.DeleteFunc(p.waiting, func(e agent.Event) bool { return e.Card == card })
	})
}

func (p *cardPrompter) change(edit func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	edit()
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (p *cardPrompter) first() agent.Event {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.waiting) == 0 {
		return agent.Event{}
	}
	return p.waiting[0]
}

func (p *cardPrompter) run() {
	for p.ctx.Err() == nil {
		if card := p.first(); card.Card != 0 {
			if err := p.promptFor(card); err != nil && p.ctx.Err() == nil {
				p.print(fmt.Sprintf("kazma: %s; card %s waits in the queue\n", visible.Text(err.Error()), card.Card), "")
				p.remove(card.Card)
			}
			continue
		}
		select {
		case <-p.wake:
		case <-p.ctx.Done():
		}
	}
}

func (p *cardPrompter) print(text, question string) {
	p.view.mu.Lock()
	defer p.view.mu.Unlock()
	p.view.note(agent.Event{Type: agent.Done}, "")
	p.view.setStatus("")
	p.view.printAboveStatus(text)
	p.view.setStatus(question)
}

// promptFor shows a card and asks until it is decided, here or elsewhere.
func (p *cardPrompter) promptFor(card agent.Event) error {
	w, err := p.view.service.Workspace(workspace.WithScope(p.ctx, card.Root, "the card's"))
	if err != nil {
		return err
	}
	lines := p.lines()
	detail, err := w.Cards.Show(p.ctx, card.Card)
	if err != nil || detail.Status != ide.CardPending {
		p.remove(card.Card)
		return err
	}
	question := "a accept, "
	if detail.Can(review.AlwaysAllow) {
		question += "always, "
	} else if detail.Hunks > 1 {
		question += "1,2 those hunks, "
	}
	metadata := "" // These are repeated at the end, since a long diff scrolls its heading out of view.
	for _, line := range detail.MetadataChanges() {
		metadata += "! " + visible.Line(line) + "\n"
	}
	question = fmt.Sprintf("Card %s: %sr [reason] reject > ", card.Card, question)
	select {
	case <-lines: // This line was typed before the card was shown, so it is discarded.
	default:
	}
	p.print("\n"+p.coloured(detail.Text()+metadata)+"\n", question)
	defer p.print("", "")
	for p.first().Card == card.Card {
		select {
		case <-p.ctx.Done():
			return nil
		case <-p.wake:
		case line, open := <-lines:
			if !open {
				return errors.New("the terminal's input has ended")
			}
			if p.decide(w, card, detail.Revision, line) {
				return nil
			}
			p.print("", question)
		}
	}
	return nil
}

// decide applies the user's answer to a card that was shown at the given revision. It returns
// false if the line is not a valid answer.
func (p *cardPrompter) decide(w *ide.Workspace, card agent.Event, revision, line string) bool {
	decision := ide.Decision{By: cliActor, Revision: revision}
	word, rest, _ := strings.Cut(line, " ")
	switch strings.ToLower(word) {
	case "r", "reject", "n", "no":
		p.remove(card.Card)
		p.askAgainIfPending(w, card, w.Cards.Reject(p.ctx, card.Card, revision, cliActor, strings.TrimSpace(rest)))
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
	p.remove(card.Card)
	// Remove the prompt first. If an error appeared above it, the user might answer it while
	// nothing reads the answer.
	p.print("", "")
	p.work.Go(func() { // a command may run for long, and other workers have cards too
		p.askAgainIfPending(w, card, w.Cards.Accept(p.ctx, card.Card, decision))
	})
	return true
}

// askAgainIfPending prints why a decision was refused, and queues the card to be asked again.
// If the card is no longer pending, the agent reports its result.
func (p *cardPrompter) askAgainIfPending(w *ide.Workspace, card agent.Event, result ide.Result) {
	if now, err := w.Cards.Show(p.ctx, card.Card); err != nil || now.Status != ide.CardPending {
		return
	}
	p.view.mu.Lock()
	p.view.note(card, result.Error)
	p.view.mu.Unlock()
	p.add(card)
}

// coloured makes a card's text safe to draw, with added and removed lines in colour.
func (p *cardPrompter) coloured(text string) string {
	t, err := theme.New("16", p.view.host.Env)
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
