package acp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"kazma/core/workspace"
)

// ListSessions lists the conversations of the workspace at cwd, latest first. With no cwd it lists those of
// the workspace in which Kazma was started. The list is never split into pages.
func (s *server) ListSessions(ctx context.Context, request sdk.ListSessionsRequest) (sdk.ListSessionsResponse, error) {
	var response sdk.ListSessionsResponse
	switch {
	case request.Cursor != nil:
		return response, invalidParams(errors.New("this server gives no cursors; leave the cursor out"))
	case request.Cwd == nil:
	case !filepath.IsAbs(*request.Cwd):
		return response, invalidParams(fmt.Errorf("cwd is %q; give the absolute path of the workspace", *request.Cwd))
	default:
		ctx = workspace.WithScope(ctx, *request.Cwd, "the editor's folder")
	}
	ws, err := s.service.Workspace(ctx)
	if err != nil {
		return response, invalidParams(err)
	}
	cwd := *cmp.Or(request.Cwd, new(ws.Root()))
	conversations, err := ws.Conversations.List(ctx)
	for _, c := range conversations {
		if c.Worker == "" {
			response.Sessions = append(response.Sessions, sdk.SessionInfo{
				SessionId: sdk.SessionId(c.ID.String()), Cwd: cwd, Title: &c.Title, UpdatedAt: new(c.Updated.UTC().Format(time.RFC3339)),
			})
		}
	}
	return response, err
}
