//go:build unix

package acpclient_test

import (
	"os"
	"strings"
	"testing"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

func TestOneCardWhoeverWrites(t *testing.T) {
	asks := askEdit("poem.txt", poem, both)
	for name, script := range map[string]string{
		"only writes":           viaKazma("poem.txt", both),
		"Kazma writes":          asks + viaKazma("poem.txt", both) + completed(),
		"the agent writes":      asks + byItself("poem.txt", both) + completed(),
		"both write":            asks + viaKazma("poem.txt", both) + byItself("poem.txt", both) + completed(),
		"its write comes late":  asks + byItself("poem.txt", both) + completed() + viaKazma("poem.txt", both),
		"it never reports":      asks + byItself("poem.txt", both),
		"nobody writes":         asks + completed(),
		"it gives only strings": askEdit("poem.txt", "one\n", "ONE\n", "poem.txt", "ten\n", "TEN\n") + byItself("poem.txt", both) + completed(),
	} {
		t.Run(name, func(t *testing.T) {
			v := start(t, open+script+finish+finish)
			id := v.card()
			v.Holds("poem.txt", poem)
			v.Is(v.Reopen().Accept(id, 1), ide.OK, "Applied 1 of 2 hunks")
			v.Holds("poem.txt", first)
			v.ends(agent.Finished, "your own rights", "with your next prompt")
			if all, _ := v.W.Checkpoints.List(v.Ctx, 0); len(all) != 1 || all[0].Source != "acp:mock" {
				t.Fatalf("the checkpoints are %+v", all)
			}
			v.Holds("poem.txt", first)
			v.prompt().ends(agent.Finished)
			v.Says(v.file("../received"), "The user dropped hunk 2")
			v.Is(v.W.Checkpoints.Undo(v.Ctx, 0), ide.OK)
			v.Holds("poem.txt", poem)
		})
	}
}

func TestFilesEndAsDecided(t *testing.T) {
	v := start(t, open+askEdit("poem.txt", poem, both, "dos.txt", poem, both, "sub/new.txt", "", "new\n")+
		byItself("poem.txt", both)+byItself("dos.txt", both)+"mkdir sub\n"+byItself("sub/new.txt", "new\n")+completed()+
		askEdit("poem.txt", both, strings.Replace(both, "six", "SIX", 1))+byItself("poem.txt", "something else\n")+completed()+finish)
	id := v.card()
	v.Write("poem.txt", strings.Replace(poem, "four", "mine", 1))
	v.Is(v.W.Cards.Accept(v.Ctx, id, ide.Decision{Hunks: []int{3}, Edits: map[string][]byte{"poem.txt": []byte("Edited" + poem[3:])}}), ide.OK, "edited poem.txt", "Merged")
	merged := "Edited" + strings.Replace(poem, "four", "mine", 1)[3:]
	v.Holds("poem.txt", merged, "dos.txt", strings.ReplaceAll(first, "\n", "\r\n"), "sub/new.txt", idetest.Gone)
	if _, err := os.Stat(v.Abs("sub")); !os.IsNotExist(err) {
		t.Fatalf("the folder of the dropped file stays: %v", err)
	}

	// The agent's next edit is based on its own version of the file, and it then writes text that the card did not show.
	v.Is(v.Accept(v.card()), ide.OK, "differed from the card")
	v.ends(agent.Finished)
	v.Holds("poem.txt", strings.Replace(merged, "six", "SIX", 1))
	all, err := v.W.Checkpoints.List(v.Ctx, 0)
	v.Check(err)
	v.Is(v.W.Checkpoints.Restore(v.Ctx, all[1].ID, ide.HunkRef{}), ide.OK)
	v.Holds("poem.txt", "something else\n")
}

func TestAConflictLeavesTheCardPending(t *testing.T) {
	v := start(t, open+askEdit("poem.txt", poem, both)+finish+finish)
	id := v.card()
	v.Write("poem.txt", "mine"+poem[3:])
	v.Is(v.Accept(id), ide.Error, "still pending")
	v.Is(v.W.Cards.Reject(v.Ctx, id, "", "test", "too loud"), ide.Rejected)
	v.ends(agent.Finished)
	v.prompt().ends(agent.Finished)
	v.Says(v.file("../received"), `"optionId":"no"`, "too loud")
	v.Holds("poem.txt", "mine"+poem[3:])
}

func TestWhatElseChangedIsListed(t *testing.T) {
	v := start(t, open+ask(fields{"title": "make", "kind": "execute", "rawInput": fields{"command": "make all"}})+byItself("built.txt", "x")+
		update(fields{"sessionUpdate": "tool_call_update", "toolCallId": "c", "status": "completed", "rawOutput": "built it"})+"rm dos.txt\n"+finish)
	id := v.card()
	v.Says(v.Show(id).Text(), "make all", "your own rights")
	_, _, err := v.W.Files.Save(v.Ctx, "poem.txt", []byte(poem), []byte(first))
	v.Check(err)
	v.Is(v.W.Cards.Accept(v.Ctx, id, ide.Decision{Always: true}), ide.Error, "just this once")
	v.Is(v.Reopen().Accept(id), ide.OK, "built it")
	v.ends(agent.Finished, "Changed while this ran: built.txt, dos.txt\n")
	v.Says(v.file("../received"), `"optionId":"yes"`)
	v.Is(v.W.Checkpoints.Undo(v.Ctx, id+2), ide.OK)
	v.Holds("built.txt", idetest.Gone, "dos.txt", strings.ReplaceAll(poem, "\n", "\r\n"), "poem.txt", first)
}

func TestRequestsPassThePathPolicy(t *testing.T) {
	read := func(path string) string {
		return call("fs/read_text_file", fields{"path": path, "line": 2, "limit": 2})
	}
	v := start(t, open+read("poem.txt")+read("missing.txt")+read("../agent.sh")+viaKazma("../out.txt", "x")+viaKazma(".git/config", "x")+
		askEdit("../out.txt", "", "x")+call("terminal/create", fields{})+finish)
	v.ends(agent.Finished, "kazma workspace roots add")
	received := strings.Split(v.file("../received"), "\n")[3:]
	for i, want := range []string{`"two\nthree\n"`, `"content":""`, "request_path_access", "request_path_access", ".git", `"optionId":"no"`, "-32601"} {
		v.Says(received[i], want)
	}
	v.Holds("../out.txt", idetest.Gone)
}

func TestALongStreamIsNotCutShort(t *testing.T) {
	v := start(t, open+"for i in $(seq 5000); do "+update(fields{"sessionUpdate": "agent_message_chunk", "content": fields{"type": "text", "text": "§"}})+"done\n"+finish)
	v.ends(agent.Finished)
	if strings.Count(v.said, "§") != 5000 {
		t.Fatalf("%d pieces came", strings.Count(v.said, "§"))
	}
}

func TestFailuresAreExplained(t *testing.T) {
	for name, c := range map[string]struct{ script, settings, want string }{
		"missing":        {"", "command = ['no-such-agent']", "no-such-agent was not found on the PATH"},
		"relative":       {"", "command = ['./agent']", "relative path"},
		"needs a login":  {greet + `reply '"error":{"code":-32000,"message":"no key"}'; receive`, "", "needs a login (no key)"},
		"crashes early":  {"echo boom >&2; exit 7", "", "exit status 7; it wrote:\nboom"},
		"crashes later":  {open + "echo boom >&2; exit 7", "", "ended unexpectedly"},
		"refuses":        {open + `reply '"error":{"code":-32603,"message":"out of credit"}'`, "", "mock failed: out of credit"},
		"other version":  {`request; reply '"result":{"protocolVersion":9}'; receive`, "", "version 9"},
		"hangs at start": {"sleep 600", "timeout_seconds = 5", "seems to hang"},
		"hangs later":    {open + "sleep 600", "timeout_seconds = 5", "seems to hang"},
		"says too much":  {open + "head -c 11000000 /dev/zero; sleep 600", "", "more than 10 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			v := start(t, c.script, c.settings)
			v.ends(agent.Failed, c.want)
			if c.script != "" {
				v.expectChildEnded()
			}
		})
	}
}

