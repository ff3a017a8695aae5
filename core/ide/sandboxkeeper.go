package ide

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/internal/approval"
	"kazma/core/internal/sandbox"
	"kazma/core/internal/store"
	"kazma/core/internal/tree"
	"kazma/core/workspace"
)

// sandboxKeeper keeps each sandbox of a workspace in step with its card, and removes it when it is no longer needed.
type sandboxKeeper struct {
	root   string
	space  *store.Space
	queue  *approval.Queue
	config config.Config
	policy workspace.Policy
	notify func(string)

	mu   sync.Mutex
	open map[string]*openSandbox
	// entered are this process's handles, which are closed with the workspace.
	entered map[*Sandbox]bool
	// failures holds the last failure of each sandbox that the user was told of.
	failures map[string]string
}

// openSandbox is what this process has opened of a sandbox.
type openSandbox struct {
	files *sandbox.Copy
	// tree is nil until a tool or a card needs it.
	tree *tree.Tree
}

// sandboxFolder returns the folder that holds the sandboxes of all workspaces.
func sandboxFolder(policy workspace.Policy) string {
	return filepath.Join(policy.DataDir(), "sandboxes")
}

// spare returns the folder of the workspace's spare copy.
func (k *sandboxKeeper) spare() string {
	sum := sha256.Sum256([]byte(k.root))
	return sandbox.Spare(sandboxFolder(k.policy), fmt.Sprintf("%x", sum[:6]))
}

func (k *sandboxKeeper) files(name string) *sandbox.Copy {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.opened(name).files
}

// opened returns what this process has of a sandbox. The caller holds k.mu.
func (k *sandboxKeeper) opened(name string) *openSandbox {
	if k.open[name] == nil {
		options := sandbox.Options{Dir: filepath.Join(sandboxFolder(k.policy), name), Root: k.root, Config: k.config, Private: k.policy.Private(k.root)}
		k.open[name] = &openSandbox{files: sandbox.Open(options)}
	}
	return k.open[name]
}

// tree returns the tree of a sandbox that has its files.
func (k *sandboxKeeper) tree(name string) (*tree.Tree, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	open := k.opened(name)
	layout, err := open.files.Layout()
	if err == nil && open.tree == nil {
		open.tree, err = tree.Open(tree.Options{
			Name: name, Root: layout.Root(), Space: k.space, Config: k.config, Policy: k.policy.InSandbox(layout.Folder), Sandbox: open.files,
		})
	}
	return open.tree, err
}

// closeTree stops a sandbox's language servers and closes its index.
func (k *sandboxKeeper) closeTree(name string) {
	k.mu.Lock()
	open := k.open[name]
	delete(k.open, name)
	k.mu.Unlock()
	if open != nil && open.tree != nil {
		_ = open.tree.Close() // its index can be made again
	}
}

// close leaves the sandboxes that this process still uses.
func (k *sandboxKeeper) close() {
	k.mu.Lock()
	entered := slices.Collect(maps.Keys(k.entered))
	k.mu.Unlock()
	for _, handle := range entered {
		handle.Close()
	}
	k.mu.Lock()
	names := slices.Collect(maps.Keys(k.open))
	k.mu.Unlock()
	for _, name := range names {
		k.closeTree(name)
	}
}

// updateOrNotify is update for a caller that can do nothing about a failure. The user is told of each failure once.
func (k *sandboxKeeper) updateOrNotify(ctx context.Context, name string, bringEdits bool) sandboxUpdate {
	update, err := k.update(ctx, name, bringEdits)
	if err == nil || ctx.Err() != nil {
		return update
	}
	k.mu.Lock()
	told := k.failures[name] == err.Error()
	k.failures[name] = err.Error()
	k.mu.Unlock()
	if !told {
		k.notify(err.Error())
	}
	return update
}

// sandboxUpdate is the state of a sandbox after an update.
type sandboxUpdate struct {
	card   ID
	report sandbox.Report
	// conflicts are the files into which the user's edits could not be merged.
	conflicts []string
}

// update has a sandbox follow any decision on its card, and then makes the card hold its change. It removes a
// sandbox that has no change and no user. With bringEdits, the user's newer edits arrive in it even without a decision.
func (k *sandboxKeeper) update(ctx context.Context, name string, bringEdits bool) (update sandboxUpdate, err error) {
	files := k.files(name)
	unlock, err := files.Lock(ctx)
	if err != nil {
		return update, err
	}
	defer unlock()
	for {
		box, err := k.space.Sandboxes.Get(ctx, name)
		if errors.Is(err, store.ErrNotFound) {
			k.closeTree(name)
			return update, nil
		}
		if err != nil {
			return update, err
		}
		update, err = k.updateLocked(ctx, box, files, bringEdits)
		// The user may have decided or chosen while the files were compared.
		if errors.Is(err, approval.ErrDecided) || errors.Is(err, ErrRevised) {
			continue
		}
		if err != nil {
			err = explainStuck(box, files, err)
		}
		return update, err
	}
}

