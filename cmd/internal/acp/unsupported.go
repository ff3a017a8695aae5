package acp

import (
	"context"

	sdk "github.com/coder/acp-go-sdk"
)

// unsupported refuses the methods that the server does not advertise.
type unsupported struct{}

func (unsupported) Authenticate(context.Context, sdk.AuthenticateRequest) (none sdk.AuthenticateResponse, _ error) {
	return none, sdk.NewMethodNotFound(sdk.AgentMethodAuthenticate)
}

func (unsupported) Logout(context.Context, sdk.LogoutRequest) (none sdk.LogoutResponse, _ error) {
	return none, sdk.NewMethodNotFound(sdk.AgentMethodLogout)
}

func (unsupported) DeleteSession(context.Context, sdk.DeleteSessionRequest) (none sdk.DeleteSessionResponse, _ error) {
	return none, sdk.NewMethodNotFound(sdk.AgentMethodSessionDelete)
}

func (unsupported) ResumeSession(context.Context, sdk.ResumeSessionRequest) (none sdk.ResumeSessionResponse, _ error) {
	return none, sdk.NewMethodNotFound(sdk.AgentMethodSessionResume)
}

func (unsupported) SetSessionConfigOption(context.Context, sdk.SetSessionConfigOptionRequest) (none sdk.SetSessionConfigOptionResponse, _ error) {
	return none, sdk.NewMethodNotFound(sdk.AgentMethodSessionSetConfigOption)
}
