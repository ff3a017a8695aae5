package agent_test

import (
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
)

func TestAMentionedFileCountsAsRead(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, say("seen"), use("file_write", "path", "a.txt", "content", "ALPHA\n"), say("ok"))
	k := newTalk(t, model.Env("openai"))
	k.accepting()
	k.ask("look at @a.txt", agent.Finished)
	k.Write("a.txt", "alpha\nmine\n")
	k.ask("shout", agent.Finished)
	k.Holds("a.txt", "ALPHA\nmine\n")
}

func TestAResumedConversationKnowsWhatItRead(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t,
		use("file_read", "path", "a.txt"), use("file_write", "path", "b.txt", "content", "one\ntwo\n"), say("done"),
		use("file_write", "path", "a.txt", "content", "ALPHA\n"), use("file_write", "path", "b.txt", "content", "ONE\ntwo\n"), say("ok"))
	k := newTalk(t, model.Env("openai"))
	k.accepting()
	id := k.ask("start", agent.Finished).Conversation
	k.Write("a.txt", "alpha\nmine\n")
	k.Write("b.txt", "one\ntwo\nmine\n")
	k.Reopen()
	k.open(id).ask("shout", agent.Finished)
	// What was only read is not stored, but the agent's own write is, on its card.
	k.Says(model.Request(4).Last().Text, "a.txt has changed since", "read all of it again")
	k.Holds("a.txt", "alpha\nmine\n", "b.txt", "ONE\ntwo\nmine\n")
}

func TestAWorkerOverwritesNoOtherAgentsChange(t *testing.T) {
	t.Parallel()
	var k *talk
	model := agenttest.Serve(t, func(r request) reply {
		switch r.Number {
		case 0:
			return use("file_read", "path", "a.txt")
		case 1: // another agent changes the file meanwhile
			k.Accept(k.Call("file_write", "path", "a.txt", "content", "alpha\nother\n").Card)
			return use("file_write", "path", "a.txt", "content", "ALPHA\n")
		}
		return say("ok")
	})
	k = newTalk(t, model.Env("openai"))
	k.accepting()
	k.ask("/ide swarm shout", agent.Finished)
	k.Holds("a.txt", "ALPHA\nother\n")
}
