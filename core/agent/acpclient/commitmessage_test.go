//go:build unix

package acpclient_test

import "testing"

func TestAHostedAgentDraftsACommitMessageAndChangesNothing(t *testing.T) {
	say := update(fields{"sessionUpdate": "agent_message_chunk", "content": fields{"type": "text", "text": "Shout the first line"}})
	v := configure(t, open+viaKazma("poem.txt", both)+say+finish).resume(0)
	v.Write("poem.txt", first)
	v.Git("add", "poem.txt")
	message, err := v.session.DraftCommitMessage(v.Ctx)
	if err != nil || message != "Shout the first line" {
		t.Fatalf("got %q, %v", message, err)
	}
	v.Says(v.file("../received"), "+ONE", "mode plan")
	v.Holds("poem.txt", first)
	if conversations, err := v.W.Conversations.List(v.Ctx); len(conversations) > 0 || err != nil {
		t.Errorf("got the conversations %+v, %v", conversations, err)
	}
}
