package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"kazma/gitread"
)

// Operand is a path that a command names.
type Operand struct {
	Path string `json:"path"` // absolute; a link in it is not resolved unless ".." follows
	// Write is set for an output redirect, and for what well-known programs
	// such as rm and cp change. Other programs may write their operands too.
	Write bool `json:"write,omitempty"`
}

// Paths returns the literal operands of the command that are paths, when it
// starts in dir. A word is one if it exists or its parent folder, other than the
// root, does; a redirect's target always is. Devices, system programs and the
// links from virtual environments to Python are left out.
//
// It follows cd, ~, $HOME, $PWD, braces, patterns, --option=PATH and the script
// of sh -c. It cannot see what is computed as the command runs, so it catches
// mistakes early and is no substitute for confinement.
func (c Command) Paths(dir, home string) []Operand {
	s := pathScanner{dir: dir, home: home, found: &operands{index: map[string]int{}}}
	s.script(c.Text)
	return s.found.list
}

type operands struct {
	list  []Operand
	index map[string]int
}

// pathScanner tracks the state of one shell through a script. A subshell gets a copy.
type pathScanner struct {
	dir, previous string // the current and the previous folder; "" if not known
	pushed        []string
	home          string
	depth         int // how deeply eval and sh -c are nested
	found         *operands
}

func (s *pathScanner) script(text string) {
	const deepest = 8
	if file, err := parse(text); err == nil && s.depth < deepest {
		s.depth++
		s.walk(file)
		s.depth--
	}
}

func (s *pathScanner) inSubshell(stmts ...*syntax.Stmt) {
	sub := *s
	for _, stmt := range stmts {
		sub.walk(stmt)
	}
}

func (s *pathScanner) walk(root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Stmt:
			s.statement(n)
		case *syntax.Subshell:
			s.inSubshell(n.Stmts...)
		case *syntax.CmdSubst:
			s.inSubshell(n.Stmts...)
		case *syntax.ProcSubst:
			s.inSubshell(n.Stmts...)
		case *syntax.FuncDecl:
			s.inSubshell(n.Body)
		case *syntax.BinaryCmd:
			if n.Op != syntax.Pipe && n.Op != syntax.PipeAll {
				return true
			}
			s.inSubshell(n.X)
			s.inSubshell(n.Y)
		case *syntax.WordIter:
			for _, word := range s.fields(n.Items...) {
				s.operand(word, false)
			}
			return true
		default:
			return true
		}
		return false
	})
}

func (s *pathScanner) statement(n *syntax.Stmt) {
	for _, r := range n.Redirs {
		s.walk(r)
		for _, target := range s.fields(r.Word) {
			if what := redirect(r, target); what.File {
				s.add(s.absolute(target), what.Write)
			}
		}
	}
	if n.Background {
		sub := *s
		s = &sub
	}
	if n.Cmd != nil {
		s.walk(n.Cmd)
	}
	if call, ok := n.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		s.call(s.fields(call.Args...))
	}
}

// unknown stands for a word whose value is known only when the command runs.
const unknown = "\x00"

// maxMatches bounds how many files of one pattern are listed.
const maxMatches = 1000

// fields expands words as far as can be done without running anything.
func (s *pathScanner) fields(words ...*syntax.Word) (out []string) {
	config := &expand.Config{Env: expand.ListEnviron("HOME="+s.home, "PWD="+s.dir)}
	for _, w := range words {
		if !s.isLiteral(w.Parts) {
			out = append(out, unknown)
			continue
		}
		pattern := isPattern(w)
		n := 0
		for field, err := range expand.FieldsSeq(config, w) {
			n++
			if err != nil || n > maxMatches {
				out = append(out, unknown)
				break
			}
			var matches []string
			if pattern && strings.ContainsAny(field, "*?[") && s.absolute(field) != "" && !gitread.OnOtherShare(field, s.dir) {
				matches = s.glob(field)
			}
			if len(matches) == 0 {
				matches = []string{field}
			}
			out = append(out, matches...)
		}
	}
	return out
}

