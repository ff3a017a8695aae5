// Package tools is the registry through which every agent and every front end
// reaches a workspace. A safe tool answers at once. A danger tool changes
// nothing itself: it returns a plan, which the registry hands to the queue.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/internal/approval"
	"kazma/core/internal/store"
	"kazma/core/lsp"
	"kazma/core/secret"
	"kazma/core/workspace"
	"kazma/index"
)

// Workspace is what tools need of the workspace that they serve.
type Workspace interface {
	approval.Workspace
	Index() *index.Index
	Language() *lsp.Engine
}

// Registry runs the tools in one workspace.
type Registry struct {
	ws     Workspace
	queue  *approval.Queue
	config config.Config
	vault  *secret.Vault
	// slots holds a token for each call that has files in memory.
	slots chan struct{}
}

// New returns the registry of the workspace at root.
func New(root string, ws Workspace, queue *approval.Queue, settings config.Config) *Registry {
	const mostAtOnce = 4
	return &Registry{ws: ws, queue: queue, config: settings, vault: secret.NewVault(root, settings), slots: make(chan struct{}, mostAtOnce)}
}

// acquireSlot waits until few enough calls are at work, so that many at once need no more memory than a few.
func (r *Registry) acquireSlot(ctx context.Context) (done func(), err error) {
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
	guard *workspace.Guard
	// readState is set while an agent whose reads are followed plans a change.
	readState *readState
	// secrets is nil for the user's own actions.
	secrets *secretFilter
}

// Call calls a tool for an agent. A danger tool's result is a pending card.
func (r *Registry) Call(ctx context.Context, source, name string, args json.RawMessage) approval.Result {
	return r.CallOnce(ctx, source, name, args, "")
}

// CallOnce is Call for a client that repeats a call when it tires of waiting.
// While a card with the same key is open, that card is the result.
func (r *Registry) CallOnce(ctx context.Context, source, name string, args json.RawMessage, key string) (result approval.Result) {
	tool, err := r.find(name, args)
	if err != nil || tool.Safe { // propose records the other calls
		defer r.logCall(source, name, time.Now(), &result)
	}
	if err != nil {
		return approval.Failure(err)
	}
	if tool.Safe {
		s := r.newSecretFilter(ctx)
		return r.read(ctx, tool, args, s).MapText(s.Mask)
	}
	return r.proposeFiltered(ctx, source, name, func(c *call) (approval.Plan, error) {
		if strings.HasPrefix(name, "file_") {
			args = c.secrets.unmaskJSON(args)
		}
		plan, err := tool.plan(ctx, c, args)
		plan.Key = key
		return plan, err
	})
}

// Do calls a tool as the user's own action, which needs no decision. Which of
// Call and Do runs is up to the front end, never to a tool's arguments.
func (r *Registry) Do(ctx context.Context, name string, args json.RawMessage) (result approval.Result) {
	tool, err := r.find(name, args)
	if err != nil || tool.Safe { // perform records the other calls
		defer r.logCall(approval.User, name, time.Now(), &result)
	}
	switch {
	case err != nil:
		return approval.Failure(err)
	case tool.Safe:
		return r.read(ctx, tool, args, nil)
	}
	return r.perform(ctx, store.Action, name, func(c *call) (approval.Plan, error) { return tool.plan(ctx, c, args) })
}

type planner func(*call) (approval.Plan, error)

func (r *Registry) find(name string, args json.RawMessage) (Tool, error) {
	all := Catalog()
	at := slices.IndexFunc(all, func(t Tool) bool { return t.Name == name })
	if at < 0 {
		names := make([]string, len(all))
		for i, tool := range all {
			names[i] = tool.Name
		}
		return Tool{}, fmt.Errorf("unknown tool %q; the tools are %s", name, strings.Join(names, ", "))
	}
	// JSON can spend six bytes on one, so a patch is measured again once decoded.
	if limit := r.config.Limits.PatchBytes; int64(len(args)) > 6*limit {
		return Tool{}, config.TooLarge("the call", "patch_bytes", limit)
	}
	return all[at], nil
}

