package tui

import (
	"testing"

	tea "charm.land/bubbletea/v2"
)

func TestTheFrameRateCanStillBeRaised(t *testing.T) {
	if !quicken(tea.NewProgram(nil)) {
		t.Error("this Bubble Tea keeps its frame rate elsewhere, so keystrokes wait longer")
	}
}
