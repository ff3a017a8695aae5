package tui

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/shell"
	"kazma/index"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/panetest"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

func TestMain(m *testing.M) {
	shell.ChildMain()
	m.Run()
}

const cart = `package cart

// Cart holds what a customer is about to buy.
type Cart struct {
	sum int
}

// Total is the price to pay.
func (c *Cart) Total() int {
	return c.sum
}

// Add puts an item in the cart.
func (c *Cart) Add(price int) {
	c.sum += price
}

// Empty reports whether there is nothing to pay.
func (c *Cart) Empty() bool {
	return c.sum == 0
}
`

var taxed = strings.NewReplacer("return c.sum\n", "return c.sum + c.tax()\n", "== 0", "<= 0").Replace(cart)

// driver runs the root model on the real service, inside a synctest bubble and with no terminal.
// Nothing watches the disk there, so a test calls changed after it has changed files.
type driver struct {
	*idetest.Fixture
	*root
	t       *testing.T
	running []chan tea.Msg
	// shuffle, if set, makes finished commands deliver their messages in a random order.
	shuffle *rand.Rand
}

func drive(t *testing.T, open string, test func(d *driver)) {
	synctest.Test(t, func(t *testing.T) {
		b := idetest.New(t, "cart/cart.go", cart, "README.md", "# Shop\n", "docs/日本語 é.txt", "wide\r\n")
		b.Git("branch", "-M", "main")
		th, err := theme.New("dark", nil)
		b.Check(err)
		keys, err := keymap.New(nil)
		b.Check(err)
		ctx, cancel := context.WithCancel(b.Ctx)
		d := &driver{Fixture: b, t: t, root: newRoot(ctx, Options{Service: b.Service, Workspace: b.W}, th, keys)}
		defer func() {
			cancel()
			d.env.Finish()
			time.Sleep(time.Hour) // for the timers
		}()
		d.Focus(keymap.Files)
		if open != "" {
			d.env.Open(pane.Location{Path: open})
		}
		d.editor.Restore()
		d.send(tea.WindowSizeMsg{Width: 120, Height: 30})
		test(d.changed().settle())
	})
}

func (d *driver) send(msg tea.Msg) *driver {
	d.t.Helper()
	_, cmd := d.Update(msg)
	d.start(cmd)
	panetest.Exact(d.t, d.env.Theme, d.rows(), d.width, d.height)
	return d
}

func (d *driver) start(cmd tea.Cmd) {
	if cmd != nil {
		done := make(chan tea.Msg, 1)
		d.running = append(d.running, done)
		go func() { done <- cmd() }()
	}
}

// deliver hands over the message of one command that has ended, and reports whether there was one.
func (d *driver) deliver() bool {
	d.t.Helper()
	synctest.Wait()
	if d.shuffle != nil {
		d.shuffle.Shuffle(len(d.running), func(i, j int) { d.running[i], d.running[j] = d.running[j], d.running[i] })
	}
	i := slices.IndexFunc(d.running, func(done chan tea.Msg) bool { return len(done) > 0 })
	if i < 0 {
		return false
	}
	msg := <-d.running[i]
	d.running = slices.Delete(d.running, i, i+1)
	if batch, ok := msg.(tea.BatchMsg); ok {
		for _, cmd := range batch {
			d.start(cmd)
		}
	} else if msg != nil {
		d.send(msg)
	}
	return true
}

// settle runs all that can run without time passing.
func (d *driver) settle() *driver {
	d.t.Helper()
	for d.deliver() {
	}
	return d
}

func (d *driver) pass(delay time.Duration) *driver {
	time.Sleep(delay)
	return d.settle()
}

func (d *driver) changed() *driver {
	return d.send(ide.Event{Cards: true, Change: index.Change{All: true, Git: true}})
}

// ahead presses keys, separated by spaces, without letting any background work finish. The keys bypass
// the guard against stray typing, so no time needs to pass. Use typeAt to test the guard.
func (d *driver) ahead(names string) *driver {
	d.t.Helper()
	for name := range strings.FieldsSeq(names) {
		key, err := keymap.Parse(name)
		d.Check(err)
		d.env.LastInput = time.Now()
		d.held = append(d.held, input{msg: key, at: time.Now(), deliberate: true})
		d.send(pane.Done(func() {}))
	}
	return d
}

func (d *driver) press(names string) *driver { return d.ahead(names).settle() }

func (d *driver) propose(tool string, args ...any) *driver {
	d.Card(tool, args...)
	return d.changed().settle()
}

func (d *driver) screen() string { return theme.Plain(d.rows()) }

func (d *driver) sees(texts ...string) *driver {
	d.t.Helper()
	d.Says(d.screen(), texts...)
	return d
}

func (d *driver) pending(want int) *driver {
	d.t.Helper()
	if cards, err := d.W.Cards.Open(d.Ctx); err != nil || len(cards) != want {
		d.t.Fatalf("%d cards are pending (%v), want %d\n%s", len(cards), err, want, d.screen())
	}
	return d
}

func (d *driver) golden(name string) {
	d.t.Helper()
	for _, size := range [][2]int{{80, 24}, {120, 30}, {200, 32}} {
		d.send(tea.WindowSizeMsg{Width: size[0], Height: size[1]}).settle()
		panetest.Golden(d.t, fmt.Sprintf("%s-%dx%d", name, size[0], size[1]), d.screen())
	}
}

func (d *driver) types(text string) *driver {
	d.t.Helper()
	return d.press(strings.Join(strings.Split(text, ""), " "))
}

func (d *driver) lacks(text string) *driver {
	d.t.Helper()
	if strings.Contains(d.screen(), text) {
		d.t.Fatalf("%q is on the screen\n%s", text, d.screen())
	}
	return d
}

func (d *driver) cursorAt(path string, line int) *driver {
	d.t.Helper()
	if at, _ := d.editor.Status(); at.Path != path || at.Line != line {
		d.t.Fatalf("the cursor is at %s:%d, want %s:%d\n%s", at.Path, at.Line, path, line, d.screen())
	}
	return d
}
