//go:build unix && interop

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"kazma/gitread/waittest"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// browser is a browser on the page of a running `kazma serve`.
type browser struct {
	*webServer
	engine
	t *testing.T
	// ctx is set in Chromium, for the tests that need more of it than an engine offers.
	ctx context.Context
}

// engine is what the tests need of every browser.
type engine interface {
	evaluate(expression string, into any) error
	clickAt(x, y float64) error
	pressKey(key rune, held []chromedp.Modifier) error
	capture() ([]byte, error)
}

// inBothBrowsers runs a test in Chromium and in Firefox.
func inBothBrowsers(t *testing.T, test func(t *testing.T, browse func(*webServer) *browser)) {
	t.Run("Chromium", func(t *testing.T) { test(t, func(s *webServer) *browser { return browse(t, s) }) })
	t.Run("Firefox", func(t *testing.T) { test(t, func(s *webServer) *browser { return browseInFirefox(t, s) }) })
}

type chromium struct{ ctx context.Context }

func (c chromium) evaluate(expression string, into any) error {
	encoded, err := chromedp.Run(c.ctx, chromedp.Evaluate[string]("JSON.stringify("+expression+")"))
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(encoded), into)
}

func (c chromium) clickAt(x, y float64) error { return chromedp.Do(c.ctx, chromedp.MouseClickXY(x, y)) }

// pressKey does not use chromedp.KeyEvent, which sends a key's text apart from it. The text
// would then arrive even if the page has used the key up.
func (c chromium) pressKey(key rune, held []chromedp.Modifier) error {
	events := kb.Encode(key)
	down, up := events[0], events[len(events)-1]
	if len(events) == 3 && len(held) == 0 {
		down.Text = events[1].Text
	}
	for _, event := range []*input.DispatchKeyEventParams{down, up} {
		chromedp.KeyModifiers(held...)(event)
		if _, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, *event); err != nil {
			return err
		}
	}
	return nil
}

func (c chromium) capture() ([]byte, error) { return chromedp.Run(c.ctx, chromedp.CaptureScreenshot()) }

// browse opens the page in Chromium after the given steps. A script error or a breach of the content security policy fails the test.
func browse(t *testing.T, s *webServer, first ...chromedp.Action[chromedp.Void]) *browser {
	t.Helper()
	program, err := exec.LookPath("chromium")
	s.Check(err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, release := chromedp.NewExecAllocator(ctx, options...)
	ctx, _ = chromedp.NewContext(ctx)
	messages, read := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(read)
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.IsException() || message.Source == "security" {
				t.Errorf("the page's console: %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		release()
		stop()
		<-read
	})
	b := &browser{s, chromium{ctx}, t, ctx}
	return b.do(chromedp.EmulateViewport(1360, 820)).do(first...).do(chromedp.Navigate(s.url)).sees("#workspace", filepath.Base(s.Path))
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) *browser {
	b.t.Helper()
	b.Check(chromedp.Do(b.ctx, steps...))
	return b
}

// eventually waits for check to succeed. A failure shows the page, and saves a screenshot.
func (b *browser) eventually(what string, check func() (got any, ok bool)) *browser {
	b.t.Helper()
	var got any
	succeeded := waittest.Poll(30*time.Second, func() (ok bool) {
		got, ok = check()
		return ok
	})
	if !succeeded {
		var page string
		_ = b.evaluate("document.body.innerText", &page)
		b.screenshot("failed")
		b.t.Fatalf("%s: got %#v\nThe page:\n%s", what, got, page)
	}
	return b
}

// until waits for a JavaScript expression to be true.
func (b *browser) until(format string, args ...any) *browser {
	b.t.Helper()
	expression := fmt.Sprintf(format, args...)
	return b.eventually(expression, func() (any, bool) {
		var ok bool
		err := b.evaluate("!!("+expression+")", &ok)
		return err, ok
	})
}

func findExpression(selector, text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].find(n => n.checkVisibility() && (n.matches("textarea") ? n.value : n.innerText).includes(%q))`, selector, text)
}

func (b *browser) sees(selector string, texts ...string) *browser {
	b.t.Helper()
	for _, text := range texts {
		b.until("%s", findExpression(selector, text))
	}
	return b
}

func (b *browser) click(selector, text string) *browser {
	b.t.Helper()
	b.Check(b.clickAt(b.locate(selector, text)))
	return b
}

// locate waits until the mouse can reach what matches a selector and shows a text, and it has stopped moving.
func (b *browser) locate(selector, text string) (x, y float64) {
	b.t.Helper()
	var at []float64
	b.eventually("clicking "+selector+" "+text, func() (any, bool) {
		was := at
		at = nil
		err := b.evaluate(`((n) => { n.scrollIntoView({block: "nearest"}); const r = n.getBoundingClientRect(), at = [r.x + r.width / 2, r.y + r.height / 2];
			return n.contains(document.elementFromPoint(...at)) ? at : [] })(`+findExpression(selector, text)+`)`, &at)
		return err, len(at) == 2 && slices.Equal(at, was)
	})
	return at[0], at[1]
}

// press types as a keyboard does.
func (b *browser) press(keys string, held ...chromedp.Modifier) *browser {
	b.t.Helper()
	for _, key := range keys {
		b.Check(b.pressKey(key, held))
	}
	return b
}

// reload loads the page again without letting it ask, and waits until it is connected.
func (b *browser) reload() *browser {
	b.t.Helper()
	b.until(`(window.old = true) && (BeforeUnloadEvent.prototype.preventDefault = () => {}) && setTimeout(() => location.reload(), 50)`)
	return b.until("!window.old").sees("#workspace", filepath.Base(b.Path))
}

// lacks waits until nothing that matches a selector shows a text.
func (b *browser) lacks(selector, text string) *browser {
	b.t.Helper()
	return b.until("!%s", findExpression(selector, text))
}

// decidable waits until a card has been visible for long enough to be decided.
func (b *browser) decidable(text string) *browser {
	b.t.Helper()
	return b.sees(".view.decidable", text)
}

func (b *browser) holds(name, want string) *browser {
	b.t.Helper()
	return b.eventually(fmt.Sprintf("%s should hold %q", name, want), func() (any, bool) {
		got, err := os.ReadFile(b.Abs(name))
		return string(got), err == nil && string(got) == want
	})
}

// screenshot saves a screenshot in the folder $KAZMA_SCREENSHOTS, if that is set.
func (b *browser) screenshot(name string) *browser {
	b.t.Helper()
	if folder := os.Getenv("KAZMA_SCREENSHOTS"); folder != "" {
		picture, err := b.capture()
		b.Check(err)
		b.Check(os.WriteFile(filepath.Join(folder, strings.NewReplacer("TestPage", "", "/", "-").Replace(b.t.Name())+"-"+name+".png"), picture, 0o644))
	}
	return b
}

// says fails the test unless a text holds all of some others.
func (b *browser) says(text string, wanted ...string) *browser {
	b.t.Helper()
	for _, each := range wanted {
		if !strings.Contains(text, each) {
			b.t.Errorf("%q is not in:\n%s", each, text)
		}
	}
	return b
}
