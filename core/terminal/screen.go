package terminal

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// The limits of a terminal's history. The oldest lines are dropped to keep within the first two.
const (
	maxLines        = 10_000
	maxHistoryBytes = 4 << 20
	// maxLineBytes is the length at which a line is broken in two.
	maxLineBytes = 8 << 10
)

// screen adds three things to the emulator: it knows which rows belong to one line, wraps the
// lines again after a resize, and keeps its history as text, which takes a hundredth of the memory of cells.
type screen struct {
	*vt.Emulator
	// pen is the style in which the next character is written.
	pen uv.Style
	// wrapped holds the rows whose line goes on in the next row. Rows are counted from the start
	// of the output, and top is the first that is not in the history.
	wrapped map[int]bool
	top     int

	history      []string
	historyBytes int
	dropped      int
	// lineStart is the part of the screen's first line that has scrolled out of view.
	lineStart string
}

func newScreen(width, height int) *screen {
	s := &screen{Emulator: vt.NewEmulator(width, height), wrapped: map[int]bool{}}
	// A handler that returns false leaves the sequence to the emulator.
	s.RegisterCsiHandler('m', func(params ansi.Params) bool {
		uv.ReadStyle(params, &s.pen)
		return false
	})
	s.RegisterCsiHandler('J', s.eraseDisplay)
	// The emulator would take seconds over a huge count of characters, tabs or lines.
	for _, repeating := range "@ILMPSTXZb" {
		s.RegisterCsiHandler(int(repeating), func(params ansi.Params) bool {
			count, _, _ := params.Param(0, 1)
			return count > maxLineBytes
		})
	}
	return s
}

// eraseDisplay moves the screen into the history when a program clears it, and drops the history when it clears that.
func (s *screen) eraseDisplay(params ansi.Params) (handled bool) {
	const wholeScreen, history = 2, 3
	what, _, _ := params.Param(0, 0)
	switch {
	case what == history:
		s.takeScrolledRows()
		s.dropOldest(len(s.history))
		return true
	case what == wholeScreen && !s.IsAltScreen():
		s.moveToHistory(s.usedRows())
		return true
	}
	return false
}

// write takes a program's output.
func (s *screen) write(output []byte) {
	lines := bytes.SplitAfter(output, []byte("\n"))
	for len(lines) > 0 {
		simple := slices.IndexFunc(lines, func(line []byte) bool { return !isSimpleLine(line) })
		simple = max(simple, 1) // the last piece has no line ending, so there is always one that is not simple
		s.writeLines(lines[:simple])
		lines = lines[simple:]
	}
}

// writeLines writes one line of any kind, or several simple ones. Scrolling is what the emulator
// spends most time on, so the lines that would only scroll through the screen go straight into the history.
func (s *screen) writeLines(lines [][]byte) {
	for len(lines) > 0 {
		passing := len(lines) - s.Height()
		if passing <= 0 || s.IsAltScreen() || s.CursorPosition() != uv.Pos(0, s.Height()-1) || s.usedRows() == s.Height() {
			s.emulate(lines[0])
			lines = lines[1:]
			continue
		}
		s.moveToHistory(s.Height() - 1)
		_, _ = s.WriteString(ansi.CursorHomePosition)
		for _, line := range lines[:passing] {
			s.addSimpleLine(line)
		}
		lines = lines[passing:]
	}
}

func (s *screen) addSimpleLine(line []byte) {
	text := string(bytes.TrimRight(line, " \r\n"))
	if !s.pen.IsZero() {
		text = s.pen.String() + text
	}
	s.addLine(text)
	// Most lines leave no style behind, so the emulator need not see their sequences.
	last := line[max(bytes.LastIndexByte(line, ansi.ESC), 0):]
	if s.pen.IsZero() && (bytes.HasPrefix(last, []byte("\x1b[m")) || bytes.HasPrefix(last, []byte("\x1b[0m"))) {
		return
	}
	for at := bytes.IndexByte(line, ansi.ESC); at >= 0; at = bytes.IndexByte(line, ansi.ESC) {
		end := at + styleLength(line[at:])
		if line[end-1] == 'm' {
			_, _ = s.Write(line[at:end])
		}
		line = line[end:]
	}
}

