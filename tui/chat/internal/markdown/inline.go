package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"kazma/tui/internal/cells"
	"kazma/tui/theme"
)

// inline flattens the contents of a block.
func (d drawing) inline(parent ast.Node) (s styled) {
	d.children(&s, parent, theme.Style{})
	return s
}

func (s *styled) add(text []byte, style theme.Style) {
	if style != (theme.Style{}) {
		s.spans = append(s.spans, cells.Span{From: len(s.text), To: len(s.text) + len(text), Style: style})
	}
	s.text = append(s.text, text...)
}

func (d drawing) children(s *styled, parent ast.Node, style theme.Style) {
	t := d.theme
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			text := n.Value(d.source)
			if n.IsRaw() {
				text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte(" ")), []byte("\n"), []byte(" "))
			} else {
				text = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(text)))
			}
			// A soft line break is kept, because models use one when they want a new line.
			s.add(text, style)
			if n.SoftLineBreak() || n.HardLineBreak() {
				s.text = append(s.text, '\n')
			}
		case *ast.CodeSpan:
			d.children(s, n, t.String.Over(style))
		case *ast.Emphasis:
			d.children(s, n, style.With([]theme.Attr{theme.Italic, theme.Bold}[min(n.Level, 2)-1]))
		case *gfm.Strikethrough: // keep the tildes: few terminals draw a strikethrough, and without it the meaning is reversed
			s.add([]byte("~~"), t.Muted)
			d.children(s, n, style.With(theme.Faint))
			s.add([]byte("~~"), t.Muted)
		case *ast.Link:
			d.link(s, n, n.Destination, n.Title, style)
		case *ast.Image:
			d.link(s, n, n.Destination, n.Title, style)
		case *ast.AutoLink:
			s.add(n.Label(d.source), style.With(theme.Underline))
		case *ast.RawHTML:
			s.add(n.Segments.Value(d.source), style)
		default:
			d.children(s, n, style)
		}
	}
}

// link shows where a link leads, since its text may say otherwise.
func (d drawing) link(s *styled, n ast.Node, destination, title []byte, style theme.Style) {
	from := len(s.text)
	d.children(s, n, style.With(theme.Underline))
	if !bytes.Equal(s.text[from:], destination) || len(title) > 0 {
		s.add([]byte(" ("+string(bytes.TrimSpace([]byte(string(destination)+" "+string(title))))+")"), d.theme.Muted)
	}
}
