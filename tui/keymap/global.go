package keymap

// Global keys work in every pane, and are looked up first.
const Global Scope = "global"

// The actions of the Global scope.
const (
	FindFile          Action = "global.find_file"
	Search            Action = "global.search"
	Palette           Action = "global.palette"
	Help              Action = "global.help"
	FocusFiles        Action = "global.focus_files"
	FocusEditor       Action = "global.focus_editor"
	FocusGit          Action = "global.focus_git"
	FocusApprovals    Action = "global.focus_approvals"
	FocusChat         Action = "global.focus_chat"
	Review            Action = "global.review"
	ReviewTree        Action = "global.review_working_tree"
	ReviewRange       Action = "global.review_range"
	Mark              Action = "global.mark"
	ClearMark         Action = "global.clear_mark"
	ChooseMode        Action = "global.mode"
	ListTurns         Action = "global.turns"
	Outline           Action = "global.outline"
	ReplaceEverywhere Action = "global.replace"
	RunCommand        Action = "global.run_command"
	FocusHits         Action = "global.focus_hits"
	RunAgain          Action = "global.run_again"
	SendOutput        Action = "global.send_output"
	ListJobs          Action = "global.jobs"
	FocusRun          Action = "global.focus_run"
	NextHit           Action = "global.next_hit"
	PreviousHit       Action = "global.previous_hit"
	Reveal            Action = "global.reveal"
	Blame             Action = "global.blame"
	BlameCommit       Action = "global.blame_commit"
	FileHistory       Action = "global.file_history"
	LogOfAll          Action = "global.log_all_branches"
	Hover             Action = "global.hover"
	Definition        Action = "global.definition"
	References        Action = "global.references"
	Problems          Action = "global.problems"
	RenameSymbol      Action = "global.rename_symbol"
	CodeActions       Action = "global.code_actions"
	Format            Action = "global.format"
	LanguageServers   Action = "global.language_servers"
	History           Action = "global.history"
	ListSandboxes     Action = "global.sandboxes"
	Access            Action = "global.access"
	SwitchWorkspace   Action = "global.switch_workspace"
	ZoomPane          Action = "global.zoom_pane"
	HidePane          Action = "global.hide_pane"
	GrowPane          Action = "global.grow_pane"
	ShrinkPane        Action = "global.shrink_pane"
	ToggleTheme       Action = "global.toggle_theme"
	Suspend           Action = "global.suspend"
	Quit              Action = "global.quit"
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
		bindYielding(FocusRun, "alt+7 f11", "Focus the run pane", ""),
		bindYielding(Review, "f10 alt+v", "Review the last turn, or else the working tree", "review"),
		bind(ReviewTree, "", "Review the working tree since the mark or HEAD", ""),
		bind(ReviewRange, "", "Review a git range or a commit", ""),
		bind(ChooseMode, "", "Choose the mode of agents, connected ones included", ""),
		bind(ListTurns, "", "Review or rewind a turn of any agent", ""),
		bind(Mark, "", "Mark the working tree, to review from here on", ""),
		bind(ClearMark, "", "Clear the mark", ""),
		bind(Outline, "alt+t", "Go to a definition in this file", ""),
		bind(ReplaceEverywhere, "alt+h", "Replace across the project, as one card", ""),
		bind(RunCommand, "alt+!", "Run a command, such as the tests", "run"),
		bindYielding(RunAgain, "alt+; ctrl+f5", "Save, and run the last command again", "again"),
		bindYielding(SendOutput, "alt+y", "Send the command and its output to the agent", "to agent"),
		bindYielding(ListJobs, "alt+8", "List the jobs: commands that run or have ended", "jobs"),
		bindYielding(FocusHits, "alt+9", "Keep the list of hits open, and focus it", ""),
		bind(NextHit, "f9", "Go to the next search hit, or place in output", ""),
		bind(PreviousHit, "shift+f9", "Go to the previous search hit, or place in output", ""),
		bind(Reveal, "alt+e", "Reveal the open file in the tree", ""),
		bind(Blame, "alt+g", "Show or hide git blame", ""),
		bindYielding(BlameCommit, "shift+f8", "Open the commit that last changed this line (git blame)", ""),
		bindYielding(FileHistory, "shift+f4", "Show the history of this file (git log --follow)", ""),
		bind(LogOfAll, "", "Browse the commits of all branches (git log --all --graph)", ""),
		bind(Hover, "alt+i", "Show what the name at the cursor is", ""),
		bind(Definition, "f12 alt+j", "Go to the definition", ""),
		bind(References, "alt+u shift+f12", "List the uses of the name at the cursor", ""),
		bind(Problems, "f8", "List the problems of the open files, and the places in output", ""),
		bind(RenameSymbol, "alt+m", "Rename the name at the cursor, as one card", ""),
		bindYielding(CodeActions, "alt+q", "Fix or refactor the code at the cursor, as one card", ""),
		bind(Format, "alt+l", "Format the file", ""),
		bind(LanguageServers, "", "Turn language servers on or off", ""),
		bind(History, "f7 alt+6", "Show the history of cards and checkpoints", "history"),
		bindYielding(ListSandboxes, "shift+f2", "List the sandboxes, to try, go on with or remove one", "sandboxes"),
		bind(Access, "", "Show access: grants, extra roots and always-allow rules", ""),
		bind(SwitchWorkspace, "", "Switch workspace", ""),
		bind(ZoomPane, "alt+z", "Zoom the focused pane, or restore it", ""),
		bind(HidePane, "alt+x", "Hide the focused pane", ""),
		bind(GrowPane, "alt+=", "Make the focused pane larger", ""),
		bind(ShrinkPane, "alt+-", "Make the focused pane smaller", ""),
		bind(ToggleTheme, "", "Switch between the dark and light themes", ""),
		bind(Suspend, "", "Suspend to the shell", ""),
		bind(Quit, "ctrl+q", "Quit", ""),
	}}
}
