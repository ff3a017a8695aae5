package keymap

// Log keys work in the list of commits.
const Log Scope = "log"

// The actions of the Log scope.
const (
	LogReview      Action = "log.review"
	LogSearch      Action = "log.search"
	LogAllBranches Action = "log.all_branches"
	LogRange       Action = "log.select_range"
	LogCopyID      Action = "log.copy_id"
	LogPageDown    Action = "log.page_down"
	LogPageUp      Action = "log.page_up"
	LogReword      Action = "log.reword"
	LogFixup       Action = "log.fixup"
	LogRevert      Action = "log.revert"
	LogCherryPick  Action = "log.cherry_pick"
	LogBranch      Action = "log.branch"
	LogUndo        Action = "log.undo"
)

func logSection() Section {
	return Section{Scope: Log, Title: "Log", With: []Scope{List, Hunks, Diff}, Bindings: []Binding{
		bindYielding(LogReview, "enter", "Review the commit or the selected range (git show)", "review"),
		bindYielding(LogSearch, "ctrl+f", "Search messages, authors and ids (git log --grep)", "find"),
		bindYielding(LogAllBranches, "tab", "Show all branches, or only this one (git log --all)", "all branches"),
		bindYielding(LogRange, "space", "Start selecting a range of commits, or stop", "range"),
		bindYielding(LogCopyID, "ctrl+y", "Copy the commit's id", ""),
		bindYielding(LogPageDown, "alt+pgdown", "Move a page down the commits", ""),
		bindYielding(LogPageUp, "alt+pgup", "Move a page up the commits", ""),
		bindYielding(LogReword, "R", "Reword the commit's message", "reword"),
		bindYielding(LogFixup, "O", "Fixup: add what is staged to the commit", "fixup"),
		bindYielding(LogCherryPick, "c", "Cherry-pick the commit or the selected range", "cherry-pick"),
		bindYielding(LogRevert, "r", "Revert the commit or the selected range", "revert"),
		bindYielding(LogBranch, "b", "Create a branch at the commit", ""),
		bindYielding(LogUndo, "u", "Undo the last take-back or git action", ""),
	}}
}
