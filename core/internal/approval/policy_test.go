package approval

import (
	"testing"

	"kazma/core/internal/store"
)

func TestWhatAsksAndWhatARuleAllows(t *testing.T) {
	f := newFixture(t, "a.txt", "old\n")
	f.Check(f.space.Update(f.ctx, func(tx *store.Tx) error {
		f.Check(tx.AddRule([]string{"echo"}))
		return tx.AddRule([]string{"mcp", "notes", "search"})
	}))
	flagged := f.commandPlan("echo hi")
	flagged.Command.AlwaysAsk = true
	external := func(allowed bool, rule ...string) Plan {
		return Plan{Summary: "Call", External: &ExternalAction{Text: "call", Rule: rule, Allowed: allowed}}
	}
	for _, c := range []struct {
		name string
		plan Plan
		want store.Status
	}{
		{"a change of files", changesPlan(edit("a.txt", "old\n", "new\n")), store.Pending},
		{"a grant", Plan{Summary: "Allow", Grant: &Grant{Path: "/elsewhere", Mode: "read"}}, store.Pending},
		{"a command under a rule", f.commandPlan("echo hi"), store.Applied},
		{"a chain of such commands", f.commandPlan("echo a && echo b"), store.Applied},
		{"a command under no rule", f.commandPlan("true"), store.Pending},
		{"a chain with one such command", f.commandPlan("echo a && true"), store.Pending},
		{"a substitution", f.commandPlan("echo $(echo a)"), store.Pending},
		{"a redirect to a file", f.commandPlan("echo a > a.txt"), store.Pending},
		{"an assignment", f.commandPlan("A=1 echo a"), store.Pending},
		{"a command that must ask", flagged, store.Pending},
		{"a server's tool under a rule", external(false, "mcp", "notes", "search"), store.Running},
		{"a server's tool that the config allows", external(true, "mcp", "notes", "add"), store.Running},
		{"another tool of that server", external(false, "mcp", "notes", "delete"), store.Pending},
		{"another agent's request", external(true), store.Pending},
	} {
		result := f.submit(c.plan)
		if status := f.status(result.Card); status != c.want {
			t.Errorf("%s: the card is %s, want %s: %+v", c.name, status, c.want, result)
		}
	}
	f.holds("a.txt", "old\n")
}
