package keymap

import "slices"

// Effect classifies an action by the harm that it would do if its key was typed as part of a word.
type Effect int

// The effects. An action that Action.Effect does not list is taken to be one that Changes.
const (
	// Changes is for an action that decides, writes or is otherwise not easily taken back.
	Changes Effect = iota
	// Moves is for an action that only changes what is shown.
	Moves
	// Toggles is for an action that a second press takes back exactly.
	Toggles
	// Opens is for an action that opens an overlay, and does nothing until that is answered.
	Opens
)

// Effect returns the effect of an action of a pane that is not typed in.
func (a Action) Effect() Effect {
	switch a {
	case TakeBackLines, TakeBackHunk, MarkSeen, RemoveComment:
		return Changes
	case ToggleHunk, FilesIgnored, DiffSplit, HideWhitespace, WholeScreen, SelectLines, UnfoldFile, ShowWhole,
		LogAllBranches, LogRange:
		return Toggles
	case LogSearch, FilesHistory, DiffHistory,
		Reject, RunInSandbox, SandboxRun, FilesNew, FilesRename, FilesDelete, AddReadRoot, AddWriteRoot,
		GitDiscard, GitDiscardHunk, GitCommit, GitBranches, GitLog, GitPush,
		GitAmend, GitReword, GitFixup, GitUndoCommit, GitStash, GitStashes, GitJoin, LogReword, LogFixup, LogRevert, LogCherryPick, LogBranch, SendComments, ListFiles:
		return Opens
	case NextCard, PreviousCard, OpenHunk, SandboxOpen, GitOpen, HistoryCompare, PickerClose,
		LogReview, LogCopyID, LogPageDown, LogPageUp,
		ReviewOpen, ReviewNextMatch,
		HitsOpen, HitsShow, HitsNextFile, HitsPreviousFile, HitsPageDown, HitsPageUp,
		RunOpen, RunNextPlace, RunPreviousPlace, RunPageUp, RunPageDown,
		FilesOpen, FilesFilter, FilesExpand, FilesCollapse, FilesPageDown, FilesPageUp:
		return Moves
	}
	if slices.Contains([]Scope{Global, List, Hunks, Diff}, a.Scope()) {
		return Moves
	}
	return Changes
}

// OftenPrecedes reports whether users commonly press the key for next right after the key for a,
// whose effect is Changes. Any other such pair of letters is treated as a word.
func (a Action) OftenPrecedes(next Action) bool {
	switch a {
	case GitStageAll:
		return slices.Contains([]Action{GitCommit, GitCommitLong, GitAmend}, next)
	case GitStageHunk:
		return slices.Contains([]Action{GitStageHunk, GitCommit, GitCommitLong, ListDown, ListUp, NextHunk}, next)
	case TakeBackLines, TakeBackHunk, MarkSeen, ReviewStage:
		return slices.Contains([]Action{ListDown, ListUp, DiffDown, DiffUp, NextFile}, next)
	case ToggleFile:
		return slices.Contains([]Action{ToggleFile, Accept, ListDown, ListUp, NextFile}, next)
	}
	return false
}
