package keymap

// Picker keys work wherever a line of text is asked for, with or without a list below it.
const Picker Scope = "picker"

// The actions of the Picker scope.
const (
	PickerConfirm  Action = "picker.confirm"
	PickerDown     Action = "picker.down"
	PickerUp       Action = "picker.up"
	PickerPageDown Action = "picker.page_down"
	PickerPageUp   Action = "picker.page_up"
	PickerEditor   Action = "picker.editor"
	PickerClose    Action = "picker.close"
)

func pickerSection() Section {
	return Section{Scope: Picker, Title: "Prompts and pickers", Typing: true, Bindings: []Binding{
		bind(PickerConfirm, "enter", "Take the selected row, or the text", "confirm"),
		bind(PickerDown, "down ctrl+n", "Select the next row", ""),
		bind(PickerUp, "up", "Select the previous row", ""),
		bind(PickerPageDown, "pgdown", "Move a page down", ""),
		bind(PickerPageUp, "pgup", "Move a page up", ""),
		bindYielding(PickerEditor, "ctrl+j", "Write the commit message in the editor", ""),
		bind(PickerClose, "esc ctrl+c", "Close", "close"),
	}}
}
