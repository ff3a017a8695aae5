package viewer

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

func (m *Model) hasRead(file File) bool {
	read, found := m.read[file.Path]
	return found && looksTheSame(read, file)
}

// ReadPart returns the review with only the files that the user has scrolled to the end of, or commented
// on. Sending the comments marks those as seen, and leaves the others to be read.
func (m *Model) ReadPart() ide.Review {
	part := m.Review
	part.Files = nil
	for _, file := range m.Files {
		if !m.compared && !file.readOnly && !file.Seen && (m.hasRead(file) || len(m.comments[file.Path]) > 0) {
			part.Files = append(part.Files, file.ReviewFile)
		}
	}
	return part
}

// askToSend offers the ways of sending the comments, with the obvious one first.
func (m *Model) askToSend() {
	shown := m.ReadPart()
	pending := shown.Card != nil && shown.Card.Status == ide.CardPending && shown.Card.Plan != ide.PlanReview
	if pending && !m.Preview.Seen() {
		m.Notify("Card %s has only just appeared: look at it, then press %s again", shown.Card.ID, m.Keys.Key(keymap.SendComments))
		return
	}
	m.Await(func(ctx context.Context) func() {
		message, err := m.Workspace.Comments.Message(ctx)
		connected := m.Workspace.Connected.LatestAgent(ctx)
		sandbox := sandboxOf(ctx, m.Workspace, shown)
		return func() {
			switch {
			case err != nil:
				m.ShowError("%v", err)
			case m.Chat.Delivering():
				m.Notify("Your comments are still on their way to the agent")
			case message.Text == "" && len(shown.Requests) == 0:
				m.Notify("There is nothing to send; %s writes a comment", m.Keys.Key(keymap.CommentLines))
			case message.Text != "" && sandbox.ID != "":
				m.Ask("Send", m.describeMessage(message, len(shown.Files)), m.waysToSendToSandbox(message, shown, pending, sandbox)...)
			default:
				m.Ask("Send", m.describeMessage(message, len(shown.Files)), m.waysToSend(message, shown, pending, connected)...)
			}
		}
	})
}

func (m *Model) describeMessage(message ide.Message, read int) string {
	text := "Send " + message.Summary() + "?"
	if message.Text == "" {
		text = "You have no comments. Say so?"
	}
	if read > 0 {
		text += " " + pane.Plural(read, "file") + " that you have read will count as seen."
	}
	if drafts := len(m.CommentDrafts.All()); drafts > 0 {
		text += " " + pane.Plural(drafts, "draft") + " that you have not saved will stay behind."
	}
	return text
}

// waysToSend lists the choices. Connected names the connected agent that had the latest turn, if one had.
func (m *Model) waysToSend(message ide.Message, shown ide.Review, pending bool, connected string) (ways []pane.Choice) {
	for i, request := range shown.Requests[:min(len(shown.Requests), 9)] {
		key := "a"
		if i > 0 {
			key = strconv.Itoa(i + 1)
		}
		ways = append(ways, pane.Choice{Key: key, Label: "answer " + visible.Line(request.Source) + ", which waits for this review", Do: func() {
			m.Act(func(ctx context.Context) ide.Result {
				return m.Workspace.Reviews.Answer(ctx, shown, request.ID, pane.Decider)
			}, func(ide.Result) {
				m.Notify("Answered %s", request.Source)
				m.reload(nil)
			})
		}})
	}
	if message.Text == "" {
		return ways
	}
	if pending {
		ways = append(ways, m.rejectChoice(shown))
	}
	if connected != "" {
		ways = append(ways, pane.Choice{Key: "p", Label: "send them with your next prompt in " + connected, Do: func() {
			m.Try(func(ctx context.Context) error { return m.Workspace.Reviews.SetSeen(ctx, shown, shown.Files, true) }, func() {
				m.Notify("Type a prompt in %s, such as \"see my comments\"", connected)
				m.reload(nil)
			})
		}})
	}
	if m.Chat.HasModel() {
		ways = append(ways, pane.Choice{Key: "c", Label: "send them in the chat", Do: func() {
			m.Focus(keymap.Chat)
			m.Chat.Deliver(message.Text, func() { m.markSent(message, shown) })
		}})
	}
	return append(ways, m.copyChoice(message, shown, ""))
}

