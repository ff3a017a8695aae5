package keymap

// The actions of the Log scope that change the repository.
const (
	LogReword     Action = "log.reword"
	LogFixup      Action = "log.fixup"
	LogRevert     Action = "log.revert"
	LogCherryPick Action = "log.cherry_pick"
	LogBranch     Action = "log.branch"
)

func commitBindings() []Binding {
	return []Binding{
		bindYielding(LogReword, "R", "Reword the commit's message", "reword"),
		bindYielding(LogFixup, "O", "Fixup: add what is staged to the commit", "fixup"),
		bindYielding(LogCherryPick, "c", "Cherry-pick the commit onto the current branch", "cherry-pick"),
		bindYielding(LogRevert, "r", "Revert the commit", "revert"),
		bindYielding(LogBranch, "b", "Create a branch at the commit", "branch"),
	}
}
