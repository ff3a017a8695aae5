package approval

import (
	"context"
	"errors"
	"slices"

	"kazma/core/config"
	"kazma/core/internal/remedy"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// Answer is what happens to a plan.
type Answer string

// The answers of a Policy.
const (
	// Ask leaves a card for the user to decide.
	Ask Answer = "ask"
	// Allow carries the plan out at once.
	Allow Answer = "allow"
	// Refuse makes no card, and keeps an existing one from being accepted.
	Refuse Answer = "refuse"
)

// Verdict is an Answer with its reason.
type Verdict struct {
	Answer Answer
	// By names who allows the plan, for the audit trail.
	By string
	// Err says why the plan is refused.
	Err error
}

// Policy holds the settings, grants and rules of one moment.
type Policy struct {
	Config config.Config
	Guard  *workspace.Guard
	Rules  []store.Rule
}

// Decide says whether a plan is asked about, allowed or refused. Every plan passes through it when it is
// submitted, and a command again when it is accepted, since settings and grants can change meanwhile.
func (p Policy) Decide(plan Plan, caller Caller) Verdict {
	if err := p.objection(plan); err != nil {
		return Verdict{Answer: Refuse, Err: err}
	}
	switch {
	case caller.direct:
		return Verdict{Answer: Allow, By: User}
	case caller.Mode == config.ModePlan:
		return Verdict{Answer: Refuse, Err: errPlanMode()}
	case caller.Mode == config.ModeEdits && plan.Routine:
		return Verdict{Answer: Allow, By: "mode edits"}
	case caller.Mode == config.ModeSandbox && p.staysInSandbox(plan):
		return Verdict{Answer: Allow, By: "mode sandbox"}
	case p.hasRuleFor(plan):
		return Verdict{Answer: Allow, By: "rule"}
	}
	return Verdict{Answer: Ask}
}

// staysInSandbox reports whether a plan can have no effect outside a sandbox.
func (p Policy) staysInSandbox(plan Plan) bool {
	return p.Guard.Copy != nil && (plan.Routine || plan.Kind == store.PlanCommand && plan.Command.isCutOff())
}

func errPlanMode() error {
	return &remedy.Error{
		Cause:  errors.New("nothing is changed or run in mode plan"),
		Person: "; choose the mode ask, edits or sandbox to go on",
		Model:  ". Do not try again: read what you need, then answer with your plan. Only the user can change the mode",
	}
}

// objection returns why a shell command must not run. The paths of other plans are checked as they are opened.
func (p Policy) objection(plan Plan) error {
	if plan.Kind != store.PlanCommand || plan.Command.Script == nil {
		return nil
	}
	if p.Config.Commands.Docker && !p.Config.Commands.HostShell {
		return &remedy.Error{
			Cause:  errors.New("the host shell is refused while KAZMA_CODE_EXEC_DOCKER=force"),
			Person: "; set KAZMA_HOST_SHELL=1 to allow it",
			Model:  "; use python_exec or run_file, which run in a container, or set KAZMA_HOST_SHELL=1",
		}
	}
	if plan.Command.Typed {
		return nil
	}
	for _, operand := range plan.Command.Script.Paths(p.Guard.ShownPath(p.Guard.Root), p.Config.Home) {
		mode := workspace.Read
		if operand.Write {
			mode = workspace.Write
		}
		if err := p.Guard.Check(operand.Path, mode); err != nil {
			return err
		}
	}
	return nil
}

// hasRuleFor reports whether the user has allowed such a plan beforehand, with "always allow" or in the config.
func (p Policy) hasRuleFor(plan Plan) bool {
	rules := make([][]string, len(p.Rules))
	for i, rule := range p.Rules {
		rules[i] = rule.Words
	}
	switch plan.Kind {
	case store.PlanCommand:
		command := plan.Command
		// In a sandbox, even a harmless command would run code that the user has not seen.
		return command.Script != nil && command.Sandbox == nil && !command.AlwaysAsk && len(rules) > 0 && command.Script.AllowedBy(rules)
	case store.PlanExternal:
		action := plan.External
		return action.Rule != nil && (action.Allowed || slices.ContainsFunc(rules, func(rule []string) bool { return slices.Equal(rule, action.Rule) }))
	}
	return false
}

// decide puts a plan to the policy as it is now.
func (q *Queue) decide(ctx context.Context, guard *workspace.Guard, plan Plan, caller Caller) Verdict {
	policy := Policy{Config: q.config, Guard: guard}
	if plan.Kind.Runs() {
		policy.Rules, _ = q.space.Rules(ctx) // if they cannot be read, the user is asked
	}
	verdict := policy.Decide(plan, caller)
	if q.config.Log != nil {
		q.config.Log.Info("policy", "plan", string(plan.Kind), "source", caller.Source, "answer", string(verdict.Answer), "by", verdict.By, "error", verdict.Err)
	}
	return verdict
}
