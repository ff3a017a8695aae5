package agent_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
)

func TestMentionsAttachLinesAndImages(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		const png = "\x89PNG\r\n\x1a\n\x00picture"
		model := agenttest.Start(t, say("Seen."))
		f := newFixture(t, model.Env(provider), "a.txt", "one\ntwo\nthree\nfour\n", "my notes.txt", "first\nsecond\n", "app/[id].ts", "route\n",
			"Shot 9\u202fAM.png", png, "huge.png", png+strings.Repeat("x", 4<<20))
		f.ask("see @a.txt:9-12", agent.Failed, "@a.txt:9-12 cannot be attached", "4 lines")
		f.ask("see @a.txt:3-2", agent.Failed, "as in 10-20")
		f.ask("see @huge.png", agent.Failed, "scale it down")
		f.ask("see @a.txt:2-3,\u00a0@\"my notes.txt\":2 (@app/[id].ts) @\"Shot 9 AM.png\" @cache:12\n```\nsee @a.txt:99\n```", agent.Finished)
		sent := model.Request(0)
		f.Says(sent.Prompt(), "name=\"a.txt:2-3\">\ntwo\nthree\n<", ">\nsecond\n<", "route")
		f.Says(sent.Body, "image/png", base64.StdEncoding.EncodeToString([]byte(png)))
	})
}