// sandboxOf returns the sandbox that holds the undecided work which a review shows. Its ID is "" if there is none.
func sandboxOf(ctx context.Context, w *ide.Workspace, shown ide.Review) ide.SandboxInfo {
	boxes, _ := w.Sandboxes.List(ctx) // if the store is failing, reading the comments reports that
	for _, box := range boxes {
		if box.Card != 0 && (box.Card == shown.Target.Card || box.Turn != 0 && box.Turn == shown.Target.Turn) {
			return box
		}
	}
	return ide.SandboxInfo{}
}

// waysToSendToSandbox lists the choices for a sandbox's work. Rejecting comes last, since it takes that work out of the sandbox.
func (m *Model) waysToSendToSandbox(message ide.Message, shown ide.Review, pending bool, box ide.SandboxInfo) (ways []pane.Choice) {
	if m.Chat.HasModel() {
		ways = append(ways, pane.Choice{Key: "c", Label: "have the chat's agent go on in the sandbox " + visible.Line(box.Name), Do: func() {
			m.Chat.EnterSandbox(box.ID, func() {
				m.Chat.Deliver(message.Text, func() { m.markSent(message, shown) })
			})
		}})
	}
	if box.Turn != 0 {
		ways = append(ways, m.copyChoice(message, shown, ""))
	} else { // a program has done the work, so that is where the comments most likely belong
		hint := " If it has ended, `kazma run --name " + box.Name + " -- PROGRAM` starts it in the same sandbox."
		ways = slices.Insert(ways, 0, m.copyChoice(message, shown, hint))
	}
	if pending {
		ways = append(ways, m.rejectChoice(shown))
	}
	return ways
}

func (m *Model) rejectChoice(shown ide.Review) pane.Choice {
	return pane.Choice{Key: "r", Label: "reject card " + shown.Card.ID.String() + ", with them as the reason", Do: func() {
		m.Reject(shown, "", func() { m.reload(nil) })
	}}
}

func (m *Model) copyChoice(message ide.Message, shown ide.Review, hint string) pane.Choice {
	return pane.Choice{Key: "y", Label: "copy them to the clipboard", Do: func() { m.copyMessage(message, shown, hint) }}
}

// copyMessage copies the comments. A terminal does not say whether it took the text, so the user is asked.
func (m *Model) copyMessage(message ide.Message, shown ide.Review, hint string) {
	m.Cmd(tea.SetClipboard(visible.Text(message.Text)))
	m.Ask("Copied", "Paste the text to your agent."+hint+" If your terminal does not allow copying, `kazma comments` prints it.",
		pane.Choice{Key: "d", Label: "done: count the comments as sent", Do: func() { m.markSent(message, shown) }},
		pane.Choice{Key: "k", Label: "keep them", Do: func() {}})
}

// seenBy returns the review whose files count as seen once comments are sent from it, or nil.
func seenBy(shown ide.Review) *ide.Review {
	if len(shown.Files) == 0 {
		return nil
	}
	return &shown
}

func (m *Model) markSent(message ide.Message, shown ide.Review) {
	m.Try(func(ctx context.Context) error {
		return m.Workspace.Comments.Sent(context.WithoutCancel(ctx), message, seenBy(shown), pane.Decider)
	}, func() {
		m.Notify("Sent %s", message.Summary())
		m.reload(nil)
	})
}

// Reject rejects the card of a review, with a note and then all unsent comments as the reason. It calls then if that succeeds.
func (m *Model) Reject(shown ide.Review, note string, then func()) {
	card := shown.Card
	m.Act(func(ctx context.Context) ide.Result {
		ctx = context.WithoutCancel(ctx)
		message, err := m.Workspace.Comments.Message(ctx)
		if err != nil {
			return ide.Failure(err)
		}
		result := m.Workspace.Cards.Reject(ctx, card.ID, card.Revision, pane.Decider, strings.TrimSpace(note+"\n\n"+message.Text))
		if result.Status == ide.Error {
			return result
		}
		if err := m.Workspace.Comments.Sent(ctx, message, seenBy(shown), pane.Decider); err != nil {
			return ide.Failure(fmt.Errorf("card %s is rejected with your comments, but they are still listed as unsent: %w", card.ID, err))
		}
		return ide.Result{Status: ide.OK, Output: "Rejected card " + card.ID.String() + ", with " + message.Summary()}
	}, func(result ide.Result) {
		m.ShowResult(result)
		then()
	})
}
