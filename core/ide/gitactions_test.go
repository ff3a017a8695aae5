//go:build unix

package ide_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"kazma/core/gitaction"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
	"kazma/gitread/waittest"
)

// project makes a clone on the branch topic. Both topic and main have a commit of their own that changes
// a.txt, the branch side changes only side.txt, and the remote's topic is one commit behind.
func project(t *testing.T, program string, initOptions ...string) gittest.Dir {
	d := gittest.Folder(t, program)
	d.Env = append(d.Env, "GIT_AUTHOR_DATE=2024-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2024-01-01T00:00:00Z")
	d.Git("init", "-q", "--bare", "--template=", "origin")
	repo := d.Sub("repo")
	repo.Git(append([]string{"init", "-q", "--template="}, initOptions...)...)
	repo.Commit("first", "a.txt", "1\n", "b c.txt", "b\r\n")
	repo.Git("remote", "add", "origin", "../origin")
	repo.Git("switch", "-qc", "side")
	repo.Commit("side", "side.txt", "side\n")
	repo.Git("switch", "-q", "main")
	repo.Commit("theirs", "a.txt", "main\n")
	repo.Git("switch", "-qc", "topic", "main~")
	repo.Commit("wip", "one.txt", "one\n")
	repo.Git("push", "-qu", "origin", "main", "side", "topic")
	repo.Write("a.txt", "topic\n")
	repo.Git("commit", "-qam", "wip", "--author=Other <other@example.com>")
	return repo
}

// sh runs shell commands with plain git, and ignores how they end.
func sh(repo gittest.Dir, script string) {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = repo.Path
	cmd.Env = append(repo.Env, "GIT_EDITOR=:", "GIT_SEQUENCE_EDITOR=:")
	_ = cmd.Run()
}

// localState describes all of a repository that an undo brings back.
func localState(repo gittest.Dir) string {
	head, _ := repo.Command("rev-parse", "--symbolic-full-name", "HEAD", "HEAD").Output()
	status := repo.Git("-c", "advice.statusHints=false", "status", "--no-ahead-behind", "--untracked-files=all")
	status = regexp.MustCompile(`(?m)^Your branch.*\n`).ReplaceAllString(status, "")
	return fmt.Sprint(string(head), repo.Git("for-each-ref", "refs/heads"), repo.Git("stash", "list", "--format=%H %s"),
		repo.Git("ls-files", "--stage"), strings.Join(strings.Fields(status), " "), "\n", idetest.Tree(repo.T, repo.Path))
}

func wholeState(repo gittest.Dir) string {
	return localState(repo) + repo.Git("for-each-ref", "refs/remotes") + repo.Git("-C", "../origin", "for-each-ref") + repo.Git("config", "--local", "--list")
}

// runAction runs a git action as the screen does, and waits for it.
func runAction(b *idetest.Fixture, action gitaction.Action) ide.Result {
	job, result := b.W.Git.Start(b.Ctx, action, ide.JobOptions{Width: 100, Height: 24})
	if job == nil {
		return result
	}
	return job.Result()
}

type story struct {
	name, before, git string
	// action gets the ids of revisions from id.
	action func(id func(rev string) string) gitaction.Action
	// refusal is a part of the error, if git stops.
	refusal string
	// remoteOnly says that the action changes nothing that an undo takes back.
	remoteOnly bool
}

func always(action gitaction.Action) func(func(string) string) gitaction.Action {
	return func(func(string) string) gitaction.Action { return action }
}