// explainStuck words a failure to update a sandbox. It names the copy's folder, since deleting a file there may be the only remedy that keeps the rest.
func explainStuck(box store.Sandbox, files *sandbox.Copy, cause error) error {
	place := ""
	if layout, err := files.Layout(); err == nil {
		place = " in " + layout.Root()
	}
	return fmt.Errorf("the sandbox %s could not be brought up to date, and keeps its work%s until that succeeds: %w", box.Name, place, cause)
}

func (k *sandboxKeeper) updateLocked(ctx context.Context, box store.Sandbox, files *sandbox.Copy, bringEdits bool) (update sandboxUpdate, err error) {
	update.card = box.Card
	if box.Removed {
		return sandboxUpdate{}, k.finishRemoval(ctx, box)
	}
	if box.CardStatus == store.Applying {
		return update, nil // the process that applies the card updates the sandbox next
	}
	if len(box.DeadUsers) > 0 && box.Users == 0 {
		if err := files.AwaitPrograms(ctx); err != nil {
			return update, err
		}
	}
	layout, err := files.Layout()
	if errors.Is(err, sandbox.ErrNotFilled) {
		return update, k.settleUnfilled(ctx, box)
	}
	if err != nil {
		return update, err
	}
	if bringEdits || box.Card != 0 && !box.CardStatus.Open() {
		update.conflicts, err = k.follow(ctx, &box, files)
		if err != nil {
			return update, err
		}
	}
	update.report, err = files.Changes(ctx)
	if err != nil {
		return update, err
	}
	update.card, err = approval.SandboxesOf(k.queue).SetCard(ctx, box, update.report.Changes, describeSandbox(box, layout, update.report))
	if err != nil {
		return update, err
	}
	files.MarkStored(update.report)
	if bringEdits && update.card == 0 {
		err = files.RenewGit(ctx)
	}
	if err := cmp.Or(err, k.forgetDeadUsers(ctx, box)); err != nil || update.card != 0 || box.Users+box.Workers > 0 {
		return update, err
	}
	if unreadable := update.report.Unreadable; len(unreadable) > 0 {
		return update, fmt.Errorf("%s cannot be read; make it readable with `kazma run --name %s -- chmod -R u+rX .`, or remove the sandbox with `kazma sandboxes remove %[2]s`",
			strings.Join(unreadable, ", "), box.Name)
	}
	if err := k.keepOutsideChanges(ctx, box, update.report.Outside); err != nil {
		return update, err
	}
	if err := k.keepGitWork(ctx, box, files); err != nil {
		return update, err
	}
	return update, k.removeIfUnused(ctx, box)
}

// keepOutsideChanges saves from removal what a sandbox has changed in the repository beyond the workspace's folder.
func (k *sandboxKeeper) keepOutsideChanges(ctx context.Context, box store.Sandbox, changes changeset.Set) error {
	if len(changes) == 0 {
		return nil
	}
	id, err := approval.SandboxesOf(k.queue).KeepInHistory(ctx, box, changes, "its files lie outside the workspace's folder")
	if err == nil {
		k.notify(fmt.Sprintf("The sandbox %s also changed files outside the workspace's folder, which the withdrawn card %s keeps. "+
			"To take them, add their folder with `kazma workspace roots add FOLDER --mode write`, and run `kazma cards repropose %[2]s`.", box.Name, id))
	}
	return err
}

// keepGitWork saves from removal the changes that only a sandbox's stash or its other branches hold.
func (k *sandboxKeeper) keepGitWork(ctx context.Context, box store.Sandbox, files *sandbox.Copy) error {
	list, failure := files.GitWork(ctx)
	for _, work := range list {
		text := fmt.Sprintf("The sandbox %s had work that was only in %s.", box.Name, work.Name)
		if len(work.Changes) > 0 {
			id, err := approval.SandboxesOf(k.queue).KeepInHistory(ctx, box, work.Changes, "it holds "+work.Name+" of a sandbox that was removed")
			if err != nil {
				return err
			}
			text += fmt.Sprintf(" The withdrawn card %s keeps it, and `kazma cards repropose %[1]s` proposes it.", id)
		}
		if len(work.TooLarge) > 0 {
			text += " Too large to keep: " + strings.Join(work.TooLarge, ", ") + "."
		}
		k.notify(text)
	}
	return failure
}

