package ide

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/internal/store"
	"kazma/core/patch"
	"kazma/core/workspace"
)

// Comments stores the user's comments on code until they are sent to an agent.
type Comments struct{ reviews Reviews }

// Place is where a comment sits.
type Place struct {
	Path string `json:"path"`
	// Line and End are the first and the last line, from 1. Both are 0 for the whole file. When a
	// comment is added, End may be 0 for a single line.
	Line int `json:"line"`
	End  int `json:"end"`
	// Old says that the lines are those of the file before the change.
	Old bool `json:"old,omitempty"`
}

// String returns "path", "path:line" or "path:line-end".
func (p Place) String() string {
	switch {
	case p.Line == 0:
		return p.Path
	case p.End <= p.Line:
		return fmt.Sprintf("%s:%d", p.Path, p.Line)
	}
	return fmt.Sprintf("%s:%d-%d", p.Path, p.Line, p.End)
}

// ParsePlace reads a place as String writes it.
func ParsePlace(text string) (Place, error) {
	found := regexp.MustCompile(`(?s)^(.+):(-?\d+)(?:-(\d*))?$`).FindStringSubmatch(text)
	if found == nil {
		return Place{Path: text}, nil
	}
	line, lineErr := strconv.Atoi(found[2])
	end, endErr := strconv.Atoi(cmp.Or(found[3], found[2]))
	if lineErr != nil || endErr != nil || line < 1 || end < 1 || strings.HasSuffix(text, "-") {
		return Place{}, fmt.Errorf("%s names no lines; write PATH:LINE or PATH:LINE-END, with lines counted from 1", text)
	}
	return Place{Path: found[1], Line: line, End: end}, nil
}

// Comment is a comment that is not sent yet, at the place where its lines are now.
type Comment struct {
	ID ID `json:"id"`
	Place
	Text string `json:"text"`
	// Changed says that some of its lines have been edited since. Gone says that all of them have been
	// removed or rewritten, or that the file is gone. Line is then the nearest one that is left, or 0.
	Changed bool `json:"changed,omitempty"`
	Gone    bool `json:"gone,omitempty"`
	// In names the review whose lines Line and End count, such as "card 7", if those lines are not in the working tree.
	In string `json:"in,omitempty"`
	// Quote holds the lines as they were when the comment was written. It is not masked.
	Quote string `json:"-"`

	stored store.Comment
}

// Add comments on a file of the working tree as it is now, whether or not it has changed.
func (c Comments) Add(ctx context.Context, place Place, text string) (Comment, error) {
	if place.Old {
		return Comment{}, errors.New("a comment on the old side needs a review")
	}
	file, err := guarded(ctx, c.reviews.tree, func(guard *workspace.Guard) (*changeset.File, error) {
		target, err := guard.Resolve(place.Path, workspace.Read)
		if err != nil {
			return nil, err
		}
		place.Path = target.Name
		if place.Line == 0 {
			return guard.LoadWithin(target, c.reviews.newBudget())
		}
		return guard.Load(target)
	})
	switch {
	case err != nil:
		return Comment{}, err
	case file == nil:
		return Comment{}, fmt.Errorf("%s: %w; give a path relative to the workspace root, as PATH:LINE or PATH:LINE-END", place.Path, fs.ErrNotExist)
	case file.IsFolder():
		return Comment{}, fmt.Errorf("%s is a folder; name a file", place.Path)
	}
	return c.add(ctx, Target{}, place, text, file)
}

// AddIn comments on a file as a review shows it. The place's Path is ignored. On a pending card whose
// file the user has edited, the new side is that of the Edit.
func (c Comments) AddIn(ctx context.Context, review Review, file ReviewFile, place Place, text string) (Comment, error) {
	place.Path = file.Path
	place.Old = place.Old && place.Line != 0
	shown := file.side(place.Old)
	if shown == nil && place.Line != 0 {
		return Comment{}, fmt.Errorf("%s does not exist on that side of the change", place.Path)
	}
	if !place.Old {
		shown = cmp.Or(file.onDisk, shown)
	}
	return c.add(ctx, review.Target, place, text, shown)
}

// side returns the state that the file shows before or after its change.
func (f ReviewFile) side(old bool) *changeset.File {
	switch {
	case old:
		return f.Change().Before
	case f.Edit != nil:
		return f.Edit.Change().After
	}
	return f.Change().After
}

