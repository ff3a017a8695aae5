package index

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"kazma/gitread/gittest"
)

func TestEncodingsAndLines(t *testing.T) {
	eachMode(t, func(t *testing.T, d gittest.Dir, live bool) {
		utf16 := func(order unicode.Endianness) string {
			text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String("one\r\né wide\r\n")
			d.Check(err)
			return text
		}
		long := strings.Repeat("x", 700_000) + "far" + strings.Repeat("y", 300_000)
		d.Init("crlf", "one\r\nthe end\r\n", "bom", "\xef\xbb\xbfstart here", "le", utf16(unicode.LittleEndian), "be", utf16(unicode.BigEndian),
			"latin1", "caf\xe9 noir\n", "long", "a\n"+long+"\nafter\n", "empty", "",
			"fold", "ΟΔΟΣ\nÉCOLE\n5 \u212aelvin\nmaſs\nПривет\n")
		x := open(d, live)
		hit := func(path string, line, column int, text string, from, to int) Hit {
			return Hit{path, line, column, text, [][2]int{{from, to}}}
		}
		for q, want := range map[*Query][]Hit{
			{Pattern: "end$", Regex: true}:             {hit("crlf", 2, 5, "the end", 4, 7)},
			{Pattern: "^start", Regex: true}:           {hit("bom", 1, 1, "start here", 0, 5)},
			{Pattern: "wide"}:                          {hit("be", 2, 3, "é wide", 3, 7), hit("le", 2, 3, "é wide", 3, 7)},
			{Pattern: "noir"}:                          {hit("latin1", 1, 6, "caf\xe9 noir", 5, 9)},
			{Pattern: "caf. ", Regex: true}:            {hit("latin1", 1, 1, "caf\xe9 noir", 0, 5)},
			{Pattern: "far"}:                           {hit("long", 2, 700_001, long, 700_000, 700_003)},
			{Pattern: "after"}:                         {hit("long", 3, 1, "after", 0, 5)},
			{Pattern: "οδος", IgnoreCase: true}:        {hit("fold", 1, 1, "ΟΔΟΣ", 0, 8)},
			{Pattern: "école", IgnoreCase: true}:       {hit("fold", 2, 1, "ÉCOLE", 0, 6)},
			{Pattern: "KELVIN", IgnoreCase: true}:      {hit("fold", 3, 3, "5 \u212aelvin", 2, 10)},
			{Pattern: "MASS", IgnoreCase: true}:        {hit("fold", 4, 1, "maſs", 0, 5)},
			{Pattern: "(?i)пРИВ.Т", Regex: true}:       {hit("fold", 5, 1, "Привет", 0, 12)},
			{Pattern: "e", Path: "crlf", Glob: "crlf"}: {hit("crlf", 1, 3, "one", 2, 3), {"crlf", 2, 3, "the end", [][2]int{{2, 3}, {4, 5}}}},
			{Pattern: "école"}:                         nil,
			{Pattern: "the.end", IgnoreCase: true}:     nil,
			{Pattern: `one\s+the`, Regex: true}:        nil,
		} {
			if got := hits(t, x, *q); fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("%+v:\ngot  %.200v\nwant %.200v", q, got, want)
			}
		}
	})
}

func TestBadQueriesSayWhy(t *testing.T) {
	x := open(gittest.Folder(t, ""), false)
	for q, want := range map[*Query]string{
		{}: "empty", {Pattern: "a\nb"}: "line break", {Pattern: "a(", Regex: true}: "missing closing )",
		{Pattern: "(?=a)", Regex: true}: "look-around", {Pattern: "a", Glob: "[a"}: "bad glob",
	} {
		var bad *QueryError
		if err := x.Text(t.Context(), *q, nil); !errors.As(err, &bad) || !strings.Contains(bad.Reason, want) {
			t.Errorf("%+v: got %v, want %q", q, err, want)
		}
	}
}

func TestManyHitsComeInOrderAndCanBeStopped(t *testing.T) {
	eachMode(t, func(t *testing.T, d gittest.Dir, live bool) {
		const lines = 3 * hitsAhead
		d.Init("b", strings.Repeat("x\n", lines)).Write("a", strings.Repeat("x\n", lines), "c", "x\n")
		x := open(d, live)
		all := hits(t, x, Query{Pattern: "x"})
		same(t, len(all), 2*lines+1)
		for i, h := range all {
			if h.Path != string(rune('a'+i/lines)) || h.Line != i%lines+1 {
				t.Fatalf("hit %d is %+v", i, h)
			}
		}
		count := 0
		d.Check(x.Text(t.Context(), Query{Pattern: "x"}, func(Hit) bool { count++; return false }))
		same(t, count, 1)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		same(t, x.Text(ctx, Query{Pattern: "x"}, func(Hit) bool { cancel(); return true }), context.Canceled)
	})
}

