//go:build interop

package keymap

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"kazma/gitread/waittest"
)

// TestRecordTerminals presses every first key in real terminals, and rewrites the recording. It needs
// xterm, kitty, tmux, xdotool and setxkbmap, and an X server of its own:
//
//	KAZMA_RECORD_KEYS=1 xvfb-run -s -noreset go test -tags interop ./tui/keymap -run Record
func TestRecordTerminals(t *testing.T) {
	if os.Getenv("KAZMA_RECORD_KEYS") == "" {
		t.Skip("set KAZMA_RECORD_KEYS=1 to record")
	}
	var keys []string
	for _, s := range sections() {
		for _, b := range s.Bindings {
			keys = append(keys, b.Keys[:min(len(b.Keys), 1)]...)
		}
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	var lines strings.Builder
	for _, terminal := range []string{"xterm", "kitty", "tmux"} {
		for _, state := range []string{"plain", "locks", "russian"} {
			for i, sent := range record(t, terminal, state, keys) {
				fmt.Fprintf(&lines, "%s\t%s\t%s\t%s\n", terminal, state, keys[i], strconv.Quote(sent))
			}
		}
	}
	if err := os.WriteFile(recording, []byte(lines.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

// record returns what each key sends to a program that asks for the same key modes as the screen.
func record(t *testing.T, terminal, state string, keys []string) []string {
	run := func(command string) {
		if out, err := exec.Command("sh", "-c", command).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", command, err, out)
		}
	}
	run("setxkbmap " + map[string]string{"plain": "us", "locks": "us", "russian": "ru,us"}[state])
	file := filepath.Join(t.TempDir(), "sent")
	reader := []string{"sh", "-c", `stty raw -echo; printf '\033[>4;2m\033[>5u'; sleep 2; exec cat >"$0"`, file}
	kitty := []string{"kitty", "--config", "NONE", "--class", "recorder"}
	args := map[string][]string{
		"xterm": {"xterm", "-class", "XTerm", "-name", "recorder", "-e"}, "kitty": kitty,
		"tmux": append(kitty, "tmux", "-S", file+".socket", "-f", os.DevNull, "new", "-E", "--"),
	}[terminal]
	window := exec.Command(args[0], append(args[1:], reader...)...)
	window.Env = append(os.Environ(), "LC_ALL=C.UTF-8", "TMUX=")
	if err := window.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		_ = exec.Command("tmux", "-S", file+".socket", "kill-server").Run()
		_ = window.Process.Kill()
		_ = window.Wait()
	}()
	waittest.Until(t, "the terminal", func() bool { _, err := os.Stat(file); return err == nil })
	run("xdotool search --sync --classname recorder windowfocus --sync")
	if state == "locks" {
		run("xdotool key 66 77")
		defer run("xdotool key 66 77")
	}
	var sent []string
	afterEach := regexp.MustCompile("\x1b\\[23(;\\d+)?~") // F11
	for i, key := range keys {
		if terminal == "tmux" && key == "ctrl+b" {
			run("xdotool " + physical(key)) // tmux passes its prefix key on when that is pressed twice
		}
		run("xdotool " + physical(key) + " sleep 0.05 key 95")
		waittest.Until(t, key, func() bool {
			data, _ := os.ReadFile(file)
			sent = afterEach.Split(string(data), -1)
			return len(sent) > i+1
		})
	}
	return sent[:len(keys)]
}

// physical returns xdotool's commands for the keys that a US keyboard needs, by their X key codes.
func physical(spelled string) string {
	key, _ := Parse(spelled)
	code := map[rune]int{
		tea.KeyEscape: 9, tea.KeyBackspace: 22, tea.KeyTab: 23, tea.KeyEnter: 36, tea.KeySpace: 65, tea.KeyF12: 96, tea.KeyHome: 110, tea.KeyUp: 111,
		tea.KeyPgUp: 112, tea.KeyLeft: 113, tea.KeyRight: 114, tea.KeyEnd: 115, tea.KeyDown: 116, tea.KeyPgDown: 117, tea.KeyInsert: 118, tea.KeyDelete: 119,
	}[key.Code]
	if key.Code >= tea.KeyF1 && key.Code <= tea.KeyF10 {
		code = 67 + int(key.Code-tea.KeyF1)
	}
	character := key.Code
	if key.Text != "" {
		character = rune(key.Text[0])
	}
	for first, row := range map[int][2]string{
		10: {"1234567890-=", "!@#$%^&*()_+"}, 24: {"qwertyuiop[]", "QWERTYUIOP{}"}, 38: {"asdfghjkl;'`", `ASDFGHJKL:"~`}, 51: {`\zxcvbnm,./`, "|ZXCVBNM<>?"},
	} {
		if i := strings.IndexRune(row[0], character); i >= 0 {
			code = first + i
		} else if i := strings.IndexRune(row[1], character); i >= 0 {
			code = first + i
			key.Mod |= tea.ModShift
		}
	}
	command := fmt.Sprintf("key %03d", code) // a single digit would be read as that digit's key
	for mod, held := range map[tea.KeyMod]int{tea.ModCtrl: 37, tea.ModShift: 50, tea.ModAlt: 64} {
		if key.Mod.Contains(mod) {
			command = fmt.Sprintf("keydown %d %s keyup %[1]d", held, command)
		}
	}
	return command
}
