package keymap

// Finder keys work in a search of the codebase.
const Finder Scope = "finder"

// The actions of the Finder scope.
const (
	FinderRegex   Action = "finder.toggle_regex"
	FinderCase    Action = "finder.toggle_case"
	FinderWord    Action = "finder.toggle_word"
	FinderField   Action = "finder.switch_field"
	FinderReplace Action = "finder.replace"
)

func finderSection() Section {
	return Section{Scope: Finder, Title: "Codebase search", Typing: true, With: []Scope{Picker}, Bindings: []Binding{
		bind(FinderRegex, "alt+r", "Treat the text as a regular expression", "regex"),
		bind(FinderCase, "alt+c", "Match case", "case"),
		bindYielding(FinderWord, "alt+w", "Match whole words", "word"),
		bind(FinderField, "tab shift+tab", "Go to the next field: text, path or glob, replacement", "next field"),
		bind(FinderReplace, "ctrl+r", "Replace every match, as one card", "replace"),
	}}
}

// Hits keys work in the pane that lists the hits of the last search.
const Hits Scope = "hits"

// The actions of the Hits scope.
const (
	HitsOpen         Action = "hits.open"
	HitsShow         Action = "hits.show"
	HitsRemove       Action = "hits.remove"
	HitsNextFile     Action = "hits.next_file"
	HitsPreviousFile Action = "hits.previous_file"
	HitsPageDown     Action = "hits.page_down"
	HitsPageUp       Action = "hits.page_up"
)

func hitsSection() Section {
	return Section{Scope: Hits, Title: "List of hits", With: []Scope{List}, Bindings: []Binding{
		bindYielding(HitsOpen, "enter", "Go to the hit in the editor", "open"),
		bindYielding(HitsShow, "space", "Show the hit in the editor, and stay in the list", "show"),
		bindYielding(HitsRemove, "d delete", "Take the hit off the list", "remove"),
		bindYielding(HitsNextFile, "] right", "Select the first hit of the next file", "next file"),
		bindYielding(HitsPreviousFile, "[ left", "Select the first hit of the previous file", ""),
		bindYielding(HitsPageDown, "pgdown", "Move a page down", ""),
		bindYielding(HitsPageUp, "pgup", "Move a page up", ""),
	}}
}
