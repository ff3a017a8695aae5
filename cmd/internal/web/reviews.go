package web

import (
	"context"
	"errors"

	"kazma/core/ide"
)

// listedFile is a file of a review, without its lines.
type listedFile struct {
	Path    string   `json:"path"`
	Version string   `json:"version"`
	Labels  []string `json:"labels,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	Added   int      `json:"added"`
	Removed int      `json:"removed"`
	// Rows is about how many rows the file has, so that a page can leave room for it.
	Rows    int  `json:"rows"`
	Seen    bool `json:"seen,omitempty"`
	OnlyNew bool `json:"only_new,omitempty"`
	LeftOut bool `json:"left_out,omitempty"`
}

func (c *call) review() (*reply, error) {
	review, err := c.currentReview()
	if err != nil {
		return nil, err
	}
	files := make([]listedFile, len(review.shown))
	for i, file := range review.shown {
		diff, whole := drawnDiff(file), review.Files[i]
		files[i] = listedFile{
			Path: file.Path, Version: review.versions[i], Labels: diff.Labels, Notes: diff.Notes, Added: diff.Added, Removed: diff.Removed,
			Seen: whole.Seen, OnlyNew: review.ShowsOnlyNew(whole, review.key.whole), LeftOut: file.LeftOut(),
		}
		for _, hunk := range diff.Hunks {
			files[i].Rows += 1 + len(hunk.Lines)
		}
	}
	message, err := c.ws.Comments.Message(c.ctx)
	shown := fields{
		"title": review.Title, "live": review.Live, "notes": nonNil(review.Notes), "files": files, "comments": withRemarks(review.Comments),
		"can_take_back": review.CanTakeBack, "can_stage": review.CanStage, "can_leave_out": review.CanLeaveOut, "requests": withStates(review.Requests),
	}
	if message.Text != "" {
		shown["unsent"] = message.Summary()
		shown["unsent_count"] = message.Comments + message.TakenBack
	}
	if review.Turn != nil {
		shown["turn"] = review.Turn
	}
	if review.Card != nil {
		shown["card"] = withStates([]ide.Card{review.Card.Card})[0]
		shown["about"] = nonNil(review.Card.About)
	}
	return okReply(fields{"review": shown}, err)
}

// actOnPart makes the route that does something with some lines of a file of a review.
func actOnPart(act func(*call, context.Context, ide.Review, ide.ReviewFile, ide.Selection) ide.Result) handler {
	return func(c *call) (*reply, error) {
		var body struct {
			fileRef
			Lines ide.Selection
		}
		if err := c.decode(&body); err != nil {
			return nil, err
		}
		review, at, err := c.reviewFile(body.fileRef)
		if err != nil {
			return staleReply(err)
		}
		return decisionReply(act(c, context.WithoutCancel(c.ctx), review.Review, review.shown[at], body.Lines))
	}
}

// staleReply answers with a stale result if something has changed since it was shown, and otherwise fails.
func staleReply(err error) (*reply, error) {
	if errors.Is(err, ide.ErrRevised) {
		return decisionReply(ide.Failure(err))
	}
	return nil, err
}

func (c *call) takeBack(ctx context.Context, review ide.Review, file ide.ReviewFile, part ide.Selection) ide.Result {
	return c.ws.Reviews.TakeBack(ctx, review, file, part)
}

func (c *call) stagePart(ctx context.Context, review ide.Review, file ide.ReviewFile, part ide.Selection) ide.Result {
	result, _ := c.ws.Reviews.Stage(ctx, review, file, part)
	return result
}

func (c *call) leaveOut(ctx context.Context, review ide.Review, file ide.ReviewFile, part ide.Selection) ide.Result {
	_, err := c.ws.Reviews.LeaveOut(ctx, review, file, part)
	return resultOf(err)
}

func (c *call) putBack(ctx context.Context, review ide.Review, file ide.ReviewFile, part ide.Selection) ide.Result {
	_, err := c.ws.Reviews.PutBack(ctx, review, file, part)
	return resultOf(err)
}

func resultOf(err error) ide.Result {
	if err != nil {
		return ide.Failure(err)
	}
	return ide.Result{Status: ide.OK}
}

func (c *call) setSeen() (*reply, error) {
	var body struct {
		fileRef
		Seen bool
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	review, at, err := c.reviewFile(body.fileRef)
	if err != nil {
		return staleReply(err)
	}
	return okReply(nil, c.ws.Reviews.SetSeen(c.ctx, review.Review, review.shown[at:at+1], body.Seen))
}
