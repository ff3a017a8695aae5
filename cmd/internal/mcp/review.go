package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"kazma/core/ide"
)

const reviewDescription = `Ask the user to review your changes to the working tree, and wait until they have. Call it when a piece of work is ready, ` +
	`whichever tools you wrote it with. It returns the user's comments, each with its place and the code that it is on, and the changes that ` +
	`the user took back. Address them, then ask again. A review can take many minutes: if the call times out, repeat it unchanged.`

type reviewArguments struct {
	Summary string `json:"summary,omitempty" jsonschema:"what you changed and why, and what deserves a close look"`
}

// addReviewTool adds the tool that asks the user for a review.
func addReviewTool(server *sdk.Server, calls *callTracker) error {
	schema, err := jsonschema.For[reviewArguments](nil)
	if err != nil {
		return err
	}
	server.AddTool(&sdk.Tool{
		Name: ide.RequestReviewTool, Description: reviewDescription, InputSchema: schema,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)},
	}, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return toolResult(calls.requestReview(ctx, ide.Caller{Source: source(request)}, request), false), nil
	})
	return nil
}

// requestReview waits for the user's review, and returns its message.
func (c *callTracker) requestReview(ctx context.Context, caller ide.Caller, call *sdk.CallToolRequest) ide.Result {
	var arguments reviewArguments
	if given := call.Params.Arguments; len(given) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(given))
		decoder.DisallowUnknownFields()
		if decoder.Decode(&arguments) != nil {
			return ide.Failure(errors.New(`the only argument of request_review is "summary", which is a string and optional`))
		}
	}
	result, awaited := c.propose(ctx, caller, call, func(key string) ide.Result { return c.w.Reviews.Request(ctx, caller, arguments.Summary, key) })
	if result.Status != ide.OK {
		return result
	}
	message, err := c.w.Comments.Message(ctx)
	switch {
	case err != nil:
		return ide.Failure(err)
	case message.Text == "":
		return ide.Result{Status: ide.OK, Output: "The user has reviewed the changes, and had no comments."}
	}
	// A client that has given up on this request never reads its result, so the comments must stay unsent.
	if awaited && ctx.Err() == nil && c.serving.Err() == nil {
		_ = c.w.Comments.Sent(ctx, message, nil, caller.Source) // otherwise they are only sent once more
	}
	return ide.Result{Status: ide.OK, Output: message.Text}
}
