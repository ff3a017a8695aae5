package cells

// HardWrap cuts a line into rows of width cells as a terminal does, with no regard to words.
// It returns at least one row.
func (m Metrics) HardWrap(line string, width int) []Row {
	rows := []Row{{Text: line, Width: width}}
	for offset, col := 0, 0; offset < len(line); {
		g := m.next(line[offset:], col)
		if last := &rows[len(rows)-1]; col+g.width > last.Col+width && offset > last.Offset {
			last.Text = line[last.Offset:offset]
			rows = append(rows, Row{Text: line[offset:], Offset: offset, Col: col, Left: col, Width: width})
		}
		offset += g.size
		col += g.width
	}
	return rows
}

// OffsetAt returns the offset of the character that is drawn at a column, in a text that starts at column start.
func (m Metrics) OffsetAt(text string, start, column int) int {
	offset := 0
	for col := start; offset < len(text); {
		g := m.next(text[offset:], col)
		col += g.width
		if col > column {
			break
		}
		offset += g.size
	}
	return offset
}
