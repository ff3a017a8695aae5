package chat

import (
	"slices"
	"strings"

	"kazma/core/agent"
	"kazma/core/config"
	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// Mode returns the mode of the agent and its workers.
func (m *Model) Mode() ide.Mode { return m.options.Agent.Mode.Get() }

func (m *Model) nextMode() {
	modes := config.Modes()
	m.setMode(string(modes[(slices.Index(modes, m.Mode())+1)%len(modes)]))
}

// PickMode offers the modes.
func (m *Model) PickMode() {
	var items []pane.Item
	for _, mode := range config.Modes() {
		items = append(items, pane.Item{Label: string(mode), Detail: mode.About(), Do: func() { m.setMode(string(mode)) }})
	}
	m.Pick("Mode", "What may agents do without asking?", items, nil)
}

func (m *Model) setMode(name string) {
	mode, err := config.ParseMode(name)
	if err != nil {
		m.ShowError("%v", err)
		return
	}
	m.options.Agent.Mode.Set(mode)
	m.Notify("Mode %s: %s", mode, mode.About())
}

// carryOutMode returns the mode in which a plan would be carried out: edits, unless the user has chosen ask or sandbox.
func (m *Model) carryOutMode() ide.Mode {
	if mode := m.Mode(); mode == config.ModeAsk || mode == config.ModeSandbox {
		return mode
	}
	return config.ModeEdits
}

// carryOut has the agent carry out the plan that it has just given. What the user has typed goes along.
func (m *Model) carryOut() {
	if !m.lastTurn.IsPlan() || m.turn != nil {
		m.Notify("There is no plan to carry out; %s chooses the mode plan", m.Keys.Key(keymap.ChatMode))
		return
	}
	m.options.Agent.Mode.Set(m.carryOutMode())
	m.enqueue(strings.TrimSpace(agent.CarryOutPlan + "\n" + m.takeInput()))
}
