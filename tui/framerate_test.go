package tui

import (
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
)

// echoModel shows the last string that it was sent.
type echoModel string

func (m echoModel) Init() tea.Cmd  { return nil }
func (m echoModel) View() tea.View { return tea.NewView(string(m)) }

func (m echoModel) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if text, ok := msg.(string); ok {
		return echoModel(text), nil
	}
	return m, nil
}

// recorder collects what several goroutines write.
type recorder struct {
	mu   sync.Mutex
	text strings.Builder
}

func (r *recorder) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.Write(data)
}

// The clock in a synctest bubble is simulated, so the machine's load has no effect on this test.
func TestEveryChangeIsDrawnWithinAMillisecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var output recorder
		program := newProgram(echoModel(""), tea.WithInput(nil), tea.WithOutput(&output), tea.WithoutSignalHandler(), tea.WithWindowSize(20, 2))
		var running sync.WaitGroup
		running.Go(func() {
			if _, err := program.Run(); err != nil {
				t.Error(err)
			}
		})
		letters := strings.Split("αβγδεζηθικ", "")
		for _, letter := range letters {
			program.Send(letter)
			time.Sleep(time.Millisecond)
			synctest.Wait()
		}
		program.Quit()
		running.Wait()
		for _, letter := range letters {
			if !strings.Contains(output.text.String(), letter) {
				t.Errorf("%s was on show for a millisecond, and was never drawn", letter)
			}
		}
	})
}
