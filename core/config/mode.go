package config

import (
	"fmt"
	"slices"
)

// Mode says what an agent may do without a decision. Only the user chooses it. The zero value acts as ModeAsk.
type Mode string

// The modes.
const (
	ModeAsk     Mode = "ask"
	ModePlan    Mode = "plan"
	ModeEdits   Mode = "edits"
	ModeSandbox Mode = "sandbox"
)

// Modes returns every mode, in the order in which a key steps through them.
func Modes() []Mode { return []Mode{ModeAsk, ModePlan, ModeEdits, ModeSandbox} }

// ParseMode reads the name of a mode.
func ParseMode(name string) (Mode, error) {
	if !slices.Contains(Modes(), Mode(name)) {
		return "", fmt.Errorf("there is no mode %q; choose ask, plan, edits or sandbox", name)
	}
	return Mode(name), nil
}

// About says in one line what the mode allows.
func (m Mode) About() string {
	switch m {
	case ModeEdits:
		return "Edits are applied at once; commands still ask"
	case ModeSandbox:
		return "The agent works unasked in a private copy; one card at the end"
	case ModePlan:
		return "The agent only reads, and answers with a plan"
	}
	return "Every edit and command asks first"
}
