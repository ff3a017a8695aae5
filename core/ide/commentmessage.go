package ide

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize/english"

	"kazma/core/changeset"
	"kazma/core/internal/store"
	"kazma/core/patch"
	"kazma/core/visible"
)

// Message is what the user has to tell an agent after a review.
type Message struct {
	// Text is Markdown, with secrets masked. It is empty if there are no comments and nothing was taken back.
	Text string
	// Comments and TakenBack count what it tells of.
	Comments, TakenBack int

	stored       []store.Comment
	lastTakeBack ID
}

// Summary says what the message holds, such as "3 comments and 1 change taken back".
func (m Message) Summary() string {
	comments := english.Plural(m.Comments, "comment", "")
	takenBack := english.Plural(m.TakenBack, "change", "") + " taken back"
	switch {
	case m.TakenBack == 0:
		return comments
	case m.Comments == 0:
		return takenBack
	}
	return comments + " and " + takenBack
}

// Message puts the unsent comments into one text, each with its place and the code that it is on, and then
// lists what the user has taken back since the last one. It changes nothing: call Sent once it is delivered.
func (c Comments) Message(ctx context.Context) (Message, error) {
	comments, err := c.List(ctx)
	if err != nil {
		return Message{}, err
	}
	takeBacks, err := c.reviews.space.Reviews.UnreportedTakeBacks(ctx)
	if err != nil || len(comments)+len(takeBacks) == 0 {
		return Message{}, err
	}
	message := Message{Comments: len(comments), TakenBack: len(takeBacks), lastTakeBack: lastID(takeBacks)}
	var text messageWriter
	text.mask, text.isSecret = c.reviews.registry.Masker(ctx)
	if len(comments) > 0 {
		fmt.Fprintf(&text, "I reviewed the changes. Please address %s.\n", english.PluralWord(len(comments), "this comment", "these comments"))
	}
	for i, comment := range comments {
		text.comment(i+1, comment)
		message.stored = append(message.stored, comment.stored)
	}
	if len(takeBacks) > 0 {
		text.WriteString("\n## Taken back\n\nI took these changes back, so the files no longer have them. Do not make them again. Each diff shows what I did to the file.\n")
	}
	for _, card := range takeBacks {
		changes, _ := c.reviews.space.Changes(ctx, card.ID, store.Checkpointed) // without them, the summary still says what was taken back
		text.takeBack(card, changes)
	}
	message.Text = text.mask(strings.TrimPrefix(text.String(), "\n"))
	return message, nil
}

// Sent records that a message has reached an agent. Its comments are removed, except any that were edited
// meanwhile, and its take-backs are not listed again. So that the next review shows only what is new,
// the files of the review that the user sent it from are marked as seen, as they were shown. If review
// is nil, only the files with comments are, as they were when those were written.
func (c Comments) Sent(ctx context.Context, message Message, review *Review, by string) error {
	if review != nil {
		if err := c.reviews.SetSeen(ctx, *review, review.Files, true); err != nil {
			return err
		}
	} else if err := c.markCommentedSeen(ctx, message.stored); err != nil {
		return err
	}
	if message.Text == "" {
		return nil
	}
	return c.reviews.space.Reviews.Settle(ctx, message.stored, message.lastTakeBack, LogEntry{Actor: by, Action: "sent", Detail: message.Summary()})
}

// Reject is Cards.Reject with the Message after the reason. If the card is rejected, the message counts as sent.
func (c Comments) Reject(ctx context.Context, card ID, revision, by, reason string) Result {
	message, err := c.Message(ctx)
	if err != nil {
		return Failure(err)
	}
	result := c.reviews.queue.Reject(ctx, card, revision, by, strings.TrimSpace(reason+"\n\n"+message.Text))
	if result.Status == Rejected {
		_ = c.Sent(ctx, message, nil, by) // otherwise the comments are only sent once more
	}
	return result
}

