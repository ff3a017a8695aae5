package keymap

// Git keys work in the git pane.
const Git Scope = "git"

// The actions of the Git scope.
const (
	GitStage       Action = "git.stage"
	GitStageHunk   Action = "git.stage_hunk"
	GitDiscard     Action = "git.discard"
	GitCommit      Action = "git.commit"
	GitBranches    Action = "git.branches"
	GitLog         Action = "git.log"
	GitPush        Action = "git.push"
	GitStageAll    Action = "git.stage_all"
	GitDiscardHunk Action = "git.discard_hunk"
	GitUndo        Action = "git.undo"
	GitCommitLong  Action = "git.commit_in_editor"
	GitOpen        Action = "git.open"
)

func gitSection() Section {
	return Section{Scope: Git, Title: "Git", With: []Scope{List, Hunks, Diff}, Bindings: []Binding{
		bind(GitStage, "space", "Stage or unstage the file", "stage"),
		bind(GitStageHunk, "s", "Stage or unstage the hunk, or the selected lines", "hunk"),
		bind(GitStageAll, "a", "Stage everything, or unstage it if all is staged", "all"),
		bind(GitDiscard, "d", "Discard the file's unstaged changes", "discard"),
		bind(GitCommit, "c", "Commit what is staged", "commit"),
		bind(GitBranches, "b", "Switch to a branch, or create one", "branch"),
		bind(GitLog, "L", "Browse the commits", "log"),
		bind(GitPush, "P", "Push the branch", "push"),
		bind(GitDiscardHunk, "x", "Discard the hunk", ""),
		bind(GitUndo, "u", "Undo the last discard", ""),
		bind(GitCommitLong, "C", "Commit, writing the message in the editor", ""),
		bind(GitOpen, "enter", "Open the changed file at the hunk", ""),
	}}
}
