package agent_test

import (
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
)

func TestACallWrittenAsTextIsNotRunButAskedForAgain(t *testing.T) {
	t.Parallel()
	asJSON := say(`{"name": "file_delete", "arguments": {"path": "a.txt"}}`)
	model := agenttest.Start(t, asJSON, use("file_read", "path", "a.txt"), say("<function=file_rename>"), asJSON, say(`Such as {"name": "tea", "arguments": {}}`))
	f := newFixture(t, model.Env("openai"))
	f.ask("go", agent.Finished)
	equal(t, "calls", len(f.of(agent.Called)), 1)
	f.Says(model.Request(1).Prompt(), "Nothing ran")
	f.Says(model.Request(3).Prompt(), "no tool named file_rename")
	f.Says(f.text(agent.Noticed), "call of file_rename as text", "again wrote a call of file_delete", "chat template")
	f.ask("show me some JSON", agent.Finished)
	equal(t, "notices", f.text(agent.Noticed), "")
}
