package pane

import (
	"encoding/json"
	"slices"
	"strings"

	"kazma/core/ide"
)

// commentDraftsName is what the store and the user call comments that are not saved yet.
const commentDraftsName = "comments"

// CommentDraft is a comment that the user has begun and not saved.
type CommentDraft struct {
	ide.Place
	// Edits is the comment whose text it is to replace, or 0.
	Edits ide.ID `json:"edits,omitempty"`
	Text  string `json:"text"`
	// Serial tells the drafts of one screen apart. It counts from 1.
	Serial int `json:"-"`
}

// CommentDrafts holds the drafts that all the viewers of a screen share.
type CommentDrafts struct {
	drafts []*CommentDraft
	serial int
}

// All returns the drafts, oldest first, in a slice that the caller may change.
func (c *CommentDrafts) All() []*CommentDraft { return slices.Clone(c.drafts) }

// Add adds a draft. The caller may go on changing its text.
func (c *CommentDrafts) Add(draft CommentDraft) *CommentDraft {
	c.serial++
	draft.Serial = c.serial
	c.drafts = append(c.drafts, &draft)
	return &draft
}

// At returns the draft of a new comment at a place, which it adds if there is none.
func (c *CommentDrafts) At(place ide.Place) *CommentDraft {
	if at := slices.IndexFunc(c.drafts, func(d *CommentDraft) bool { return d.Place == place && d.Edits == 0 }); at >= 0 {
		return c.drafts[at]
	}
	return c.Add(CommentDraft{Place: place})
}

// Remove removes a draft.
func (c *CommentDrafts) Remove(draft *CommentDraft) {
	c.drafts = slices.DeleteFunc(c.drafts, func(d *CommentDraft) bool { return d == draft })
}

// KeepCommentDrafts stores the drafts whenever they change, and brings back those that an earlier screen left. It then calls recovered.
func (e *Env) KeepCommentDrafts(recovered func()) {
	e.KeepUnsent(commentDraftsName, func() string {
		var text strings.Builder
		for _, draft := range e.CommentDrafts.drafts {
			if draft.Text != "" {
				_ = json.NewEncoder(&text).Encode(draft) // a draft has no field that can fail
			}
		}
		return text.String()
	})
	e.RecoverUnsent(commentDraftsName, func(text string) {
		for line := range strings.Lines(text) {
			var draft CommentDraft
			if json.Unmarshal([]byte(line), &draft) == nil {
				e.CommentDrafts.Add(draft)
			}
		}
		recovered()
	})
}
