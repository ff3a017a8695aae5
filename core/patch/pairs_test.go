package patch

import "testing"

func TestAChosenLineTakesThePlaceOfTheLineThatItResembles(t *testing.T) {
	before := []byte("total = price\ncount = 1\n")
	after := []byte("# Add the tax.\ntotal = price + tax\ncount = 2\n")
	total := func(_, line int) bool { return line == 0 || line == 3 }
	if got := string(Select(before, after, total)); got != "total = price + tax\ncount = 1\n" {
		t.Errorf("with only the total changed: %q", got)
	}
	if got := string(Select(before, after, func(hunk, line int) bool { return !total(hunk, line) })); got != "# Add the tax.\ntotal = price\ncount = 2\n" {
		t.Errorf("with the total taken back: %q", got)
	}
}
