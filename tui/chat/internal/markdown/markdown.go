// Package markdown draws Markdown as rows of a pane. It uses goldmark's parser
// and the editor's own colours and cells: a ready renderer would bring chroma's
// registry of lexers, which is built whenever the program starts.
package markdown

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"kazma/tui/internal/cells"
	"kazma/tui/internal/highlight"
	"kazma/tui/theme"
)

const (
	// maxColouredBytes limits how much of a code block is coloured, because colouring happens while drawing.
	maxColouredBytes = 32 << 10
	// minIndentedWidth is the width below which nested blocks are indented no further.
	minIndentedWidth = 12
)

// Renderer draws texts in one theme. Hidden characters come out as marks.
type Renderer struct {
	theme   *theme.Theme
	parser  parser.Parser
	painter cells.Painter
	// colours caches the colours of the last code block drawn, and coloured
	// is its key. A streamed block is drawn many times.
	coloured string
	colours  *highlight.Cache
}

// New returns a renderer.
func New(t *theme.Theme) *Renderer { return &Renderer{theme: t} }

// Text is a Markdown text that may grow. Only its last blocks are drawn anew when it does.
type Text struct {
	source []byte
	// The first finalBytes of source cannot change any more, and are drawn in the first finalRows of rows.
	finalBytes, finalRows int
	rows                  []string
}

// Append adds to the end of the text.
func (t *Text) Append(piece string) { t.source = append(t.source, piece...) }

// String returns the text as it was written.
func (t *Text) String() string { return string(t.source) }

// Invalidate drops what was drawn, as a new width or theme requires.
func (t *Text) Invalidate() {
	t.finalBytes = 0
	t.finalRows = 0
	t.rows = nil
}

// Rows draws a text. The returned slice is valid until the text is drawn again.
func (r *Renderer) Rows(t *Text, width int) []string {
	if r.parser == nil {
		r.parser = parser.NewParser(
			parser.WithBlockParsers(parser.DefaultBlockParsers()...),
			parser.WithInlineParsers(append(parser.DefaultInlineParsers(), util.Prioritized(extension.NewStrikethroughParser(), 500))...),
			parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
			parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
		)
	}
	from := t.finalBytes
	d := drawing{r, bytes.Clone(t.source[from:])}
	document := r.parser.Parse(text.NewReader(d.source))
	t.rows = t.rows[:t.finalRows]
	blocksAfter := document.ChildCount()
	for n := document.FirstChild(); n != nil; n = n.NextSibling() {
		blocksAfter--
		// Text that arrives later can change the last block, or join it to the one before. Earlier blocks are final.
		if blocksAfter >= 1 && n.Pos() > 0 && n.HasBlankPreviousLines() {
			t.finalBytes = from + bytes.LastIndexByte(d.source[:n.Pos()], '\n') + 1
			t.finalRows = len(t.rows)
		}
		if len(t.rows) > 0 {
			t.rows = append(t.rows, theme.Spaces(width))
		}
		t.rows = append(t.rows, d.block(n, width)...)
	}
	return t.rows
}

