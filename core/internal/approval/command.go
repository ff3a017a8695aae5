package approval

import (
	"kazma/core/shell"
)

// Command is a plan to run something.
type Command struct {
	// Text is the command as the card shows it.
	Text string `json:"text"`
	// Script is set for a shell command line. Otherwise each of Steps is a
	// program with its arguments, run in turn until one fails.
	Script *shell.Command `json:"script,omitempty"`
	Steps  [][]string     `json:"steps,omitempty"`
	// Stdin is the input of the first step.
	Stdin   []byte `json:"stdin,omitempty"`
	Seconds int    `json:"timeout"`
	// Image, if set, is the container image to run in.
	Image string `json:"image,omitempty"`
	// Writable are folders that this command needs beyond the workspace and its grants.
	Writable []string `json:"writable,omitempty"`
	// PlainGit says that the steps are git's, whose hooks must see none of the GIT_ variables that Kazma sets.
	PlainGit bool `json:"plain_git,omitempty"`
	// Env holds further variables for the steps, each as NAME=value.
	Env []string `json:"env,omitempty"`
	// Commits says that the command may make a commit, and so may have to sign one.
	Commits bool `json:"commits,omitempty"`
	// AlwaysAsk says that no rule may decide the card.
	AlwaysAsk bool `json:"-"`
	// OptionalUndo says that the user's own command runs even if the state before it cannot be recorded.
	OptionalUndo bool `json:"-"`
	// Track says to compare the workspace's files before and after.
	Track bool `json:"track,omitempty"`
	// Background says that accepting the card starts a job, which runs on after the card has its result.
	Background bool `json:"background,omitempty"`
	// Typed says that the user typed the command to run it at once. It may name any path, and gets the user's whole environment.
	Typed bool `json:"typed,omitempty"`
	// Notes and Preview tell the reviewer more: the code to run, the commits to push.
	Notes   []string `json:"notes,omitempty"`
	Preview string   `json:"preview,omitempty"`
	// Needs is what the proposer says that the command needs, which it would lack if it were cut off.
	Needs []string `json:"-"`
	// Sandbox is set for a command that runs in one.
	Sandbox *InSandbox `json:"sandbox,omitempty"`
	// Preconditions must still hold when the card is accepted.
	Preconditions []Precondition `json:"premises,omitempty"`

	// gnupg is set just before a confined command runs that may have to sign.
	gnupg *shell.GnuPG
}

// Rules returns what "always allow" would add, or nil if it is not on offer.
func (c *Command) Rules() [][]string {
	if c == nil || c.Script == nil || c.Background || c.Sandbox != nil {
		return nil
	}
	return c.Script.Rules()
}

// argvs returns the program and arguments of each step. A script is one step with none.
func (c *Command) argvs() [][]string {
	if c.Script != nil {
		return [][]string{nil}
	}
	return c.Steps
}
