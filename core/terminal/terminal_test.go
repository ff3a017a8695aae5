package terminal

import (
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
)

func shown(width, height int, output string) *Snapshot {
	t := New(width, height)
	_, _ = io.WriteString(t, strings.ReplaceAll(output, "\n", "\r\n"))
	t.Close()
	return t.Snapshot()
}

func TestOutputBecomesTheLinesThatWereWritten(t *testing.T) {
	long := strings.Repeat("word ", 30) + "a/b.go:12"
	wide := "x" + strings.Repeat("日本語", 12)
	for name, c := range map[string]struct{ output, want string }{
		"a progress bar":            {"10%\r50%\r\x1b[Kdone\n", "done\n"},
		"a line that is redrawn":    {"one\ntwo\n\x1b[2A\x1b[2K1\n\n", "1\ntwo\n"},
		"a line of many rows":       {long + "\nnext", long + "\nnext\n"},
		"wide characters that wrap": {wide + "\n", wide + "\n"},
		"a row that is just full":   {strings.Repeat("=", 20) + "\nnext\n", strings.Repeat("=", 20) + "\nnext\n"},
		"the alternate screen":      {"before\n\x1b[?1049hinside\x1b[?1049lafter\n", "before\nafter\n"},
		"a title and the clipboard": {"\x1b]0;title\a\x1b]52;c;aGk=\aplain\n", "plain\n"},
		"a cleared screen":          {"old\n\x1b[2J\x1b[Hnew\n", "old\nnew\n"},
		"a cleared history":         {"old\n\x1b[2J\x1b[3J\x1b[Hnew\n", "[… earlier output is left out …]\nnew\n"},
	} {
		if got := shown(20, 4, c.output).Tail(1000); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestLinesThatBypassTheEmulatorLookTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\x1b[31mred", "\x1b[mplain", "\x1b[1;44mbold", "some-longer-text", "é", "\r\n", "\r\n"}
	var output strings.Builder
	for range 2000 {
		output.WriteString(pieces[random.IntN(len(pieces))])
	}
	output.WriteString("\x1b[m")
	text := strings.ReplaceAll(output.String(), ";44", ";32") // a background would also fill the rest of a new row
	atOnce, byLine := newScreen(30, 5), newScreen(30, 5)
	atOnce.write([]byte(text))
	for line := range strings.Lines(text) {
		byLine.write([]byte(line))
	}
	styleOfEachByte := func(s *screen) (all []string) {
		shot := s.snapshot(5)
		for number := range shot.End() {
			text, spans := shot.Line(number)
			all = append(all, text)
			for _, span := range spans {
				for at := span.From; at < span.To; at++ {
					all = append(all, fmt.Sprint(at, span.Fg, span.Bold))
				}
			}
		}
		return all
	}
	if !reflect.DeepEqual(styleOfEachByte(atOnce), styleOfEachByte(byLine)) {
		t.Error("the lines differ")
	}
}

func TestAResizeKeepsTheLinesAndTheCursor(t *testing.T) {
	s := newScreen(40, 5)
	want := "one\ntwo\nthree\n" + strings.Repeat("long ", 12) + "end\nfive\nsix\n(Pdb) "
	s.write([]byte(strings.ReplaceAll(want, "\n", "\r\n")))
	for i, size := range [][2]int{{12, 2}, {80, 20}, {10, 3}, {40, 5}, {10, 2}, {30, 4}} {
		s.resize(size[0], size[1])
		typed := fmt.Sprint(i)
		s.write([]byte(typed))
		want += typed
		if got := s.snapshot(size[1]).Tail(1000); got != want+"\n" {
			t.Fatalf("at %v: got %q, want %q", size, got, want)
		}
	}
}

func TestTheHistoryIsBounded(t *testing.T) {
	for _, line := range []string{"short\n", strings.Repeat("x", 2000) + "\n"} {
		count := 2 * min(maxLines, maxHistoryBytes/len(line))
		shot := shown(80, 5, strings.Repeat(line, count))
		if shot.End() != count || len(shot.history) > maxLines || len(shot.history)*(len(line)-1) > maxHistoryBytes {
			t.Errorf("%d lines of %d bytes are kept, up to number %d of %d", len(shot.history), len(line), shot.End(), count)
		}
	}
	if shot := shown(80, 5, strings.Repeat("x", 10*maxLineBytes)); shot.End() < 9 {
		t.Errorf("a line without an end was kept as %d lines", shot.End())
	}
}

func TestNoSequenceBreaksTheTerminalOrGetsThrough(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	numbers := []string{"", "0", "1", "3", "99", "2000000000", "?69", "?1049", "?6"}
	for range 30 {
		var output strings.Builder
		for range 100 {
			fmt.Fprintf(&output, "\x1b[%s;%s%c日x\n", numbers[random.IntN(len(numbers))], numbers[random.IntN(len(numbers))], '@'+random.IntN(63))
		}
		if got := shown(12, 4, output.String()).Tail(1 << 20); strings.Contains(got, "\x1b") {
			t.Fatalf("got %q", got)
		}
	}
}

func TestKeysPastesAndAnswersReachTheProgram(t *testing.T) {
	term := New(20, 4)
	defer term.Close()
	expect := func(want string) {
		t.Helper()
		got := make([]byte, len(want))
		if _, err := io.ReadFull(term.Connect(), got); err != nil || string(got) != want {
			t.Fatalf("got %q (%v), want %q", got, err, want)
		}
	}
	_, _ = io.WriteString(term, "ab\x1b[?2004h\x1b[6n")
	expect("\x1b[1;3R")
	term.Press(Key{Code: 'c', Mod: uv.ModCtrl | uv.ModNumLock})
	term.Press(Key{Code: 'é', Text: "é"})
	term.Paste("a\n\x1b[201~b")
	expect("\x03é\x1b[200~a\r[201~b\x1b[201~")
}

func TestSplitColoursLeavesOtherSequencesInTheText(t *testing.T) {
	text, spans := SplitColours("\x1b[1;32m\x1b[Kok\x1b[0m \x1b[2J\x1b[31;41msame\x1b[m\x1b[")
	want := []Span{{From: 0, To: 2, Fg: Paletted | 2, Bold: true}, {From: 7, To: 11}}
	if text != "ok \x1b[2Jsame\x1b[" || !reflect.DeepEqual(spans, want) {
		t.Errorf("got %q with %v", text, spans)
	}
}

// BenchmarkFlood measures how quickly a terminal takes a build's log.
func BenchmarkFlood(b *testing.B) {
	chunk := []byte(strings.Repeat("\x1b[32mok\x1b[m compiling one more of the many files in this rather large project\r\n", 50))
	term := New(126, 15)
	defer term.Close()
	b.SetBytes(int64(len(chunk)))
	for b.Loop() {
		_, _ = term.Write(chunk)
	}
}
