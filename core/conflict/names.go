package conflict

import (
	"cmp"
	"strings"
)

// String returns git's word for a side.
func (s Side) String() string { return [...]string{Ours: "ours", Base: "base", Theirs: "theirs"}[s] }

// Whose says where a side of the conflict comes from. Operation is that of git's status, such as "rebase".
// During a rebase, "ours" is the other branch and "theirs" is the user's own commit.
func (c Conflict) Whose(side Side, operation string) string {
	if side == Base {
		return "before both changes"
	}
	ours, theirs := "your current branch", cmp.Or(c.Labels[Theirs], "the other change")
	switch {
	case c.Labels[Theirs] == stashLabel:
		ours, theirs = "what was checked out", "your stash"
	case operation == "rebase":
		ours, theirs = "the branch you rebase onto", strings.TrimSpace("your commit "+c.Labels[Theirs])
	case operation == "merge":
		theirs = "merged from " + theirs
	case operation == "cherry-pick":
		theirs = strings.TrimSpace("the picked commit " + c.Labels[Theirs])
	case operation == "revert":
		theirs = "without the reverted commit"
	case operation == "am":
		theirs = "the patch"
	case c.Labels[Ours] != "HEAD":
		ours = cmp.Or(c.Labels[Ours], "the first version")
	}
	if side == Ours {
		return ours
	}
	return theirs
}

// Origins says where our and their side of a whole file come from. Operation is as in Whose.
// Without one, the conflict is taken to come from a stash.
func Origins(operation string) (ours, theirs string) {
	var c Conflict
	c.Labels[Ours] = "HEAD"
	switch operation {
	case "":
		c.Labels[Theirs] = stashLabel
	case "merge":
		c.Labels[Theirs] = "the other branch"
	}
	return c.Whose(Ours, operation), c.Whose(Theirs, operation)
}

// stashLabel is what git writes after the last marker of a conflict with a stash.
const stashLabel = "Stashed changes"
