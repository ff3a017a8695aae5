package lsp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	"kazma/core/config"
)

const (
	hoverMethod = "textDocument/hover"
	rateFile    = "package a\n\n// Rate is a share.\nfunc Rate() int { return 1 }\n"
)

func TestDocumentsAreKeptInSync(t *testing.T) {
	f := newFixture(t, "a.go", "saved", "b.go", "saved").withServer(script{})
	seen := 0
	// hover returns the notifications that the server got before this request.
	hover := func(name, text string) string {
		served(f.Hover(t.Context(), Question{name, []byte(text), 1, 1}))(t)
		var sent []string
		all := f.received("")
		for _, message := range all[seen:] {
			params := message.Get("params")
			file := path.Base(params.Get("textDocument.uri").Str)
			switch path.Base(message.Get("method").Str) {
			case "didOpen":
				sent = append(sent, fmt.Sprintf("open %s v%s %s", file, params.Get("textDocument.version"), params.Get("textDocument.text")))
			case "didChange":
				sent = append(sent, fmt.Sprintf("change %s v%s %s", file, params.Get("textDocument.version"), params.Get("contentChanges.0.text")))
			case "didClose":
				sent = append(sent, "close "+file)
			case "didChangeWatchedFiles":
				sent = append(sent, fmt.Sprintf("disk %s %s", path.Base(params.Get("changes.0.uri").Str), params.Get("changes.#.type").Raw))
			}
		}
		seen = len(all)
		return strings.Join(sent, "; ")
	}
	equal(t, hover("a.go", "one"), "open a.go v1 one")
	equal(t, hover("a.go", "one"), "")
	equal(t, hover("a.go", "tw\xff"), "change a.go v2 tw\ufffd")
	equal(t, hover("b.go", "other"), "open b.go v3 other")
	// The same text is sent again, so that its diagnostics take the other file into account.
	equal(t, hover("a.go", "tw\xff"), "change a.go v4 tw\ufffd")

	f.Changed("a.go")
	equal(t, hover("a.go", "saved"), "close a.go; disk a.go [2,1]; open a.go v5 saved")
	f.Check(os.Remove(f.Abs("b.go")))
	f.Changed("b.go")
	equal(t, hover("a.go", "saved"), "close b.go; disk b.go [3]; change a.go v6 saved")
}

func TestAFailingServerLeavesTheBuiltInAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		script script
		note   string
	}{
		"exits at the start":       {replying("initialize", exit), "scripted: it "},
		"refuses to start":         {replying("initialize", errorPrefix+"-32603"), "it did not start: "},
		"hangs at the start":       {replying("initialize", hang), "no answer within 1 s"},
		"exits on a request":       {replying(hoverMethod, exit), "scripted: "},
		"hangs on a request":       {replying(hoverMethod, hang), "no answer within 1 s"},
		"sends an error":           {replying(hoverMethod, errorPrefix+"-32603"), "scripted failure"},
		"sends a wrong result":     {replying(hoverMethod, `[7]`), "scripted: "},
		"sends something not JSON": {replying(hoverMethod, garbage), "scripted: "},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, "a.go", rateFile).withServer(c.script)
			if strings.HasPrefix(name, "hangs") {
				f.options.Config.LSP.TimeoutSeconds = 1
			}
			got, err := f.Hover(t.Context(), f.at("a.go", 4, 6))
			f.Check(err)
			equal(t, got.Served, false)
			contains(t, got.Value, "Rate is a share.")
			contains(t, got.Note, c.note)
			contains(t, got.Note, "This answer is Kazma's own.")
		})
	}
}

func TestAMissingServerNamesItsSetting(t *testing.T) {
	f := newFixture(t)
	f.options.Config.LSP.Servers = map[string]config.LanguageServer{"zls": {Command: []string{"no-such-server"}, Languages: map[string]string{"zig": "zig"}}}
	f.enabled = []string{"zls"}
	// Kazma cannot format this file itself, so the server's failure is the error.
	_, err := f.Format(t.Context(), "a.zig", nil, Style{})
	contains(t, err, "no-such-server is not on the PATH; install it, or set lsp.servers.zls.command")
}

func TestADeadServerIsRestartedOnlyAfterAPause(t *testing.T) {
	f := newFixture(t, "a.go", rateFile).withServer(replying(hoverMethod, exit))
	starts := func() int {
		_, err := f.Hover(t.Context(), f.at("a.go", 4, 6))
		f.Check(err)
		<-f.servers["scripted"].ended
		return len(f.received(hoverMethod))
	}
	equal(t, starts(), 1)
	f.servers["scripted"].started = time.Now().Add(time.Hour) // however slow the machine is, the pause has not passed
	equal(t, starts(), 1)
	f.servers["scripted"].started = time.Now().Add(-2 * restartAfter)
	equal(t, starts(), 2)
}

func TestAServerThatStaysSilentIsEnded(t *testing.T) {
	f := newFixture(t, "a.go", rateFile).withServer(replying(hoverMethod, hang))
	f.options.Config.LSP.TimeoutSeconds = 1
	s, err := f.serverFor(t.Context(), "a.go")
	f.Check(err)
	s.firstTimeout.Store(time.Now().Add(-2 * unresponsiveLimit).Unix())
	_, err = f.Hover(t.Context(), f.at("a.go", 4, 6))
	f.Check(err)
	contains(t, context.Cause(s.lifetime), "stopped answering")
}

func TestAServerThatIsTurnedOffIsEnded(t *testing.T) {
	f := newFixture(t, "a.go", rateFile).withServer(script{})
	served(f.Hover(t.Context(), f.at("a.go", 4, 6)))(t)
	s := f.servers["scripted"]
	f.enabled = nil
	got, err := f.Hover(t.Context(), f.at("a.go", 4, 6))
	f.Check(err)
	equal(t, got.Served, false)
	<-s.ended
}

func TestACancelledQuestionGetsNoFallback(t *testing.T) {
	f := newFixture(t, "a.go", rateFile).withServer(replying(hoverMethod, hang))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got, err := f.Hover(ctx, f.at("a.go", 4, 6)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAQuestionIsRepeatedUntilTheServerHasLoaded(t *testing.T) {
	status := func(params string) string {
		return `{"jsonrpc":"2.0","method":"` + statusMethod + `","params":` + params + "}\n"
	}
	f := newFixture(t, "a.go", rateFile).withServer(replying(hoverMethod,
		errorPrefix+"-32801", // the content was modified
		status(`{"quiescent":false}`)+status(`{"quiescent":true,"health":"warning","message":"no manifest\ndetails"}`)+`{"contents":"too early"}`,
		`{"contents":"loaded"}`))
	got, err := f.Hover(t.Context(), f.at("a.go", 4, 6))
	equal(t, served(got, err)(t), "loaded")
	equal(t, got.Note, "scripted may miss things: no manifest")
}
