package main

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kazma/core/agent/agenttest"
	"kazma/core/ide"
)

// soakConversation is a user's conversation with Kazma's agent, and what must have come of it.
type soakConversation struct {
	*soakUser
	mode, kind   string
	withCommands bool
	// present returns the tokens that the user has, which must be those of base and of the turns.
	present func() []string
	base    []string
	id      ide.ID
	// turns are those that have not been rewound.
	turns []soakTurn
}

type soakTurn struct {
	id     ide.ID
	answer string
	// finished says that the user has seen the turn end.
	finished bool
	tokens   []string
}

func soakTurnsOfEdits(u *soakUser) func() {
	return (&soakConversation{soakUser: u, mode: "edits", kind: "ask", present: u.written}).round
}

func soakTurnsWithCommands(u *soakUser) func() {
	return (&soakConversation{soakUser: u, mode: "edits", kind: "ask", present: u.written, withCommands: true}).round
}

func (c *soakConversation) round() {
	c.ask()
	if len(c.turns) > 0 && c.oneIn(2) {
		c.rewindAndPerhapsUndo()
	}
	if c.oneIn(10) {
		c.startAnew()
	}
}

func (c *soakConversation) startAnew() {
	c.base = c.present()
	c.id = 0
	c.turns = nil
}

// tokensAfter returns the tokens that the user must have after the first n turns.
func (c *soakConversation) tokensAfter(n int) []string {
	tokens := slices.Clone(c.base)
	for _, turn := range c.turns[:n] {
		tokens = append(tokens, turn.tokens...)
	}
	return tokens
}

// ask runs a turn whose first reply edits two files, and whose second makes a file or runs a command.
func (c *soakConversation) ask() {
	inA, inB, last := c.newToken(), c.newToken(), c.newToken()
	insert := func(file, token string) agenttest.Call {
		return agenttest.Tool("file_apply_patch", "path", c.folder+"/"+file, "old_string", "top\n", "new_string", "top\n"+token+"\n")
	}
	second := agenttest.Use("file_write", "path", c.folder+"/"+last+"txt", "content", last+"\n")
	if c.withCommands {
		second = agenttest.Use("shell_exec", "command", "./append "+c.folder+" "+last)
	}
	prompt := c.script(agenttest.Reply{Calls: []agenttest.Call{insert("a", inA), insert("b", inB)}}, second)
	args := []string{"ask", "--json", "--mode", c.mode, prompt}
	if c.id != 0 {
		args = append(args, "--resume", c.id.String())
	}
	asking := c.start(c.kind, c.command("", args...))
	acknowledged, edits := c.acceptCards(asking)
	result := asking.settle()
	// An edit asks if the git that looks for ignored files is killed, and recovery makes one pending that had not begun.
	more, moreEdits := c.acceptCards(asking)
	acknowledged = append(acknowledged, more...)
	if edits+moreEdits > 0 && result.victim == "" {
		c.T.Fatal("an edit has asked for a decision, though nothing was killed")
	}
	for line := range strings.Lines(result.stdout) {
		if gjson.Get(line, "result.status").Str == ide.OK {
			acknowledged = append(acknowledged, tokensIn(gjson.Get(line, "call.args").Raw)...)
		}
	}
	slices.Sort(acknowledged)
	acknowledged = slices.Compact(acknowledged)
	if result.victim == "" {
		c.expect("the edits of a turn that was left alone", acknowledged, []string{inA, inB}, last)
	}

	before, now := c.tokensAfter(len(c.turns)), c.present()
	c.expect("after a turn", now, slices.Concat(before, acknowledged), inA, inB, last)
	if slices.Contains(now, inA) != slices.Contains(now, inB) {
		c.T.Fatalf("only one of %s and %s was written", inA, inB)
	}
	c.checkHistory(prompt)
	c.recordTurn(prompt, soakTurn{answer: answerTo(prompt), finished: result.code == 0, tokens: withoutTokens(now, before)})
}

// acceptCards accepts the cards of a turn until its process has ended. It returns the tokens of the commands
// that were seen to succeed, and counts the other cards.
func (c *soakConversation) acceptCards(asking *soakProcess) (acknowledged []string, edits int) {
	isOwn := func(card ide.Card) bool {
		return card.Source == "agent" && card.Tool != ide.SandboxTool && strings.Contains(card.Summary, c.folder)
	}
	for id := c.awaitCard(asking, isOwn); id != 0; id = c.awaitCard(asking, isOwn) {
		card := c.show(id)
		if card.Tool != "shell_exec" {
			edits++
			c.must("", "cards", "accept", id.String())
		} else if c.run("accept a command", "cards", "accept", id.String()).code == 0 {
			acknowledged = append(acknowledged, tokensIn(card.Summary)...)
		}
	}
	return acknowledged, edits
}

