package keymap

// Diff keys work on a diff or preview, from the pane that shows it. That
// pane's section should list Diff in With.
const Diff Scope = "diff"

// The actions of the Diff scope.
const (
	DiffDown     Action = "diff.down"
	DiffUp       Action = "diff.up"
	DiffPageDown Action = "diff.page_down"
	DiffPageUp   Action = "diff.page_up"
	DiffTop      Action = "diff.top"
	DiffBottom   Action = "diff.bottom"
	DiffSplit    Action = "diff.toggle_split"
)

func diffSection() Section {
	return Section{Scope: Diff, Title: "Diffs", Bindings: []Binding{
		bind(DiffDown, "J shift+down", "Scroll the diff down", ""),
		bind(DiffUp, "K shift+up", "Scroll the diff up", ""),
		bind(DiffPageDown, "pgdown ctrl+d", "Scroll the diff a page down", "scroll"),
		bind(DiffPageUp, "pgup ctrl+u", "Scroll the diff a page up", ""),
		bind(DiffTop, "ctrl+home <", "Scroll to the top of the diff", ""),
		bind(DiffBottom, "ctrl+end >", "Scroll to the end of the diff", ""),
		bind(DiffSplit, "v", "Show the diff side by side, or inline", ""),
	}}
}
