package approval

import (
	"errors"
	"strings"

	"github.com/dustin/go-humanize/english"

	"cmp"
	"context"
	"fmt"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/approval/internal/disk"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/gitstate"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// Scope says what a rewind takes back.
type Scope string

// The scopes of a rewind. The names are the values of `kazma rewind --only`.
const (
	FilesAndConversation Scope = ""
	OnlyFiles            Scope = "files"
	OnlyConversation     Scope = "conversation"
)

// RewindPreview is what a rewind would take back.
type RewindPreview struct {
	// Turns counts the turn and the later ones of its conversation.
	Turns int
	// Files are the files that would change. Another program may have made the changes to those in Uncertain.
	Files, Uncertain []string
	// Move says where git's HEAD would go, or is empty.
	Move string
	// Obstacle is why the files cannot be rewound, if they cannot.
	Obstacle error
}

// String says in a few sentences what the rewind would do.
func (p RewindPreview) String() string {
	text := "A rewind takes back this turn"
	if p.Turns > 1 {
		text += " and " + english.Plural(p.Turns-1, "later one", "")
	}
	switch {
	case p.Obstacle != nil:
		return text + ", but its files cannot be put back:\n" + p.Obstacle.Error()
	case len(p.Files) == 0:
		text += ", and changes no file."
	default:
		text += ", and changes " + joinNames(p.Files) + "."
	}
	if p.Move != "" {
		text += " " + strings.Replace(p.Move, "moved", "moves", 1) + "."
	}
	if len(p.Uncertain) > 0 {
		text += " Another program may have made the changes to " + joinNames(p.Uncertain) + "."
	}
	return text
}

// PreviewRewind says what Rewind would do now, and changes nothing.
func (q *Queue) PreviewRewind(ctx context.Context, id store.ID) (RewindPreview, error) {
	turns, cards, err := q.turnsToRewind(ctx, id)
	if err != nil {
		return RewindPreview{}, err
	}
	tree, err := q.treeToRewind(ctx, cards)
	if err != nil {
		return RewindPreview{Turns: len(turns), Obstacle: err}, nil
	}
	x := q.executor(tree)
	guard, err := x.tree.Guard(ctx)
	if err != nil {
		return RewindPreview{}, err
	}
	defer guard.Close()
	plan, fitted, err := x.planRewind(ctx, guard, turns, cards, FilesAndConversation)
	preview := RewindPreview{Turns: len(turns), Obstacle: err, Move: describeMove(plan.sideEffects.git)}
	preview.Files = foldGitFolders(fitted.Changes.Paths())
	preview.Uncertain = plan.uncertain
	if len(fitted.Conflicts) > 0 {
		preview.Obstacle = fitted.Conflicts
	}
	return preview, nil
}

// Rewind goes back to just before a turn. It undoes that turn and the later ones of its conversation,
// wholly or not at all, and keeps every other edit. The result's card is the rewind's own.
func (q *Queue) Rewind(ctx context.Context, id store.ID, scope Scope) Result {
	// The turn of a process that was killed may have changes that are not recorded yet.
	if err := q.Recover(ctx); err != nil {
		return Failure(err)
	}
	_, cards, err := q.turnsToRewind(ctx, id)
	tree := store.MainTree
	if err == nil && scope != OnlyConversation {
		tree, err = q.treeToRewind(ctx, cards)
	}
	if err != nil {
		return Failure(err)
	}
	done, err := q.useSandbox(ctx, tree)
	if err != nil {
		return Failure(err)
	}
	x := q.executor(tree)
	result := x.locked(ctx, func(guard *workspace.Guard) Result {
		turns, found, err := x.turnsToRewind(ctx, id)
		if err != nil {
			return Failure(err)
		}
		cards = found
		return x.rewind(ctx, guard, turns, cards, scope)
	})
	for _, card := range cards {
		if result.Status == OK && card.Status == store.Pending {
			q.dismiss(ctx, store.Withdrawn, User, "its turn was rewound", failureOf(card.ID, errWithdrawn))
		}
	}
	done()
	if _, exists := q.workspace.Tree(tree); !exists && result.Status == OK {
		result.Output += "\nThe sandbox had no other change, so it has been removed" + q.adviseOnRemoved(ctx, tree) + "."
	}
	return result
}

func (x *executor) rewind(ctx context.Context, guard *workspace.Guard, turns []store.Turn, cards []store.Card, scope Scope) Result {
	plan, fitted, err := x.planRewind(ctx, guard, turns, cards, scope)
	if err != nil {
		return Failure(err)
	}
	first := turns[0]
	changesNothing := len(fitted.Conflicts)+len(fitted.Changes)+len(plan.sideEffects.git) == 0
	switch {
	case scope == OnlyConversation:
	case changesNothing && first.RewoundBy != 0 && (scope == OnlyFiles || x.droppedMessages(ctx, turns)):
		return Failure(fmt.Errorf("turn %s is already rewound; `kazma undo %s` brings it back", first.ID, first.RewoundBy))
	case changesNothing && len(plan.Changes) > 0:
		return Failure(fmt.Errorf("the files do not have the changes of turn %s, as when it ran on another branch, so nothing was rewound; "+
			"switch to that branch, or rewind with `--only conversation`", first.ID))
	case changesNothing && scope == OnlyFiles:
		return Failure(fmt.Errorf("no file is changed by turn %s or a later one, so there is nothing to rewind; `kazma turns` lists the turns", first.ID))
	}
	what := map[Scope]string{FilesAndConversation: "", OnlyFiles: " the files", OnlyConversation: " the conversation"}[scope]
	summary := report{lead: fmt.Sprintf("Rewound%s to before turn %s", what, first.ID), needsNoFiles: true}
	plan.Summary = fmt.Sprintf("Rewind%s to before turn %s", what, first.ID)
	if len(plan.uncertain) > 0 {
		summary.details = append(summary.details, "Another program may have made the changes to "+joinNames(plan.uncertain)+".")
	}
	return x.apply(ctx, guard, newCard(store.Reversal, origin{tool: store.RewindTool, source: User}, plan), plan, fitted, User, summary)
}

// droppedMessages reports whether every turn has been rewound together with its messages.
func (q *Queue) droppedMessages(ctx context.Context, turns []store.Turn) bool {
	for _, turn := range turns {
		_, plan, err := q.load(ctx, turn.RewoundBy)
		if err != nil || plan.Rewind.KeepsMessages {
			return false
		}
	}
	return true
}

// turnsToRewind returns a turn with the later ones of its conversation, and all their cards. It fails while any is at work.
func (q *Queue) turnsToRewind(ctx context.Context, id store.ID) ([]store.Turn, []store.Card, error) {
	turns, err := q.space.Turns.From(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	for _, turn := range turns {
		// A connected agent that is killed never reports the end of its turn, so that cannot be waited for.
		if turn.Running && !strings.HasPrefix(turn.Source, HookSourcePrefix) {
			return nil, nil, fmt.Errorf("turn %s is still running, so nothing was rewound; stop it or wait for it, then try again", turn.ID)
		}
	}
	cards, err := q.space.Turns.Cards(ctx, turnIDs(turns))
	if err != nil {
		return nil, nil, err
	}
	// A sandbox's card may hold the work of other turns too. The cards that did the work stand for it.
	cards = slices.DeleteFunc(cards, func(card store.Card) bool { return card.Tool == store.SandboxTool })
	pins, err := q.space.Pins(ctx)
	for _, card := range cards {
		recording := slices.ContainsFunc(pins, func(pin store.Pin) bool { return pin.Owner == cardOwner+card.ID.String() })
		if recording || card.Status.Open() && card.Status != store.Pending {
			return nil, nil, fmt.Errorf("card %s of turn %s has not finished, so nothing was rewound; stop it or wait for it, then try again", card.ID, card.Turn)
		}
	}
	return turns, cards, err
}

// treeOfWork returns the tree whose files have a card's changes now, and reports whether any has. Work that was done
// in a sandbox is there until the user decides on it, and in the workspace's own tree if they took it.
func (q *Queue) treeOfWork(ctx context.Context, card store.Card) (tree string, found bool) {
	if card.DecidedWith == 0 {
		_, exists := q.workspace.Tree(card.Tree)
		return card.Tree, exists
	}
	whole, _ := q.space.Card(ctx, card.DecidedWith) // a card is never deleted
	return store.MainTree, whole.Status == store.Applied && whole.UndoneBy == 0
}

// treeToRewind returns the one tree that has the changes of some cards.
func (q *Queue) treeToRewind(ctx context.Context, cards []store.Card) (string, error) {
	var trees []string
	for _, card := range cards {
		if tree, found := q.treeOfWork(ctx, card); found && card.Changed > 0 && card.UndoneBy == 0 && !slices.Contains(trees, tree) {
			trees = append(trees, tree)
		}
	}
	if len(trees) > 1 {
		return "", errors.New("some of these turns' work is in your files and some is still in a sandbox, so nothing was rewound; accept or reject the sandbox's card first")
	}
	return cmp.Or(trees...), nil
}

func turnIDs(turns []store.Turn) []store.ID {
	ids := make([]store.ID, len(turns))
	for i, turn := range turns {
		ids[i] = turn.ID
	}
	return ids
}

// planRewind returns the plan that takes back the cards of turns, and its changes fitted to the files as they are now.
func (x *executor) planRewind(ctx context.Context, guard *workspace.Guard, turns []store.Turn, cards []store.Card, scope Scope) (plan Plan, fitted checkpoint.Rebased, err error) {
	plan = x.changesPlan("", nil)
	plan.AboutTurns = true
	plan.Rewind = &store.Rewind{Turns: turnIDs(turns), KeepsFiles: scope == OnlyConversation, KeepsMessages: scope == OnlyFiles}
	if scope == OnlyConversation {
		return plan, fitted, nil
	}
	standing := slices.DeleteFunc(slices.Clone(cards), func(card store.Card) bool {
		tree, found := x.treeOfWork(ctx, card)
		return card.UndoneBy != 0 || card.Status.Open() || !found || tree != x.treeName
	})
	plan.sideEffects, err = x.rewindSideEffects(ctx, turns[0].ID, standing)
	if err != nil {
		return plan, fitted, err
	}
	standing = slices.DeleteFunc(standing, func(card store.Card) bool { return card.Changed == 0 })
	if len(standing) == 0 {
		return plan, fitted, nil
	}
	slices.SortFunc(standing, func(a, b store.Card) int { return cmp.Compare(a.Sequence, b.Sequence) })
	renames, err := x.space.Turns.Renames(ctx, x.treeName, standing[0].Sequence)
	if err != nil {
		return plan, fitted, err
	}
	net, err := x.addUp(ctx, standing, renames)
	if err != nil {
		return plan, fitted, err
	}
	for _, card := range standing {
		plan.Rewind.Cards = append(plan.Rewind.Cards, card.ID)
	}
	changes := net.Changes()
	plan.Changes = changes.Reverse()
	plan.uncertain = foldGitFolders(slices.DeleteFunc(changes, func(c changeset.Change) bool { return !c.Uncertain }).Paths())
	guard.AllowGitFolders()
	fitted = disk.Fit(guard, store.Reversal, plan.Changes)
	for _, path := range net.Mixed() {
		conflict := fmt.Errorf("%s: conflict: lines that the agent wrote were edited by someone else before the agent changed them again", path)
		fitted.Conflicts = append(fitted.Conflicts, checkpoint.Conflict{Path: path, Err: conflict})
	}
	return plan, fitted, nil
}

// rewindSideEffects returns the side effects that undo those of several cards. It fails if they moved
// HEAD and that cannot be undone.
func (x *executor) rewindSideEffects(ctx context.Context, turn store.ID, cards []store.Card) (sideEffects, error) {
	var reversed sideEffects
	var steps []changeset.Set
	for _, card := range cards {
		if card.Tree != x.treeName {
			continue // what it did to a sandbox's repository never reached the user's
		}
		done, err := x.loadSideEffects(ctx, card.ID)
		if err != nil {
			return reversed, err
		}
		reversed.moved = append(done.moved.Reverse(), reversed.moved...)
		steps = append(steps, done.git)
	}
	git, err := gitstate.Join(steps)
	if err == nil {
		reversed.git, err = x.reverseGit(ctx, git)
	}
	if err != nil {
		return reversed, fmt.Errorf("a command in turn %s or a later one moved git's HEAD, and the files cannot be put back without that: %w\n"+
			"Nothing was written. Use git to go back, or rewind with `--only conversation`", turn, err)
	}
	return reversed, nil
}

// Rewinds says what the rewinds of a queue have taken back.
type Rewinds struct{ queue *Queue }

// RewindsOf returns the rewinds of a queue.
func RewindsOf(q *Queue) Rewinds { return Rewinds{q} }

// Turns returns the turns that the card of a rewind took back, oldest first, and whether that card has been undone.
func (r Rewinds) Turns(ctx context.Context, id store.ID) (turns []store.ID, undone bool, err error) {
	card, plan, err := r.queue.load(ctx, id)
	if err != nil {
		return nil, false, err
	}
	return plan.Rewind.Turns, card.UndoneBy != 0, nil
}
