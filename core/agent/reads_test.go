package agent_test

import (
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
)

func TestAMentionedFileCountsAsRead(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, say("seen"), use("file_write", "path", "a.txt", "content", "ALPHA\n"), say("ok"))
	f := newFixture(t, model.Env("openai"))
	f.accepting()
	f.ask("look at @a.txt", agent.Finished)
	f.Write("a.txt", "alpha\nmine\n")
	f.ask("shout", agent.Finished)
	f.Holds("a.txt", "ALPHA\nmine\n")
}

func TestAResumedConversationKnowsWhatItRead(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t,
		use("file_read", "path", "a.txt"), use("file_write", "path", "b.txt", "content", "one\ntwo\n"), say("done"),
		use("file_write", "path", "a.txt", "content", "ALPHA\n"), use("file_write", "path", "b.txt", "content", "ONE\ntwo\n"), say("ok"))
	f := newFixture(t, model.Env("openai"))
	f.accepting()
	id := f.ask("start", agent.Finished).Conversation
	f.Write("a.txt", "alpha\nmine\n")
	f.Write("b.txt", "one\ntwo\nmine\n")
	f.Reopen()
	f.open(id).ask("shout", agent.Finished)
	// What was only read is not stored, but the agent's own write is, on its card.
	f.Says(model.Request(4).Last().Text, "a.txt has changed since", "read all of it again")
	f.Holds("a.txt", "alpha\nmine\n", "b.txt", "ONE\ntwo\nmine\n")
}

func TestAWorkerOverwritesNoOtherAgentsChange(t *testing.T) {
	t.Parallel()
	var f *fixture
	model := agenttest.Serve(t, func(r request) reply {
		switch r.Number {
		case 0:
			return use("file_read", "path", "a.txt")
		case 1: // another agent changes the file meanwhile
			f.Accept(f.Call("file_write", "path", "a.txt", "content", "alpha\nother\n").Card)
			return use("file_write", "path", "a.txt", "content", "ALPHA\n")
		}
		return say("ok")
	})
	f = newFixture(t, model.Env("openai"))
	f.accepting()
	f.ask("/ide swarm shout", agent.Finished)
	f.Holds("a.txt", "ALPHA\nother\n")
}
