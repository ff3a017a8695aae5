//go:build !unix

package tui

import tea "charm.land/bubbletea/v2"

func suspendCommand() tea.Cmd { return nil }
