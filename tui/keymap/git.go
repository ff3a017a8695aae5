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

	GitDraftMessage Action = "git.draft_message"
	GitAmend        Action = "git.amend"
	GitReword       Action = "git.reword"
	GitFixup        Action = "git.fixup"
	GitUndoCommit   Action = "git.undo_commit"
	GitRevert       Action = "git.revert"
	GitCherryPick   Action = "git.cherry_pick"
	GitStash        Action = "git.stash"
	GitStashes      Action = "git.stash_list"
	GitFetch        Action = "git.fetch"
	GitPull         Action = "git.pull"
	GitForcePush    Action = "git.force_push"
	GitJoin         Action = "git.merge_or_rebase"
	GitMerge        Action = "git.merge"
	GitRebase       Action = "git.rebase"
	GitContinue     Action = "git.continue"
	GitSkip         Action = "git.skip"
	GitAbort        Action = "git.abort"
	GitStop         Action = "git.stop"
)

func gitSection() Section {
	return Section{Scope: Git, Title: "Git", With: []Scope{List, Hunks, Diff}, Bindings: []Binding{
		bind(GitStage, "space", "Stage or unstage the file", "stage"),
		bind(GitStageHunk, "s", "Stage or unstage the hunk, or the selected lines", "hunk"),
		bind(GitStageAll, "a", "Stage everything, or unstage it if all is staged", "all"),
		bind(GitDiscard, "d", "Discard the file's changes, or take a conflict's side", "discard"),
		bind(GitCommit, "c", "Commit what is staged", "commit"),
		bind(GitBranches, "b", "Switch to a branch (checkout), create one or delete one", "branch"),
		bind(GitLog, "L", "Browse the commits", "log"),
		bind(GitPush, "P", "Push the branch", "push"),
		bind(GitDiscardHunk, "x", "Discard the hunk", ""),
		bind(GitUndo, "u", "Undo the last discard or git action", ""),
		bind(GitCommitLong, "C", "Commit, writing the message in the editor", ""),
		bind(GitOpen, "enter", "Open the changed file at the hunk", ""),
		bindYielding(GitDraftMessage, "i", "Have the agent draft the commit message", ""),
		bindYielding(GitAmend, "A", "Amend the last commit", "amend"),
		bindYielding(GitReword, "R", "Reword a commit's message", ""),
		bindYielding(GitFixup, "O", "Fixup: add what is staged to an older commit", ""),
		bindYielding(GitUndoCommit, "U", "Undo the last commit (reset --soft)", ""),
		bind(GitRevert, "", "Revert a commit", ""),
		bind(GitCherryPick, "", "Cherry-pick a commit of another branch", ""),
		bindYielding(GitStash, "W", "Stash the changes (stash push)", "stash"),
		bindYielding(GitStashes, "H", "Stash list: show, apply, pop or drop one", ""),
		bindYielding(GitFetch, "f", "Fetch", "fetch"),
		bindYielding(GitPull, "p", "Pull", "pull"),
		bind(GitForcePush, "", "Force the push (push --force-with-lease)", ""),
		bindYielding(GitJoin, "B", "Merge or rebase, or go on with one that has stopped", "merge"),
		bind(GitMerge, "", "Merge a branch into this one", ""),
		bind(GitRebase, "", "Rebase onto a branch", ""),
		bind(GitContinue, "", "Continue the merge, rebase, cherry-pick or revert", ""),
		bind(GitSkip, "", "Skip the commit at which git has stopped", ""),
		bind(GitAbort, "", "Abort the merge, rebase, cherry-pick or revert", ""),
		bindYielding(GitStop, "ctrl+c", "Stop the git action that is running", ""),
	}}
}
