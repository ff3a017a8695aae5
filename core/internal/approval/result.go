package approval

import (
	"errors"
	"fmt"
	"strings"

	"kazma/core/internal/baseline"
	"kazma/core/internal/remedy"
	"kazma/core/internal/store"
	"kazma/core/terminal"
)

// The values of Result.Status.
const (
	OK       = "ok"
	Pending  = "pending"
	Rejected = "rejected"
	Error    = "error"
)

// Result is the outcome of a tool call or a decision.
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
	// ChangedGit says that HEAD, a branch, the stash or the index changed. An undo of the card takes that back, even if no file changed.
	ChangedGit bool `json:"changed_git,omitempty"`
	// Taken and Hunks are set if only some of a card's hunks were applied, and say how many of how many.
	Taken int `json:"taken,omitempty"`
	Hunks int `json:"hunks,omitempty"`
	// NeedsUndoWaiver says that a command was not started, and would be by a decision with WithoutUndo.
	NeedsUndoWaiver bool `json:"needs_without_undo,omitempty"`

	// Colours are the styles in which a command printed Output. Only a card keeps them.
	Colours []terminal.Span `json:"-"`

	cause error
	// modelNote is a line of output that only a model gets.
	modelNote string
	// forPerson is the result as it was before ForModel reworded it, or nil.
	forPerson *Result
}

// Failure returns the result that reports err.
func Failure(err error) Result { return Result{Status: Error, Error: err.Error(), cause: err} }

// Undoable reports whether the card changed anything that an undo can take back.
func (r Result) Undoable() bool { return r.Checkpoint != 0 || r.ChangedGit }

// Err returns the failure behind a result whose status is Error, or nil.
func (r Result) Err() error {
	if r.Status == Error && r.cause == nil {
		return errors.New(r.Error)
	}
	return r.cause
}

// ForModel returns the result in the words for a model, which name tools where a person is told of commands.
func (r Result) ForModel() Result {
	worded := r
	if r.cause != nil {
		worded.Error = remedy.ForModel(r.cause)
	}
	if r.ExitCode != nil {
		worded.Output = terminal.Plain(r.Output)
	}
	if r.modelNote != "" {
		worded.addNote(r.modelNote)
		worded.modelNote = ""
	}
	if worded.Error != r.Error || worded.Output != r.Output {
		worded.forPerson = &r
	}
	return worded
}

// ForPerson reverses ForModel, for showing a person what came of an agent's call.
func (r Result) ForPerson() Result {
	if r.forPerson == nil {
		return r
	}
	return *r.forPerson
}

// Cause returns the text of the result's error without its remedy, for a front end that offers its own.
func (r Result) Cause() string {
	if r.cause == nil {
		return r.Error
	}
	return remedy.Without(r.cause)
}

// setOutput sets the output of a command, with its colours apart from its text.
func (r *Result) setOutput(printed string) { r.Output, r.Colours = terminal.SplitColours(printed) }

// addNote adds a line of Kazma's own to a command's output.
func (r *Result) addNote(line string) {
	if r.Output != "" && !strings.HasSuffix(r.Output, "\n") {
		r.Output += "\n"
	}
	r.Output += "[" + line + "]\n"
}

// MapText returns the result with its texts passed through edit.
func (r Result) MapText(edit func(string) string) Result {
	reworded := r
	reworded.Output, reworded.Error = edit(r.Output), edit(r.Error)
	if reworded.Error != r.Error {
		reworded.cause = nil // its text is the unedited one
	}
	if r.forPerson != nil {
		reworded.forPerson = new(r.forPerson.MapText(edit))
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