// Plain wraps text that is not Markdown.
func (r *Renderer) Plain(text string, style theme.Style, width int) []string {
	return r.wrap(styled{text: []byte(strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\r\n", "\n"))}, style, width)
}

// styled is text with styles laid over stretches of it.
type styled struct {
	text  []byte
	spans []cells.Span
}

func (r *Renderer) metrics() cells.Metrics { return cells.DefaultMetrics(r.theme) }

func (r *Renderer) wrap(s styled, base theme.Style, width int) (rows []string) {
	r.painter.Metrics = r.metrics()
	r.painter.Mark = r.theme.Mark
	offset := 0
	for line := range strings.SplitSeq(string(s.text), "\n") {
		layout := cells.NewLayout(r.metrics(), max(width, 1))
		for i := 0; layout.HasRow(cells.String(line), i); i++ {
			row := layout.Row(cells.String(line), i, 0, width)
			row.Offset += offset
			row.Base = base
			row.Spans = s.spans
			row.End = false
			if i == 0 || row.Text != " " { // skip a row that holds only the space at which the line wrapped
				rows = append(rows, r.painter.Paint(row))
			}
		}
		offset += len(line) + 1
	}
	return rows
}

// Indent calls draw with the remaining width, and prefixes its first row with first and the other rows with rest.
func (r *Renderer) Indent(first, rest string, width int, draw func(width int) []string) []string {
	indent := r.theme.Width(first)
	if width-indent < min(minIndentedWidth, indent*2) {
		return draw(width)
	}
	rows := draw(width - indent)
	if len(rows) == 0 {
		rows = []string{theme.Spaces(width - indent)}
	}
	hung := make([]string, len(rows))
	for i, row := range rows {
		hung[i] = first + row
		first = rest
	}
	return hung
}

// drawing is a Renderer at work on one source.
type drawing struct {
	*Renderer
	source []byte
}

func (d drawing) blocks(parent ast.Node, width int, tight bool) (rows []string) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if len(rows) > 0 && !tight {
			rows = append(rows, theme.Spaces(width))
		}
		rows = append(rows, d.block(n, width)...)
	}
	return rows
}

func (d drawing) block(node ast.Node, width int) []string {
	t := d.theme
	switch n := node.(type) {
	case *ast.Heading:
		return d.wrap(d.inline(n), t.Accent.With(theme.Bold), width)
	case *ast.Paragraph, *ast.TextBlock:
		return d.wrap(d.inline(n), theme.Style{}, width)
	case *ast.ThematicBreak:
		return []string{t.Border.Render(strings.Repeat("─", max(width, 0)))}
	case *ast.Blockquote:
		bar := t.Muted.Render("┃ ")
		return d.Indent(bar, bar, width, func(width int) []string { return d.blocks(n, width, false) })
	case *ast.List:
		return d.list(n, width)
	case *ast.FencedCodeBlock:
		return d.code(string(n.Language(d.source)), string(n.Lines().Value(d.source)), width)
	case *ast.CodeBlock:
		return d.code("", string(n.Lines().Value(d.source)), width)
	case *ast.HTMLBlock: // shown as source, so that an HTML comment cannot hide text
		raw := string(n.Lines().Value(d.source))
		if n.HasClosure() {
			raw += string(n.ClosureLine.Value(d.source))
		}
		return d.Plain(raw, theme.Style{}, width)
	case *gfm.Table:
		return d.table(n, width)
	}
	return d.blocks(node, width, false)
}

func (d drawing) list(list *ast.List, width int) (rows []string) {
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := "• "
		if list.IsOrdered() {
			marker = fmt.Sprintf("%d. ", number)
			number++
		}
		if len(rows) > 0 && !list.IsTight {
			rows = append(rows, theme.Spaces(width))
		}
		rows = append(rows, d.Indent(d.theme.Accent.Render(marker), theme.Spaces(d.theme.Width(marker)), width,
			func(width int) []string { return d.blocks(item, width, list.IsTight) })...)
	}
	return rows
}

func (d drawing) code(label, code string, width int) []string {
	code = strings.ReplaceAll(code, "\r\n", "\n")
	// Only complete lines are coloured, so a streamed block runs the lexer once for each line.
	whole := code[:strings.LastIndexByte(code[:min(len(code), maxColouredBytes)], '\n')+1]
	if !bytes.HasSuffix(d.source, []byte("\n")) && bytes.HasSuffix(d.source, []byte(strings.TrimSuffix(code, "\n"))) {
		whole = whole[:strings.LastIndexByte(strings.TrimSuffix(whole, "\n"), '\n')+1] // goldmark adds a line feed to an incomplete last line
	}
	if key := label + "\n" + whole; key != d.coloured {
		d.coloured = key
		d.colours = highlight.Snippet(label, whole)
	}
	bar := d.theme.Border.Render("│ ")
	return d.Indent(bar, bar, width, func(width int) (rows []string) {
		for i, line := range strings.Split(strings.TrimSuffix(code, "\n"), "\n") {
			rows = append(rows, d.wrap(styled{[]byte(line), d.colours.AppendSpans(nil, &d.theme.Palette, i, 0)}, theme.Style{}, width)...)
		}
		return rows
	})
}
