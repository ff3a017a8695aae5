// Package approval keeps the queue of cards, and is the only code that carries
// out a plan. A tool only describes a change. Nothing happens until a decision
// here wins a compare-and-set on the stored card.
package approval

import (
	"strings"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/internal/reads"
	"kazma/core/internal/store"
)

// Plan is everything that a card will do, as plain data. Its Kind says which of the other fields count.
type Plan struct {
	Kind    store.PlanKind `json:"-"`
	Summary string         `json:"-"`
	// Tree names the tree of files in which the plan is carried out.
	Tree string `json:"-"`
	// Turn and Intent are those of the plan's card. Submit takes them from the caller.
	Turn   store.ID `json:"-"`
	Intent string   `json:"-"`
	// Routine says that the plan only edits ordinary files of the workspace, so that mode edits allows it. In a
	// sandbox, it says that the plan changes nothing else.
	Routine bool `json:"-"`
	// Changes are the files before and after. For a command they are only
	// shown, to say what it will stage or commit.
	Changes changeset.Set `json:"-"`
	// verified are the contents that were read from the stored card in order to accept it.
	verified store.Verified
	// Notes flag, by path, where a proposal was not taken literally.
	Notes   map[string][]string `json:"notes,omitempty"`
	Command *Command            `json:"command,omitempty"`
	Grant   *Grant              `json:"grant,omitempty"`
	// External is set if the proposer carries the card out.
	External *ExternalAction `json:"errand,omitempty"`

	// Uncovered names what an undo of a Command or an External action would not bring back, as of when it was proposed.
	Uncovered []string `json:"uncovered,omitempty"`

	// Undoes is the card that this plan undoes. Partial says that some of that card's changes were already
	// gone from the files.
	Undoes      store.ID `json:"undoes,omitempty"`
	Partial     bool     `json:"partial,omitempty"`
	sideEffects sideEffects
	// Rewind is set in the plan of a rewind.
	Rewind *store.Rewind `json:"rewind,omitempty"`
	// uncertain are the files of a rewind that another program may have changed.
	uncertain []string
	// AboutTurns says that the plan is a rewind or undoes one. It gets a card even if it changes no file.
	AboutTurns bool `json:"about_turns,omitempty"`
	// TakenBack is set if the plan takes back a part of a review.
	TakenBack *store.TakenBack `json:"taken_back,omitempty"`
	// Sandbox is set if the plan holds the change of a sandbox.
	Sandbox *FromSandbox `json:"sandbox,omitempty"`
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

// Caller says for whom a tool is called. A front end sets it, and no argument of a tool can.
type Caller struct {
	// Source names the caller on its cards and in the audit trail.
	Source string
	// Turn is the turn in which the call is made, if any, and Intent what the agent said as it made it.
	Turn   store.ID
	Intent string
	// Mode is the mode that the user has chosen for the caller.
	Mode config.Mode
	// Person says that a person reads the results, so their errors name commands in place of tools.
	Person bool
	// Reads, if set, holds the versions of files that the caller has read. A whole-file
	// write is then merged with what has changed since, or refused.
	Reads *reads.Versions

	// direct says that the call is the user's own action. Only Perform sets it.
	direct bool
}

// UserCaller returns the caller for what the user proposes or does.
func UserCaller() Caller { return Caller{Source: User, Person: true} }

// origin says which tool made a plan, and for whom.
type origin struct {
	tool, source string
}

// User is the source of what the user does directly.
const User = "user"

// Decision is the acceptance of a card, by the user or by a rule.
type Decision struct {
	// By names the decider in the audit trail.
	By string
	// Revision, if set, is that of the card as it was shown. The decision is refused if the card has another.
	Revision string
	// Hunks and Edits change the choices that are stored with the card, as in a changeset.Choice.
	Hunks []int
	Edits map[string][]byte
	// Unconfined lifts a command's confinement, and Always adds rules that allow it from now on.
	Unconfined, Always bool
	// WithoutUndo runs a command even if the state before it cannot be recorded.
	WithoutUndo bool

	// direct says that there was no card to decide, since the plan is the user's own action.
	direct bool
	// byPolicy says that the policy has allowed the plan, and its proposer accepts the card.
	byPolicy bool
}

// FirstLine shortens a text to a summary, and shows that it did.
func FirstLine(text string) string {
	const most = 120
	line, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	line = strings.TrimSpace(line)
	if len(line) > most || rest != "" {
		return strings.ToValidUTF8(line[:min(len(line), most)], "") + " …"
	}
	return line
}
