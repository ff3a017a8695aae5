package ide

import (
	"kazma/core/changeset"
	"kazma/core/internal/approval"
	"kazma/core/internal/remedy"
	"kazma/core/internal/store"
	"kazma/core/internal/tools"
	"kazma/core/review"
	"kazma/core/workspace"
)

// The types that cross the API, so that a front end needs no other import.
type (
	// ID names a card, checkpoint, grant, rule or workspace.
	ID = store.ID
	// Card is a proposal, or the record of something that the user did.
	Card = store.Card
	// Detail is one card in full.
	Detail = review.Card
	// Forecast is what accepting a card would meet in the workspace as it is now.
	Forecast = review.Forecast
	// Caller says for whom a tool is called.
	Caller = approval.Caller
	// Diff is one file's change, ready to show.
	Diff = changeset.Diff
	// Decision is the user's yes to a card.
	Decision = approval.Decision
	// Choice is a step in the user's review of a pending card.
	Choice = changeset.Choice
	// HunkRef names a hunk or a file as it was shown, on a card, in a checkpoint or in git.
	HunkRef = changeset.HunkRef
	// Result is what came of a tool call or a decision.
	Result = approval.Result
	// UndoTarget is the card that an undo would take back.
	UndoTarget = approval.UndoTarget
	// Tool is one entry of the registry.
	Tool = tools.Tool
	// EditCall is one call of a tool that edits files.
	EditCall = tools.EditCall
	// Batch is what came of several edit calls that share a card.
	Batch = tools.Batch
	// Rewrite is a file's new bytes, and those that they were derived from.
	Rewrite = tools.Rewrite
	// Entry is one thing in a folder.
	Entry = workspace.Entry
	// LogEntry is one line of the audit trail.
	LogEntry = store.LogEntry
	// Grant lets tools reach a path outside the workspace.
	Grant = store.Grant
	// Rule lets certain commands run without a decision.
	Rule = store.Rule
	// ListedWorkspace is a workspace that the user has added, cloned or switched to.
	ListedWorkspace = store.ListedWorkspace
)

// The values of Result.Status.
const (
	OK       = approval.OK
	Pending  = approval.Pending
	Rejected = approval.Rejected
	Error    = approval.Error
)

// The values of Card.Status that front ends test for.
const (
	CardPending     = store.Pending
	CardApplying    = store.Applying
	CardRunning     = store.Running
	CardApplied     = store.Applied
	CardRejected    = store.Rejected
	CardWithdrawn   = store.Withdrawn
	CardInterrupted = store.Interrupted
)

// The values of Card.Kind that front ends test for.
const (
	KindProposal = store.Proposal
	KindSave     = store.Save
)

// PlanReview is the Plan of a card that asks the user to review the working tree.
const PlanReview = store.PlanReview

// ErrRevised reports a decision, a choice or a restore that was made on something that has changed since it was shown.
var ErrRevised = changeset.ErrRevised

// CheckRevision fails with ErrRevised unless the card is at the given revision. "" matches any.
func CheckRevision(card Card, revision string) error { return approval.CheckRevision(card, revision) }

// ParseID reads an ID as Kazma prints it.
func ParseID(text string) (ID, error) { return store.ParseID(text) }

// Failure returns the result that reports err.
func Failure(err error) Result { return approval.Failure(err) }

// DiffText writes diffs as text whose hunks carry their numbers.
func DiffText(diffs []Diff) string { return changeset.Text(diffs) }

// Catalog returns every tool of the registry.
func Catalog() []Tool { return tools.Catalog() }

// LookupTool returns the catalog's entry for a tool, or one that is made from the name if the catalog has none.
func LookupTool(name string) Tool {
	tool, _ := tools.Lookup(name)
	return tool
}

// User returns the caller for what the user proposes from the screen.
func User() Caller { return approval.UserCaller() }

// ForModel returns the text of an error for a model. It names tools where the error's own text names commands.
func ForModel(err error) string { return remedy.ForModel(err) }
