package main

import (
	"slices"
	"strings"

	"kazma/core/ide"
)

// sandboxCard returns the card of the user's sandbox and the tokens that it adds, or 0 if it has none.
func (u *soakUser) sandboxCard() (ide.ID, []string) {
	cards := u.openCards(func(card ide.Card) bool {
		return card.Tool == ide.SandboxTool && strings.Contains(card.Intent, "-"+u.folder+"-")
	})
	if len(cards) > 1 {
		u.T.Fatalf("one sandbox has the cards %+v", cards)
	}
	if len(cards) == 0 {
		return 0, nil
	}
	return cards[0].ID, addedTokens(u.show(cards[0].ID).Diffs)
}

// soakTurnsInASandbox has Kazma's agent work in a sandbox, rewinds there, and decides the card.
func soakTurnsInASandbox(u *soakUser) func() {
	c := &soakConversation{soakUser: u, mode: "sandbox", kind: "ask --mode sandbox", withCommands: true}
	c.present = func() []string {
		_, undecided := u.sandboxCard()
		return slices.Concat(u.written(), undecided)
	}
	return func() {
		before := u.written()
		for range 1 + u.random.IntN(2) {
			c.ask()
		}
		if len(c.turns) > 0 && u.oneIn(2) {
			c.rewindAndPerhapsUndo()
		}
		u.expect("the user's files before a decision", u.written(), before)
		accept := !u.oneIn(3)
		u.decideSandbox(accept)
		if accept && len(c.turns) > 0 && u.oneIn(2) {
			c.rewindAndPerhapsUndo()
		}
		c.startAnew()
	}
}

// soakProgramsInASandbox runs programs in one sandbox while the user edits the same file, and then decides on the work or removes the sandbox.
func soakProgramsInASandbox(u *soakUser) func() {
	rounds := 0
	return func() {
		for range 1 + u.random.IntN(2) {
			u.runProgram()
			if u.oneIn(2) {
				u.editByHand()
			}
		}
		rounds++
		if rounds%3 == 0 {
			u.removeSandbox()
		} else {
			u.decideSandbox(rounds%3 == 1)
		}
	}
}

func (u *soakUser) runProgram() {
	files := u.written()
	_, before := u.sandboxCard()
	token := u.newToken()
	result := u.run("run", "run", "--name", u.folder, "./append", u.folder, token, "install")
	_, now := u.sandboxCard()
	u.expect("the sandbox's card after a program", now, slices.Concat(before, tokensIn(result.stdout)), token)
	u.expect("the user's files after a program", u.written(), files)
}

// editByHand adds a line to the top of the file to whose end the programs write.
func (u *soakUser) editByHand() {
	diff := "--- a/" + u.folder + "/ran\n+++ b/" + u.folder + "/ran\n@@ -1 +1,2 @@\n top\n+" + u.newToken() + "\n"
	u.must("", "cards", "accept", u.propose(diff))
}

// decideSandbox accepts or rejects the card of the user's sandbox, as often as it takes.
func (u *soakUser) decideSandbox(accept bool) {
	id, work := u.sandboxCard()
	want := u.written()
	verb, status := "reject", ide.CardRejected
	if accept {
		verb, status = "accept", ide.CardApplied
	}
	for id != 0 {
		result := u.run(verb+" a sandbox", "cards", verb, id.String())
		card := u.show(id)
		if card.Status == status {
			break
		}
		if card.Status != ide.CardPending || result.code == 0 {
			u.T.Fatalf("card %s is %s", id, card.Status)
		}
		u.expect("the user's files while the card is pending", u.written(), want)
	}
	if accept {
		want = append(want, work...)
	}
	u.expect("the user's files after the decision", u.written(), want)
	u.checkSandboxIsGone()
}

// removeSandbox removes the user's sandbox, and then takes its work from the withdrawn card.
func (u *soakUser) removeSandbox() {
	id, work := u.sandboxCard()
	if id == 0 {
		return
	}
	want := slices.Concat(u.written(), work)
	for u.show(id).Status == ide.CardPending {
		u.run("sandboxes remove", "sandboxes", "remove", u.folder, "--yes")
	}
	u.checkSandboxIsGone()
	again := u.w.Cards.ProposeAgain(u.T.Context(), id)
	u.Check(again.Err())
	u.must("", "cards", "accept", again.Card.String())
	u.expect("the work of a removed sandbox", u.written(), want)
}

func (u *soakUser) checkSandboxIsGone() {
	list, err := u.w.Sandboxes.List(u.T.Context())
	u.Check(err)
	for _, box := range list {
		if strings.Contains(box.Title, "-"+u.folder+"-") {
			_, tokens := u.sandboxCard()
			u.T.Fatalf("the sandbox is left, with %q: %+v", tokens, box)
		}
	}
}
