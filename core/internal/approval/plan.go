// Package approval keeps the queue of cards, and is the only code that carries
// out a plan. A tool can describe a change; nothing happens until a decision
// here wins a compare-and-set on the stored card.
package approval

import (
	"errors"
	"fmt"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/baseline"
	"kazma/core/internal/store"
)

// Plan is everything that a card will do, as plain data: it changes files,
// runs a Command, gives a Grant or lets its proposer run an Errand.
type Plan struct {
	Summary string `json:"-"`
	// Changes are the files before and after. Beside a Command they are only
	// shown, as what it will stage or commit.
	Changes changeset.Set `json:"-"`
	// Notes flag, by path, where a proposal was not taken literally.
	Notes   map[string][]string `json:"notes,omitempty"`
	Command *Command            `json:"command,omitempty"`
	Grant   *Grant              `json:"grant,omitempty"`
	// External beside Changes says that the proposer's agent makes them.
	External *ExternalAction `json:"errand,omitempty"`

	// Uncovered names what an undo of a Command or an Errand would not bring back, as of when it was proposed.
	Uncovered []string `json:"uncovered,omitempty"`

	// Undoes is the card that this one takes back whole. Partial says that some of that card's change was not there to take back.
	Undoes      store.ID `json:"undoes,omitempty"`
	Partial     bool     `json:"partial,omitempty"`
	sideEffects sideEffects
	// Key, if set, names the call that made the plan. While its card is open, the
	// same call gets that card and makes no other.
	Key string `json:"key,omitempty"`
}

// Grant asks for a path outside the workspace.
type Grant struct {
	Path   string `json:"path"`
	Mode   string `json:"mode"`
	Reason string `json:"reason"`
	// Secret says that the path is a secret file.
	Secret bool `json:"secret,omitempty"`
}

// Origin says which tool made a plan, and for whom.
type Origin struct {
	Tool, Source string
}

// User is the source of what the user does directly.
const User = "user"

// Decision is the user's yes to a card.
type Decision struct {
	// By names the decider in the audit trail.
	By string
	// Revision, if set, is that of the card as it was shown. The decision is refused if the card has another.
	Revision string
	// Hunks are the numbers to apply. Nil is those that the user has not dropped. A file
	// with a stored edit is taken by naming all of its Taken hunks, or left out by naming none.
	Hunks []int
	// Edits replace the proposed content of files, by path, whatever Hunks or a stored edit says of them.
	Edits map[string][]byte
	// Unconfined lifts a command's confinement, and Always adds rules that allow it from now on.
	Unconfined, Always bool
	// WithoutUndo runs a command even if the state before it cannot be recorded.
	WithoutUndo bool
}

// The values of Result.Status.
const (
	OK       = "ok"
	Pending  = "pending"
	Rejected = "rejected"
	Error    = "error"
)

// Result is what came of a tool call or a decision.
type Result struct {
	Status     string   `json:"status"`
	Output     string   `json:"output,omitempty"`
	Error      string   `json:"error,omitempty"`
	Card       store.ID `json:"card,omitempty"`
	Checkpoint store.ID `json:"checkpoint,omitempty"`
	// ExitCode is set for a command that ran.
	ExitCode *int `json:"exit_code,omitempty"`
	// Files are the paths that changed.
	Files []string `json:"files,omitempty"`
	// NeedsUndoWaiver says that a command was not started, and would be by a decision with WithoutUndo.
	NeedsUndoWaiver bool `json:"needs_without_undo,omitempty"`

	cause error
}

// Failure returns the result that reports err.
func Failure(err error) Result { return Result{Status: Error, Error: err.Error(), cause: err} }

// Err returns the failure behind a result whose status is Error, or nil.
func (r Result) Err() error {
	if r.Status == Error && r.cause == nil {
		return errors.New(r.Error)
	}
	return r.cause
}

// MapText returns the result with its texts passed through edit.
func (r Result) MapText(edit func(string) string) Result {
	reworded := r
	reworded.Output, reworded.Error = edit(r.Output), edit(r.Error)
	if reworded.Error != r.Error {
		reworded.cause = nil // it has the old words
	}
	return reworded
}

func failureOf(card store.ID, err error) Result {
	result := Failure(err)
	result.Card = card
	result.NeedsUndoWaiver = card != 0 && errors.Is(err, baseline.ErrNotRecorded)
	return result
}

// joinNames joins names, and cuts a long list short.
func joinNames(names []string) string { return strings.Join(shorten(names), ", ") }

// shorten returns the first names, the last of which says how many more there are.
func shorten(names []string) []string {
	const most = 20
	if len(names) <= most {
		return names
	}
	last := fmt.Sprintf("%s and %d more", names[most-1], len(names)-most)
	return append(names[:most-1:most-1], last)
}
