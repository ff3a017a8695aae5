//go:build unix && interop

package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"kazma/gitread/waittest"
)

// firefox drives Firefox through Marionette, whose messages are JSON arrays with their length in front.
type firefox struct {
	conn net.Conn
	in   *bufio.Reader
}

type object = map[string]any

// browseInFirefox opens the page in a Firefox that can look up no name.
func browseInFirefox(t *testing.T, s *webServer) *browser {
	t.Helper()
	profile := t.TempDir()
	s.Check(os.WriteFile(filepath.Join(profile, "user.js"), []byte("user_pref(\"marionette.port\", 0);\nuser_pref(\"network.dns.disabled\", true);\nuser_pref(\"network.proxy.type\", 0);\n"), 0o600))
	cmd := exec.Command("firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile, "--window-size", "1360,900")
	cmd.Env = []string{"HOME=" + profile, "PATH=" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	s.Check(cmd.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	})
	var f firefox
	var err error
	waittest.Poll(2*time.Minute, func() bool {
		var port []byte
		port, err = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if err == nil {
			f.conn, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		return err == nil
	})
	s.Check(err)
	t.Cleanup(func() { _ = f.conn.Close() })
	s.Check(f.conn.SetDeadline(time.Now().Add(4 * time.Minute)))
	f.in = bufio.NewReader(f.conn)
	s.Check(f.read(new(object))) // the greeting
	s.Check(f.call("WebDriver:NewSession", object{}, nil))
	s.Check(f.call("WebDriver:Navigate", object{"url": s.url}, nil))
	b := &browser{webServer: s, engine: f, t: t}
	return b.sees("#workspace", filepath.Base(s.Path))
}

func (f firefox) read(into any) error {
	var length int
	if _, err := fmt.Fscanf(f.in, "%d:", &length); err != nil {
		return err
	}
	data := make([]byte, length)
	if _, err := io.ReadFull(f.in, data); err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// call sends a command, and decodes the value of its result.
func (f firefox) call(command string, params object, into any) error {
	data, err := json.Marshal([]any{0, 1, command, params})
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(data), data); err != nil {
		return err
	}
	var failure struct{ Message string }
	result := struct{ Value any }{into}
	if err := f.read(&[]any{new(int), new(int), &failure, &result}); err != nil || failure.Message == "" {
		return err
	}
	return errors.New(failure.Message)
}

func (f firefox) evaluate(expression string, into any) error {
	return f.call("WebDriver:ExecuteScript", object{"script": "with (window) return (" + expression + ")", "args": []any{}}, into)
}

func (f firefox) perform(device string, actions ...object) error {
	return f.call("WebDriver:PerformActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (f firefox) clickAt(x, y float64) error {
	return f.perform("pointer", object{"type": "pointerMove", "x": int(x), "y": int(y), "duration": 0}, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

func (f firefox) pressKey(key rune, held []chromedp.Modifier) error {
	named := map[string]string{
		kb.Enter: "\ue006", kb.Tab: "\ue004", kb.Escape: "\ue00c", kb.End: "\ue010", kb.Home: "\ue011", kb.ArrowDown: "\ue015",
		kb.F4: "\ue034", kb.F5: "\ue035", kb.F6: "\ue036", kb.F7: "\ue037", kb.F9: "\ue039",
	}
	var keys []string
	for _, modifier := range held {
		keys = append(keys, map[chromedp.Modifier]string{chromedp.ModifierCtrl: "\ue009", chromedp.ModifierShift: "\ue008"}[modifier])
	}
	keys = append(keys, cmp.Or(named[string(key)], string(key)))
	var actions []object
	for _, kind := range []string{"keyDown", "keyUp"} {
		for _, value := range keys {
			actions = append(actions, object{"type": kind, "value": value})
		}
		slices.Reverse(keys)
	}
	return f.perform("key", actions...)
}

func (f firefox) capture() (picture []byte, err error) {
	err = f.call("WebDriver:TakeScreenshot", object{"full": false}, &picture)
	return picture, err
}
