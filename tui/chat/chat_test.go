package chat

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/panetest"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// driver runs the pane alone, with events supplied by the test. Package scenario tests it with an agent.
type driver struct {
	*Model
	fixture *idetest.Fixture
	shown   []ide.ID
}

func newDriver(t testing.TB, width, height int) *driver {
	d := &driver{fixture: idetest.New(t, "a.txt", "a\n")}
	th, err := theme.New("dark", nil)
	d.fixture.Check(err)
	keys, err := keymap.New(nil)
	d.fixture.Check(err)
	e := &pane.Env{Root: fakeRoot{driver: d}, Runner: pane.NewRunner(d.fixture.Ctx), Workspace: d.fixture.W, Theme: th, Keys: keys, Now: time.Unix(0, 0)}
	d.Model = New(e, emptyEditor{}, Options{Service: d.fixture.Service})
	d.turn = &turn{started: e.Now, cancel: func() {}}
	d.SetSize(width, height)
	d.SetFocused(true)
	return d
}

func (d *driver) press(names string) *driver {
	for name := range strings.FieldsSeq(names) {
		key, err := keymap.Parse(name)
		d.fixture.Check(err)
		if action := d.Keys.Lookup(keymap.Chat, key); action != "" {
			d.Do(action)
		} else {
			d.Update(key)
		}
	}
	return d
}

func (d *driver) screen() string { return theme.Plain(d.View()) }

func (d *driver) sees(texts ...string) *driver {
	d.fixture.T.Helper()
	d.fixture.Says(d.screen(), texts...)
	return d
}

func (d *driver) lacks(text string) *driver {
	d.fixture.T.Helper()
	if strings.Contains(d.screen(), text) {
		d.fixture.T.Fatalf("%q is in\n%s", text, d.screen())
	}
	return d
}

func (d *driver) say(text string) { d.receive(agent.Event{Type: agent.Text, Text: text}) }

func (d *driver) call(title string, card ide.ID, result *ide.Result) {
	call := &agent.Call{ID: fmt.Sprint(len(d.transcript.entries)), Title: title, Args: []byte(`{"path":"a.txt"}`)}
	d.receive(agent.Event{Type: agent.Called, Call: call})
	if card != 0 {
		d.receive(agent.Event{Type: agent.ApprovalRequested, Call: call, Card: card})
	}
	if result != nil {
		d.receive(agent.Event{Type: agent.Returned, Call: call, Result: result})
	}
}

// fill adds the given number of messages, half of them questions and half answers.
func (d *driver) fill(messages int) *driver {
	for i := range messages / 2 {
		d.receive(agent.Event{Type: agent.Asked, Text: fmt.Sprintf("question %d.", i)})
		d.say(fmt.Sprintf("Answer %d has **bold** text.\n\n- and\n- a list\n\n```go\nfunc f() {}\n```\n", i))
	}
	return d
}

func TestATurnAsItLooks(t *testing.T) {
	d := newDriver(t, 70, 18)
	d.receive(agent.Event{Type: agent.Asked, Text: "add tax\nto the total"})
	d.receive(agent.Event{Type: agent.Thought, Text: "First this.\nThen that."})
	d.say("I will **look** first.")
	d.call("file_read a.txt", 0, &ide.Result{Status: ide.OK, Output: "the text"})
	d.call("file_read \x1b[2J", 0, &ide.Result{Status: ide.Error, Error: "no such file"})
	d.call("file_delete a.txt", 6, &ide.Result{Status: ide.Rejected})
	d.call("file_apply_patch a.txt", 7, nil)
	d.press("n e x t enter a ctrl+j b")
	panetest.Golden(t, "turn", d.screen())
}

func TestToolLinesUnfoldAndLeadToTheirCards(t *testing.T) {
	d := newDriver(t, 60, 12)
	d.call("file_read a.txt", 0, &ide.Result{Status: ide.OK, Output: "the text"})
	d.fill(20).call("file_write b.txt", 7, nil)
	d.press("shift+tab enter")
	d.lacks("file_read").press("shift+tab up").sees("▸ file_read").lacks("the text").press("enter").sees("the text", `"path": "a.txt"`)
	d.Update(tea.MouseClickMsg{X: 9, Y: 0})
	d.lacks("the text").press("esc").sees("file_write")
	if fmt.Sprint(d.shown) != "[7]" || d.turn.cancelling {
		t.Errorf("cards shown: %v, cancelling: %t", d.shown, d.turn.cancelling)
	}
}

func TestScrollingHoldsItsPlaceWhileTextStreams(t *testing.T) {
	d := newDriver(t, 60, 12).fill(20).press("pgup pgup")
	before := d.screen()
	d.say(strings.Repeat("more\n\n", 3))
	if d.screen() != before {
		t.Fatalf("the view moved from\n%s\nto\n%s", before, d.screen())
	}
	d.press(strings.Repeat("pgup ", 20)).sees("question 0.").press(strings.Repeat("pgdown ", 20))
	d.say("the end")
	d.sees("the end")
}

