package agent

import (
	"sync/atomic"

	"kazma/core/config"
	"kazma/core/ide"
)

// CarryOutPlan is the prompt that follows a plan which the user agrees to.
const CarryOutPlan = "Carry out the plan."

// ModeSetting is a mode that the user can change while agents work in it. It is safe for concurrent use.
type ModeSetting struct{ value atomic.Value }

// NewModeSetting returns a setting that starts in a mode.
func NewModeSetting(mode ide.Mode) *ModeSetting {
	setting := &ModeSetting{}
	setting.Set(mode)
	return setting
}

// Get returns the mode.
func (m *ModeSetting) Get() ide.Mode { return m.value.Load().(ide.Mode) }

// Set changes the mode. That holds from the next call on, also in a running turn and for
// workers. Call it only for the user.
func (m *ModeSetting) Set(mode ide.Mode) { m.value.Store(mode) }

// Mode returns the session's mode, which the workers that it starts share.
func (s *Session) Mode() *ModeSetting { return s.options.Mode }

// ModeNote tells a model what the turn's mode means for it.
func (t *Turn) ModeNote() string {
	switch t.mode.Get() {
	case config.ModePlan:
		return "Mode: plan. Change nothing and run nothing; such calls are refused. Read what you need, then answer with a short numbered plan."
	case config.ModeSandbox:
		if t.sandbox != nil {
			return sandboxNote(t.sandbox)
		}
	case config.ModeEdits:
		return "Mode: edits. Your edits are applied at once, and the user reviews them after the turn. Commands still wait for a decision."
	}
	return "Mode: ask. Each edit and command waits for the user's decision."
}
