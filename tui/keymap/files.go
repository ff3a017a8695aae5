package keymap

// Files keys work in the file tree.
const Files Scope = "files"

// The actions of the Files scope.
const (
	FilesOpen     Action = "files.open"
	FilesNew      Action = "files.new"
	FilesRename   Action = "files.rename"
	FilesDelete   Action = "files.delete"
	FilesUndo     Action = "files.undo"
	FilesFilter   Action = "files.filter"
	FilesIgnored  Action = "files.toggle_ignored"
	FilesHistory  Action = "files.history"
	FilesExpand   Action = "files.expand"
	FilesCollapse Action = "files.collapse"
	FilesPageDown Action = "files.page_down"
	FilesPageUp   Action = "files.page_up"
)

func filesSection() Section {
	return Section{Scope: Files, Title: "File tree", With: []Scope{List}, Bindings: []Binding{
		bind(FilesOpen, "enter space", "Open the file, or fold the folder", "open"),
		bind(FilesNew, "n", "Create a file, or a folder if the name ends in /", "new"),
		bind(FilesRename, "r m", "Rename or move", "rename"),
		bind(FilesDelete, "d delete", "Delete the file or folder", "delete"),
		bind(FilesUndo, "u", "Undo the last create, move or delete", "undo"),
		bind(FilesFilter, "/", "Filter the tree by name", "filter"),
		bind(FilesIgnored, "i .", "Show or hide ignored files", ""),
		bindYielding(FilesHistory, "I", "Show the history of the file or folder (git log)", ""),
		bind(FilesExpand, "l right", "Unfold the folder", ""),
		bind(FilesCollapse, "h left", "Fold the folder, or go to its parent", ""),
		bind(FilesPageDown, "pgdown", "Move a page down the tree", ""),
		bind(FilesPageUp, "pgup", "Move a page up the tree", ""),
	}}
}
