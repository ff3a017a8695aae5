package outline

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const trickyGo = `// Package p has text that looks like declarations.
package p

import (
	"fmt"
)

var raw = ` + "`" + `
}
func inRaw() {
}
` + "`" + `

/*
)
func inComment() {}
*/
func a() {
	fmt.Println("}\"", '}', '\'', 4/2) // }
var local = 1
}

var late =
func () {}

type T struct{} // )
const c = [1]int{}[0]
func (T) b() {
	if true {
	}
}
var f func()
func last() {}
`

func TestTheQuickCheckAgreesWithTheParser(t *testing.T) {
	tokens := []string{"`", `"`, "'", "/*", "*/", "//", "{", "}", "(", ")", "]", "\n", "\r\n", "\\", "=", ";", "x", " ", "\ufeff", "\x00",
		"\nfunc g() {}\n", "\nvar v = 1\n", "\nimport \"os\"\n", "\npackage q\n", "\n// note\n"}
	random := rand.New(rand.NewPCG(1, 2))
	edit := func(text string) string {
		lines := strings.SplitAfter(text, "\n")
		from, to := random.IntN(len(lines)), random.IntN(len(lines))
		switch random.IntN(4) {
		case 0:
			return strings.Join(slices.Delete(lines, from, min(from+1+random.IntN(3), len(lines))), "")
		case 1:
			return strings.Join(slices.Insert(lines, to, lines[from]), "")
		}
		at := random.IntN(len(text))
		return text[:at] + tokens[random.IntN(len(tokens))] + text[at:]
	}
	before := trickyGo
	var valid, proved int
	for round := range 10_000 {
		if round%50 == 0 {
			before = trickyGo
		}
		after := edit(before)
		if random.IntN(2) == 0 {
			after = edit(after)
		}
		quick := AddsNoErrors("p.go", []byte(before), []byte(after))
		problems := goErrors([]byte(after))
		if quick && len(problems) > 0 {
			t.Fatalf("%+v was missed in:\n%s\nafter:\n%s", problems, after, before)
		}
		if len(problems) == 0 {
			valid++
			before = after
		}
		if quick {
			proved++
		}
	}
	if proved != valid || valid < 1000 {
		t.Errorf("%d of %d valid edits were proved", proved, valid)
	}
}

func TestTheQuickCheckPassesOnlyErrorsThatTheFileHad(t *testing.T) {
	const head, broken = "package p\n\nfunc a() {}\n", "func b() { 1 + }\n"
	for after, want := range map[string]bool{
		head + broken + "func c() {}\n":        true,
		head + broken + broken:                 false,
		head + broken + "func c() { if {} }\n": false,
	} {
		if got := AddsNoErrors("p.go", []byte(head+broken), []byte(after)); got != want {
			t.Errorf("%q: got %t", after, got)
		}
	}
	if AddsNoErrors("p.py", []byte(head), []byte(head)) {
		t.Error("Python was checked as Go")
	}
}
