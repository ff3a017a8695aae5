package display

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// echoModel shows the last view that it was sent, and runs the commands that it is sent.
type echoModel tea.View

func (m echoModel) Init() tea.Cmd  { return nil }
func (m echoModel) View() tea.View { return tea.View(m) }

func (m echoModel) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.View:
		return echoModel(msg), nil
	case tea.Cmd:
		return m, msg
	}
	return m, nil
}

// emulated is a terminal emulator in the place of a terminal's file. A timer may write to it, so reads take the lock too.
type emulated struct {
	mu       sync.Mutex
	emulator *vt.Emulator
	written  strings.Builder
}

func (e *emulated) Fd() uintptr              { return ^uintptr(0) }
func (e *emulated) Read([]byte) (int, error) { return 0, io.EOF }
func (e *emulated) Close() error             { return nil }

func (e *emulated) Write(data []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.written.Write(data)
	return e.emulator.Write(data)
}

func (e *emulated) use(visit func(*vt.Emulator)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	visit(e.emulator)
}

func (e *emulated) text() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return strings.TrimRight(e.emulator.String(), " \n")
}

// output returns what was written since its last call.
func (e *emulated) output() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer e.written.Reset()
	return e.written.String()
}

const width, height = 30, 16

// run runs a test beside a program. The clock is simulated, so the machine's load has no effect.
func run(t *testing.T, test func(t *testing.T, program *tea.Program, screen *emulated)) {
	synctest.Test(t, func(t *testing.T) {
		screen := &emulated{emulator: vt.NewEmulator(width, height)}
		program := NewProgram(echoModel(tea.NewView("start")), screen, tea.WithInput(nil), tea.WithoutSignalHandler(),
			tea.WithWindowSize(width, height), tea.WithColorProfile(colorprofile.TrueColor))
		var running sync.WaitGroup
		running.Go(func() {
			if _, err := program.Run(); err != nil {
				t.Error(err)
			}
		})
		defer running.Wait()
		defer program.Quit()
		pass(time.Millisecond)
		if got := screen.text(); got != "start" {
			t.Fatalf("after a millisecond the screen shows %q", got)
		}
		pass(time.Second)
		test(t, program, screen)
	})
}

func pass(duration time.Duration) {
	time.Sleep(duration)
	synctest.Wait()
}

func TestAChangeIsDrawnAtOnceAndAFloodEndsWithItsLastView(t *testing.T) {
	run(t, func(t *testing.T, program *tea.Program, screen *emulated) {
		for _, letter := range strings.Split("αβγδ", "") {
			program.Send(tea.NewView(letter))
		}
		pass(0)
		if got := screen.text(); got != "α" {
			t.Errorf("at once the screen shows %q", got)
		}
		pass(frameGap)
		if got, output := screen.text(), screen.output(); got != "δ" || strings.ContainsAny(output, "βγ") {
			t.Errorf("after the flood the screen shows %q, from %q", got, output)
		}
		program.Send(tea.NewView("δ"))
		pass(time.Minute)
		if output := screen.output(); output != "" {
			t.Errorf("an unchanged view wrote %q", output)
		}
	})
}

// otherProgram writes to the terminal while the screen has released it.
type otherProgram struct{ out io.Writer }

func (p *otherProgram) SetStdin(io.Reader)      {}
func (p *otherProgram) SetStdout(out io.Writer) { p.out = out }
func (p *otherProgram) SetStderr(io.Writer)     {}

func (p *otherProgram) Run() error {
	_, err := io.WriteString(p.out, "\x1b[?1049hother\x1b[?1049l")
	return err
}

func TestTheScreenAndCursorReturnAfterAnotherProgram(t *testing.T) {
	run(t, func(t *testing.T, program *tea.Program, screen *emulated) {
		view := tea.NewView("one\ntwo")
		view.Cursor = tea.NewCursor(2, 1)
		program.Send(view)
		program.Send(tea.Exec(&otherProgram{}, nil))
		pass(time.Second)
		if got, output := screen.text(), screen.output(); got != "one\ntwo" || !strings.Contains(output, "other") {
			t.Errorf("the screen shows %q, from %q", got, output)
		}
		screen.use(func(terminal *vt.Emulator) {
			if at := terminal.CursorPosition(); at != uv.Pos(2, 1) || terminal.CursorHidden() || !terminal.IsAltScreen() {
				t.Errorf("the cursor is at %v, hidden %t, alternate screen %t", at, terminal.CursorHidden(), terminal.IsAltScreen())
			}
		})
	})
}

