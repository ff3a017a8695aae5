package grep

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kazma/index/regex"
)

func randomPattern(random *rand.Rand, depth int) string {
	atoms := []string{"a", "b", "k", "S", "é", "я", "名", " ", `\r`, ".", `\w`, `\W`, `\d`, `\s`, `\S`, `[a-c]`, `[^a]`, `[à-ÿ]`, `\pL`, `\x{FFFD}`, `\b`, `\B`, "^", "$"}
	if depth == 0 {
		return atoms[random.IntN(len(atoms))]
	}
	a, b := randomPattern(random, depth-1), randomPattern(random, random.IntN(depth))
	return []string{a + b, a + b, a + b, "(" + a + "|" + b + ")", "(" + a + ")*" + b, "(" + a + "){2}", "(" + a + ")+", "(" + a + ")?" + b}[random.IntN(8)]
}

func matchingLines(p *Pattern, text []byte) (lines []int) {
	new(Scanner).Scan(p, bytes.NewReader(text), int64(len(text)), nil, func(m Match) bool {
		lines = append(lines, m.Line)
		return true
	})
	return lines
}

// The text has line endings of both kinds, letters whose other case is outside ASCII, and bytes that are not UTF-8.
func TestAnAutomatonFindsTheLinesThatTheRegexDoes(t *testing.T) {
	pieces := []string{"a", "b", "c", "k", "s", "K", "\u212a", "\u017f", "é", "É", "я", "Я", "名", "😀", "1", " ", "-", "\r", "\n", "\n", "\r\n", "\xff", "\x80", "\xe5\x90", "\xc3"}
	random := rand.New(rand.NewPCG(5, 23))
	withAutomaton := 0
	for range 1500 {
		pattern := randomPattern(random, 1+random.IntN(3))
		options := regex.Options{IgnoreCase: random.IntN(3) == 0, Word: random.IntN(8) == 0}
		p, err := Compile(pattern, options)
		if err != nil {
			t.Fatal(err)
		}
		text := []byte("-")
		for range random.IntN(300) {
			text = append(text, pieces[random.IntN(len(pieces))]...)
		}
		if p.automaton != nil {
			withAutomaton++
		}
		if got, want := matchingLines(p, text), matchingLines(&Pattern{re: p.re}, text); !slices.Equal(got, want) {
			t.Fatalf("%q %+v in %q: got lines %v, want %v", pattern, options, text, got, want)
		}
	}
	if withAutomaton < 1000 {
		t.Errorf("only %d patterns had an automaton, which proves little", withAutomaton)
	}
}

func TestAnAutomatonRulesOutOtherLines(t *testing.T) {
	text := []byte("ABC12\nAB123\nxABC123y\r\nабв123\n名前\nABC123")
	for pattern, want := range map[string]int{`[A-Z]{3}\d{3}`: 2, `^[A-Z]+\d+$`: 3, `[а-я]{3}`: 1, `[а-я]{4}`: 0, `\b\d`: 1} {
		p, err := Compile(pattern, regex.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var all [lanes]lane
		p.automaton.findLines(text, &all)
		if got := len(slices.Concat(all[0].found, all[1].found, all[2].found, all[3].found)); got != want {
			t.Errorf("%s leaves %d lines, want %d", pattern, got, want)
		}
	}
}

func TestAnExpressionWithTooManyStatesIsStillExact(t *testing.T) {
	p, err := Compile(`[ab]*a[ab]{20}[cd]`, regex.Options{})
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Repeat("ab", 30) + "c\n" + strings.Repeat("ba", 30) + "c\n"
	if got := matchingLines(p, []byte(text)); len(p.automaton.next) > maxStates*256 || !slices.Equal(got, []int{2}) {
		t.Errorf("got lines %v with %d states", got, len(p.automaton.next)/256)
	}
}
