package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/visible"
)

// agentView prints an agent's events: the answer to stdout, and the rest to stderr.
type agentView struct {
	*app
	// command says that the turn is a slash command, so only its output is printed.
	command bool
	// prompter is nil without a terminal.
	prompter *cardPrompter

	mu sync.Mutex
	// unprinted is the end of the answer so far. It is held back because the next piece may
	// continue its last character.
	unprinted string
	// printedAnswer says that part of an answer has been printed. midLine says that the last
	// line has no newline yet. noteAfterAnswer says that a note has been printed since.
	printedAnswer, midLine, noteAfterAnswer bool
	// status is the line that stays last on a terminal: a question, or a countdown.
	status    string
	countdown *time.Timer
}

func (a *app) newAgentView(ctx context.Context) *agentView {
	v := &agentView{app: a}
	v.prompter = newCardPrompter(ctx, v)
	return v
}

func (v *agentView) close() {
	if v.prompter != nil {
		v.prompter.close()
	}
}

func (v *agentView) show(event agent.Event) {
	if event.Type == agent.ApprovalRequested && v.prompter != nil {
		defer v.prompter.add(event)
	} else if event.Type == agent.Returned && v.prompter != nil {
		v.prompter.remove(event.Card)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.countdown != nil {
		v.countdown.Stop()
		v.countdown = nil
		v.setStatus("")
	}
	if v.json {
		_ = v.printJSON(event) // a closed stdout ends the process by itself
	}
	switch {
	case event.Type == agent.Text && event.Worker == "" && !v.json:
		v.stream(event.Text)
	case event.Type == agent.Printed && event.Worker == "" && !v.json:
		v.printText(strings.ReplaceAll(event.Text, "\r\n", "\n"))
	case event.Type == agent.Retrying && event.Worker == "" && isTerminal(v.stderr):
		v.note(event, event.Text)
		v.showCountdown(event.Retry, time.Now().Add(time.Duration(event.Retry.Seconds*float64(time.Second))))
	default:
		v.note(event, v.describe(event))
		v.note(event, v.nextStep(event))
	}
}

// describe returns the text to print to stderr for an event, or "".
func (v *agentView) describe(event agent.Event) string {
	quiet := v.json || v.command && event.Worker == ""
	switch event.Type {
	case agent.Asked:
		if event.Worker != "" && !v.json {
			return "started: " + firstLine(event.Text)
		}
	case agent.Called:
		if !quiet {
			return "→ " + event.Call.Title
		}
	case agent.ApprovalRequested:
		if v.prompter == nil {
			return fmt.Sprintf("card %s waits in the queue. Decide it in the screen, or with `kazma%s cards accept %[1]s` or `kazma%[2]s cards reject %[1]s`.", event.Card, v.directoryFlag(event))
		}
	case agent.Returned:
		if result := event.Result; !quiet && (result.Status != ide.OK || result.Card != 0) {
			return "  " + result.Status + ": " + firstLine(cmp.Or(result.Error, result.Output))
		}
	case agent.Retrying:
		return event.Text + "; " + retryIn(event.Retry, event.Retry.Seconds)
	case agent.Noticed:
		return event.Text
	case agent.Done:
		switch {
		case event.Stop == agent.Cancelled:
			return "cancelled"
		case event.Text != "":
			return event.Text
		case !quiet && event.Worker != "":
			return strings.TrimSuffix("finished, "+event.Usage.String(), ", ")
		case !quiet:
			return event.Usage.String()
		}
	}
	return ""
}

// nextStep says what the user can do with a turn that has just ended, or returns "".
func (v *agentView) nextStep(done agent.Event) string {
	switch {
	case v.json || done.Type == agent.Done && done.Card != 0: // a notice has told of the sandbox's card
	case done.Change.Files > 0:
		return fmt.Sprintf("turn %s changed %s. `kazma%s review --turn %[1]s` shows that, and `kazma%[3]s rewind %[1]s` takes it back.", done.Turn, done.Change, v.directoryFlag(done))
	case done.IsPlan() && done.Worker == "":
		return fmt.Sprintf("to go on: kazma%s ask --continue --mode edits %q", v.directoryFlag(done), agent.CarryOutPlan)
	}
	return ""
}

// directoryFlag returns the -C flag that the user needs to reach a card's workspace, or "" if
// the current folder does.
func (v *agentView) directoryFlag(event agent.Event) string {
	if event.Worker == "" && v.dir == "" {
		return ""
	}
	if strings.ContainsAny(event.Root, " \t$&;()*?") {
		return " -C '" + event.Root + "'"
	}
	return " -C " + event.Root
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}

func retryIn(retry agent.Retry, seconds float64) string {
	return fmt.Sprintf("retry %d of %d in %.0f s", retry.Attempt, retry.Of, math.Ceil(seconds))
}

// showCountdown shows the time until a retry on the last line, and updates it each second.
func (v *agentView) showCountdown(retry agent.Retry, at time.Time) {
	left := time.Until(at)
	if left <= 0 {
		v.setStatus("")
		return
	}
	v.setStatus("kazma: " + retryIn(retry, left.Seconds()))
	var timer *time.Timer
	timer = time.AfterFunc(left%time.Second+time.Millisecond, func() {
		v.mu.Lock()
		defer v.mu.Unlock()
		if v.countdown == timer {
			v.showCountdown(retry, at)
		}
	})
	v.countdown = timer
}

// stream prints the next piece of the answer.
func (v *agentView) stream(piece string) {
	if v.noteAfterAnswer {
		fmt.Fprintln(v.stdout) // between what was said before a call and after it
	}
	v.noteAfterAnswer = false
	text := v.unprinted + piece
	end := len(text)
	// Hold back up to 8 runes, the length of the longest emoji. If one were split, its joiners
	// would be marked as hidden characters.
	for range 8 {
		last, size := utf8.DecodeLastRuneInString(text[:end])
		if size == 0 || last < utf8.RuneSelf && !unicode.IsDigit(last) && last != '\r' {
			break
		}
		end -= size
	}
	at := 0
	for at < end {
		n, _ := visible.Next(text[at:])
		if at+n > end {
			break
		}
		at += n
	}
	v.write(text[:at])
	v.unprinted = text[at:]
}

func (v *agentView) write(text string) {
	if text != "" {
		fmt.Fprint(v.stdout, visible.Text(strings.ReplaceAll(text, "\r\n", "\n")))
		v.midLine = !strings.HasSuffix(text, "\n")
		v.printedAnswer = true
	}
}

// note prints a line to stderr, after the end of the answer's line and above the status.
func (v *agentView) note(event agent.Event, text string) {
	if text == "" && event.Type != agent.Done {
		return
	}
	v.write(v.unprinted)
	if v.midLine {
		fmt.Fprintln(v.stdout)
	}
	v.unprinted = ""
	v.midLine = false
	v.noteAfterAnswer = v.printedAnswer
	if text != "" {
		v.printAboveStatus(cmp.Or(event.Worker, "kazma") + ": " + visible.Text(text) + "\n")
	}
}

// printAboveStatus prints text that is safe to draw above the status.
func (v *agentView) printAboveStatus(text string) {
	status := v.status
	v.setStatus("")
	fmt.Fprint(v.stderr, text)
	v.setStatus(status)
}

func (v *agentView) setStatus(status string) {
	if v.status != "" {
		fmt.Fprint(v.stderr, "\r\x1b[K")
	}
	v.status = status
	fmt.Fprint(v.stderr, status)
}