// checkHistory checks that the model was sent each earlier answer once, and none that was rewound.
func (c *soakConversation) checkHistory(prompt string) {
	request, arrived := c.model.firstRequest(prompt)
	if !arrived {
		return
	}
	var sent, finished, all []string
	for _, message := range request.Messages {
		if message.Role == "assistant" {
			sent = append(sent, tokensIn(message.Text)...)
		}
	}
	for _, turn := range c.turns {
		all = append(all, turn.answer)
		if turn.finished {
			finished = append(finished, turn.answer)
		}
	}
	c.expect("the answers in the history", sent, finished, all...)
}

// recordTurn checks that the store has a turn once, with exactly its change, unless it was killed before it began.
func (c *soakConversation) recordTurn(prompt string, turn soakTurn) {
	const recent = 500
	stored, err := c.w.Turns.List(c.T.Context(), recent)
	c.Check(err)
	stored = slices.DeleteFunc(stored, func(other ide.Turn) bool { return other.Prompt != prompt })
	if _, arrived := c.model.firstRequest(prompt); !arrived && len(stored)+len(turn.tokens) == 0 {
		return
	}
	if len(stored) != 1 || stored[0].Running || c.id != 0 && stored[0].Conversation != c.id {
		c.T.Fatalf("%s of conversation %s is stored as %+v", prompt, c.id, stored)
	}
	turn.id = stored[0].ID
	c.expect("the net change of turn "+turn.id.String(), c.tokensOfTurn(turn.id), turn.tokens)
	c.id = stored[0].Conversation
	c.turns = append(c.turns, turn)
}

func (u *soakUser) tokensOfTurn(id ide.ID) []string {
	changes, err := u.w.Turns.Changes(u.T.Context(), id)
	u.Check(err)
	return addedTokens(changes.Describe())
}

func (u *soakUser) turn(id ide.ID) ide.Turn {
	turn, err := u.w.Turns.Get(u.T.Context(), id)
	u.Check(err)
	return turn
}

// rewindAndPerhapsUndo rewinds up to three turns, and every other time undoes that.
func (c *soakConversation) rewindAndPerhapsUndo() {
	first := max(0, len(c.turns)-1-c.random.IntN(3))
	result := c.run("rewind", "rewind", c.turns[first].id.String())
	card := c.checkRewind(first)
	if card == 0 && result.code == 0 {
		c.T.Fatal("an acknowledged rewind is lost")
	}
	if card != 0 && c.oneIn(2) && c.canUndo(card, result) {
		result = c.run("undo", "undo", card.String())
		card = c.checkRewind(first)
		if card != 0 && result.code == 0 {
			c.T.Fatal("an acknowledged undo is lost")
		}
	}
	if card == 0 {
		return
	}
	var err error
	c.id, err = c.w.Turns.Successor(c.T.Context(), c.turns[first].id, 0)
	c.Check(err)
	if c.id == 0 {
		c.T.Fatalf("rewind %s has made no conversation", card)
	}
	c.turns = c.turns[:first]
}

// canUndo reports false if a rewind has left a sandbox with no change, so that it was removed. It must not offer an undo then.
func (c *soakConversation) canUndo(rewind ide.ID, result soakResult) bool {
	remaining, _ := c.sandboxCard()
	return c.show(rewind).Tree == "" || remaining != 0 || strings.Contains(result.stdout, "kazma undo")
}

// checkRewind checks that the turns from first on are all rewound or all not, and that the files agree. It returns the rewind's card, or 0.
func (c *soakConversation) checkRewind(first int) ide.ID {
	card := c.turn(c.turns[first].id).RewoundBy
	for _, turn := range c.turns[first:] {
		if other := c.turn(turn.id).RewoundBy; other != card {
			c.T.Fatalf("turn %s is rewound by card %s, and the later turn %s by card %s", c.turns[first].id, card, turn.id, other)
		}
	}
	if card == 0 {
		c.expect("with no rewind", c.present(), c.tokensAfter(len(c.turns)))
	} else {
		c.expect("after rewind "+card.String(), c.present(), c.tokensAfter(first))
	}
	return card
}
