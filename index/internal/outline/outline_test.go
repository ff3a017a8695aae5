package outline

import (
	"slices"
	"strings"
	"testing"
)

func describe(defs []Definition) string {
	var all []string
	for _, d := range defs {
		all = append(all, d.Kind.String()+" "+strings.TrimPrefix(d.Container+"."+d.Name, "."))
	}
	return strings.Join(all, ", ")
}

func TestDefinitions(t *testing.T) {
	for _, s := range samples() {
		t.Run(s.path, func(t *testing.T) {
			byPatterns := strings.Join(slices.DeleteFunc(strings.Split(s.want, ", "), func(d string) bool { return d[0] == '+' }), ", ")
			want := strings.ReplaceAll(s.want, "+", "")
			if Parser == "patterns" {
				want = byPatterns
			}
			for _, ending := range []string{"\n", "\r\n"} {
				text := []byte(strings.ReplaceAll(s.text, "\n", ending))
				defs := Definitions(s.path, text)
				if got := describe(defs); got != want {
					t.Errorf("lines ending in %q:\ngot  %s\nwant %s", ending, got, want)
				}
				for _, d := range defs {
					line := strings.Split(s.text, "\n")[d.Line-1]
					if name := strings.TrimPrefix(strings.TrimPrefix(d.Name, "~"), "operator"); !strings.Contains(line[d.Column-1:], name) ||
						!strings.Contains(Signature(text[d.Start:d.End]), name) {
						t.Errorf("%s is not at %d:%d, or not in its signature %q", d.Name, d.Line, d.Column, text[d.Start:d.End])
					}
				}
				// What a build without cgo does.
				if lang := detect(s.path, text); lang != golang && lang != markdown && lang != component {
					if got := describe(withPositions(matchedDefinitions(lang, text), text)); got != byPatterns {
						t.Errorf("patterns, lines ending in %q:\ngot  %s\nwant %s", ending, got, byPatterns)
					}
				}
			}
		})
	}
}

func TestSyntaxErrorCostsNoOtherDefinition(t *testing.T) {
	for path, text := range map[string]string{
		"a.go":   "package p\nfunc before() {}\nfunc broken() {\n\tif x {\n}\nfunc after() {}\n",
		"a.py":   "def before(): pass\ndef broken(a, :\n    x = (\ndef after(): pass\n",
		"a.js":   "function before() {}\nfunction broken( {\n  let = ;\nfunction after() {}\n",
		"a.ts":   "function before() {}\nclass Broken { x: = \nfunction after() {}\n",
		"a.rs":   "fn before() {}\nfn broken( { let\nfn after() {}\n",
		"A.java": "class A {\nvoid before() {}\nvoid broken() { int = ; ) }\nvoid after() {}\n}\n",
		"a.c":    "void before(void) {}\nvoid broken(void) { int = ; ) }\nvoid after(void) {}\n",
		"a.cpp":  "void before() {}\nvoid broken() { std:: < ; ) }\nvoid after() {}\n",
		"A.cs":   "class A {\nvoid before() {}\nvoid broken() { int = ; ) }\nvoid after() {}\n}\n",
		"a.rb":   "def before; end\ndef broken\n  if (\ndef after; end\n",
		"a.php":  "<?php\nfunction before() {}\nfunction broken( { $ = \nfunction after() {}\n",
	} {
		if got := describe(Definitions(path, []byte(text))); !strings.Contains(got, "before") || !strings.Contains(got, "after") {
			t.Errorf("%s: got %s", path, got)
		}
	}
}

// A file is parsed at every stage of being typed.
func TestHalfTypedFiles(t *testing.T) {
	for _, s := range samples() {
		for cut := range len(s.text) {
			for _, text := range []string{s.text[:cut], s.text[cut:]} {
				for _, d := range Definitions(s.path, []byte(text)) {
					if d.Start < 0 || d.Start > d.End || d.End > len(text) || d.Line > strings.Count(text, "\n")+1 {
						t.Fatalf("%s, %q: %+v lies outside the text", s.path, text, d)
					}
				}
			}
		}
	}
}

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		path, text string
		line       int // of the first problem, or 0
		checked    bool
	}{
		{"a.go", "package p\n\nvar = 1\n", 3, true}, {"a.go", "package p\n", 0, true},
		{"a.json", "{\n\"a\": 1,\n}", 3, true}, {"tsconfig.json", "{ // note\n\"a\": \"//\",\n}", 0, true},
		{"a.py", "x = 1\ndef f(:\n  pass\n", 2, Parser != "patterns"}, {"a.py", "x = 1\n", 0, Parser != "patterns"},
		{"a.c", "int (", 0, false}, {"a.txt", "", 0, false},
	} {
		problems, checked := Check(c.path, []byte(c.text))
		if line := append(problems, Problem{})[0].Line; checked != c.checked || checked && line != c.line {
			t.Errorf("%s, %q: got %+v, %v", c.path, c.text, problems, checked)
		}
	}
}

func TestLargeGoFile(t *testing.T) {
	const line = "func f() {}\n"
	const count = 3 * goPartSize / len(line)
	many := strings.Repeat(line, count)
	for text, want := range map[string]int{
		"package p\n" + many:                           count,
		"package p\nvar s = `\n" + many + "`\n" + line: 2,
		"package p\n/*\n" + many + "*/\n" + line:       1,
	} {
		defs := Definitions("a.go", []byte(text))
		if len(defs) != want || defs[want-1].Line != strings.Count(text, "\n") {
			t.Errorf("%.20q: got %d definitions, want %d, with the last on the last line", text, len(defs), want)
		}
	}
}