// glob expands a pattern as the shell does, where * does not match a leading dot.
func (s *pathScanner) glob(pattern string) []string {
	matches, _ := filepath.Glob(s.absolute(pattern)) // the shell also treats a malformed pattern as plain text
	if !strings.HasPrefix(filepath.Base(pattern), ".") {
		matches = slices.DeleteFunc(matches, func(m string) bool { return strings.HasPrefix(filepath.Base(m), ".") })
	}
	return matches[:min(len(matches), maxMatches)]
}

func (s *pathScanner) isLiteral(parts []syntax.WordPart) bool {
	return !slices.ContainsFunc(parts, func(part syntax.WordPart) bool {
		switch p := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
			return false
		case *syntax.DblQuoted:
			return !s.isLiteral(p.Parts)
		case *syntax.ParamExp:
			plain := p.Param != nil && int(p.End().Offset()-p.Pos().Offset()) <= len("${}")+len(p.Param.Value) && p.Exp == nil
			known := plain && (p.Param.Value == "HOME" && s.home != "" || p.Param.Value == "PWD" && s.dir != "")
			return !known
		}
		return true
	})
}

// absolute returns where the system would look for word, or "" if that is not known.
func (s *pathScanner) absolute(word string) string {
	if word == "" || strings.Contains(word, unknown) {
		return ""
	}
	if !filepath.IsAbs(word) && word[0] != '/' {
		if s.dir == "" {
			return ""
		}
		word = s.dir + "/" + word
	}
	if gitread.OnOtherShare(word, s.dir) {
		return filepath.Clean(word)
	}
	// ".." after a link leads to the parent of the link's target, which cleaning would hide.
	if i := strings.LastIndex(word+"/", "/../"); i >= 0 {
		if up, err := filepath.EvalSymlinks(word[:i+3]); err == nil && !sameFile(up, filepath.Clean(word[:i+3])) {
			return filepath.Join(up, word[i+3:])
		}
	}
	return filepath.Clean(word)
}

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}

// operand records word if it counts as a path.
func (s *pathScanner) operand(word string, write bool) {
	path := s.absolute(word)
	if path == "" {
		return
	}
	if gitread.OnOtherShare(path, s.dir) {
		s.add(path, write)
		return
	}
	if _, err := os.Lstat(path); err != nil {
		parent := filepath.Dir(path)
		if info, err := os.Stat(parent); err != nil || !info.IsDir() || filepath.Dir(parent) == parent {
			return
		}
	}
	s.add(path, write)
}

func (s *pathScanner) add(path string, write bool) {
	if path == "" || isDevice(filepath.ToSlash(path)) || !write && (isSystemProgram(path) || isVenvPython(path)) {
		return
	}
	if i, ok := s.found.index[path]; ok {
		s.found.list[i].Write = s.found.list[i].Write || write
		return
	}
	s.found.index[path] = len(s.found.list)
	s.found.list = append(s.found.list, Operand{path, write})
}

func isDevice(path string) bool {
	fd, ok := strings.CutPrefix(path, "/dev/fd/")
	return ok && fd != "" && strings.Trim(fd, "0123456789") == "" ||
		oneOf(path, "/dev/null /dev/zero /dev/full /dev/random /dev/urandom /dev/stdin /dev/stdout /dev/stderr /dev/tty")
}

func isSystemProgram(path string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(filepath.ToSlash(path), "/"), "/")
	return oneOf(top, "bin sbin usr opt nix snap System Library Applications") && isProgram(path)
}

// isVenvPython reports whether a path is a virtual environment's link to the Python that made it, which may be installed anywhere.
func isVenvPython(path string) bool {
	if name := filepath.Base(path); !strings.HasPrefix(name, "python") && !strings.HasPrefix(name, "pypy") {
		return false
	}
	_, linkErr := os.Readlink(path)
	_, configErr := os.Stat(filepath.Join(filepath.Dir(filepath.Dir(path)), "pyvenv.cfg"))
	return linkErr == nil && configErr == nil && isProgram(path)
}
