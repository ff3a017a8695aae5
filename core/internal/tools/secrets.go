package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"kazma/core/internal/approval"
	"kazma/core/internal/remedy"
	"kazma/core/internal/store"
	"kazma/core/patch"
	"kazma/core/secret"
	"kazma/core/workspace"
)

// secretFilter keeps secrets out of one call by an agent. The user's own actions have none.
type secretFilter struct {
	secret.Secrets
	// unmasked holds the masks in the call's arguments, with the values that were put in their place.
	unmasked map[string]string
}

func (r *Registry) newSecretFilter(ctx context.Context) *secretFilter {
	return &secretFilter{Secrets: r.vault.Now(ctx), unmasked: map[string]string{}}
}

// Mask returns text with every known secret value masked. Whatever goes to a model passes through it.
func (r *Registry) Mask(ctx context.Context, text string) string { return r.vault.Now(ctx).Mask(text) }

// Reply prepares the outcome of a card for its proposer: in that reader's words, and with secrets masked.
func (r *Registry) Reply(ctx context.Context, caller approval.Caller, result approval.Result) approval.Result {
	if result.Status == approval.Pending {
		return result // it holds only the summary, which the caller wrote
	}
	c := r.newCall(ctx, caller)
	c.secrets = r.newSecretFilter(context.WithoutCancel(ctx))
	return c.reply(result)
}

// ReadForAgent returns a file's bytes, unless an agent may not read it, as with a secret file for which there is no grant.
func (r *Registry) ReadForAgent(ctx context.Context, path string) (data []byte, err error) {
	c := r.newCall(ctx, approval.Caller{})
	c.secrets = r.newSecretFilter(ctx)
	err = c.run(func() error {
		if err := c.checkRead(path); err != nil {
			return err
		}
		data, err = c.guard.ReadFile(path)
		return err
	})
	return data, err
}

func (c *call) checkRead(path string) error {
	target, err := c.guard.Resolve(path, workspace.Read)
	if err != nil {
		return err
	}
	// The vault does not scan every folder, so the link's own name is checked too.
	link, err := c.guard.ResolveLink(c.guard.OnDisk(path), workspace.Read)
	if err == nil && link.Abs != target.Abs && c.secrets != nil && c.secrets.IsFile(c.ctx, link.Abs) {
		return c.checkGrant(target.Name, target.Abs)
	}
	return c.checkSecret(target.Name, target.Abs)
}

// checkSecret refuses a secret file for which there is no grant.
func (c *call) checkSecret(name, abs string) error {
	if c.secrets == nil || !c.secrets.IsFile(c.ctx, c.guard.Copy.Stored(abs)) {
		return nil
	}
	return c.checkGrant(name, abs)
}

// checkGrant requires a grant for this exact file. A grant for a folder does not cover the secret
// files in it.
func (c *call) checkGrant(name, abs string) error {
	if slices.ContainsFunc(c.guard.Grants, func(g store.Grant) bool { return g.Path == abs }) {
		return nil
	}
	return &remedy.Error{
		Cause:  fmt.Errorf("%w: %s is a secret file that git does not track", workspace.ErrDenied, name),
		Person: "; open it in the editor, which can read any file of the workspace",
		Model:  `; if you need its contents, call request_path_access with this path and mode "read", then try again`,
	}
}

// secretFiles tells which files' lines must be left out of a listing, and remembers them.
type secretFiles struct {
	*call
	secret map[string]bool
	names  []string
}

func (c *call) secretFiles() *secretFiles { return &secretFiles{call: c, secret: map[string]bool{}} }

func (w *secretFiles) has(name string) bool {
	secret, known := w.secret[name]
	if known {
		return secret
	}
	abs := workspace.Absolute(w.guard.Root, name)
	w.secret[name] = w.checkSecret(name, abs) != nil
	if w.secret[name] {
		w.names = append(w.names, name)
	}
	return w.secret[name]
}

// note says what was left out, in a line, or returns "".
func (w *secretFiles) note() string {
	if len(w.names) == 0 {
		return ""
	}
	note := "[Lines of secret files are left out: " + strings.Join(w.names, ", ") + "."
	if !w.caller.Person {
		note += " Reading one needs request_path_access."
	}
	return note + "]\n"
}

// unmask puts back the values of the masks in a text that is to match or be written to a file.
func (s *secretFilter) unmask(text string) string {
	return s.Unmask(text, func(value string) string { return value }, s.unmasked)
}

// unmaskJSON is unmask for the arguments of a call.
func (s *secretFilter) unmaskJSON(args json.RawMessage) json.RawMessage {
	if !bytes.Contains(args, []byte("[masked:")) {
		return args
	}
	return json.RawMessage(s.Unmask(string(args), func(value string) string {
		quoted, _ := json.Marshal(value) // a string always encodes
		return string(quoted[1 : len(quoted)-1])
	}, s.unmasked))
}

// check refuses a plan that would write a mask in place of a value, or carry a value into another file.
func (s *secretFilter) check(plan approval.Plan) error {
	var given string
	switch plan.Kind {
	case store.PlanCommand:
		given = plan.Command.Text + "\n" + string(plan.Command.Stdin)
	case store.PlanExternal:
		given = plan.External.Text + "\n" + plan.External.Preview
	}
	if mask := secret.NewMask(nil, []byte(given)); mask != "" {
		return fmt.Errorf("%s stands for a secret, and would be taken as it is; use the variable or the file that holds the value", mask)
	}
	if !plan.Kind.HasHunks() {
		return nil // a command's changes are only shown
	}
	for _, c := range plan.Changes {
		before, _ := patch.Decode(c.Before.Content())
		after, _ := patch.Decode(c.After.Content())
		if mask := secret.NewMask(before, after); mask != "" {
			return &fileError{c.Path, fmt.Errorf("%s: %s stands for a secret whose value is not known here, so it cannot be written; leave that line as it is", c.Path, mask)}
		}
		for mask, value := range s.unmasked {
			if strings.Contains(c.Path, value) || bytes.Contains(after, []byte(value)) && !bytes.Contains(before, []byte(value)) {
				return &fileError{c.Path, fmt.Errorf("%s: %s stands for a secret that this file does not hold, so it cannot be written there; read it from its variable instead", c.Path, mask)}
			}
		}
	}
	return nil
}

// markSecretOperands makes a command that names a secret file ask, whatever the rules say.
func (c *call) markSecretOperands(command *approval.Command) {
	for _, operand := range command.Script.Paths(c.guard.ShownPath(c.guard.Root), c.config.Home) {
		abs, err := c.guard.Real(operand.Path)
		if err == nil && c.checkSecret(operand.Path, abs) != nil {
			command.AlwaysAsk = true
			command.Notes = append(command.Notes, "Names the secret file "+abs+". The values that Kazma knows are masked in what the agent is told.")
		}
	}
}

// IsSecret reports whether a file of the tree is secret, or has the name of a secret file. It need not exist.
func (r *Registry) IsSecret(ctx context.Context, name string) bool {
	path := workspace.Absolute(r.tree.Root(), name)
	return r.vault.HasSecretName(path) || r.vault.Now(ctx).IsFile(ctx, path)
}

// HasSecretName reports whether a file of the tree has the name of a secret file. Unlike IsSecret, it reads nothing.
func (r *Registry) HasSecretName(name string) bool {
	return r.vault.HasSecretName(workspace.Absolute(r.tree.Root(), name))
}
