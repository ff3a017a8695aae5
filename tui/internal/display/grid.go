package display

import (
	"bytes"
	"runtime"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// scrollRows is how many rows must change before it is worth looking for rows that have only moved.
const scrollRows = 6

// grid holds the cells that the terminal shows, and works out the bytes that turn them into the next frame.
type grid struct {
	cells uv.ScreenBuffer
	// rows has the text from which each row of cells was parsed.
	rows     []string
	profile  colorprofile.Profile
	renderer *uv.TerminalRenderer
	out      bytes.Buffer
}

func newGrid(environ []string) *grid {
	g := &grid{cells: uv.NewScreenBuffer(0, 0)}
	g.renderer = uv.NewTerminalRenderer(&g.out, environ)
	g.renderer.SetFullscreen(true)
	g.renderer.SetRelativeCursor(false)
	g.renderer.SetTabStops(-1)
	return g
}

// invalidate forgets what the terminal shows and where its cursor is, so that the next update draws everything.
func (g *grid) invalidate() {
	g.renderer.Resize(g.cells.Width(), g.cells.Height())
	g.renderer.Erase()
}

func (g *grid) resize(width, height int) {
	method := g.cells.Method
	g.cells = uv.NewScreenBuffer(max(width, 0), max(height, 0))
	g.cells.Method = method
	g.rows = make([]string, g.cells.Height())
	g.invalidate()
}

func (g *grid) setProfile(profile colorprofile.Profile) {
	if profile != g.profile {
		g.profile = profile
		g.renderer.SetColorProfile(profile)
		g.invalidate()
	}
}

// setMethod changes how text is measured, and parses the rows again.
func (g *grid) setMethod(method ansi.Method) {
	g.cells.Method = method
	for y, row := range g.rows {
		g.setRow(y, row)
	}
}

func (g *grid) setRow(y int, row string) {
	// A part of the frame would keep all of that frame in memory.
	g.rows[y] = strings.Clone(row)
	uv.NewStyledString(g.rows[y]).Draw(g.cells, uv.Rect(0, y, g.cells.Width(), 1))
}

// update returns the bytes that draw a frame and move the cursor. They are valid until the next
// call. No row of the content may leave a style open.
func (g *grid) update(content string, cursor *tea.Cursor) []byte {
	if g.cells.Bounds().Empty() {
		return nil
	}
	changed := 0
	for y, old := range g.rows {
		var row string
		row, content, _ = strings.Cut(content, "\n")
		if row != old {
			g.setRow(y, row)
			changed++
		}
	}
	// Windows Terminal misplaces the cursor in a scrolling region.
	scroll := changed >= scrollRows && runtime.GOOS != "windows"
	g.renderer.SetScrollOptim(scroll)
	if scroll {
		// Scrolling may move rows that have not changed, so all must be compared.
		for y := range g.rows {
			g.cells.TouchLine(0, y, g.cells.Width())
		}
	}
	g.out.Reset()
	g.renderer.Render(g.cells.RenderBuffer)
	if cursor != nil {
		g.renderer.MoveTo(cursor.X, cursor.Y)
	}
	_ = g.renderer.Flush() // it writes to memory
	return g.out.Bytes()
}
