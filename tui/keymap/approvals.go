package keymap

// Approvals keys decide cards.
const Approvals Scope = "approvals"

// The actions of the Approvals scope.
const (
	Accept            Action = "approvals.accept"
	ToggleHunk        Action = "approvals.toggle_hunk"
	EditCard          Action = "approvals.edit"
	Reject            Action = "approvals.reject"
	UndoCard          Action = "approvals.undo"
	ToggleFile        Action = "approvals.toggle_file"
	DropEdit          Action = "approvals.drop_edit"
	NextCard          Action = "approvals.next_card"
	PreviousCard      Action = "approvals.previous_card"
	AlwaysAllow       Action = "approvals.always_allow"
	ToggleConfinement Action = "approvals.toggle_confinement"
	CancelCommand     Action = "approvals.cancel"
	ReviewCard        Action = "approvals.review"
	DismissCard       Action = "approvals.dismiss"
	RunInSandbox      Action = "approvals.run_in_sandbox"
	ShellInSandbox    Action = "approvals.shell_in_sandbox"
	OpenHunk          Action = "approvals.open"
)

func approvalsSection() Section {
	return Section{Scope: Approvals, Title: "Approvals", With: []Scope{List, Hunks, Diff}, Bindings: []Binding{
		bind(Accept, "a", "Accept the chosen hunks, or run the command", "accept"),
		bind(ToggleHunk, "space", "Take or leave out the hunk, or the selected lines", "hunk"),
		bind(EditCard, "e", "Edit the proposed text before accepting", "edit"),
		bind(Reject, "r", "Reject the card, with a note", "reject"),
		bind(UndoCard, "u", "Undo the latest card", "undo"),
		bind(ToggleFile, "f", "Take or leave out the whole file", "file"),
		bind(DropEdit, "E", "Drop your edit of the proposed text", ""),
		bind(NextCard, "tab n", "Go to the next card", "next card"),
		bind(PreviousCard, "shift+tab p", "Go to the previous card", ""),
		bind(AlwaysAllow, "A", "Run the command, and always allow it", "always allow"),
		bind(ToggleConfinement, "!", "Lift the command's confinement, or put it back", "unconfine"),
		bindYielding(CancelCommand, "c ctrl+c", "Cancel the running command", "cancel"),
		bind(ReviewCard, "R", "Restore hunks of what the command changed", "restore"),
		bind(DismissCard, "x", "Dismiss the finished command", "dismiss"),
		bindYielding(RunInSandbox, "$", "Run a command in the card's sandbox", "try"),
		bindYielding(ShellInSandbox, "X", "Open a shell in the card's sandbox", "shell"),
		bind(OpenHunk, "enter", "Open the file at the hunk", ""),
	}}
}