// isSimpleLine reports whether a line is whole, not too long, and holds only text and styles.
func isSimpleLine(line []byte) bool {
	text, whole := bytes.CutSuffix(line, []byte("\r\n"))
	return whole && len(text) <= maxLineBytes && isStyledText(text)
}

func isStyledText(text []byte) bool {
	for i, c := range text {
		if (c < ' ' || c == ansi.DEL) && c != '\t' && styleLength(text[i:]) == 0 {
			return false
		}
	}
	return true
}

// emulate passes at most one line to the emulator, and notes the rows at which it wraps.
func (s *screen) emulate(line []byte) {
	text, ended := bytes.CutSuffix(line, []byte("\n"))
	for piece := range slices.Chunk(text, maxLineBytes) {
		from := s.cursorRow()
		onlyText := isStyledText(bytes.Trim(piece, "\r"))
		if onlyText && utf8.RuneCount(piece) < len(piece) {
			s.writeWide(piece)
		} else {
			_, _ = s.Write(piece)
		}
		for row := from; row < s.cursorRow() && !s.IsAltScreen(); row++ {
			s.wrapped[row] = onlyText || s.isFull(row)
		}
		s.takeScrolledRows()
	}
	if ended {
		delete(s.wrapped, s.cursorRow())
		_, _ = s.WriteString("\n")
		s.takeScrolledRows()
	}
}

// writeWide writes text that may have wide characters. The emulator loses a wide character that
// reaches the right edge, so such a row is ended here.
func (s *screen) writeWide(text []byte) {
	for len(text) > 0 {
		size, width := max(styleLength(text), 1), 0
		if text[0] >= ' ' {
			var cluster []byte
			cluster, width = ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
			size = len(cluster)
		}
		at := s.CursorPosition()
		if width > 0 && at.X == s.Width()-1 && (width > 1 || s.CellAt(at.X-1, at.Y).Width > 1) {
			if isBlank(s.CellAt(at.X, at.Y)) {
				s.SetCell(at.X, at.Y, &uv.Cell{Content: "", Width: 1}) // the gap is not a space of the line
			}
			_, _ = s.WriteString("\r\n")
		}
		_, _ = s.Write(text[:size])
		text = text[size:]
	}
}

func (s *screen) cursorRow() int { return s.top + s.ScrollbackLen() + s.CursorPosition().Y }

// isFull reports whether the last cell of a row holds a character.
func (s *screen) isFull(row int) bool {
	row -= s.top
	if row < s.ScrollbackLen() {
		return len(s.Scrollback().Line(row)) >= s.Width()
	}
	return !isBlank(s.CellAt(s.Width()-1, row-s.ScrollbackLen()))
}

func isBlank(cell *uv.Cell) bool { return cell == nil || cell.Equal(&uv.EmptyCell) }

// takeScrolledRows moves the rows that have scrolled out of view from the emulator into the history.
func (s *screen) takeScrolledRows() {
	for _, row := range s.Scrollback().Lines() {
		s.addRow(row)
	}
	s.ClearScrollback()
}

// moveToHistory adds the first rows of the screen to the history, and blanks the screen.
func (s *screen) moveToHistory(rows int) {
	s.takeScrolledRows()
	for y := range rows {
		s.addRow(s.row(y))
	}
	if s.lineStart != "" {
		s.addLine(s.lineStart)
	}
	s.blank()
}

func (s *screen) blank() {
	s.lineStart = ""
	clear(s.wrapped)
	for y := range s.Height() {
		for x := range s.Width() {
			s.SetCell(x, y, nil)
		}
	}
}

func (s *screen) addRow(row uv.Line) {
	wraps := s.wrapped[s.top]
	delete(s.wrapped, s.top)
	s.top++
	s.lineStart += s.render(row, wraps)
	if !wraps || len(s.lineStart) > maxLineBytes {
		s.addLine(s.lineStart)
		s.lineStart = ""
	}
}

func (s *screen) addLine(line string) {
	s.history = append(s.history, line)
	s.historyBytes += len(line)
	for len(s.history) > maxLines || s.historyBytes > maxHistoryBytes {
		s.dropOldest(1)
	}
}

