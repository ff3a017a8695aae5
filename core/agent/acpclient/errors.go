package acpclient

import (
	"errors"
	"fmt"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

// explain ends the agent's processes after a failed request, and returns an error for the user.
func (e *external) explain(err error) error {
	conn := e.connection
	broken := conn.broken()
	how := e.stopProcess()
	var refusal *sdk.RequestError
	switch {
	case conn.messageTooLong.Load():
		return fmt.Errorf("%s sent a message of more than %d MiB, so its processes were ended; ask it for a smaller change", e.name, maxMessageBytes>>20)
	case !errors.As(err, &refusal):
		return fmt.Errorf("%s failed: %w", e.name, err)
	case refusal.Code == sdk.NewAuthRequired(nil).Code:
		ways := ""
		if len(conn.authMethods) > 0 {
			ways = " It offers: " + strings.Join(conn.authMethods, "; ") + "."
		}
		return fmt.Errorf("%s needs a login (%s). Log in with its own program in a terminal, or set its key in the environment, then ask again.%s", e.name, refusal.Message, ways)
	case broken && isConnectionLost(refusal):
		return fmt.Errorf("%s ended unexpectedly; ask again to start it anew, or run `%s` by hand to see why: %s", e.name, strings.Join(e.spec.Command, " "), how)
	}
	return errors.New(strings.TrimSpace(fmt.Sprintf("%s failed: %s %.2000s", e.name, refusal.Message, refusal.Data)))
}

// isConnectionLost reports whether an error is the SDK's own report of a lost connection, and not one
// that the agent sent.
func isConnectionLost(refusal *sdk.RequestError) bool {
	return refusal.Message == sdk.NewInternalError(nil).Message && strings.HasPrefix(string(refusal.Data), `{"error":`)
}
