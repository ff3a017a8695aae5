package agent_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
)

func TestNoKnownSecretReachesTheModel(t *testing.T) {
	t.Parallel()
	const password = "made-up-7f3a9c1e5b2d4086"
	model := agenttest.Start(t, use("file_read", "path", ".env"), use("file_search", "pattern", "PASSWORD"), say("done"))
	f := newFixture(t, model.Env("openai"))
	f.Write(".env", "PORT=43210\nDB_PASSWORD="+password+"\n", "copy.txt", "PASSWORD "+password+"\n")
	f.Check(os.Symlink(".env", f.Abs("AGENTS.md")))
	f.ask("/ide grep "+password, agent.Finished)
	f.ask("is "+password+" in @.env or @copy.txt?", agent.Finished)
	requests := model.Requests()
	heard := fmt.Sprintf("%+v", requests[len(requests)-1])
	f.Says(heard, "is [masked:DB_PASSWORD] in", "copy.txt:1:PASSWORD [masked:DB_PASSWORD]", "AGENTS.md cannot be read")
	if strings.Contains(heard, password) || strings.Contains(heard, "PORT=43210") {
		t.Errorf("the model heard:\n%s", heard)
	}
}
