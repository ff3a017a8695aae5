package remedy

import (
	"errors"
	"fmt"
	"testing"
)

func TestEachReaderGetsItsOwnRemedy(t *testing.T) {
	denied := &Error{Cause: errors.New("denied"), Person: "; add a root", Model: "; ask for a grant"}
	for _, c := range []struct {
		err                    error
		person, model, without string
	}{
		{errors.New("plain"), "plain", "plain", "plain"},
		{denied, "denied; add a root", "denied; ask for a grant", "denied"},
		{fmt.Errorf("patch 2: %w", denied), "patch 2: denied; add a root", "patch 2: denied; ask for a grant", "patch 2: denied"},
		{errors.Join(errors.New("first"), denied), "first\ndenied; add a root", "first\ndenied; ask for a grant", "first\ndenied"},
		{&Error{Cause: denied, Person: ". Try again"}, "denied; add a root. Try again", "denied; ask for a grant. Try again", "denied; add a root"},
	} {
		got := [3]string{c.err.Error(), ForModel(c.err), Without(c.err)}
		if want := [3]string{c.person, c.model, c.without}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
