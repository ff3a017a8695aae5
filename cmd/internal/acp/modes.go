package acp

import (
	"context"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"kazma/core/config"
)

// modes describes the session's mode, and those that the editor can offer.
func (s *session) modes() *sdk.SessionModeState {
	state := &sdk.SessionModeState{CurrentModeId: sdk.SessionModeId(s.agentSession.Mode().Get())}
	for _, mode := range config.Modes() {
		name := strings.ToUpper(string(mode[:1])) + string(mode[1:])
		state.AvailableModes = append(state.AvailableModes, sdk.SessionMode{Id: sdk.SessionModeId(mode), Name: name, Description: new(mode.About())})
	}
	return state
}

// SetSessionMode changes the mode, also in the middle of a prompt.
func (s *server) SetSessionMode(_ context.Context, request sdk.SetSessionModeRequest) (sdk.SetSessionModeResponse, error) {
	session, err := s.session(request.SessionId)
	if err != nil {
		return sdk.SetSessionModeResponse{}, err
	}
	mode, err := config.ParseMode(string(request.ModeId))
	if err != nil {
		return sdk.SetSessionModeResponse{}, invalidParams(err)
	}
	session.agentSession.Mode().Set(mode)
	return sdk.SetSessionModeResponse{}, nil
}

// sendMode tells the editor of a mode that the user chose with /mode.
func (s *session) sendMode() {
	update := &sdk.SessionCurrentModeUpdate{SessionUpdate: "current_mode_update", CurrentModeId: sdk.SessionModeId(s.agentSession.Mode().Get())}
	s.server.send(s.id, sdk.SessionUpdate{CurrentModeUpdate: update})
}
