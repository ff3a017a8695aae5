package acpclient

import (
	"context"
	"encoding/json"
	"fmt"

	sdk "github.com/coder/acp-go-sdk"
)

// setMode puts the session into the mode in which the agent asks, unless it is
// known to be in it. Several agents start in one that approves by itself, so
// one whose mode cannot be set is ended before it gets a prompt.
func (e *external) setMode(ctx context.Context) error {
	l := e.connection
	if l.mode == "" || l.inMode.Load() {
		return nil
	}
	ctx, stop := context.WithTimeout(ctx, e.startTime())
	defer stop()
	_, err := request[json.RawMessage](ctx, l, sdk.AgentMethodSessionSetMode, sdk.SetSessionModeRequest{SessionId: l.session, ModeId: sdk.SessionModeId(l.mode)})
	if err != nil {
		return fmt.Errorf("%s got no prompt, because it could not be put in the mode %q and might change things without asking. "+
			"Install its current release, or name one of its modes as agents.%[1]s.mode in %[3]s. %[4]w", e.name, l.mode, e.ws.Config().Path(), e.explain(err))
	}
	l.inMode.Store(true)
	return nil
}
