package keymap

// Finder keys work in a search of the codebase.
const Finder Scope = "finder"

// The actions of the Finder scope.
const (
	FinderRegex   Action = "finder.toggle_regex"
	FinderCase    Action = "finder.toggle_case"
	FinderField   Action = "finder.switch_field"
	FinderReplace Action = "finder.replace"
)

func finderSection() Section {
	return Section{Scope: Finder, Title: "Codebase search", Typing: true, With: []Scope{Picker}, Bindings: []Binding{
		bind(FinderRegex, "alt+r", "Treat the text as a regular expression", "regex"),
		bind(FinderCase, "alt+c", "Match case", "case"),
		bind(FinderField, "tab shift+tab", "Go to the next field: text, path or glob, replacement", "next field"),
		bind(FinderReplace, "ctrl+r", "Replace every match, as one card", "replace"),
	}}
}
