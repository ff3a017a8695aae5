package highlight

import (
	"archive/zip"
	"context"
	_ "embed" // for the grammars
	"io/fs"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"

	"kazma/tui/theme"
)

//go:embed grammars.zip
var grammars string

// maxLine is the longest line that is coloured.
const maxLine = 4096

// lexers has a loader for each grammar, which runs on first use.
var lexers = sync.OnceValue(func() map[string]func() (chroma.Lexer, error) {
	archive, err := zip.NewReader(strings.NewReader(grammars), int64(len(grammars)))
	loaders := map[string]func() (chroma.Lexer, error){}
	for _, l := range languages() {
		loaders[l.grammar] = sync.OnceValues(func() (chroma.Lexer, error) {
			if err != nil {
				return nil, err
			}
			return load(archive, chroma.NewLexerRegistry(), l.grammar)
		})
	}
	return loaders
})

// load registers a grammar and those it embeds, as HTML does CSS.
func load(archive fs.FS, registry *chroma.LexerRegistry, name string) (chroma.Lexer, error) {
	source, err := fs.ReadFile(archive, name+".xml")
	if err != nil {
		return nil, err
	}
	lexer, err := chroma.Unmarshal(source)
	if err != nil {
		return nil, err
	}
	registry.Register(lexer)
	for _, use := range strings.Split(string(source), `<using lexer="`)[1:] {
		if inner, _, _ := strings.Cut(use, `"`); registry.Get(inner) == nil {
			if _, err := load(archive, registry, strings.ToLower(inner)); err != nil {
				return nil, err
			}
		}
	}
	return lexer, nil
}

type class uint8

const (
	plain class = iota
	keyword
	typeName
	function
	literal
	number
	comment
	tag
	heading
)

func classify(t chroma.TokenType) class {
	switch {
	case t == chroma.KeywordType, t == chroma.NameClass, t == chroma.NameException, t.InSubCategory(chroma.NameBuiltin):
		return typeName
	case t == chroma.KeywordConstant, t == chroma.NameConstant, t.InSubCategory(chroma.LiteralNumber):
		return number
	case t.InCategory(chroma.Keyword), t == chroma.OperatorWord, t == chroma.CommentPreproc:
		return keyword
	case t.InSubCategory(chroma.NameFunction), t == chroma.NameDecorator, t == chroma.NameAttribute:
		return function
	case t.InSubCategory(chroma.LiteralString), t == chroma.CommentPreprocFile, t == chroma.GenericInserted:
		return literal
	case t.InCategory(chroma.Comment):
		return comment
	case t == chroma.NameTag, t == chroma.GenericDeleted:
		return tag
	case t == chroma.GenericHeading, t == chroma.GenericSubheading, t == chroma.GenericStrong:
		return heading
	}
	return plain
}

func (c class) style(p *theme.Palette) theme.Style {
	return [...]theme.Style{{}, p.Keyword, p.Type, p.Function, p.String, p.Number, p.Comment, p.Tag, p.Accent.With(theme.Bold)}[c]
}

type token struct {
	from, to int32
	class    class
}

type line struct {
	tokens []token
	// inside is set if the line starts within a comment or string.
	inside bool
}

// lex colours text, giving one entry for each line. It returns nil if cancelled
// or if the grammar fails, which chroma reports by panicking.
func lex(ctx context.Context, grammar, text string) (lines []line) {
	defer func() {
		if recover() != nil {
			lines = nil
		}
	}()
	lexer, err := lexers()[grammar]()
	if err != nil {
		return nil
	}
	text = sanitize(text)
	next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, text)
	if err != nil {
		return nil
	}
	lines = make([]line, strings.Count(text, "\n")+1)
	row := 0
	col := int32(0)
	for t := next(); t != chroma.EOF && row < len(lines); t = next() {
		c := classify(t.Type)
		for rest, more := t.Value, true; more && row < len(lines); {
			var part string
			part, rest, more = strings.Cut(rest, "\n")
			l := &lines[row]
			end := col + int32(len(part))
			if n := len(l.tokens); n > 0 && l.tokens[n-1].class == c && l.tokens[n-1].to == col {
				l.tokens[n-1].to = end
			} else if c != plain && part != "" {
				l.tokens = append(l.tokens, token{col, end, c})
			}
			col = end
			if more {
				if ctx.Err() != nil {
					return nil
				}
				row++
				col = 0
				if row < len(lines) {
					lines[row].inside = c == literal || c == comment && (rest != "" || t.Type == chroma.CommentMultiline)
				}
			}
		}
	}
	return lines
}

// sanitize prepares text for chroma without changing the column of any byte. Carriage returns
// and overlong lines are dropped, and invalid UTF-8 bytes become question marks.
func sanitize(text string) string {
	out := make([]byte, 0, len(text)+1)
	for l := range strings.SplitSeq(text, "\n") {
		if len(l) <= maxLine {
			l = strings.TrimSuffix(l, "\r")
			for l != "" {
				r, size := utf8.DecodeRuneInString(l)
				if r == utf8.RuneError && size == 1 {
					r = '?'
				}
				out = utf8.AppendRune(out, r)
				l = l[size:]
			}
		}
		out = append(out, '\n')
	}
	return string(out)
}
