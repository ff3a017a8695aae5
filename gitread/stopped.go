package gitread

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Stop says where a merge, rebase, cherry-pick or revert has stopped.
type Stop struct {
	// Message is the one that git has prepared for the next commit, without its closing comments. It is
	// empty if the operation goes on without a commit of its own.
	Message string
	// Picked is the commit that a rebase is applying, or "".
	Picked string
	// FoldedTip is the commit at which a rebase began, if that rebase folds it into another commit. Otherwise it is "".
	FoldedTip string
	// Done and Total count the steps of a rebase.
	Done, Total string
	// MorePicks says that a cherry-pick or a revert has further commits to apply.
	MorePicks bool
	// NeedsEditor says that the rest of a rebase has a step for which the user writes a message.
	NeedsEditor bool
	// Committed says that the commit which was due has been made already.
	Committed bool
	// Autostash says that git has stashed the uncommitted changes, and puts them back when the operation ends.
	Autostash bool
}

var (
	pickStep    = regexp.MustCompile(`^(p|pick) ([0-9a-f]+)`)
	fixupStep   = regexp.MustCompile(`(?m)^(?:f|fixup)(?: -C)? ([0-9a-f]+)`)
	editingStep = regexp.MustCompile(`(?m)^(r|reword|s|squash|(f|fixup|m|merge) -c) `)
)

// Stop describes the operation that a Status names.
func (r *Repo) Stop(ctx context.Context, operation string) (Stop, error) {
	settings, err := r.Settings(ctx)
	if err != nil {
		return Stop{}, err
	}
	stop := Stop{
		Committed: r.stateFile("MERGE_MSG") == "",
		Autostash: r.stateFile("rebase-merge/autostash")+r.stateFile("rebase-apply/autostash")+r.stateFile("MERGE_AUTOSTASH") != "",
	}
	switch operation {
	case "merge", "cherry-pick", "revert":
		stop.Message = withoutClosingComments(r.stateFile("MERGE_MSG"), settings)
		stop.MorePicks = strings.Contains(r.stateFile("sequencer/todo"), "\n")
	case "rebase":
		done := r.stateFile("rebase-merge/done")
		current := done[strings.LastIndexByte(done, '\n')+1:]
		if pick := pickStep.FindStringSubmatch(current); pick != nil && r.stateFile("rebase-merge/amend") == "" {
			stop.Picked = pick[2]
			stop.Message = withoutClosingComments(r.stateFile("rebase-merge/message"), settings)
		}
		stop.Done = r.stateFile("rebase-merge/msgnum") + r.stateFile("rebase-apply/next")
		stop.Total = r.stateFile("rebase-merge/end") + r.stateFile("rebase-apply/last")
		todo := r.stateFile("rebase-merge/git-rebase-todo")
		stop.NeedsEditor = editingStep.MatchString(current + "\n" + todo)
		tip := r.stateFile("rebase-merge/orig-head")
		for _, fixup := range fixupStep.FindAllStringSubmatch(done+"\n"+todo, -1) {
			if strings.HasPrefix(tip, fixup[1]) {
				stop.FoldedTip = tip
			}
		}
	}
	return stop, nil
}

// stateFile returns the text of a file in which git keeps an operation's state, or "". It does
// not follow a link, which could make any file of the user's a commit message.
func (r *Repo) stateFile(name string) string {
	const most = 16 << 20
	path := filepath.Join(r.gitDir, filepath.FromSlash(name))
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > most || resolve(path) != path {
		return ""
	}
	data, _ := os.ReadFile(path) // git may have just removed it
	return strings.TrimRight(string(data), "\r\n")
}

// withoutClosingComments removes the list of conflicts that git adds to a message. The first line
// always stays, since a subject may start with "#".
func withoutClosingComments(message string, settings Settings) string {
	comment := "#"
	for _, key := range []string{"core.commentchar", "core.commentstring"} {
		if value := settings.Get(key); value != "" && value != "auto" {
			comment = value
		}
	}
	for {
		end := strings.LastIndexByte(message, '\n')
		if last := message[end+1:]; end < 0 || last != "" && !strings.HasPrefix(last, comment) {
			return message
		}
		message = message[:end]
	}
}

// rebasedBranch returns the branch on which the rebase in progress began, or "" if HEAD was detached.
func (r *Repo) rebasedBranch() string {
	branch, found := strings.CutPrefix(r.stateFile("rebase-merge/head-name")+r.stateFile("rebase-apply/head-name"), "refs/heads/")
	if !found {
		return ""
	}
	return branch
}
