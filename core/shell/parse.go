// Package shell reads and runs the commands that agents ask for. Parse says
// what a command line would start and touch, so that it can be shown, checked
// and matched against rules. Run carries it out within bounds of time, output
// and, where the system allows, writable folders.
//
// A program that calls Run must call ChildMain first thing in main.
package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"kazma/core/internal/remedy"
)

// Command is a parsed command line. It survives a round trip through JSON.
type Command struct {
	Text      string     `json:"text"`
	Parts     []Part     `json:"parts,omitempty"`
	Redirects []Redirect `json:"redirects,omitempty"`
	// Dynamic lists the reasons why no rule can cover the command.
	Dynamic []string `json:"dynamic,omitempty"`
}

// Part is one simple command, wherever in the line it stands.
type Part struct {
	// Words have their quotes removed. A word that holds a substitution is kept as written.
	Words []string `json:"words"`
}

// String returns the words, quoted where they need it.
func (p Part) String() string {
	words := slices.Clone(p.Words)
	for i, w := range words {
		if w == "" || strings.ContainsAny(w, " \t\n'\";&|<>()\\#") {
			words[i] = "'" + strings.ReplaceAll(w, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// Redirect is one redirection.
type Redirect struct {
	Op     string `json:"op"` // with its descriptor, such as "2>>"
	Target string `json:"target"`
	File   bool   `json:"file,omitempty"` // Target names a file, not a descriptor or a here-document
	Write  bool   `json:"write,omitempty"`
}

// maxText is under Linux's limit for one argument, which a command line is passed as.
const maxText = 120 << 10

// Parse reads text as a bash command line. It returns [ErrTooDeep] for one that
// nests more than maxDepth levels, since each level repeats the text of those inside it.
func Parse(text string, maxDepth int) (Command, error) {
	file, err := parse(text)
	if err != nil {
		return Command{}, err
	}
	if nestsDeeper(file, maxDepth) {
		return Command{}, ErrTooDeep
	}
	c := Command{Text: text}
	syntax.Walk(file, func(node syntax.Node) bool {
		c.visit(node)
		return true
	})
	return c, nil
}

func parse(text string) (*syntax.File, error) {
	switch {
	case len(text) > maxText:
		return nil, &remedy.Error{
			Cause:  fmt.Errorf("the command is longer than %d KiB", maxText>>10),
			Person: "; write it to a file and run that",
			Model:  "; write it to a file and use run_file",
		}
	case strings.ContainsRune(text, 0):
		return nil, errors.New("the command holds a NUL byte, which no shell accepts; remove it")
	case strings.ContainsRune(text, '\r'):
		// The parser treats a carriage return as white space and bash does not, so the card could mislead.
		return nil, errors.New(`the command holds a carriage return; end its lines with LF, and write $'\r' where one is meant`)
	}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(text), "")
	switch {
	case err != nil:
		return nil, fmt.Errorf("the command is not valid shell: %w", err)
	case len(file.Stmts) == 0:
		return nil, errors.New("the command is empty")
	}
	return file, nil
}

func (c *Command) markDynamic(reason string) {
	if !slices.Contains(c.Dynamic, reason) {
		c.Dynamic = append(c.Dynamic, reason)
	}
}

func (c *Command) visit(node syntax.Node) {
	switch n := node.(type) {
	case *syntax.CallExpr:
		if len(n.Args) > 0 {
			c.addPart(n.Args)
		}
	case *syntax.DeclClause:
		words := []string{n.Variant.Value}
		for _, arg := range n.Args {
			words = append(words, c.source(arg))
		}
		c.Parts = append(c.Parts, Part{words})
		c.markDynamic("variable assignment")
	case *syntax.Redirect:
		r := redirect(n, c.word(n.Word))
		c.Redirects = append(c.Redirects, r)
		switch {
		case n.N != nil && strings.HasPrefix(n.N.Value, "{"):
			c.markDynamic("variable assignment")
		case r.File && !isDevice(r.Target):
			c.markDynamic("redirect to or from a file")
		case strings.HasPrefix(n.Op.String(), "<<"):
			c.markDynamic("here-document")
		}
	case *syntax.BinaryCmd:
		if n.Op == syntax.Pipe || n.Op == syntax.PipeAll {
			c.checkPipe(n.Y)
		}
	case *syntax.Assign, *syntax.ForClause, *syntax.CoprocClause:
		c.markDynamic("variable assignment")
	case *syntax.CmdSubst, *syntax.ProcSubst:
		c.markDynamic("command substitution")
	case *syntax.ParamExp:
		c.markDynamic("variable substitution")
	case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.TestClause:
		c.markDynamic("arithmetic or a [[ test, which can run commands")
	case *syntax.FuncDecl:
		c.markDynamic("function definition")
	case *syntax.ExtGlob:
		c.markDynamic("extended pattern")
	case *syntax.SglQuoted:
		if n.Dollar {
			c.markDynamic("$'…' quoting, which shells read differently")
		}
	}
}

func (c *Command) addPart(args []*syntax.Word) {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = c.word(arg)
	}
	c.Parts = append(c.Parts, Part{words})
	if altersShell(words[0]) {
		c.markDynamic(words[0] + ", which changes what later commands mean")
	}
	fixed := fixedWords(words)
	for i, arg := range args {
		// The files that a pattern matches are not known yet. So no rule covers a pattern that is among the
		// rule's fixed words, or that could expand to an option.
		if isPattern(arg) && (i < fixed || mayBecomeOption(words[0], words[i])) {
			c.markDynamic("file name pattern")
		}
	}
}

// checkPipe marks a command as dynamic if it pipes into anything but a text filter. Otherwise the
// rules for echo and for "git apply" would together allow any change.
func (c *Command) checkPipe(receiver *syntax.Stmt) {
	syntax.Walk(receiver, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && !isFilter(c.word(call.Args[0])) {
			c.markDynamic("pipe into a program that may act on what it reads")
		}
		return true
	})
}

func redirect(n *syntax.Redirect, target string) Redirect {
	op := n.Op.String()
	r := Redirect{Op: op, Target: target}
	if n.N != nil {
		r.Op = n.N.Value + op
	}
	toDescriptor := (n.Op == syntax.DplIn || n.Op == syntax.DplOut) && strings.Trim(target, "0123456789-") == ""
	r.File = !toDescriptor && !strings.HasPrefix(op, "<<")
	r.Write = r.File && strings.Contains(op, ">")
	return r
}

func (c *Command) source(n syntax.Node) string {
	end := min(int(n.End().Offset()), len(c.Text))
	return c.Text[min(int(n.Pos().Offset()), end):end]
}

// word returns w without its quotes, or as written if it holds a substitution.
func (c *Command) word(w *syntax.Word) string {
	var b strings.Builder
	if !unquote(&b, w.Parts, false) {
		return c.source(w)
	}
	return b.String()
}

func unquote(b *strings.Builder, parts []syntax.WordPart, quoted bool) bool {
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			for i := 0; i < len(p.Value); i++ {
				if p.Value[i] == '\\' && i+1 < len(p.Value) && (!quoted || strings.IndexByte("$`\"\\", p.Value[i+1]) >= 0) {
					i++
				}
				b.WriteByte(p.Value[i])
			}
		case *syntax.SglQuoted:
			if p.Dollar {
				return false
			}
			b.WriteString(p.Value)
		case *syntax.DblQuoted:
			if !unquote(b, p.Parts, true) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// isPattern reports whether the shell would expand w into file names, or over braces.
func isPattern(w *syntax.Word) bool {
	var bare strings.Builder
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			for i := 0; i < len(lit.Value); i++ {
				if lit.Value[i] == '\\' {
					i++
				} else {
					bare.WriteByte(lit.Value[i])
				}
			}
		}
	}
	s := bare.String()
	_, braced, _ := strings.Cut(s, "{")
	braced = braced[:max(0, strings.LastIndexByte(braced, '}'))]
	return strings.ContainsAny(s, "*?") || strings.Contains(s, "[") && strings.Contains(s, "]") ||
		strings.Contains(braced, ",") || strings.Contains(braced, "..")
}
