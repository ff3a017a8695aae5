package keymap

// Past keys work in the history of cards and checkpoints.
const Past Scope = "history"

// The actions of the Past scope.
const (
	PastUndo    Action = "history.undo"
	PastCompare Action = "history.compare"
	RestoreHunk Action = "history.restore_hunk"
	RestoreFile Action = "history.restore_file"
	RestoreAll  Action = "history.restore_all"
)

func pastSection() Section {
	return Section{Scope: Past, Title: "History", With: []Scope{List, Hunks, Diff}, Bindings: []Binding{
		bind(PastUndo, "u", "Undo this card, keeping later edits", "undo"),
		bind(PastCompare, "tab enter", "Show what differs from the checkpoint now, or the card again", "card/now"),
		bind(RestoreHunk, "r", "Restore the hunk from the checkpoint", "restore hunk"),
		bind(RestoreFile, "f", "Restore the file from the checkpoint", "file"),
		bind(RestoreAll, "A", "Restore the whole checkpoint", "all"),
	}}
}
