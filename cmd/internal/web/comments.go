package web

import (
	"context"
	"errors"
	"fmt"

	"kazma/core/agent"
	"kazma/core/ide"
)

// listedComment is a comment with what has become of its lines.
type listedComment struct {
	ide.Comment
	Remark string `json:"remark,omitempty"`
}

func withRemarks(comments []ide.Comment) []listedComment {
	listed := make([]listedComment, len(comments))
	for i, comment := range comments {
		listed[i] = listedComment{comment, comment.Remark()}
	}
	return listed
}

// comments answers with the unsent comments. Its output is the message that an agent would get.
func (c *call) comments() (*reply, error) {
	comments, listErr := c.ws.Comments.List(c.ctx)
	message, err := c.ws.Comments.Message(c.ctx)
	return &reply{ide.Result{Status: ide.OK, Output: message.Text}, fields{"comments": withRemarks(comments)}}, errors.Join(listErr, err)
}

// addComment comments on a file as a review shows it, or without a version or a review on the file in the working tree.
func (c *call) addComment() (*reply, error) {
	var body struct {
		ide.Place
		Version, Text string
	}
	key, err := c.reviewKey()
	if err := errors.Join(err, c.decode(&body)); err != nil {
		return nil, err
	}
	if key.target.IsWorkingTree() && body.Version == "" {
		comment, err := c.ws.Comments.Add(c.ctx, body.Place, body.Text)
		return okReply(fields{"comment": comment}, err)
	}
	review, at, err := c.reviewFile(fileRef{body.Path, body.Version})
	if err != nil {
		return staleReply(err)
	}
	comment, err := c.ws.Comments.AddIn(c.ctx, review.Review, review.shown[at], body.Place, body.Text)
	return okReply(fields{"comment": comment}, err)
}

func (c *call) editComment(id ide.ID) (*reply, error) {
	var body struct{ Text string }
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	return okReply(nil, c.ws.Comments.Edit(c.ctx, id, body.Text))
}

func (c *call) removeComment(id ide.ID) (*reply, error) {
	return okReply(nil, c.ws.Comments.Remove(c.ctx, id))
}

// sendComments delivers the unsent comments and the list of what was taken back.
func (c *call) sendComments() (*reply, error) {
	var body struct {
		// To is "chat", "request", "reject" or "client".
		To string
		// Card is the request that is answered, or the card that is rejected, and Revision the latter's.
		Card     ide.ID
		Revision string
		// Read lists the files that the user has read, which then count as seen.
		Read []fileRef
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	var read *ide.Review
	if len(body.Read) > 0 || body.To == "request" {
		review, err := c.currentReview()
		if err != nil {
			return nil, err
		}
		read = review.only(body.Read)
	}
	ctx := context.WithoutCancel(c.ctx)
	if body.To == "request" {
		return resultReply(c.ws.Reviews.Answer(ctx, *read, body.Card, source))
	}
	message, err := c.ws.Comments.Message(ctx)
	if err != nil {
		return nil, err
	}
	if message.Text == "" {
		return nil, errors.New("there is nothing to send; write a comment first")
	}
	markSent := func() error { return c.ws.Comments.Sent(ctx, message, read, source) }
	sent := &reply{Result: ide.Result{Status: ide.OK, Output: message.Text}}
	switch body.To {
	case "chat":
		delivered := func() { _ = markSent() } // otherwise the comments are only sent once more
		return sent, c.pageChat().send(ctx, &chatMessage{prompt: agent.Prompt{Text: message.Text}, delivered: delivered})
	case "reject":
		if result := c.ws.Cards.Reject(ctx, body.Card, body.Revision, source, message.Text); result.Status != ide.Rejected {
			return decisionReply(result)
		}
		return sent, markSent()
	case "client":
		return sent, markSent()
	}
	return nil, fmt.Errorf("to is %q; it must be chat, request, reject or client", body.To)
}

// only returns the review with just those of some files that are still as they were shown.
func (r *openedReview) only(files []fileRef) *ide.Review {
	part := r.Review
	part.Files = nil
	for _, ref := range files {
		if at, found := r.find(ref); found {
			part.Files = append(part.Files, r.shown[at])
		}
	}
	return &part
}
