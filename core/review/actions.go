package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"kazma/core/changeset"
	"kazma/core/internal/store"
)

// Action is something that the user can do with a card.
type Action string

// The actions on a card.
const (
	Accept Action = "accept"
	Reject Action = "reject"
	// ChooseHunks is dropping hunks, taking them again, or editing the proposed text.
	ChooseHunks Action = "choose"
	// AlwaysAllow accepts the card and adds its Rules.
	AlwaysAllow Action = "always"
	// LiftConfinement lets the card's command write wherever the user can.
	LiftConfinement Action = "unconfine"
	Cancel          Action = "cancel"
	Undo            Action = "undo"
)

// Actions returns what can be done with the card in its present state.
func (c Card) Actions() []Action {
	switch {
	case c.Status == store.Running:
		return []Action{Cancel}
	case !c.Status.Open() && c.UndoneBy == 0 && (c.Changed > 0 || c.Result != nil && c.Result.ChangedGit):
		return []Action{Undo}
	case c.Status != store.Pending:
		return nil
	}
	actions := []Action{Accept, Reject}
	if c.Plan.HasHunks() {
		actions = append(actions, ChooseHunks)
	}
	if c.Rules() != nil {
		actions = append(actions, AlwaysAllow)
	}
	if c.Plan == store.PlanCommand {
		actions = append(actions, LiftConfinement)
	}
	return actions
}

// Can reports whether an action is among the card's Actions.
func (c Card) Can(action Action) bool { return slices.Contains(c.Actions(), action) }

// Rules returns the rules that AlwaysAllow would add, each as its words, or nil if no rule can cover the card.
func (c Card) Rules() [][]string {
	if c.External != nil && c.External.Rule != nil {
		return [][]string{c.External.Rule}
	}
	return c.Command.Rules()
}

// RulesText words the Rules in one line.
func (c Card) RulesText() string {
	var rules []string
	for _, words := range c.Rules() {
		rules = append(rules, strings.Join(words, " "))
	}
	return strings.Join(rules, ", ")
}

// Taken counts the hunks that accepting the card would apply, and all of its hunks.
func (c Card) Taken() (taken, total int) { return changeset.CountHunks(c.Diffs) }

// Offer says what accepting the card does, in words that follow "press a to".
func (c Card) Offer() string {
	switch {
	case c.Plan.Runs():
		return "run it"
	case c.Plan == store.PlanReview:
		return "send your comments"
	case c.Plan == store.PlanGrant:
		return "allow this for an hour"
	}
	taken, total := c.Taken()
	return fmt.Sprintf("apply %d of %s", taken, english.Plural(total, "hunk", ""))
}

// AcceptLabel returns the text of a button that accepts the card.
func (c Card) AcceptLabel() string {
	taken, total := c.Taken()
	switch {
	case c.Plan.Runs():
		return "Run"
	case c.Plan == store.PlanReview:
		return "Send comments"
	case taken < total:
		return fmt.Sprintf("Accept %d of %d", taken, total)
	}
	return "Accept"
}
