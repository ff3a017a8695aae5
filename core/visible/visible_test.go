package visible

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestLine(t *testing.T) {
	const scotland = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
	for _, same := range []string{"", "plain", "café e\u0301 日本語", "👩\u200d👩\u200d👧", "❤\ufe0f", "🏳\ufe0f\u200d🌈", "1\ufe0f\u20e3", "👍🏽", "🇫🇷", scotland, "\ufffd"} {
		if got := Line(same); got != same {
			t.Errorf("Line(%+q) = %+q, want it unchanged", same, got)
		}
	}
	for in, want := range map[string]string{
		"\x1b[2Ja":           "␛[2Ja",
		"a\r\n\tb\x7f":       "a␍␊␉b␡",
		"caf\xe9":            "caf<E9>",
		"\u009b1m":           "<U+009B>1m",
		"a\u202eb":           "a<U+202E>b",
		"a\u200db\u200b":     "a<U+200D>b<U+200B>",
		"👩\u200d":            "👩<U+200D>",
		"👩\ufe0f\ufe0f":      "👩\ufe0f<U+FE0F>",
		"a\ufe0f":            "a<U+FE0F>",
		"🏴\U000e0068":        "🏴<U+E0068>",
		"\u3164=1\ufeff":     "<U+3164>=1<U+FEFF>",
		"\u0d4e\x1b\u2028\n": "\u0d4e␛<U+2028>␊",
	} {
		if got := Line(in); got != want {
			t.Errorf("Line(%+q) = %+q, want %+q", in, got, want)
		}
	}
}

func TestTextKeepsLayout(t *testing.T) {
	if got, want := Text("é\n\tb\r\n"), "é\n\tb␍\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzLine(f *testing.F) {
	f.Add("a\x1b]0;x\a👩\u200d\xff\u202e")
	f.Fuzz(func(t *testing.T, s string) {
		got := Line(s)
		if !utf8.ValidString(got) || strings.ContainsFunc(got, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
			t.Errorf("Line(%+q) = %+q", s, got)
		}
	})
}
