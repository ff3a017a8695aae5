package keymap

// List keys move through the rows of any pane that is not typed in.
const List Scope = "list"

// The actions of the List scope.
const (
	ListDown   Action = "list.down"
	ListUp     Action = "list.up"
	ListTop    Action = "list.top"
	ListBottom Action = "list.bottom"
	ListBack   Action = "list.back"
	ListClose  Action = "list.close"
)

func listSection() Section {
	return Section{Scope: List, Title: "Lists", Bindings: []Binding{
		bind(ListDown, "j down", "Move down", ""),
		bind(ListUp, "k up", "Move up", ""),
		bind(ListTop, "g home", "Move to the first row", ""),
		bind(ListBottom, "G end", "Move to the last row", ""),
		bind(ListBack, "esc", "Go back", ""),
		bindYielding(ListClose, "q", "Close a review, or a list that lies over the panes", ""),
	}}
}