func TestTheTerminalsModesAreUsed(t *testing.T) {
	run(t, func(t *testing.T, program *tea.Program, screen *emulated) {
		program.Send(tea.ModeReportMsg{Mode: ansi.ModeSynchronizedOutput, Value: ansi.ModeReset})
		program.Send(tea.ModeReportMsg{Mode: ansi.ModeUnicodeCore, Value: ansi.ModeReset})
		program.Send(tea.ColorProfileMsg{Profile: colorprofile.ANSI256})
		program.Send(tea.NewView("\x1b[38;2;255;0;0mred\x1b[m"))
		pass(time.Second)
		output := screen.output()
		for _, want := range []string{ansi.SetModeSynchronizedOutput, ansi.ResetModeSynchronizedOutput, ansi.SetModeUnicodeCore, "38;5;196mred"} {
			if !strings.Contains(output, want) {
				t.Errorf("%q is missing from %q", want, output)
			}
		}
	})
}

func randomRow(random *rand.Rand) string {
	pieces := []string{"a", "word ", "     ", "世", "é", "│", "\x1b[0;1mbold\x1b[m", "\x1b[0;48;5;24m   \x1b[m", "\x1b[0;38;2;1;2;3m界x\x1b[m"}
	var row string
	for range random.IntN(12) {
		row += pieces[random.IntN(len(pieces))]
	}
	return row
}

func TestEveryFrameLooksAsIfDrawnFromNothing(t *testing.T) {
	run(t, func(t *testing.T, program *tea.Program, screen *emulated) {
		random := rand.New(rand.NewPCG(1, 2))
		rows := make([]string, height)
		size := tea.WindowSizeMsg{Width: width, Height: height}
		for frame := range 1500 {
			from := random.IntN(height)
			switch random.IntN(12) {
			case 0:
				size = tea.WindowSizeMsg{Width: width - random.IntN(5), Height: height - random.IntN(3)}
				screen.use(func(terminal *vt.Emulator) { terminal.Resize(size.Width, size.Height) })
				program.Send(size)
			case 1, 2:
				copy(rows[from/2:height-1], rows[from/2+1:])
			case 3, 4:
				copy(rows[from/2+2:height-1], rows[from/2:])
			case 5:
				clear(rows[from:])
			default:
				for range 1 + random.IntN(4) {
					rows[random.IntN(height)] = ansi.Truncate(randomRow(random), width-5, "")
				}
			}
			view := tea.NewView(strings.Join(rows, "\n"))
			if random.IntN(3) > 0 {
				view.Cursor = tea.NewCursor(random.IntN(size.Width), random.IntN(size.Height))
			}
			program.Send(view)
			pass(2 * frameGap)
			screen.use(func(terminal *vt.Emulator) {
				if difference := compare(terminal, view); difference != "" {
					t.Fatalf("frame %d: %s\n%s", frame, difference, terminal.String())
				}
			})
		}
	})
}

// compare says how the screen differs from a view, if it does.
func compare(screen *vt.Emulator, view tea.View) string {
	want := uv.NewScreenBuffer(screen.Width(), screen.Height())
	uv.NewStyledString(view.Content).Draw(want, want.Bounds())
	for y := range want.Height() {
		for x := range want.Width() {
			if got, cell := screen.CellAt(x, y), want.CellAt(x, y); !got.Equal(cell) {
				return fmt.Sprintf("cell %d,%d is %+v, want %+v", x, y, got, cell)
			}
		}
	}
	if screen.CursorHidden() != (view.Cursor == nil) || view.Cursor != nil && screen.CursorPosition() != uv.Pos(view.Cursor.X, view.Cursor.Y) {
		return fmt.Sprintf("the cursor is at %v, hidden %t, want %+v", screen.CursorPosition(), screen.CursorHidden(), view.Cursor)
	}
	return ""
}
