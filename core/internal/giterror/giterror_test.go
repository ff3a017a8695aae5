package giterror

import (
	"slices"
	"testing"
)

func TestAFailureGivesGitsWordsAndTheNextStep(t *testing.T) {
	for _, c := range []struct {
		verb, output, want string
		more               []string
	}{
		{
			"switch", "error: Your local changes to the following files would be overwritten by checkout:\n\ta b.txt\n\tc.txt\nPlease commit your changes.\nAborting\n",
			"git switch failed: Your local changes to the following files would be overwritten by checkout: a b.txt; c.txt. Commit or stash those changes first.", nil,
		},
		{
			"push", "Writing objects: 100% (3/3), done.\nremote: see the rules\nTo host:r\n ! [remote rejected] main -> main (protected)\nhint: no\n",
			"git push failed: ! [remote rejected] main -> main (protected). The server refused it. Fix what it reports, and push again.", []string{"remote: see the rules"},
		},
		{"commit", "a.go:1: bad\nlint failed\n", "git commit failed: lint failed. A hook refused the commit. Fix what it reports, and commit again.", []string{"a.go:1: bad"}},
		{"commit", "", "git commit failed. A hook refused the commit. Fix what it reports, and commit again.", nil},
		{"merge", "Schwerwiegend: kein Zweig\n", "git merge failed: Schwerwiegend: kein Zweig. Fix that, and try again.", nil},
	} {
		got := New([]string{"git", "-C", "top", "--work-tree=top", c.verb, "x"}, c.output).Error()
		if got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
		if more := Unquoted(c.output, got); !slices.Equal(more, c.more) {
			t.Errorf("beside %q: got %q, want %q", got, more, c.more)
		}
	}
}