func stories() []story {
	const (
		staged   = "echo 2 >> one.txt; git add one.txt; echo dirty >> 'b c.txt'; "
		stashed  = "echo 2 >> one.txt; git stash; echo 3 >> a.txt; echo new > new.txt; git stash -u; "
		behind   = "git push -q origin side:refs/heads/topic -f; git update-ref refs/remotes/origin/topic topic~; "
		resolved = "; echo both > a.txt; git add a.txt"
	)
	type id = func(string) string
	return []story{
		{name: "commit", before: staged, git: "git commit -m '#1 Tax' -m 'é'", action: always(gitaction.Commit{Message: "#1 Tax\n\né"})},
		{name: "amend", before: staged, git: "git commit --amend -m new",
			action: func(id id) gitaction.Action { return gitaction.Amend{Head: id("HEAD"), Message: "new"} }},
		{name: "reword the last commit", before: staged, git: "git commit --amend --only -m new", action: always(gitaction.Reword{Commit: "HEAD", Message: "new"})},
		{name: "reword an older commit", before: "echo dirty >> a.txt", action: always(gitaction.Reword{Commit: "HEAD~", Message: "#2 new\n\nbody"}),
			git: "git stash; t=$(git rev-parse HEAD); git reset --hard HEAD~; git commit --amend -m '#2 new' -m body; git cherry-pick $t; git stash pop"},
		{name: "reword the first commit", action: always(gitaction.Reword{Commit: "HEAD~2", Message: "root"}),
			git: "t=$(git rev-parse HEAD); git reset --hard HEAD~2; git commit --amend -m root; git cherry-pick $t~ $t"},
		{name: "fixup under a commit with the same subject", before: staged, action: always(gitaction.Fixup{Commit: "HEAD~"}),
			git: "git commit --fixup HEAD~; git rebase -i --autosquash --autostash HEAD~3"},
		{name: "fixup below a merge", before: "git merge side; " + staged, action: always(gitaction.Fixup{Commit: "HEAD~2"}),
			git: "git commit --fixup HEAD~2; git rebase -i -r --autosquash --autostash HEAD~4"},
		{name: "fixup the last commit", before: staged, git: "git commit --amend --no-edit", action: always(gitaction.Fixup{Commit: "HEAD"})},
		{name: "undo the last commit", before: staged, git: "git reset --soft HEAD~",
			action: func(id id) gitaction.Action { return gitaction.UndoCommit{Head: id("HEAD")} }},
		{name: "undo the first commit", before: "git reset --hard HEAD~2", git: "git update-ref -d HEAD",
			action: func(id id) gitaction.Action { return gitaction.UndoCommit{Head: id("HEAD")} }},
		{name: "revert", git: "git revert HEAD~", action: always(gitaction.Revert{Commits: []string{"HEAD~"}})},
		{name: "revert a merge", before: "git merge side", git: "git revert -m1 HEAD", action: always(gitaction.Revert{Commits: []string{"HEAD"}})},
		{name: "cherry-pick", git: "git cherry-pick side", action: always(gitaction.CherryPick{Commits: []string{"side"}})},
		{name: "cherry-pick two", before: "git switch side", git: "git cherry-pick topic~ topic", action: always(gitaction.CherryPick{Commits: []string{"topic", "topic~"}})},
		{name: "revert two", git: "git revert HEAD HEAD~", action: always(gitaction.Revert{Commits: []string{"HEAD", "HEAD~"}})},
		{name: "cherry-pick a conflict", git: "git cherry-pick main", action: always(gitaction.CherryPick{Commits: []string{"main"}}), refusal: "Merge conflict in a.txt; could not apply"},
		{name: "continue a cherry-pick", before: "git cherry-pick main side" + resolved, git: "git cherry-pick --continue", action: always(gitaction.Continue{})},
		{name: "stash", before: staged + "echo new > new.txt", git: "git stash push -m -x", action: always(gitaction.StashPush{Message: "-x"})},
		{name: "stash untracked", before: "echo new > new.txt", git: "git stash -u", action: always(gitaction.StashPush{Untracked: true})},
		{name: "stash apply", before: stashed, git: "git stash apply 1",
			action: func(id id) gitaction.Action { return gitaction.StashApply{ID: id("stash@{1}")} }},
		{name: "stash pop", before: stashed, git: "git stash pop",
			action: func(id id) gitaction.Action { return gitaction.StashApply{ID: id("stash"), Pop: true} }},
		{name: "stash drop", before: stashed, git: "git stash drop",
			action: func(id id) gitaction.Action { return gitaction.StashDrop{ID: id("stash")} }},
		{name: "blocked switch", before: "echo 2 >> a.txt", action: always(gitaction.Switch{Branch: "main"}), refusal: "a.txt. Commit or stash", remoteOnly: true},
		{name: "stash and switch", before: "echo 2 >> a.txt", git: "git stash -m 'before the switch to main'; git switch main",
			action: always(gitaction.Switch{Branch: "main", Stash: true})},
		{name: "switch and bring changes", before: "git switch main; seq 9 > a.txt; git commit -am 9; git switch -c long; seq 10 > a.txt; git commit -am 10; seq 0 10 > a.txt",
			git: "git stash; git switch main; git stash pop", action: always(gitaction.Switch{Branch: "main", Stash: true, Bring: true})},
		{name: "delete an unmerged branch", git: "git branch -D side", action: always(gitaction.DeleteBranch{Branch: "side", Force: true})},
		{name: "fetch", before: behind, git: "git fetch", action: always(gitaction.Fetch{}), remoteOnly: true},
		{name: "pull by merge", before: behind + "git config pull.rebase false", git: "git pull", action: always(gitaction.Pull{})},
		{name: "pull by rebase", before: behind + "git config pull.rebase true", git: "git pull", action: always(gitaction.Pull{})},
		{name: "pull with no setting", before: behind, git: "git fetch", action: always(gitaction.Pull{}), refusal: "Merge the upstream branch, or rebase", remoteOnly: true},
		{name: "pull as chosen", before: behind, git: "git pull --no-rebase", action: always(gitaction.Pull{Reconcile: gitaction.ByMerge})},
		{name: "push a new branch", before: "git switch -c new", git: "git push -u origin new", action: always(gitaction.Push{}), remoteOnly: true},
		{name: "rejected push", before: behind, action: always(gitaction.Push{}), refusal: "Pull, then push again", remoteOnly: true},
		{name: "forced push", before: behind + "git fetch", git: "git push --force-with-lease", action: always(gitaction.Push{Force: true}), remoteOnly: true},
		{name: "forced push after a fetch that the user has not seen", before: behind + "git fetch", refusal: "changed since you last fetched", remoteOnly: true,
			action: func(id id) gitaction.Action { return gitaction.Push{Force: true, Lease: id("topic~")} }},
		{name: "merge", git: "git merge side", action: always(gitaction.Merge{Branch: "side"})},
		{name: "merge a conflict", git: "git merge main", action: always(gitaction.Merge{Branch: "main"}), refusal: "git merge stopped: CONFLICT"},
		{name: "finish a merge", before: "git merge main" + resolved, git: "git merge --continue", action: always(gitaction.Continue{})},
		{name: "finish a merge that took our side", before: "git merge main; git checkout --ours a.txt; git add a.txt", git: "git commit -m ours",
			action: always(gitaction.Continue{Message: "ours"})},
		{name: "abort a merge", before: "git merge main; echo half > a.txt", git: "git merge --abort", action: always(gitaction.Abort{})},
		{name: "take their side", before: "git merge main", git: "git checkout --theirs a.txt; git add a.txt", action: always(gitaction.TakeSide{Path: "a.txt", Theirs: true})},
		{name: "take a deletion", before: "git rm a.txt; git commit -m gone; git merge main", git: "git rm a.txt", action: always(gitaction.TakeSide{Path: "a.txt"})},
		{name: "take their deletion", before: "git rm a.txt; git commit -m gone; git switch main; git merge topic", git: "git rm a.txt",
			action: always(gitaction.TakeSide{Path: "a.txt", Theirs: true})},
		{name: "rebase", before: "echo dirty >> one.txt", git: "git rebase --autostash side", action: always(gitaction.Rebase{Onto: "side"})},
		{name: "rebase into a conflict", git: "git rebase main", action: always(gitaction.Rebase{Onto: "main"}), refusal: "Resolve the conflicts"},
		{name: "continue a rebase", before: "git rebase main" + resolved, git: "git rebase --continue", action: always(gitaction.Continue{})},
		{name: "continue a rebase with another message", before: "git rebase main" + resolved, git: "git rebase --continue; git commit --amend -m other",
			action: always(gitaction.Continue{Message: "other"})},
		{name: "continue a rebase whose commit is now empty", before: "git rebase main; git checkout --ours a.txt; git add a.txt", git: "git rebase --continue",
			action: always(gitaction.Continue{})},
		{name: "skip", before: "git rebase main", git: "git rebase --skip", action: always(gitaction.Skip{})},
		{name: "abort a rebase", before: "git rebase main" + resolved, git: "git rebase --abort", action: always(gitaction.Abort{})},
	}
}

