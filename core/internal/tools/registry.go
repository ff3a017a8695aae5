// Package tools is the registry through which every agent and every front end
// reaches a workspace. A safe tool answers at once. A danger tool changes
// nothing itself: it returns a plan, which the registry hands to the queue.
package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/internal/approval"
	"kazma/core/internal/store"
	"kazma/core/internal/tree"
	"kazma/core/secret"
	"kazma/core/workspace"
)

// Registry runs the tools in one tree.
type Registry struct {
	tree   *tree.Tree
	space  *store.Space
	queue  *approval.Queue
	config config.Config
	vault  *secret.Vault
	// slots holds a token for each call that has files in memory.
	slots chan struct{}
	// largeRead is held by the one call that has a large file in memory.
	largeRead sync.Mutex
}

// New returns the registry of a tree, whose plans go to the workspace's queue.
func New(files *tree.Tree, space *store.Space, queue *approval.Queue, settings config.Config) *Registry {
	const maxConcurrent = 4
	return &Registry{
		tree: files, space: space, queue: queue, config: settings,
		vault: files.NewVault(), slots: make(chan struct{}, maxConcurrent),
	}
}

// acquireSlot waits until few enough calls are at work, so that many at once need no more memory or threads than a few.
func (r *Registry) acquireSlot(ctx context.Context) (release func(), err error) {
	select {
	case r.slots <- struct{}{}:
		return func() { <-r.slots }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// call is one use of a tool, with the path policy of that moment.
type call struct {
	*Registry
	ctx    context.Context
	caller approval.Caller
	guard  *workspace.Guard
	// secrets is nil where the user has typed the arguments and is the only reader of the result.
	secrets *secretFilter
	// intended is what the caller will take each file to hold, by path, if the call's card is accepted.
	intended map[string]*changeset.File
	// holdsLargeRead says that the call has locked largeRead.
	holdsLargeRead bool
}

func (r *Registry) newCall(ctx context.Context, caller approval.Caller) *call {
	return &call{Registry: r, ctx: ctx, caller: caller, intended: map[string]*changeset.File{}}
}

// run calls work under the path policy as it is now.
func (c *call) run(work func() error) error {
	var err error
	c.guard, err = c.tree.Guard(c.ctx)
	if err != nil {
		return err
	}
	defer c.guard.Close()
	return work()
}

// reply words a result for the call's reader, and masks the secrets in it.
func (c *call) reply(result approval.Result) approval.Result {
	if !c.caller.Person {
		result = result.ForModel()
	}
	if c.secrets == nil {
		return result
	}
	return result.MapText(c.secrets.Mask)
}

// Call calls a tool. A safe one answers at once, and the result of a danger tool is a pending card.
func (r *Registry) Call(ctx context.Context, caller approval.Caller, name string, args json.RawMessage) approval.Result {
	return r.CallOnce(ctx, caller, name, args, "")
}

// CallOnce is Call for a client that repeats a call after its own timeout.
// While a card with the same key is open, that card is the result.
func (r *Registry) CallOnce(ctx context.Context, caller approval.Caller, name string, args json.RawMessage, key string) (result approval.Result) {
	tool, err := r.find(name, args)
	if err != nil || tool.Safe { // propose records the other calls
		defer r.logCall(caller.Source, name, time.Now(), &result)
	}
	if err != nil {
		return approval.Failure(err)
	}
	args = tool.unquote(args)
	if tool.Safe {
		return r.newCall(ctx, caller).read(tool, args)
	}
	return r.proposeFiltered(ctx, caller, name, func(c *call) (approval.Plan, error) {
		if !tool.Edits() {
			plan, err := tool.plan(ctx, c, args)
			plan.Key = key
			return plan, err
		}
		// The text of an edit goes into files, so the masks in it stand for their values.
		plan, err := tool.plan(ctx, c, c.secrets.unmaskJSON(args))
		plan.Key = key
		c.assess(&plan)
		return plan, err
	})
}

// Do calls a danger tool as the user's own action, which needs no decision. Whether
// Call or Do runs is up to the front end, never to a tool's arguments.
func (r *Registry) Do(ctx context.Context, name string, args json.RawMessage) approval.Result {
	return r.perform(ctx, name, func(c *call) (approval.Plan, error) {
		tool, err := r.find(name, args)
		if err != nil {
			return approval.Plan{}, err
		}
		if tool.Safe {
			return approval.Plan{}, fmt.Errorf("%s only reads, so it is no action", name)
		}
		return tool.plan(ctx, c, args)
	})
}

func (r *Registry) find(name string, args json.RawMessage) (Tool, error) {
	tool, found := Lookup(name)
	if !found {
		var names []string
		for _, tool := range Catalog() {
			names = append(names, tool.Name)
		}
		return Tool{}, fmt.Errorf("unknown tool %q; the tools are %s", name, strings.Join(names, ", "))
	}
	// JSON can take six bytes to encode one, so a patch is measured exactly only once it is decoded.
	if limit := r.config.Limits.PatchBytes; int64(len(args)) > 6*limit {
		return Tool{}, config.TooLarge("the call", "patch_bytes", limit)
	}
	return tool, nil
}

// read calls a safe tool.
func (c *call) read(tool Tool, args json.RawMessage) approval.Result {
	if !tool.waitsOnServer {
		release, err := c.acquireSlot(c.ctx)
		if err != nil {
			return approval.Failure(err)
		}
		defer release()
	}
	defer c.releaseLargeRead()
	c.secrets = c.newSecretFilter(c.ctx)
	var output string
	err := c.run(func() (err error) {
		output, err = tool.read(c.ctx, c, args)
		return err
	})
	if err != nil {
		return c.reply(approval.Failure(err))
	}
	// The output is masked first, since the cut could fall in the middle of a secret.
	return approval.Result{Status: approval.OK, Output: c.Clip(c.secrets.Mask(output))}
}

// waitIfLarge lets only one call at a time read a large file, since masking and cutting
// its text take several times its size in memory. The call keeps its turn until it has answered.
func (c *call) waitIfLarge(path string) {
	const large = 1 << 20
	target, err := c.guard.Resolve(path, workspace.Read)
	if err != nil {
		return // the read itself reports that
	}
	if info, _ := target.Stat(); info != nil && info.Size() > large {
		c.largeRead.Lock()
		c.holdsLargeRead = true
	}
}

func (c *call) releaseLargeRead() {
	if c.holdsLargeRead {
		c.largeRead.Unlock()
	}
}