func (c Comments) add(ctx context.Context, target Target, place Place, text string, file *changeset.File) (Comment, error) {
	place.End = cmp.Or(place.End, place.Line)
	text, err := c.checkText(text)
	if err != nil {
		return Comment{}, err
	}
	stored := store.Comment{Scope: target.String(), Path: place.Path, Old: place.Old, Line: place.Line, End: place.End, Text: text}
	if file != nil {
		stored.Content.Mode = file.Mode
	}
	file = textOf(file)
	if err := checkLines(place, file); err != nil {
		return Comment{}, err
	}
	if repo, err := c.reviews.tree.Repo(); err == nil {
		stored.Head = repo.HeadID(ctx)
	}
	err = c.reviews.space.Reviews.AddComment(ctx, &stored, file)
	return asWritten(stored, file), err
}

func (c Comments) checkText(text string) (string, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return "", errors.New("the comment is empty; write what the agent should know")
	}
	if limit := c.reviews.config.Limits.OutputBytes; int64(len(text)) > limit {
		return "", config.TooLarge("the comment", "output_bytes", limit)
	}
	return text, nil
}

// checkLines refuses a place that a file does not have. File is nil if it has no text.
func checkLines(place Place, file *changeset.File) error {
	text, _ := patch.Decode(file.Content())
	lines := patch.CountLines(text)
	switch {
	case place.Line == 0 && place.End == 0:
		return nil
	case place.Line < 1:
		return fmt.Errorf("%s has no line %d: lines are counted from 1", place.Path, place.Line)
	case place.End < place.Line:
		return fmt.Errorf("the range %d-%d ends before it starts; write %[2]d-%[1]d", place.Line, place.End)
	case file == nil:
		return fmt.Errorf("%s is binary or too large, so it has no lines; comment on the whole file", place.Path)
	case place.End > lines:
		return fmt.Errorf("%s has no line %d: it has %s", place.Path, place.End, english.Plural(lines, "line", ""))
	}
	return nil
}

// asWritten returns a comment at the place where it was written, in the file that it was written on.
func asWritten(stored store.Comment, file *changeset.File) Comment {
	comment := Comment{ID: stored.ID, Place: Place{Path: stored.Path, Line: stored.Line, End: stored.End, Old: stored.Old}, Text: stored.Text, stored: stored}
	text, _ := patch.Decode(file.Content())
	var quote strings.Builder
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if number > stored.End {
			break
		}
		if number >= stored.Line {
			quote.Write(bytes.TrimRight(line, "\r\n"))
			quote.WriteByte('\n')
		}
	}
	comment.Quote = quote.String()
	return comment
}

// Edit replaces the text of a comment. For an unknown one the error wraps ErrNotFound.
func (c Comments) Edit(ctx context.Context, id ID, text string) error {
	text, err := c.checkText(text)
	if err != nil {
		return err
	}
	return explainNoComment(id, c.reviews.space.Reviews.EditComment(ctx, id, text))
}

// Remove removes a comment. For an unknown one the error wraps ErrNotFound.
func (c Comments) Remove(ctx context.Context, id ID) error {
	return explainNoComment(id, c.reviews.space.Reviews.RemoveComment(ctx, id))
}

func explainNoComment(id ID, err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("comment %s %w in this workspace, as when it has been sent; `kazma comments --json` lists the others", id, err)
	}
	return err
}

// Clear removes every unsent comment, and empties the list of what was taken back. It returns how many comments there were.
func (c Comments) Clear(ctx context.Context, by string) (int, error) {
	stored := c.reviews.space.Reviews
	comments, err := stored.Comments(ctx)
	if err != nil {
		return 0, err
	}
	takeBacks, err := stored.UnreportedTakeBacks(ctx)
	if err != nil || len(comments)+len(takeBacks) == 0 {
		return 0, err
	}
	entry := LogEntry{Actor: by, Action: "cleared", Detail: english.Plural(len(comments), "comment", "")}
	return len(comments), stored.Settle(ctx, comments, lastID(takeBacks), entry)
}

func lastID(cards []Card) ID {
	if len(cards) == 0 {
		return 0
	}
	return cards[len(cards)-1].ID
}