// testGitActionsBesideGit also runs under the interop tag, with a current git.
func testGitActionsBesideGit(t *testing.T, program string, initOptions ...string) {
	for _, s := range stories() {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			theirs, ours := project(t, program, initOptions...), project(t, program, initOptions...)
			sh(theirs, s.before)
			sh(theirs, s.git)
			sh(ours, s.before)
			before := localState(ours)
			b := idetest.In(ours)
			result := runAction(b, s.action(func(rev string) string { return strings.TrimSpace(ours.Git("rev-parse", rev)) }))
			if (result.Status == ide.OK) != (s.refusal == "") || !strings.Contains(result.Error, s.refusal) || strings.Contains(result.Error, "exit status") {
				t.Fatalf("got %+v, want the error %q", result, s.refusal)
			}
			if got, want := wholeState(ours), wholeState(theirs); got != want {
				t.Fatalf("Kazma left\n%s\ngit left\n%s", got, want)
			}
			if result.Undoable() == s.remoteOnly {
				t.Fatalf("Undoable is %t for %+v", result.Undoable(), result)
			}
			if s.remoteOnly {
				return
			}
			after := localState(ours)
			b.Is(b.W.Checkpoints.Undo(b.Ctx, result.Card), ide.OK)
			if got := localState(ours); got != before {
				t.Fatalf("the undo left\n%s\nwant\n%s", got, before)
			}
			b.Is(b.W.Checkpoints.Undo(b.Ctx, b.Show(result.Card).UndoneBy), ide.OK)
			if got := localState(ours); got != after {
				t.Fatalf("undoing the undo left\n%s\nwant\n%s", got, after)
			}
		})
	}
}

