package regex

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode"
)

func TestWordsOfAnyScript(t *testing.T) {
	for _, c := range []struct {
		pattern    string
		options    Options
		line, want string
	}{
		{`\bcafé\b`, Options{}, "café cafés écafé", "<café> cafés écafé"},
		{`\bcafe\b`, Options{}, "cafe\u0301 cafe", "cafe\u0301 <cafe>"},
		{`\bСЧЁТ\b`, Options{IgnoreCase: true}, "пересчёт, счёт", "пересчёт, <счёт>"},
		{`\Bß`, Options{}, "größe ß", "grö<ß>e ß"},
		{`^\w+`, Options{}, "größe_٣ = 1", "<größe_٣> = 1"},
		{`\W+`, Options{}, "é—è\xff", "é<—>è<\xff>"},
		{`[\w-.]+`, Options{}, "é-è.x/", "<é-è.x>/"},
		{`[^\W\d]+`, Options{IgnoreCase: true}, "é1ω", "<é>1<ω>"},
		{`[][:digit:]\w]+`, Options{}, "]1é-", "<]1é>-"},
		{`\\w|\Q\w\b\E`, Options{}, `\é \w`, `\é <\w>`},
		{`é`, Options{Word: true, Literal: true}, "éé é", "éé <é>"},
		{`-a`, Options{Word: true, Literal: true}, "x-a -a", "x-a <-a>"},
		{`a|ab`, Options{Word: true}, "ab abc", "<ab> abc"},
	} {
		re, err := Compile(c.pattern, c.options)
		if err != nil {
			t.Fatal(err)
		}
		if got := string(re.AppendReplaced(nil, []byte(c.line), []byte("<$0>"), 1000)); got != c.want {
			t.Errorf("%s in %q gives %q, want %q", c.pattern, c.line, got, c.want)
		}
	}
}

func TestBothDefinitionsOfAWordAgree(t *testing.T) {
	class := regexp.MustCompile("[" + wordClass + "]")
	for r := range rune(unicode.MaxRune) {
		if (r < 0x40000 || r >= 0xE0000 && r < 0xE1000) && class.MatchString(string(r)) != isWordChar(r) {
			t.Fatalf("they differ over %U", r)
		}
	}
}

// The expected matches come from Go's engine on ASCII text. The pattern and the text under test
// have é in place of each q.
func TestSameMatchesAsTheStandardEngine(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	pick := func(words string) string {
		all := strings.Split(words, ",")
		return all[random.IntN(len(all))]
	}
	var expression func(depth int) string
	expression = func(depth int) string {
		if depth == 0 {
			return pick(`a,q,q, ,-,.,\w,\W,\b,\b,\B,^,$,[^a],[\W_]`)
		}
		left, right := expression(depth-1), expression(random.IntN(depth))
		return pick(left + right + "," + left + right + ",(" + left + "|" + right + "),(" + left + ")" + pick("*,+,?,*?,+?,{2}") + right)
	}
	accent := strings.NewReplacer("q", "é")
	for range 1500 {
		pattern := expression(3)
		standard := regexp.MustCompile(pattern)
		re, err := Compile(accent.Replace(pattern), Options{})
		if err != nil {
			t.Fatal(err)
		}
		for range 10 {
			line := ""
			for range random.IntN(9) {
				line += pick("a,q,q, ,-")
			}
			want := standard.FindAllStringSubmatchIndex(line, -1)
			for _, match := range want {
				for i, offset := range match {
					match[i] += strings.Count(line[:max(offset, 0)], "q")
				}
			}
			if got := re.FindAllGroups([]byte(accent.Replace(line))); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s in %q gives %v, want %v", pattern, line, got, want)
			}
		}
	}
}
