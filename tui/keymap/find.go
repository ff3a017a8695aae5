package keymap

// Find keys work while the editor's find bar is open.
const Find Scope = "find"

// The actions of the Find scope.
const (
	FindConfirm    Action = "find.confirm"
	FindDown       Action = "find.next"
	FindUp         Action = "find.previous"
	FindSwitch     Action = "find.switch_field"
	FindReplaceAll Action = "find.replace_all"
	FindRegex      Action = "find.toggle_regex"
	FindCase       Action = "find.toggle_case"
	FindWord       Action = "find.toggle_word"
	FindClose      Action = "find.close"
)

func findSection() Section {
	return Section{Scope: Find, Title: "Find and replace", Typing: true, Bindings: []Binding{
		bind(FindConfirm, "enter", "Go to the next match, or replace this one", "next"),
		bind(FindDown, "down ctrl+n ctrl+f", "Go to the next match", ""),
		bind(FindUp, "up shift+enter", "Go to the previous match", "previous"),
		bind(FindSwitch, "tab shift+tab ctrl+r", "Switch between the text to find and its replacement", "replace"),
		bind(FindReplaceAll, "alt+a", "Replace every match", "replace all"),
		bind(FindRegex, "alt+r", "Treat the text as a regular expression", "regex"),
		bind(FindCase, "alt+c", "Match case", "case"),
		bindYielding(FindWord, "alt+w", "Match whole words", "word"),
		bind(FindClose, "esc", "Close the find bar", "close"),
	}}
}