func TestGitActionsDoWhatGitDoesAndCanBeUndone(t *testing.T) { testGitActionsBesideGit(t, "") }

func TestRewritingWhatIsPushedIsWarnedAbout(t *testing.T) {
	b := idetest.In(project(t, ""))
	sh(b.Dir, "echo 2 >> one.txt; git add one.txt")
	head := strings.TrimSpace(b.Git("rev-parse", "HEAD"))
	for _, c := range []struct {
		action gitaction.Action
		want   string
	}{
		{gitaction.Amend{Head: head, Message: "x"}, ""},
		{gitaction.UndoCommit{Head: head}, ""},
		{gitaction.Reword{Commit: "HEAD~", Message: "x"}, "is already pushed, to origin/topic"},
		{gitaction.Fixup{Commit: "HEAD~"}, "already pushed"},
		{gitaction.Rebase{Onto: "side"}, "rewrites 1 commit that you have already pushed"},
		{gitaction.Push{}, ""},
	} {
		plan, err := b.W.Git.Preview(b.Ctx, c.action)
		b.Check(err)
		if got := strings.Join(plan.Warnings, "\n"); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%+v: got %q, want %q", c.action, got, c.want)
		}
	}
}

func TestAnActionOnWhatTheUserNoLongerSeesIsRefused(t *testing.T) {
	b := idetest.In(project(t, ""))
	sh(b.Dir, "echo 2 >> a.txt; git stash")
	head, stash := strings.TrimSpace(b.Git("rev-parse", "HEAD")), strings.TrimSpace(b.Git("rev-parse", "stash"))
	sh(b.Dir, "git stash drop; echo 3 >> a.txt; git stash; git commit --allow-empty -m later")
	before := localState(b.Dir)
	b.Is(runAction(b, gitaction.Amend{Head: head, Message: "x"}), ide.Error, "the last commit is now")
	b.Is(runAction(b, gitaction.UndoCommit{Head: head}), ide.Error, "the last commit is now")
	b.Is(runAction(b, gitaction.StashDrop{ID: stash}), ide.Error, "that stash is gone")
	b.Is(runAction(b, gitaction.Reword{Commit: "side", Message: "x"}), ide.Error, "not on the current branch")
	b.Is(runAction(b, gitaction.Merge{Branch: "--abort"}), ide.Error, "not a valid branch name")
	b.Is(runAction(b, gitaction.Revert{Commits: []string{"nowhere"}}), ide.Error, "no commit named nowhere")
	b.Is(runAction(b, gitaction.Continue{}), ide.Error, "is in progress")
	if after := localState(b.Dir); after != before {
		t.Errorf("the repository changed:\n%s", after)
	}
}

