// Package theme holds the screen's styles and the drawing that panes share.
//
// Panes draw rows: strings that are exactly as wide as asked, may hold styles,
// and leave no style open. Rows are measured once, by whoever makes them, and
// from then on only concatenated. Every function takes any size, zero and
// negative included. Text from outside must pass through package visible first.
package theme

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// Palette is every style on the screen, by purpose.
type Palette struct {
	Muted, Strong, Accent        Style
	Success, Warning, Error      Style
	Border, BorderFocused        Style
	Badge                        Style // a label that stands out: the product's name, a count
	Popup                        Style // menus and bars drawn over a pane
	Selected, SelectedBlurred    Style // a list's current row or selected text, with and without focus
	CursorLine, Match, Bracket   Style
	Mark                         Style // stands in for a hidden character
	Added, Removed               Style // the background of a changed line
	AddedWord, RemovedWord       Style // what changed within it
	Ours, Base, Theirs           Style // the background of each side of a merge conflict
	Keyword, Type, Function      Style
	String, Number, Comment, Tag Style
}

// Theme is a palette that suits the terminal, with the terminal's way of
// measuring text. One is shared by pointer among all panes, and changes when
// the terminal says more about itself, so panes must not keep drawn rows.
type Theme struct {
	Palette
	// Method measures text as Bubble Tea's renderer does at present.
	Method ansi.Method

	profile     colorprofile.Profile
	light, auto bool
	capped      bool // the user asked for fewer colours than the terminal may have
}

// New returns the theme called name: "auto" (or ""), "dark", "light", "16" or
// "none". It never talks to the terminal: auto starts from COLORFGBG in
// environ, else dark, and Update corrects it. NO_COLOR overrides any name.
func New(name string, environ []string) (*Theme, error) {
	t := &Theme{profile: colorprofile.TrueColor, Method: ansi.WcWidth}
	env := func(key string) string {
		if i := slices.IndexFunc(environ, func(e string) bool { return strings.HasPrefix(e, key+"=") }); i >= 0 {
			return environ[i][len(key)+1:]
		}
		return ""
	}
	switch name {
	case "", "auto":
		t.auto = true
		t.light = strings.HasSuffix(env("COLORFGBG"), ";15") || strings.HasSuffix(env("COLORFGBG"), ";7")
	case "dark", "light":
		t.light = name == "light"
	case "16":
		t.profile = colorprofile.ANSI
		t.capped = true
	case "none":
		t.profile = colorprofile.ASCII
		t.capped = true
	default:
		return nil, fmt.Errorf("unknown theme %q: use auto, dark, light, 16 or none", name)
	}
	if env("NO_COLOR") != "" {
		t.profile = colorprofile.ASCII
		t.capped = true
	}
	t.choosePalette()
	return t, nil
}

// Init asks the terminal for its background, without waiting for the answer.
func (t *Theme) Init() tea.Cmd {
	if !t.auto {
		return nil
	}
	return tea.RequestBackgroundColor
}

// Update follows what the terminal reports. Pass it every message.
func (t *Theme) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.BackgroundColorMsg:
		if t.auto {
			t.light = !msg.IsDark()
			t.choosePalette()
		}
	case tea.ColorProfileMsg:
		if !t.capped || msg.Profile < t.profile {
			t.profile = msg.Profile
			t.choosePalette()
		}
	case tea.ModeReportMsg:
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			t.Method = ansi.GraphemeWidth
		}
	}
}

// Toggle switches between dark and light, and stops following the terminal.
func (t *Theme) Toggle() {
	t.light = !t.light
	t.auto = false
	t.choosePalette()
}

func (t *Theme) choosePalette() {
	switch {
	case t.profile < colorprofile.ANSI:
		t.Palette = monochromePalette()
	case t.profile == colorprofile.ANSI:
		t.Palette = sixteenColorPalette()
	default:
		t.Palette = fullPalette(t.light, t.profile == colorprofile.TrueColor)
	}
}
