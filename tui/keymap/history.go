package keymap

// HistoryList keys work in the history of cards and checkpoints.
const HistoryList Scope = "history"

// The actions of the HistoryList scope.
const (
	HistoryUndo    Action = "history.undo"
	HistoryCompare Action = "history.compare"
	RestoreHunk    Action = "history.restore_hunk"
	RestoreFile    Action = "history.restore_file"
	RestoreAll     Action = "history.restore_all"
	ProposeAgain   Action = "history.propose_again"
)

func historySection() Section {
	return Section{Scope: HistoryList, Title: "History", With: []Scope{List, Hunks, Diff}, Bindings: []Binding{
		bind(HistoryUndo, "u", "Undo this card, keeping later edits", "undo"),
		bind(HistoryCompare, "tab enter", "Show what differs from the checkpoint now, or the card again", "card/now"),
		bind(RestoreHunk, "r", "Restore the hunk from the checkpoint", "restore hunk"),
		bind(RestoreFile, "f", "Restore the file from the checkpoint", "file"),
		bind(RestoreAll, "A", "Restore the whole checkpoint", "all"),
		bindYielding(ProposeAgain, "Q", "Propose again what was rejected or left out", "propose again"),
	}}
}