func TestSameHitsAsGitGrep(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 6))
			d := gittest.Folder(t, "").Init()
			randomTree(d, random)
			awaitSettled(d)
			indexes := map[string]*Index{"one-shot": open(d, false), "live": open(d, true)}
			found := 0
			for round := range 40 {
				if round%8 == 7 { // the live index must follow
					d.Write(fmt.Sprintf("d%d/f%d.txt", random.IntN(5), random.IntN(200)), randomText(random, 30))
				}
				q := randomQuery(random)
				want := gitGrep(d, q)
				found += min(len(want), 1)
				indexes["new process"] = open(d, false)
				for mode, x := range indexes {
					var got []string
					for _, h := range hits(t, x, q) {
						got = append(got, fmt.Sprintf("%s\x00%d\x00%s", h.Path, h.Line, h.Text))
					}
					slices.Sort(got)
					if !slices.Equal(got, want) {
						t.Fatalf("%s, %+v: %d hits, but git grep has %d", mode, q, len(got), len(want))
					}
				}
			}
			if found < 20 {
				t.Errorf("only %d queries had hits, which proves little", found)
			}
		})
	}
}

func vocabulary() []string {
	return strings.Fields("alpha Alpha ALPHA beta gamma kiss Kiss x y ab ba abab 12 345 foo_bar fooBar a.b (c) [d] * - été")
}

func randomText(random *rand.Rand, lines int) string {
	var text strings.Builder
	words := vocabulary()
	for range random.IntN(lines) {
		for range random.IntN(6) {
			if random.IntN(40) == 0 { // so that most blocks lack what one has
				fmt.Fprintf(&text, "rare%d", random.IntN(50))
			}
			text.WriteString(words[random.IntN(len(words))] + []string{" ", "", "\t"}[random.IntN(3)])
		}
		text.WriteByte('\n')
	}
	return text.String() + []string{"", "alpha"}[random.IntN(2)]
}

func randomTree(d gittest.Dir, random *rand.Rand) {
	for i := range 200 {
		name, text := fmt.Sprintf("d%d/f%d.txt", random.IntN(5), i), randomText(random, 30)
		switch {
		case i%70 == 0: // several blocks, and several reads
			text = randomText(random, 15_000)
		case i%23 == 0:
			text = "\x00" + text
		case i%17 == 0:
			name = filepath.Join("ignored", name)
		}
		d.Write(name, text)
		if i == 150 {
			d.Commit("tracked", ".gitignore", "ignored/\n")
		}
	}
}

// randomQuery keeps to what POSIX and RE2 read alike, and to what does not depend on git's locale.
func randomQuery(random *rand.Rand) Query {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	q := Query{IgnoreCase: random.IntN(3) == 0, Regex: random.IntN(2) == 0}
	if !q.Regex {
		q.Pattern = pick(vocabulary()...) + pick("", "", " ", "rare"+fmt.Sprint(random.IntN(50)), pick(vocabulary()...))
		return q
	}
	for range 1 + random.IntN(3) {
		q.Pattern += pick("alpha", "kiss", "(beta|gamma)", "(ab)+", "x", "[0-9]{2,3}", "[a-c]+", ".*", " ?", `a\.b`, "(foo_bar|y|)", "rare[0-4]", "[A-K]")
	}
	q.Pattern = pick("", "", "^") + q.Pattern + pick("", "", "$", "|12345")
	return q
}

func gitGrep(d gittest.Dir, q Query) []string {
	args := []string{"grep", "-I", "-n", "-z", "--untracked", "--fixed-strings"}
	if q.Regex {
		args = append(args, "--extended-regexp")
	}
	if q.IgnoreCase {
		args = append(args, "--ignore-case")
	}
	cmd := d.Command(append(args, "-e", q.Pattern)...)
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != 1 {
		d.Check(err)
	}
	lines := strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
	slices.Sort(lines)
	return lines
}
