package fuzzy

import (
	"slices"
	"strings"
	"testing"
)

func TestRank(t *testing.T) {
	for _, c := range []struct{ name, query, texts, want string }{
		{"a prefix comes before a substring", "pri", "Sprintf Println Scan Print", "Print Println Sprintf"},
		{"word starts come before scattered letters", "las", "collapse ListenAndServe", "ListenAndServe collapse"},
		{"the first word comes before a later one", "file", "OpenFile FileServer", "FileServer OpenFile"},
		{"case and accents are ignored", "ETE", "hiver été", "été"},
		{"an empty query keeps the order", "", "longest short", "longest short"},
		{"letters out of order do not match", "ba", "ab", ""},
	} {
		texts := strings.Fields(c.texts)
		var got []string
		for _, result := range Rank(c.query, texts) {
			got = append(got, texts[result.Index])
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestRankGivesByteOffsets(t *testing.T) {
	results := Rank("eb", []string{"été_bleu"})
	if len(results) != 1 || !slices.Equal(results[0].Offsets, []int{0, 6}) {
		t.Errorf("got %+v", results)
	}
}

func TestMatchRunAcceptsOnlyAnUnbrokenRun(t *testing.T) {
	for text, want := range map[string]Grade{"Run the tests": Words, "The latest": Substring, "To each its turn": None, "t": None} {
		if got := New("test", "").MatchRun(text); got != want {
			t.Errorf("%q has grade %d, want %d", text, got, want)
		}
	}
}