func TestARetryRemovesThePartialAnswerAndCountsDown(t *testing.T) {
	d := newDriver(t, 60, 8)
	d.say("kept")
	d.receive(agent.Event{Type: agent.Counted})
	d.say("void")
	d.receive(agent.Event{Type: agent.Retrying, Text: "busy", Retry: agent.Retry{Seconds: 5, Attempt: 1, Of: 3}})
	d.sees("kept", "retry 1 of 3 in 5 s: busy").lacks("void")
	d.Now = d.Now.Add(3 * time.Second)
	d.sees("in 2 s")
}

func TestEditingAndRecallingTheMessage(t *testing.T) {
	d := newDriver(t, 40, 10)
	holds := func(want string) {
		t.Helper()
		if d.input.Text != want {
			t.Fatalf("the message is %q, want %q", d.input.Text, want)
		}
	}
	d.Update(tea.PasteMsg{Content: "if x {\r\tgo 👩‍👩‍👧\r}"})
	d.press("up end backspace ctrl+w y up home right delete")
	holds("i x {\n\ty\n}")
	d.press("enter o k enter d up")
	holds("ok")
	d.press("up")
	holds("i x {\n\ty\n}")
	d.press("down down")
	holds("d")
	d.press("ctrl+u / i d e space r u down tab")
	holds("/ide runfile ")
	d.press("ctrl+u esc")
	holds("i x {\n\ty\n}\nok")
}

func TestOnlyAMessageSentAfterCancellingFollowsAnUnfinishedTurn(t *testing.T) {
	d := newDriver(t, 40, 10).press("a enter")
	d.receive(agent.Event{Type: agent.Done, Stop: agent.StepLimit})
	d.sees("› a").lacks("queued")

	d.turn = &turn{cancel: func() {}}
	d.press("esc enter")
	d.receive(agent.Event{Type: agent.Done, Stop: agent.Cancelled})
	d.sees("queued: a")
}

func TestAnyInputAtAnySize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := strings.Fields("up down left right home end backspace delete ctrl+w alt+d ctrl+j enter esc shift+tab alt+down pgup pgdown / x space")
	texts := []string{"日本語", "\n\n", "- a\n  - b\n", "```go\n", "|a|b|\n|-|-|\n", "\t", "e\u0301", "\x1b]0;x\a", "\u202e", "\xff", "> ", strings.Repeat("long ", 30)}
	d := newDriver(t, 50, 12)
	for range 4000 {
		text := texts[random.IntN(len(texts))]
		switch random.IntN(14) {
		case 0:
			d.SetSize(random.IntN(60), random.IntN(16))
		case 1:
			d.Update(tea.PasteMsg{Content: text})
		case 2, 3:
			d.say(text)
		case 4:
			d.call(text, ide.ID(random.IntN(2)), &ide.Result{Status: ide.Error, Error: text})
		case 5:
			d.receive(agent.Event{Type: []agent.Type{agent.Thought, agent.Retrying, agent.Asked, agent.Printed}[random.IntN(4)], Text: text})
		case 6:
			d.Update(tea.MouseClickMsg{X: random.IntN(6), Y: random.IntN(16) - 1})
		default:
			d.press(keys[random.IntN(len(keys))])
			if len(d.input.Text) > 2000 {
				d.input.Set("")
			}
		}
		rows := d.View()
		panetest.Exact(t, d.Theme, rows, d.Width, d.Height)
		if all := strings.Join(rows, ""); strings.ContainsAny(all, "\a\u202e\n\t") {
			t.Fatalf("a raw character in %q", all)
		}
	}
}

// BenchmarkStreamedToken compares the time to receive and draw one token
// after 1,000 messages with the time after ten.
func BenchmarkStreamedToken(b *testing.B) {
	tokens := strings.SplitAfter(strings.Repeat("Some **words** of a `long` answer, and more of them.\n\n```go\nfunc f() int { return 1 }\n```\n\n", 20), " ")
	drivers := []*driver{newDriver(b, 120, 30).fill(1000), newDriver(b, 120, 30).fill(10)}
	var spent [2]time.Duration
	for n := 0; b.Loop(); n++ {
		for k := range drivers {
			i := (k + n) % 2
			d := drivers[i]
			if n%len(tokens) == 0 && n > 0 { // the next answer takes this one's place
				d.receive(agent.Event{Type: agent.Retrying})
			}
			start := time.Now()
			d.say(tokens[n%len(tokens)])
			d.View()
			spent[i] += time.Since(start)
		}
	}
	b.ReportMetric(float64(spent[0].Nanoseconds())/float64(b.N), "ns/op")
	b.ReportMetric(float64(spent[0])/float64(spent[1]), "x-ten-messages")
}

// fakeRoot stands in for the root, of which the pane needs only ShowCard here.
type fakeRoot struct {
	pane.Root
	driver *driver
}

func (l fakeRoot) ShowCard(id ide.ID) { l.driver.shown = append(l.driver.shown, id) }

// emptyEditor is an editor with no file open.
type emptyEditor struct{}

func (emptyEditor) Status() (pane.TabStatus, bool) { return pane.TabStatus{}, false }
func (emptyEditor) Selection() string              { return "" }
func (emptyEditor) SelectionLine() int             { return 0 }
