package keymap

// Global keys work in every pane, and are looked up first.
const Global Scope = "global"

// The actions of the Global scope.
const (
	FindFile       Action = "global.find_file"
	Search         Action = "global.search"
	Palette        Action = "global.palette"
	Help           Action = "global.help"
	FocusFiles     Action = "global.focus_files"
	FocusEditor    Action = "global.focus_editor"
	FocusGit       Action = "global.focus_git"
	FocusApprovals Action = "global.focus_approvals"
	FocusChat      Action = "global.focus_chat"
	ZoomPane       Action = "global.zoom_pane"
	HidePane       Action = "global.hide_pane"
	GrowPane       Action = "global.grow_pane"
	ShrinkPane     Action = "global.shrink_pane"
	ToggleTheme    Action = "global.toggle_theme"
	Suspend        Action = "global.suspend"
	Quit           Action = "global.quit"
)

func globalSection() Section {
	return Section{Scope: Global, Title: "Everywhere", Typing: true, Bindings: []Binding{
		bind(FindFile, "ctrl+p", "Find a file", "files"),
		bind(Search, "ctrl+t", "Search the codebase", "search"),
		bind(Palette, "ctrl+k", "Open the command palette", "commands"),
		bind(Help, "f1", "Show help", "help"),
		bind(FocusFiles, "f2 alt+1", "Focus the file tree", ""),
		bind(FocusEditor, "f3 alt+2", "Focus the editor", ""),
		bind(FocusGit, "f4 alt+3", "Focus the git pane", ""),
		bind(FocusApprovals, "f5 alt+4", "Focus the approvals", ""),
		bind(FocusChat, "f6 alt+5", "Focus the chat", ""),
		bind(ZoomPane, "alt+z", "Zoom the focused pane, or restore it", ""),
		bind(HidePane, "alt+x", "Hide the focused pane", ""),
		bind(GrowPane, "alt+=", "Make the focused pane larger", ""),
		bind(ShrinkPane, "alt+-", "Make the focused pane smaller", ""),
		bind(ToggleTheme, "", "Switch between the dark and light themes", ""),
		bind(Suspend, "", "Suspend to the shell", ""),
		bind(Quit, "ctrl+q", "Quit", ""),
	}}
}