// settleUnfilled deals with a sandbox that has no files: one that is still being made, or whose files something else has removed.
func (k *sandboxKeeper) settleUnfilled(ctx context.Context, box store.Sandbox) error {
	if box.CardStatus.Open() {
		return k.forgetDeadUsers(ctx, box) // its card holds the work, and can still be decided
	}
	if box.Card != 0 {
		if err := k.space.Update(ctx, func(tx *store.Tx) error { return tx.Sandboxes().Settle(box) }); err != nil {
			return err
		}
	}
	return k.removeIfUnused(ctx, box)
}

// follow brings the user's edits into a sandbox, and the decision on its card if there is one.
func (k *sandboxKeeper) follow(ctx context.Context, box *store.Sandbox, files *sandbox.Copy) (conflicts []string, err error) {
	var decided changeset.Set
	isDecided := box.CardStatus == store.Applied || box.CardStatus == store.Rejected
	if isDecided {
		decided, err = k.space.Changes(ctx, box.Card, store.Planned)
		if err != nil {
			return nil, err
		}
	}
	conflicts, err = files.Follow(ctx, decided)
	if err != nil || box.Card == 0 || box.CardStatus.Open() {
		return conflicts, err
	}
	return conflicts, k.space.Update(ctx, func(tx *store.Tx) error {
		finished := *box
		box.Card = 0
		if isDecided {
			return tx.Sandboxes().Settle(finished)
		}
		return tx.Sandboxes().Set(*box) // the card was withdrawn or has failed, so the same work gets another
	})
}

func describeSandbox(box store.Sandbox, layout sandbox.Layout, report sandbox.Report) approval.FromSandbox {
	from := approval.FromSandbox{
		Tree: box.Tree, Name: box.Name, Commits: report.Commits, LeftBehind: report.LeftBehind, Unreadable: report.Unreadable, Missing: layout.MissingNames(),
	}
	if !layout.SamePath {
		from.OwnPath = layout.Root()
		from.Cause = layout.Cause
	}
	return from
}

// forgetDeadUsers removes the users whose processes have ended. They stay while a card is being carried out in the
// sandbox. It may be theirs, and then the files must be compared again once recovery has finished it.
func (k *sandboxKeeper) forgetDeadUsers(ctx context.Context, box store.Sandbox) error {
	if len(box.DeadUsers) == 0 || box.Busy > 0 {
		return nil
	}
	return k.space.Update(ctx, func(tx *store.Tx) error { return tx.Sandboxes().RemoveUsers(box.DeadUsers...) })
}

// removeIfUnused removes a sandbox that has no change, unless someone uses it. The caller holds its lock.
func (k *sandboxKeeper) removeIfUnused(ctx context.Context, box store.Sandbox) error {
	err := approval.SandboxesOf(k.queue).Retire(ctx, box.Tree, false, box.Source)
	if errors.Is(err, approval.ErrInUse) {
		return nil
	}
	if err != nil {
		return err
	}
	return k.removeFiles(ctx, box, true)
}

// finishRemoval keeps what no card holds of a retired sandbox, and removes its files. Recovery can repeat it. The caller holds the lock.
func (k *sandboxKeeper) finishRemoval(ctx context.Context, box store.Sandbox) error {
	files := k.files(box.Tree)
	report, _ := files.Changes(ctx) // the user may have chosen to remove a sandbox that cannot be compared
	if err := k.keepOutsideChanges(ctx, box, report.Outside); err != nil {
		return err
	}
	if err := k.keepGitWork(ctx, box, files); err != nil && !errors.Is(err, sandbox.ErrNotFilled) {
		k.notify(fmt.Sprintf("The stash and the other branches of the sandbox %s could not be kept: %v", box.Name, err))
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return k.removeFiles(ctx, box, false)
}

// removeFiles removes a retired sandbox's files and its record. The caller holds its lock.
func (k *sandboxKeeper) removeFiles(ctx context.Context, box store.Sandbox, keepAsSpare bool) error {
	files := k.files(box.Tree)
	k.closeTree(box.Tree)
	var spare string
	if keepAsSpare {
		spare = k.spare()
	}
	if err := files.Remove(ctx, spare); err != nil {
		return err
	}
	return k.space.Update(ctx, func(tx *store.Tx) error { return tx.Sandboxes().Delete(box.Tree) })
}
