package patch

import (
	"fmt"
	"strings"
	"testing"
)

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

func TestKeepingBothVersionsOfABlockDoesNotShuffleThem(t *testing.T) {
	const (
		before = "def area(r):\n    size = r * r\n    return size * PI\n"
		after  = "import sys\ndef greet(name):\n    print(name)\n    return size\n"
	)
	hunk := Diff([]byte(before), []byte(after))[0]
	onlyAdded := func(line int) bool { return hunk.Lines[line].Kind == Added }
	if got := string(Select([]byte(before), []byte(after), func(_, line int) bool { return onlyAdded(line) })); got != before+after {
		t.Errorf("Select gives %q", got)
	}
	shown := ""
	for _, line := range hunk.Select(onlyAdded).Lines {
		shown += line.Text
	}
	if shown != before+after {
		t.Errorf("the hunk shows %q", shown)
	}
	got, err := Transfer([]byte(before), []byte(after), []byte(before), Part{Added: map[int]bool{1: true, 2: true, 3: true, 4: true}}, false)
	if err != nil || string(got) != before+after {
		t.Errorf("Transfer gives %q, %v", got, err)
	}
}

func TestAnEditInALongIndentedBlockIsTakenBackInItsPlace(t *testing.T) {
	var steps, indented string
	for i := range 200 {
		steps += fmt.Sprintf("step(%d)\n", i)
		indented += fmt.Sprintf("    step(%d)\n", i)
	}
	const old, edited = "step(70)\n", "    step(70, fast)\n"
	after := "with lock:\n" + strings.Replace(indented, "    "+old, edited, 1)
	lines := Diff([]byte(steps), []byte(after))[0].Lines
	got := Select([]byte(steps), []byte(after), func(_, line int) bool { return lines[line].Text != old && lines[line].Text != edited })
	if string(got) != strings.Replace(after, edited, old, 1) {
		t.Errorf("with the edit taken back: %q", got)
	}
}
