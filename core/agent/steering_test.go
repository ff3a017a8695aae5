package agent_test

import (
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

// steerOn sends a message at the first event of a type.
func (f *fixture) steerOn(kind agent.Type, text string, then func(agent.Event)) {
	sent := false
	f.on = func(event agent.Event) {
		if event.Type == kind && !sent {
			sent = true
			equal(f.T, "the turn takes the message", f.session.Steer(agent.Prompt{Text: text}), true)
			then(event)
		}
	}
}

func TestAMessageOvertakesTheCallsOfAReplyThatIsStillArriving(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		model := agenttest.Start(t, does("Now the README.", tool("file_read", "path", "a.txt"), write("README", "x"), tool("shell_exec", "command", "true")), say("Left alone."))
		f := newFixture(t, model.Env(provider)).in(config.ModeEdits)
		f.steerOn(agent.Text, "Stop, do not touch the README", func(agent.Event) {})
		f.ask("go", agent.Finished)
		f.Holds("README", idetest.Gone)
		equal(t, "cards", len(f.proposals()), 0)
		equal(t, "the last message", model.Request(1).Last().Text, "Stop, do not touch the README")
		f.Says(model.Request(1).Body, "alpha", "was not made")
		equal(t, "the event", f.text(agent.Steered), "Stop, do not touch the README")
		equal(t, "a message after the turn", f.session.Steer(agent.Prompt{Text: "late"}), false)
	})
}

func TestAMessageFollowsAWithdrawnCard(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, does("", write("README", "x")), say("Left alone."))
	f := newFixture(t, model.Env("openai"))
	f.steerOn(agent.ApprovalRequested, "not that", func(event agent.Event) { f.W.Cards.Overtake(f.Ctx, event.Card, "tester") })
	f.ask("go", agent.Finished)
	equal(t, "the card", f.proposals()[0].Status, ide.CardWithdrawn)
	equal(t, "the last message", model.Request(1).Last().Text, "not that")
}

func TestAMessageDuringTheLastReplyKeepsTheTurnGoing(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, say("All done."), say("That too."))
	f := newFixture(t, model.Env("openai"))
	f.steerOn(agent.Text, "one more thing, see @b.txt", func(agent.Event) {})
	f.ask("go", agent.Finished)
	f.Says(model.Request(1).Last().Text, "one more thing", "beta")
}
