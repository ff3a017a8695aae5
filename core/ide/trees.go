package ide

import (
	"context"

	"kazma/core/internal/approval"
	"kazma/core/internal/tree"
)

// trees is a workspace as its queue sees it: the trees of files, and a way to reach the user.
type trees struct {
	main      *tree.Tree
	sandboxes *sandboxKeeper
	// notify is Options.Notify. Without it, notices go to Workspace.Watch.
	notify  func(string)
	notices chan string
}

func newTrees(main *tree.Tree, notify func(string)) *trees {
	return &trees{main: main, notify: notify, notices: make(chan string, 32)}
}

// Tree implements approval.Workspace.
func (t *trees) Tree(name string) (approval.Tree, bool) {
	if name == t.main.Name() {
		return t.main, true
	}
	found, err := t.sandboxes.tree(name)
	return found, err == nil
}

// UpdateSandbox implements approval.Workspace.
func (t *trees) UpdateSandbox(ctx context.Context, name string) {
	t.sandboxes.updateOrNotify(ctx, name, false)
}

// Notify implements approval.Workspace.
func (t *trees) Notify(message string) {
	if t.notify != nil {
		t.notify(message)
		return
	}
	select {
	case t.notices <- message:
	default: // nobody is watching, and the audit trail has it
	}
}
