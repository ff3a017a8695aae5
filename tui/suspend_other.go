//go:build !unix

package tui

import tea "charm.land/bubbletea/v2"

func suspension() tea.Cmd { return nil }
