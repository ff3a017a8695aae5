//go:build unix

package acpclient_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"kazma/core/agent"
	"kazma/core/ide"
)

// The first release wrote these records. In each of its two turns a card was
// rejected with a reason, and the agent has been told only the earlier reason.
func TestAConversationOfTheFirstReleaseKeepsItsNews(t *testing.T) {
	stored, err := os.ReadFile("testdata/first-release.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	const loadSession = `request; reply '"result":{"protocolVersion":1,"agentCapabilities":{"loadSession":true}}'; request` + "\n" + replyOK
	v := configure(t, loadSession+"[ -e ../works ] || exit 7\n"+finish+finish)
	head, err := v.W.Conversations.AppendRecords(v.Ctx, ide.Conversation{Title: "go"}, bytes.Split(bytes.TrimSpace(stored), []byte("\n")))
	v.Check(err)
	if got, want := len(v.resume(head.ID).session.History()), bytes.Count(stored, []byte(`{"event"`)); got != want {
		t.Errorf("the history has %d events, want %d", got, want)
	}

	for _, step := range []struct {
		name string
		stop agent.Stop
		news int
	}{{"the agent crashes", agent.Failed, 1}, {"it is told again", agent.Finished, 1}, {"it has been told", agent.Finished, 0}} {
		v.Write("../received", "")
		v.resume(head.ID).prompt().ends(step.stop)
		received := v.file("../received")
		v.Says(received, "session/load", `"sessionId":"s"`)
		if strings.Count(received, "the pending reason") != step.news || strings.Contains(received, "an earlier reason") {
			t.Errorf("%s: the agent received\n%s", step.name, received)
		}
		v.Write("../works", "")
	}
}