func TestLeavingADetachedHeadCanKeepItsCommits(t *testing.T) {
	b := idetest.In(project(t, ""))
	sh(b.Dir, "git switch --detach; git commit --allow-empty -m adrift")
	plan, err := b.W.Git.Preview(b.Ctx, gitaction.Switch{Branch: "main"})
	b.Check(err)
	if len(plan.Orphans) != 1 || !strings.HasSuffix(plan.Orphans[0], " adrift") {
		t.Fatalf("got %q", plan.Orphans)
	}
	b.Says(b.Show(b.Card("git_branch", "name", "main")).Text(), "leaves behind commits", "adrift")
	b.Is(runAction(b, gitaction.Switch{Branch: "main", KeepAs: "kept"}), ide.OK)
	b.Says(b.Git("log", "-1", "kept")+b.Git("status"), "adrift", "On branch main")
}

func TestAnAgentCannotAskForTheUsersGitActions(t *testing.T) {
	b := idetest.In(project(t, ""))
	for _, action := range []gitaction.Action{gitaction.Amend{}, gitaction.StashDrop{}, gitaction.Pull{}, gitaction.Abort{}} {
		b.Is(b.Call(action.Name()), ide.Error, "unknown tool")
	}
	b.Is(b.Call("git_push", "force", true), ide.Error, "force")
}

func TestABareUndoPassesOverACommit(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	b.Apply("file_write", "path", "b.txt", "content", "b\n")
	b.Git("add", "b.txt")
	b.Is(runAction(b, gitaction.Commit{Message: "mine"}), ide.OK)
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK, "b.txt")
	b.Says(b.Git("log", "-1"), "mine")
}

func TestACommitIsNotUndoneFromUnderALaterOne(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	sh(b.Dir, "echo b > a.txt; git add a.txt")
	commit := b.Is(runAction(b, gitaction.Commit{Message: "mine"}), ide.OK)
	b.Commit("later")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, commit.Card), ide.Error, "HEAD has since moved")
	b.Says(b.Git("log", "-1"), "later")
}

func TestWhatAHookLeavesRunningSurvivesTheUsersOwnCommit(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	b.Write("a.txt", "b\n", ".git/hooks/post-commit",
		"#!/bin/sh\ntrap '' HUP\n(for i in $(seq 600); do [ -e ../go ] && break; sleep .1; done; touch ../survived) >/dev/null 2>&1 </dev/null &\n")
	b.Git("add", "a.txt")
	b.Is(runAction(b, gitaction.Commit{Message: "mine"}), ide.OK)
	b.Write("../go", "")
	waittest.Until(t, "the hook's process to go on", func() bool {
		_, err := os.Stat(b.Abs("../survived"))
		return err == nil
	})
}

