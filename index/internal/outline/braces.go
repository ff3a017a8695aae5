package outline

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// In C, C++, Java, C# and Dart no keyword starts a function, and a declaration may take several
// lines. So this file splits the text at braces and semicolons. The tokens before each split
// are called a head, and the heads outside function bodies are examined for definitions.

type headPatterns struct{ operator, define *regexp.Regexp }

var heads = sync.OnceValue(func() headPatterns {
	return headPatterns{
		operator: regexp.MustCompile(`^operator\b\s*(?:\(\s*\)|[^(]*)`),
		define:   regexp.MustCompile(`^#\s*define\s+(\w+)`),
	}
})

func isKeyword(word string) bool {
	switch word {
	case "if", "else", "for", "while", "switch", "catch", "return", "sizeof", "new", "throw", "throws", "decltype", "noexcept", "requires",
		"alignas", "static_assert", "explicit", "__attribute__", "__attribute", "__declspec", "asm", "__asm__", "typeof", "__typeof__",
		"void", "int", "char", "bool", "static", "public", "private", "internal", "protected", "async":
		return true
	}
	return false
}

// operatorName spells an operator one way: "operator ==" is "operator==".
func operatorName(name string) string {
	if i := strings.LastIndexByte(name, '('); i >= 0 && strings.TrimSpace(name[len("operator"):i]) != "" {
		name = name[:i]
	}
	rest := strings.TrimSpace(name[len("operator"):])
	if rest == "" || isWordByte(rest[0]) {
		return strings.Join(strings.Fields(name), " ")
	}
	return "operator" + rest
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// headToken is a word, a punctuation mark, or all between a pair of parentheses, square or angle brackets.
type headToken struct {
	text   string // for a bracketed piece, the opening bracket
	offset int
	end    int
}

func (p headToken) isWord() bool { return isWordByte(p.text[0]) || len(p.text) > 1 && p.text[0] == '~' }

// block is a pair of braces that is open.
type block struct {
	owner *Definition
	// code says that it holds statements or data, not declarations.
	code bool
	// head is that of a typedef, which goes on after the block.
	head []headToken
}

type braceScanner struct {
	lang   language
	text   []byte
	defs   []Definition
	head   []headToken
	blocks []block
	// branches has the blocks that were open at each #if, since each branch may open its own.
	branches [][]block
}

func bracedDefinitions(lang language, text []byte) []Definition {
	s := braceScanner{lang: lang, text: text, blocks: []block{{}}}
	for at := 0; at < len(text); {
		if end := s.skip(at); end > at {
			at = end
			continue
		}
		top := s.blocks[len(s.blocks)-1]
		end := at + 1
		switch c := text[at]; {
		case c == '#':
			end = s.directive(at)
		case c == '{':
			s.open(top, at)
		case c == '}':
			s.head = slices.Clip(top.head)
			if len(s.blocks) > 1 {
				s.blocks = s.blocks[:len(s.blocks)-1]
			}
		case top.code:
			for end < len(text) && isWordByte(c) && isWordByte(text[end]) {
				end++
			}
		case c == ';':
			s.declaration(top.owner, at)
			s.head = nil
		default:
			end = s.readToken(at)
		}
		at = end
	}
	return s.defs
}

// skip returns the end of the space, comment or literal at an offset, or that offset.
func (s *braceScanner) skip(at int) int {
	after := func(from int, closer string) int {
		if i := bytes.Index(s.text[from:], []byte(closer)); i >= 0 {
			return from + i + len(closer)
		}
		return len(s.text)
	}
	switch rest := s.text[at:]; {
	case rest[0] <= ' ':
		return at + 1
	case rest[0] != '/' && rest[0] != '"' && rest[0] != '\'':
	case bytes.HasPrefix(rest, []byte("//")):
		return lineEnd(s.text, at)
	case bytes.HasPrefix(rest, []byte("/*")):
		return after(at+2, "*/")
	case bytes.HasPrefix(rest, []byte(`"""`)):
		return after(at+3, `"""`)
	case s.lang == dart && bytes.HasPrefix(rest, []byte(`'''`)):
		return after(at+3, `'''`)
	case rest[0] == '"' && s.lang == csharp && at > 0 && s.text[at-1] == '@':
		return after(at+1, `"`)
	case rest[0] != '/':
		for i := 1; i < len(rest) && rest[i] != '\n'; i++ {
			switch rest[i] {
			case rest[0]:
				return at + i + 1
			case '\\':
				i++
			}
		}
		return at + 1
	}
	return at
}

func (s *braceScanner) directive(at int) int {
	end := lineEnd(s.text, at)
	line := s.text[at:end]
	switch word := bytes.TrimLeft(line, "# \t"); {
	case bytes.HasPrefix(word, []byte("if")):
		s.branches = append(s.branches, slices.Clone(s.blocks[:min(len(s.blocks), maxBlocks)]))
	case len(s.branches) > 0 && bytes.HasPrefix(word, []byte("el")):
		s.blocks = slices.Clone(s.branches[len(s.branches)-1])
	case len(s.branches) > 0 && bytes.HasPrefix(word, []byte("endif")):
		s.branches = s.branches[:len(s.branches)-1]
	default:
		if m := heads().define.FindSubmatchIndex(line); m != nil {
			s.defs = append(s.defs, Definition{Name: string(line[m[2]:m[3]]), Kind: Macro, offset: at + m[2], Start: at, End: end})
		}
	}
	for ; at < len(s.text) && s.text[at] != '\n'; at = max(at+1, s.skip(at)) {
		if s.text[at] == '\\' {
			at = min(lineEnd(s.text, at), len(s.text)-1)
		}
	}
	return at
}

const (
	maxBlocks     = 100
	maxTokenBytes = 4096
)

// readToken adds what starts at an offset to the head, and returns its end.
func (s *braceScanner) readToken(at int) int {
	c, end := s.text[at], at+1
	p := headToken{text: string(c), offset: at}
	switch {
	case isWordByte(c) || c == '~':
		for end < len(s.text) && isWordByte(s.text[end]) {
			end++
		}
		p.text = string(s.text[at:end])
		if p.text == "operator" && s.lang != java {
			end = at + len(heads().operator.Find(s.text[at:min(at+80, len(s.text))]))
			p.text = operatorName(string(s.text[at:end]))
		}
	case c == ':' && end < len(s.text) && s.text[end] == ':':
		p.text = "::"
		end++
	case c == ':' && len(s.head) > 0 && slices.Contains([]string{"public", "private", "protected"}, s.head[len(s.head)-1].text):
		s.head = nil
		return end
	case c == '(' || c == '[' || c == '<':
		end = max(end, s.closing(at))
	}
	p.end = end
	s.head = append(s.head, p)
	return end
}

// closing returns the offset after the bracket that closes the one at an offset, or 0.
func (s *braceScanner) closing(start int) int {
	opener := s.text[start]
	closer := ")]>"[strings.IndexByte("([<", opener)]
	depth, parens := 0, 0
	for at := start; at < min(len(s.text), start+maxTokenBytes); at = max(at+1, s.skip(at)) {
		switch c := s.text[at]; {
		case opener == '<' && (c == '(' || c == ')'):
			parens += 1 - 2*int(c-'(')
		case opener == '<' && c == ';':
			return 0
		case parens > 0:
		case c == opener:
			depth++
		case c == closer:
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
	return 0
}

func (s *braceScanner) add(name headToken, kind Kind, parent *Definition, end int) *Definition {
	d := Definition{Name: name.text, Kind: kind, offset: name.offset, Start: max(s.head[0].offset, lineStart(s.text, name.offset)), End: end}
	d.setParent(parent)
	s.defs = append(s.defs, d)
	return &d
}

func (s *braceScanner) has(word string) bool {
	return slices.ContainsFunc(s.head, func(p headToken) bool { return p.text == word })
}

// open starts a block, and records the type or function whose body it is.
func (s *braceScanner) open(top block, at int) {
	b := block{owner: top.owner, code: true}
	defer func() {
		s.blocks = append(s.blocks, b)
		s.head = nil
	}()
	if top.code || len(s.head) == 0 {
		return
	}
	function := s.function()
	if keyword, name := s.typeName(); keyword >= 0 && (function < 0 || function == name || isMacro(s.head[function].text) || function < keyword) {
		kind := kindOfKeyword(s.head[keyword].text)
		b.code = kind == Enum && s.lang != java && s.lang != dart
		if name >= 0 {
			b.owner = s.add(s.head[name], kind, top.owner, at)
		}
		if s.has("typedef") {
			b.head = s.head[:keyword+1]
		}
	} else if function >= 0 {
		s.addFunction(function, Function, top.owner, at)
	} else {
		b.code = s.head[len(s.head)-1].text != "extern"
	}
}

func (s *braceScanner) addFunction(i int, kind Kind, parent *Definition, end int) {
	before := i - 2
	if before > 0 && s.head[before].text == "<" {
		before--
	}
	if before >= 0 && s.head[i-1].text == "::" {
		parent = &Definition{Name: s.head[before].text, Kind: scope}
	}
	s.add(s.head[i], kind, parent, end)
}

func isMacro(word string) bool { return len(word) > 2 && word == strings.ToUpper(word) }

// function returns the index in the head of the name of the function that it declares, or -1.
func (s *braceScanner) function() int {
	found := -1
	for i, p := range s.head {
		if p.text == "=" || p.text == ":" && found >= 0 {
			break
		}
		name := i - 1
		if name > 0 && s.head[name].text == "<" {
			name--
		}
		if p.text != "(" || name < 0 || !s.head[name].isWord() || isKeyword(s.head[name].text) || s.lang == dart && s.head[name].text == "Function" || name > 0 && s.head[name-1].text == "@" ||
			bytes.HasPrefix(bytes.TrimSpace(s.text[p.offset+1:p.end]), []byte("*")) {
			continue
		}
		if !isMacro(s.head[name].text) {
			return name
		}
		if found < 0 {
			found = name // unless a better one follows
		}
	}
	return found
}

// typeName returns the indexes in the head of a keyword such as class and of the name after it, each or -1.
func (s *braceScanner) typeName() (keyword, name int) {
	keywords := []string{"class", "struct", "union", "enum", "namespace"}
	if s.lang == java || s.lang == csharp {
		keywords = []string{"class", "struct", "enum", "namespace", "interface", "record"}
	}
	if s.lang == dart {
		keywords = []string{"class", "enum", "mixin", "extension"}
	}
	keyword = slices.IndexFunc(s.head, func(p headToken) bool { return slices.Contains(keywords, p.text) })
	name = -1
	if keyword < 0 || s.has("=") {
		return -1, -1
	}
	for i := keyword + 1; i < len(s.head); i++ {
		switch p := s.head[i]; {
		case slices.Contains([]string{":", "extends", "implements", "permits", "where", "final"}, p.text), s.lang == dart && (p.text == "with" || p.text == "on"):
			return keyword, name
		case !p.isWord() || isKeyword(p.text) || slices.Contains(keywords, p.text):
		case i+1 < len(s.head) && s.head[i+1].text == "(" && s.head[keyword].text != "record":
		case name < 0 || !isMacro(p.text):
			name = i
		}
	}
	return keyword, name
}

// declaration records a typedef, an alias or a function without a body.
func (s *braceScanner) declaration(parent *Definition, end int) {
	if len(s.head) < 2 {
		return
	}
	function := s.function()
	using := slices.IndexFunc(s.head, func(p headToken) bool { return p.text == "using" })
	switch keyword, name := s.typeName(); {
	case s.lang == dart:
		// Without a type before it, a name is a constructor only if it is the class's, and else an enum's constant.
		if function > 0 && s.head[function-1].text != "," && !s.has("typedef") || function == 0 && parent != nil && parent.Name == s.head[0].text {
			s.addFunction(function, Function, parent, end)
		}
	case s.has("typedef"):
		s.typedef(parent, end)
	case using >= 0 && using+2 < len(s.head) && s.head[using+2].text == "=":
		s.add(s.head[using+1], Type, parent, end)
	case keyword >= 0 && name >= 0 && s.head[keyword].text == "record":
		s.add(s.head[name], Class, parent, end)
	case function < 0:
	case s.lang == java || s.lang == csharp:
		if function > 0 && s.head[function-1].text != "," { // not an enum's constant
			s.addFunction(function, Function, parent, end)
		}
	case s.has("default") || s.has("delete"):
		s.addFunction(function, Function, parent, end)
	case !isMacro(s.head[function].text):
		s.addFunction(function, Prototype, parent, end)
	}
}

// typedef records each declarator's last word that is not an attribute, or the one in (*name).
func (s *braceScanner) typedef(parent *Definition, end int) {
	var name headToken
	for _, p := range append(s.head, headToken{text: ","}) {
		switch {
		case p.text == "," && name.text != "":
			s.add(name, Type, parent, end)
			name = headToken{}
		case p.text == "(":
			if inner := bytes.TrimRight(s.text[p.offset:p.end], " )"); bytes.Contains(inner, []byte("*")) && !bytes.Contains(inner, []byte(",")) &&
				bytes.HasPrefix(bytes.TrimSpace(s.text[p.end:end]), []byte("(")) {
				word := bytes.TrimSpace(inner[bytes.LastIndexByte(inner, '*')+1:])
				s.add(headToken{text: string(word), offset: p.offset + len(inner) - len(word)}, Type, parent, end)
				return
			}
		case p.isWord() && !isKeyword(p.text):
			name = p
		}
	}
}
