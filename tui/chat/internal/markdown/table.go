package markdown

import (
	"slices"
	"strings"

	gfm "github.com/yuin/goldmark/extension/ast"

	"kazma/tui/internal/cells"
	"kazma/tui/theme"
)

// table narrows its widest columns until it fits, and wraps their cells.
func (d drawing) table(table *gfm.Table, width int) (rows []string) {
	const gap = 3
	t := d.theme
	var grid [][]styled
	widths := slices.Repeat([]int{1}, len(table.Alignments))
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		line := make([]styled, len(widths))
		cell := row.FirstChild()
		for i := 0; cell != nil && i < len(line); i++ {
			line[i] = d.inline(cell)
			_, needed := cells.NewLayout(d.metrics(), 0).Locate(cells.String(line[i].text), len(line[i].text))
			widths[i] = max(widths[i], min(needed, width))
			cell = cell.NextSibling()
		}
		grid = append(grid, line)
	}
	if width < len(widths)*(gap+3) { // no room for columns: one cell below the other
		for _, line := range grid {
			for _, cell := range line {
				rows = append(rows, d.wrap(cell, theme.Style{}, width)...)
			}
		}
		return rows
	}
	spare := width + gap
	for _, w := range widths {
		spare -= w + gap
	}
	for ; spare < 0; spare++ {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	for y, line := range grid {
		style := theme.Style{}
		if y == 0 {
			style = style.With(theme.Bold)
		}
		columns := make([][]string, len(line))
		height := 1
		for i, cell := range line {
			columns[i] = d.wrap(cell, style, widths[i])
			height = max(height, len(columns[i]))
		}
		for at := range height {
			parts := make([]string, len(columns))
			for i, column := range columns {
				parts[i] = theme.Spaces(widths[i])
				if at < len(column) {
					parts[i] = column[at]
				}
			}
			rows = append(rows, strings.Join(parts, t.Border.Render(" │ "))+theme.Spaces(spare))
		}
		if y == 0 {
			rules := make([]string, len(widths))
			for i, w := range widths {
				rules[i] = strings.Repeat("─", w)
			}
			rows = append(rows, t.Border.Render(strings.Join(rules, "─┼─"))+theme.Spaces(spare))
		}
	}
	return rows
}
