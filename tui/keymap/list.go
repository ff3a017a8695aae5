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
)

func listSection() Section {
	return Section{Scope: List, Title: "Lists", Bindings: []Binding{
		bind(ListDown, "j down", "Move down", ""),
		bind(ListUp, "k up", "Move up", ""),
		bind(ListTop, "g home", "Move to the first row", ""),
		bind(ListBottom, "G end", "Move to the last row", ""),
		bind(ListBack, "esc", "Go back", ""),
	}}
}

// Picker keys work wherever a line of text is asked for, with or without a list below it.
const Picker Scope = "picker"

// The actions of the Picker scope.
const (
	PickerConfirm  Action = "picker.confirm"
	PickerDown     Action = "picker.down"
	PickerUp       Action = "picker.up"
	PickerPageDown Action = "picker.page_down"
	PickerPageUp   Action = "picker.page_up"
	PickerClose    Action = "picker.close"
)

func pickerSection() Section {
	return Section{Scope: Picker, Title: "Prompts and pickers", Typing: true, Bindings: []Binding{
		bind(PickerConfirm, "enter", "Take the selected row, or the text", "confirm"),
		bind(PickerDown, "down ctrl+n", "Select the next row", ""),
		bind(PickerUp, "up", "Select the previous row", ""),
		bind(PickerPageDown, "pgdown", "Move a page down", ""),
		bind(PickerPageUp, "pgup", "Move a page up", ""),
		bind(PickerClose, "esc ctrl+c", "Close", "close"),
	}}
}
