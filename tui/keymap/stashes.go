package keymap

// Stashes keys work in the list of stashes.
const Stashes Scope = "stash"

// The actions of the Stashes scope.
const (
	StashPop   Action = "stash.pop"
	StashApply Action = "stash.apply"
	StashDrop  Action = "stash.drop"
	StashUndo  Action = "stash.undo"
)

func stashesSection() Section {
	return Section{Scope: Stashes, Title: "Stashes", With: []Scope{List, Hunks, Diff}, Bindings: []Binding{
		bindYielding(StashPop, "U", "Unstash: apply it and drop it (git stash pop)", "pop"),
		bindYielding(StashApply, "a", "Apply the stash and keep it (git stash apply)", "apply"),
		bindYielding(StashDrop, "d", "Drop the stash (git stash drop)", "drop"),
		bindYielding(StashUndo, "u", "Undo the last git action", "undo"),
	}}
}
