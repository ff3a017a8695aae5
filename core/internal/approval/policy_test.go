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
		return Plan{Kind: store.PlanExternal, Summary: "Call", External: &ExternalAction{Text: "call", Rule: rule, Allowed: allowed}}
	}
	for _, c := range []struct {
		name string
		plan Plan
		want store.Status
	}{
		{"a change of files", changesPlan(edit("a.txt", "old\n", "new\n")), store.Pending},
		{"a grant", Plan{Kind: store.PlanGrant, Summary: "Allow", Grant: &Grant{Path: "/elsewhere", Mode: "read"}}, store.Pending},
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

func TestWhatIsRefusedAndWhatTheUserMayDo(t *testing.T) {
	f := newFixture(t, "a.txt", "old\n", "../outside.txt", "")
	guard, err := f.trees[store.MainTree].Guard(f.ctx)
	f.Check(err)
	defer guard.Close()
	agent, user := Caller{Source: "agent"}, Caller{Source: User, direct: true}
	change := changesPlan(edit("a.txt", "old\n", "new\n"))
	for _, c := range []struct {
		name   string
		plan   Plan
		caller Caller
		docker bool
		want   Answer
	}{
		{"the user's own change", change, user, false, Allow},
		{"a change that only names the user as its source", change, Caller{Source: User, Person: true}, false, Ask},
		{"a path outside, though a rule has the command", f.commandPlan("cat ../outside.txt"), agent, false, Refuse},
		{"a path outside, for the user too", f.commandPlan("cat ../outside.txt"), user, false, Refuse},
		{"a path inside", f.commandPlan("cat a.txt"), agent, false, Allow},
		{"the host shell while Docker is forced", f.commandPlan("cat a.txt"), agent, true, Refuse},
	} {
		policy := Policy{Config: f.config, Guard: guard, Rules: []store.Rule{{Words: []string{"cat"}}}}
		policy.Config.Commands.Docker = c.docker
		if got := policy.Decide(c.plan, c.caller); got.Answer != c.want || (got.Err != nil) != (c.want == Refuse) {
			t.Errorf("%s: %+v, want %s", c.name, got, c.want)
		}
	}
}