func TestAnAgentThatDiesMidCard(t *testing.T) {
	v := start(t, open+strings.TrimSuffix(askEdit("poem.txt", poem, both), "receive\n")+"until [ -e ../die ]; do sleep 0.05; done")
	id := v.card()
	v.Write("../die", "")
	v.ends(agent.Failed, "ended unexpectedly")
	v.Is(v.Accept(id), ide.Error, "withdrawn")
	v.Holds("poem.txt", poem)
	v.expectChildEnded()
}

func TestCancelling(t *testing.T) {
	t.Run("a waiting card", func(t *testing.T) {
		v := start(t, open+askEdit("poem.txt", poem, both)+"receive\n"+finish+finish)
		id := v.card()
		v.cancel()
		v.ends(agent.Cancelled)
		v.Says(v.file("../received"), "session/cancel", `"outcome":"cancelled"`)
		v.Is(v.Accept(id), ide.Error, "withdrawn")
		v.prompt().ends(agent.Finished)
	})
	t.Run("an unresponsive agent's command", func(t *testing.T) {
		v := start(t, open+ask(fields{"title": "sleep"})+update(fields{"sessionUpdate": "agent_thought_chunk", "content": fields{"text": "zzz"}})+"sleep 600")
		id := v.card()
		accepted := make(chan ide.Result)
		go func() { accepted <- v.Accept(id) }()
		v.next(agent.Thought)
		v.Check(v.W.Cards.Cancel(v.Ctx, id, "test"))
		v.ends(agent.Cancelled, "did not stop")
		v.Is(<-accepted, ide.Error, "cancelled")
		v.expectChildEnded()
	})
}
