package gitread

import (
	"errors"
	"fmt"
)

// ErrNotRepository means that no folder at or above the root holds a repository.
var ErrNotRepository = errors.New("not a git repository")

// RefusedError is a read that the policy does not allow. The read never ran.
type RefusedError struct {
	// Reason gives the cause, and the remedy for a person.
	Reason string
	// toolAdvice is the sentence that tells a model which tool to use instead, or "".
	toolAdvice string
}

func (e *RefusedError) Error() string { return e.Reason }

// ModelText returns the error's text for a model, with the tools that it can use.
func (e *RefusedError) ModelText() string {
	if e.toolAdvice == "" {
		return e.Reason
	}
	return e.Reason + ". " + e.toolAdvice
}

func refuse(format string, args ...any) error {
	return &RefusedError{Reason: fmt.Sprintf(format, args...)}
}

// refuseOutsideRead is refuse for a read that would leave the workspace.
func refuseOutsideRead(format string, args ...any) error {
	return &RefusedError{Reason: fmt.Sprintf(format, args...), toolAdvice: "To read a file there, ask with request_path_access and use file_read"}
}

// refuseCommand is refuse for something that is allowed as a command, though not as a read.
func refuseCommand(format string, args ...any) error {
	return &RefusedError{Reason: fmt.Sprintf(format, args...), toolAdvice: "An agent proposes a command with shell_exec"}
}

// refuseChange is refuse for a change to the repository that has a tool of its own.
func refuseChange(tool, format string, args ...any) error {
	return &RefusedError{Reason: fmt.Sprintf(format, args...), toolAdvice: "An agent uses the " + tool + " tool, or shell_exec for what that cannot do"}
}

// ExitError is a read that git ended with a status other than 0.
type ExitError struct {
	Code   int
	Stderr string
}

func (e *ExitError) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git exited with status %d", e.Code)
	}
	return "git: " + e.Stderr
}

// exitedWithOne reports whether git exited with status 1. Its quiet commands use that status
// for a negative answer, such as "no such object", and other statuses for failures.
func exitedWithOne(err error) bool {
	var exit *ExitError
	return errors.As(err, &exit) && exit.Code == 1
}