// read calls a safe tool. The screen is nil for the user.
func (r *Registry) read(ctx context.Context, tool Tool, args json.RawMessage, s *secretFilter) approval.Result {
	// A language server may take long to answer, and holds the files itself.
	if tool.Name != "lsp" {
		done, err := r.acquireSlot(ctx)
		if err != nil {
			return approval.Failure(err)
		}
		defer done()
	}
	guard, err := r.ws.Guard(ctx)
	if err != nil {
		return approval.Failure(err)
	}
	defer guard.Close()
	output, err := tool.read(ctx, &call{Registry: r, guard: guard, secrets: s}, args)
	if err != nil {
		return approval.Failure(err)
	}
	if s != nil {
		output = s.Mask(output) // before it is cut, perhaps in the middle of a value
	}
	return approval.Result{Status: approval.OK, Output: r.Clip(output)}
}

// proposeFiltered is propose for what an agent has written, which may hold masks, and whose result it will read.
func (r *Registry) proposeFiltered(ctx context.Context, source, tool string, plan planner) approval.Result {
	s := r.newSecretFilter(ctx)
	result := r.propose(ctx, source, tool, func(c *call) (approval.Plan, error) {
		c.secrets = s
		planned, err := plan(c)
		if err != nil {
			return planned, err
		}
		return planned, s.check(planned)
	})
	if result.Card != 0 {
		return r.MaskResult(ctx, result) // a command that a rule allowed may have made new secrets
	}
	return result.MapText(s.Mask)
}

func (r *Registry) propose(ctx context.Context, source, tool string, plan planner) (result approval.Result) {
	defer r.logCall(source, tool, time.Now(), &result)
	var agent *readState
	if reads := readsOf(ctx); reads != nil {
		agent = &readState{ctx: ctx, reads: reads, intended: map[string]*changeset.File{}}
	}
	done, err := r.acquireSlot(ctx)
	if err != nil {
		return approval.Failure(err)
	}
	planned, err := r.plan(ctx, func(c *call) (approval.Plan, error) {
		c.readState = agent
		return plan(c)
	})
	done()
	if err != nil {
		return approval.Failure(err)
	}
	result = r.queue.Submit(ctx, approval.Origin{Tool: tool, Source: source}, planned)
	if agent != nil && result.Card != 0 {
		agent.reads.recordProposal(result.Card, agent.intended)
	}
	return result
}

func (r *Registry) perform(ctx context.Context, kind store.Kind, tool string, plan planner) (result approval.Result) {
	defer r.logCall(approval.User, tool, time.Now(), &result)
	planned, err := r.plan(ctx, plan)
	if errors.Is(err, errNoChange) {
		return approval.Result{Status: approval.OK, Output: "Nothing to change"}
	}
	if err != nil {
		return approval.Failure(err)
	}
	return r.queue.Perform(ctx, kind, tool, planned)
}

func (r *Registry) plan(ctx context.Context, plan planner) (approval.Plan, error) {
	guard, err := r.ws.Guard(ctx)
	if err != nil {
		return approval.Plan{}, err
	}
	defer guard.Close()
	planned, err := plan(&call{Registry: r, guard: guard})
	if err == nil && planned.Command != nil {
		err = r.queue.Permit(guard, planned.Command)
	}
	return planned, err
}

// Clip cuts the middle out of a text that is too long to send to a model.
func (r *Registry) Clip(text string) string {
	if len(text) <= int(r.config.Limits.OutputBytes) {
		return text
	}
	head, tail := r.ends(text)
	cut := text[len(head) : len(text)-len(tail)]
	first := strings.Count(head, "\n") + 1
	return fmt.Sprintf("%s\n[… cut: %d bytes, lines %d to %d of this output; ask for less to see them …]\n%s",
		strings.ToValidUTF8(strings.TrimSuffix(head, "\n"), ""), len(cut), first, first+strings.Count(strings.TrimSuffix(cut, "\n"), "\n"), strings.ToValidUTF8(tail, ""))
}

// ends returns what Clip keeps of a text that is too long.
func (r *Registry) ends(text string) (head, tail string) {
	const room = 200 // for the mark
	half := max(int(r.config.Limits.OutputBytes)-room, 0) / 2
	head = text[:half]
	tail = text[len(text)-half:]
	if end := strings.LastIndexByte(head, '\n'); end > half/2 {
		head = head[:end+1]
	}
	if start := strings.IndexByte(tail, '\n'); start >= 0 && start < half/2 {
		tail = tail[start+1:]
	}
	return head, tail
}