func (s *screen) dropOldest(count int) {
	for _, line := range s.history[:count] {
		s.historyBytes -= len(line)
	}
	s.history = s.history[count:]
	s.dropped += count
}

func (s *screen) row(y int) uv.Line {
	row := make(uv.Line, s.Width())
	for x := range row {
		row[x] = *s.CellAt(x, y)
	}
	return row
}

// usedRows returns how many rows there are up to the last that is not blank.
func (s *screen) usedRows() int {
	for y := s.Height() - 1; y >= 0; y-- {
		for x := range s.Width() {
			if !isBlank(s.CellAt(x, y)) {
				return y + 1
			}
		}
	}
	return 0
}

// render returns a row as text with the sequences that style it. A row that wraps keeps the blanks at its end.
func (s *screen) render(row uv.Line, wraps bool) string {
	for len(row) > 0 && isBlank(&row[len(row)-1]) {
		row = row[:len(row)-1]
	}
	var text strings.Builder
	var pen uv.Style
	for i := range row {
		cell := &row[i]
		if cell.Content != "" && !cell.Style.Equal(&pen) {
			pen = cell.Style
			text.WriteString(ansi.ResetStyle + pen.String())
		}
		text.WriteString(cell.Content)
	}
	if !pen.IsZero() {
		text.WriteString(ansi.ResetStyle)
	}
	if wraps {
		text.WriteString(strings.Repeat(" ", max(s.Width()-len(row), 0)))
	}
	return text.String()
}

// snapshot returns the history and the first rows of the screen.
func (s *screen) snapshot(rows int) *Snapshot {
	shot := &Snapshot{First: s.dropped, history: s.history, CursorShown: !s.CursorHidden(), FullScreen: s.IsAltScreen()}
	line := s.lineStart
	if shot.FullScreen {
		line = ""
	}
	cursor := s.CursorPosition()
	if cursor.X == s.Width()-1 && !shot.FullScreen && s.isFull(s.cursorRow()) {
		cursor.X++ // the next character wraps
	}
	for y := range rows {
		if y == cursor.Y {
			shot.CursorLine = shot.End()
			shot.CursorColumn = ansi.StringWidth(line) + cursor.X
		}
		wraps := s.wrapped[s.top+y] && !shot.FullScreen && y < rows-1
		line += s.render(s.row(y), wraps)
		if !wraps {
			shot.screen = append(shot.screen, line)
			line = ""
		}
	}
	return shot
}

// resize changes the size, and writes the last lines again so that they wrap at the new width.
// A program on the alternate screen draws that again itself.
func (s *screen) resize(width, height int) {
	if s.IsAltScreen() {
		s.Resize(width, height)
		return
	}
	before := s.snapshot(max(s.usedRows(), s.CursorPosition().Y+1))
	kept := max(len(s.history)-height, 0)
	lines := slices.Concat(s.history[kept:], before.screen)
	for _, line := range s.history[kept:] {
		s.historyBytes -= len(line)
	}
	s.history = slices.Clip(s.history[:kept]) // earlier snapshots still read the lines after these

	pen := s.pen
	s.Resize(width, height)
	s.blank()
	_, _ = s.WriteString(ansi.CursorHomePosition)
	cursorRow := 0
	for i, line := range lines {
		if i > 0 {
			s.emulate([]byte("\r\n"))
		}
		if before.First+kept+i == before.CursorLine {
			cursorRow = s.cursorRow() + before.CursorColumn/width
		}
		s.emulate([]byte(ansi.ResetStyle + line))
	}
	// After the end of the last line, the cursor is in its place already.
	if before.CursorLine != before.End()-1 || before.CursorColumn != ansi.StringWidth(lines[len(lines)-1]) {
		if cursorRow > s.cursorRow() {
			s.emulate([]byte("\r\n"))
		}
		_, _ = s.WriteString(ansi.CursorPosition(before.CursorColumn%width+1, max(cursorRow-s.top, 0)+1))
	}
	_, _ = s.WriteString(ansi.ResetStyle + pen.String())
}
