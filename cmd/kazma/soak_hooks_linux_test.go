package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kazma/core/ide"
)

// soakAgent plays Claude Code with its own questions turned off, so it writes whatever its hook does not refuse.
type soakAgent struct {
	*soakUser
	settings []byte
	// want are the tokens that it has written, and that no rewind has taken back.
	want []string
	// untold are the rewound turns of which it has not heard yet.
	untold []ide.ID
}

func soakHooks(u *soakUser) func() {
	settings, err := os.ReadFile(u.Abs("../home/.claude/settings.json"))
	u.Check(err)
	a := &soakAgent{soakUser: u, settings: settings}
	return func() {
		a.addComment()
		a.submitPrompt()
		checkEdit := a.edit()
		if a.oneIn(2) {
			a.runCommand()
		}
		// An end of the turn that Kazma has missed is reported again, as the end of the session would be.
		for ended := false; !ended; {
			ended = a.finish(a.hook("Stop", 0, fields{})).code == 0
		}
		checkEdit()
		a.expect("the files after a turn", a.written(), a.want)
		if a.oneIn(3) {
			a.rewind()
		}
	}
}

// hook starts the shell command that the settings give for an event, in one of its groups.
func (a *soakAgent) hook(event string, group int, input fields) *soakProcess {
	input["hook_event_name"], input["session_id"], input["cwd"] = event, "soak", a.Path
	encoded, err := json.Marshal(input)
	a.Check(err)
	command := gjson.GetBytes(a.settings, fmt.Sprintf("hooks.%s.%d.hooks.0.command", event, group)).Str
	if command == "" {
		a.T.Fatalf("%s has no group %d in %s", event, group, a.settings)
	}
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env, cmd.Stdin = a.Path, a.Env, bytes.NewReader(encoded)
	return a.start("hook "+event, cmd)
}

// finish waits for a hook, and takes note of the rewinds that it tells of.
func (a *soakAgent) finish(hook *soakProcess) soakResult {
	a.T.Helper()
	result := hook.settle()
	a.untold = slices.DeleteFunc(a.untold, func(turn ide.ID) bool { return strings.Contains(result.stdout, "before turn "+turn.String()) })
	return result
}

// submitPrompt begins a turn. Its hook brings the comments and the news, unless the screen has crashed.
func (a *soakAgent) submitPrompt() {
	_, comments := a.unsentComments()
	prompt := a.newToken()
	result := a.finish(a.hook("UserPromptSubmit", 0, fields{"prompt": prompt}))
	attended := result.code == 0 && a.latestTurn().Prompt == prompt
	a.checkDelivery(comments, result.stdout, attended)
	if attended && len(a.untold) > 0 {
		a.T.Fatalf("the agent never hears that the turns %s were rewound", a.untold)
	}
}

func (a *soakAgent) latestTurn() ide.Turn {
	turns, err := a.w.Turns.List(a.T.Context(), 1)
	a.Check(err)
	if len(turns) == 0 {
		return ide.Turn{}
	}
	return turns[0]
}

// edit proposes a new file, has the user decide, and writes the file if the hook lets it. The function that it returns checks the card, once the turn has ended.
func (a *soakAgent) edit() (check func()) {
	token := a.newToken()
	file := a.folder + "/" + token + "txt"
	call := fields{"tool_name": "Write", "tool_use_id": token, "tool_input": fields{"file_path": a.Abs(file), "content": token + "\n"}}
	asking := a.hook("PreToolUse", 0, call)
	id := a.awaitCard(asking, func(card ide.Card) bool { return strings.Contains(card.Summary, token) })
	accept := !a.oneIn(3)
	deciding := a.decideEdit(id, accept)
	answer := a.finish(asking)
	// A status of -1 means that the shell was killed, which only the agent does, as it gives up.
	writes := answer.code != -1 && answer.code != 2 && !strings.Contains(answer.stdout, `"deny"`)
	a.holds(file, noFile)
	var reported bool
	if writes {
		if id == 0 || !accept || !a.wasAccepted(id) {
			a.T.Fatalf("%s may be written, though the user has not accepted it", token)
		}
		a.Write(file, token+"\n")
		a.want = append(a.want, token)
		reported = a.finish(a.hook("PostToolUse", 0, call)).code == 0
	}
	return func() {
		if id == 0 {
			return
		}
		if deciding != nil {
			deciding.wait()
		}
		// The card of a written edit stays failed only if the screen died before the write, and the agent's report was lost too.
		card := a.show(id)
		applied := card.Status == ide.CardApplied
		if card.Status.Open() || applied && !writes || writes && !applied && (reported || !strings.Contains(card.Text(), "did not make the edit")) {
			a.T.Fatalf("card %s is %s, and its edit was written: %t", id, card.Status, writes)
		}
	}
}

// decideEdit decides a card, as often as it takes. It returns the last process if that still waits for the agent.
func (a *soakAgent) decideEdit(id ide.ID, accept bool) *soakProcess {
	verb := "reject"
	if accept {
		verb = "accept"
	}
	for id != 0 && a.show(id).Status == ide.CardPending {
		deciding := a.start(verb+" an edit", a.command("", "cards", verb, id.String()))
		for !deciding.endsWithin(soakPoll) {
			if a.show(id).Status != ide.CardPending {
				return deciding
			}
		}
		deciding.wait() // it fails if the hook has been killed
	}
	return nil
}

func (a *soakAgent) wasAccepted(id ide.ID) bool {
	const recent = 100
	entries, err := a.w.Cards.Log(a.T.Context(), recent)
	a.Check(err)
	return slices.ContainsFunc(entries, func(entry ide.LogEntry) bool {
		return entry.Card == id && entry.Action == "accepted" && entry.Actor == cliActor
	})
}

// runCommand writes a file as one of the agent's commands would, between its two hooks.
func (a *soakAgent) runCommand() {
	token := a.newToken()
	call := fields{"tool_name": "Bash", "tool_use_id": token, "tool_input": fields{"command": "generate"}}
	a.finish(a.hook("PreToolUse", 1, call))
	a.Write(a.folder+"/"+token+"txt", token+"\n")
	a.want = append(a.want, token)
	a.finish(a.hook("PostToolUse", 0, call))
}

func (a *soakAgent) rewind() {
	turn := a.latestTurn()
	if turn.Files == 0 || turn.RewoundBy != 0 {
		return
	}
	tokens := a.tokensOfTurn(turn.ID)
	result := a.run("rewind", "rewind", turn.ID.String())
	if result.code == 0 || a.turn(turn.ID).RewoundBy != 0 {
		a.want = withoutTokens(a.want, tokens)
		a.untold = append(a.untold, turn.ID)
	}
	a.expect("the files after a rewind", a.written(), a.want)
}
