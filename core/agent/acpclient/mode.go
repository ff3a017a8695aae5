package acpclient

import (
	"context"
	"encoding/json"
	"fmt"

	sdk "github.com/coder/acp-go-sdk"
)

// setMode puts the session into the mode in which the agent asks for permission, unless it is known to
// be in it. Several agents start in a mode that approves everything, so if the mode cannot be set, the
// agent is ended before it gets a prompt.
func (e *external) setMode(ctx context.Context) error {
	c := e.connection
	if c.mode == "" || c.inMode.Load() {
		return nil
	}
	ctx, stop := context.WithTimeout(ctx, e.startTime())
	defer stop()
	_, err := request[json.RawMessage](ctx, c, sdk.AgentMethodSessionSetMode, sdk.SetSessionModeRequest{SessionId: c.session, ModeId: sdk.SessionModeId(c.mode)})
	if err != nil {
		return fmt.Errorf("%s got no prompt, because it could not be put in the mode %q and might change things without asking. "+
			"Install its current release, or name one of its modes as agents.%[1]s.mode in %[3]s. %[4]w", e.name, c.mode, e.ws.Config().Path(), e.explain(err))
	}
	c.inMode.Store(true)
	return nil
}