func TestAGitCommandOnACardWorksInALinkedWorktree(t *testing.T) {
	main := gittest.Folder(t, "").Sub("main").Init("a.txt", "a\n")
	main.Git("worktree", "add", "-q", "../linked")
	b := idetest.In(main.Sub("../linked"))
	b.Write("b.txt", "b\n")
	b.Apply("shell_exec", "command", "git add b.txt && git commit -m linked")
	b.Says(b.Git("log", "-1", "--stat"), "linked", "b.txt")
	if writable := b.Show(b.Card("shell_exec", "command", "git add b.txt && make")).Command.Writable; writable != nil {
		t.Errorf("a command that runs more than git may write %q", writable)
	}
	b.Write("b.txt", "c\n")
	stash := b.Is(runAction(b, gitaction.StashPush{}), ide.OK)
	b.Is(b.W.Checkpoints.Undo(b.Ctx, stash.Card), ide.OK)
	b.Holds("b.txt", "c\n")
	sh(b.Dir, "git commit -am c; cd ../main; echo other > b.txt; git add b.txt; git commit -m other")
	merge := b.Is(runAction(b, gitaction.Merge{Branch: "main"}), ide.Error, "CONFLICT")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, merge.Card), ide.OK)
	b.Says(b.Git("status"), "nothing to commit")
}

func TestAStashOfASubfolderLeavesTheRestAlone(t *testing.T) {
	top := gittest.Folder(t, "").Init("in/a.txt", "a\n", "out.txt", "a\n")
	top.Write("in/a.txt", "b\n", "out.txt", "b\n")
	b := idetest.In(top.Sub("in"))
	b.Is(runAction(b, gitaction.StashPush{}), ide.OK)
	b.Holds("a.txt", "a\n", "../out.txt", "b\n")
}

func TestAStashShowsItsUntrackedFilesToo(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	sh(b.Dir, "echo b > a.txt; echo new > new.txt; git stash -u -m both")
	repo, err := b.W.Git.Repo()
	b.Check(err)
	stashes, err := repo.Stashes(b.Ctx)
	b.Check(err)
	diffs, err := b.W.Reviews.StashDiff(b.Ctx, stashes[0])
	b.Check(err)
	b.Says(stashes[0].Message+ide.DiffText(diffs), "On main: both", "+b\n", "+new\n")
}

func TestAnActionThatGitWouldLeaveHalfDoneIsRefused(t *testing.T) {
	const resolved = "; echo both > a.txt; git add a.txt"
	for _, c := range []struct {
		before string
		action gitaction.Action
		want   string
	}{
		{"git merge main" + resolved, gitaction.StashPush{}, "forget the merge"},
		{"git cherry-pick main" + resolved, gitaction.StashPush{}, "forget the cherry-pick"},
		{"git merge main" + resolved, gitaction.Switch{Branch: "main", Stash: true}, "a git merge is in progress"},
		{"git worktree add ../other main; echo 2 >> a.txt", gitaction.Switch{Branch: "main", Stash: true}, "main is checked out at"},
		{"git rebase main" + resolved + "; echo more >> a.txt", gitaction.Continue{}, "a.txt has unstaged changes"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			repo := project(t, "")
			sh(repo, c.before)
			before := localState(repo)
			b := idetest.In(repo)
			b.Is(runAction(b, c.action), ide.Error, c.want)
			if after := localState(repo); after != before {
				t.Errorf("the repository changed:\n%s", after)
			}
		})
	}
}

func TestAbortingAFixupLeavesItsChangesStaged(t *testing.T) {
	repo := project(t, "")
	sh(repo, "echo later >> a.txt; git add a.txt; echo dirty >> one.txt")
	before := localState(repo)
	b := idetest.In(repo)
	b.Is(runAction(b, gitaction.Fixup{Commit: "HEAD~"}), ide.Error, "CONFLICT")
	b.Is(runAction(b, gitaction.Abort{}), ide.OK)
	if after := localState(repo); after != before {
		t.Errorf("the abort left\n%s\nwant\n%s", after, before)
	}

	sh(repo, "git commit --fixup HEAD~2; git rebase -i --autosquash --autostash --root")
	b.Is(runAction(b, gitaction.Abort{}), ide.OK)
	if got := repo.Git("log", "-1", "--format=%s"); got != "fixup! first\n" {
		t.Errorf("the last commit is %q, want the one that the user made", got)
	}
}