func (c Comments) markCommentedSeen(ctx context.Context, comments []store.Comment) error {
	stored := c.reviews.space.Reviews
	latest := map[string]store.Comment{}
	for _, comment := range comments {
		if !comment.Old && !neverWritten(ctx, c.reviews.space, comment.Scope) && comment.ID > latest[comment.Path].ID {
			latest[comment.Path] = comment
		}
	}
	var marks []store.Seen
	for _, comment := range latest {
		file, _ := stored.Load(ctx, comment.Content) // without it, the file is just not marked
		if file != nil {
			// The time of a comment is stored in whole milliseconds, and must not seem to be before that of the file.
			written := comment.Created.Add(time.Millisecond)
			marks = append(marks, store.Seen{Path: comment.Path, Scope: Target{}.String(), Version: file.Version(), Written: true, Time: written, File: file})
		}
	}
	if len(marks) == 0 {
		return nil
	}
	return stored.SetSeen(ctx, marks)
}

// messageWriter words a Message.
type messageWriter struct {
	strings.Builder
	mask     func(string) string
	isSecret func(name string) bool
}

func (w *messageWriter) comment(number int, comment Comment) {
	fmt.Fprintf(w, "\n## %d. %s", number, visible.Line(comment.String()))
	if remark := comment.Remark(); remark != "" {
		fmt.Fprintf(w, " (%s)", visible.Line(remark))
	}
	w.WriteString("\n")
	if comment.Quote != "" {
		language := strings.TrimPrefix(path.Ext(comment.Path), ".")
		if strings.ContainsFunc(language, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			language = ""
		}
		w.code(language, comment.Quote, comment.Path, comment.stored.Path)
	}
	fmt.Fprintf(w, "\n%s\n", comment.Text)
}

// Remark says in a few words what has become of the comment's lines, or where they are. It is empty if they are as they were.
func (c Comment) Remark() string {
	var remarks []string
	switch {
	case c.In != "":
		remarks = append(remarks, "in "+c.In+", not in the working tree")
	case c.Gone && c.stored.Line == 0:
		remarks = append(remarks, "the file is gone")
	case c.Gone:
		remarks = append(remarks, "these lines are gone")
	case c.Changed:
		remarks = append(remarks, "some of these lines have changed since")
	case c.Old:
		remarks = append(remarks, "removed lines, numbered as before the change")
	}
	if c.Path != c.stored.Path {
		remarks = append(remarks, "renamed from "+c.stored.Path)
	}
	return strings.Join(remarks, "; ")
}

func (w *messageWriter) takeBack(card Card, changes changeset.Set) {
	what := strings.TrimPrefix(card.Summary, "Take back ")
	fmt.Fprintf(w, "\n### %s\n", visible.Line(strings.ToUpper(what[:1])+what[1:]))
	for _, diff := range changes.Describe() {
		switch {
		case diff.Op == "delete":
			w.WriteString("\nThe file is deleted.\n")
			continue
		case len(diff.Labels) > 0:
			fmt.Fprintf(w, "\n%s: %s\n", visible.Line(diff.Path), visible.Line(strings.Join(diff.Labels, ", ")))
		}
		if len(diff.Hunks) > 0 {
			w.code("diff", strings.ReplaceAll(patch.Unified(diff.Hunks), "\r\n", "\n"), diff.Path, diff.Change().Source())
		}
	}
}

// code writes lines of a file in a fence, unless one of the file's names is that of a secret file.
func (w *messageWriter) code(language, lines string, names ...string) {
	const mostLines, longestLine = 40, 400
	if slices.ContainsFunc(names, w.isSecret) {
		w.WriteString("\n(This is a secret file, so its lines are not quoted.)\n")
		return
	}
	// The text is masked first, since a cut could fall in the middle of a secret.
	all := strings.Split(strings.TrimSuffix(w.mask(lines), "\n"), "\n")
	shown := all[:min(len(all), mostLines)]
	for i, line := range shown {
		if len(line) > longestLine {
			shown[i] = strings.ToValidUTF8(line[:longestLine], "") + "…"
		}
	}
	body := strings.ToValidUTF8(strings.Join(shown, "\n"), "\ufffd")
	fence := "```"
	for strings.Contains(body, fence) {
		fence += "`"
	}
	fmt.Fprintf(w, "\n%s%s\n%s\n%[1]s\n", fence, language, body)
	if len(all) > len(shown) {
		fmt.Fprintf(w, "(and %s)\n", english.Plural(len(all)-len(shown), "more line", ""))
	}
}
