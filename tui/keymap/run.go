package keymap

// Run keys work in the run pane while its output is being read, and Terminal keys while its command takes the keys.
const (
	Run      Scope = "run"
	Terminal Scope = "terminal"
)

// The actions of the Run and Terminal scopes.
const (
	RunOpen          Action = "run.open"
	RunNextPlace     Action = "run.next_place"
	RunPreviousPlace Action = "run.previous_place"
	RunPageUp        Action = "run.page_up"
	RunPageDown      Action = "run.page_down"
	RunRestart       Action = "run.restart"
	RunStop          Action = "run.stop"
	RunCopy          Action = "run.copy"
	RunUndo          Action = "run.undo"

	TerminalPageUp Action = "terminal.page_up"
	TerminalRead   Action = "terminal.read"
)

func runSection() Section {
	return Section{Scope: Run, Title: "Run pane", With: []Scope{List}, Bindings: []Binding{
		bindYielding(RunOpen, "enter", "Open the place on the selected line, or the next one", "open"),
		bindYielding(RunNextPlace, "n tab", "Select the next place", "next place"),
		bindYielding(RunPreviousPlace, "N shift+tab", "Select the previous place", ""),
		bindYielding(RunPageUp, "pgup", "Scroll a page up", ""),
		bindYielding(RunPageDown, "pgdown", "Scroll a page down", ""),
		bindYielding(RunRestart, ";", "Save, and run this command again", "again"),
		bindYielding(RunStop, "ctrl+c", "Stop the command", "stop"),
		bindYielding(RunCopy, "ctrl+y", "Copy the output", ""),
		bindYielding(RunUndo, "u", "Undo what the command changed", "undo"),
	}}
}

func terminalSection() Section {
	return Section{Scope: Terminal, Title: "Run pane, while a command takes the keys", Typing: true, Bindings: []Binding{
		bindYielding(TerminalPageUp, "pgup", "Scroll a page up, and read the output", "scroll"),
		bindYielding(TerminalRead, "alt+up", "Read the output, from its last line", "read"),
	}}
}
