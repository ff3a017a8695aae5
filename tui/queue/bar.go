package queue

import (
	"slices"
	"strings"

	"kazma/core/ide"
	"kazma/core/review"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// bar says, below the card, what accepting it would do.
func (m *Model) bar(width int) []string {
	t, d := m.Theme, m.detail
	if d == nil {
		return []string{""}
	}
	if m.applying == d.ID {
		return append(pane.WrapWithSign(t, t.Warning, "●", "Applying card "+d.ID.String()+"…", width), "")
	}
	var lines []string
	say := func(style theme.Style, sign string, texts ...string) {
		for _, text := range texts {
			lines = append(lines, pane.WrapWithSign(t, style, sign, text, width)...)
		}
	}
	offer := d.Offer()
	switch {
	case d.Status == ide.CardApplied && d.Changed == 0:
		say(t.Success, "✓", "Finished, and changed no file")
	case d.Status == ide.CardApplied:
		say(t.Success, "✓", "Finished, and changed "+pane.Plural(d.Changed, "file"))
	case m.finished() && d.Result != nil:
		say(t.Error, "✗", "Ended: "+d.Result.Error)
	case d.Status != ide.CardPending:
		say(t.Warning, "●", "Card "+d.ID.String()+" is "+string(d.Status)+"…")
	case d.Plan.Runs():
		say(t.Warning, "!", d.Warnings...)
		if m.unconfined[d.ID] {
			say(t.Error, "!", "Confinement lifted: it can write whatever you can")
		}
		if dirty := m.editor.DirtyPaths(); len(dirty) > 0 {
			say(t.Warning, "!", "It will not see your unsaved edits to "+strings.Join(dirty, ", "))
		}
		if d.Can(review.AlwaysAllow) {
			say(t.Muted, " ", m.Keys.Key(keymap.AlwaysAllow)+" would always allow: "+d.RulesText()+" …")
		}
	case m.choosing():
		say(t.Warning, "!", d.MetadataChanges()...)
		if n := droppedLines(d.Diffs); n > 0 {
			say(t.Warning, "×", "Without "+pane.Plural(n, "line")+" that you left out")
		}
		m.describeForecast(say)
		if shown := m.viewer.Review; shown.Follows != 0 && !shown.Target.SinceRejected && m.Focused {
			say(t.Muted, " ", m.Keys.Key(keymap.ShowWhole)+" shows how it differs from the rejected card "+shown.Follows.String())
		}
		if m.showsSandbox() && d.Sandbox.Working {
			say(t.Warning, "●", "Work goes on in the sandbox, so this card may still change")
		}
	case d.Plan == ide.PlanReview:
		say(t.Warning, "●", m.Keys.Key(keymap.Review)+" opens the review")
	default:
		say(t.Warning, "!", d.Warnings...)
	}
	if d.Status != ide.CardPending {
		return lines
	}
	// The offer comes first, since a short bar loses its last lines.
	key := keymap.FocusApprovals
	if m.Focused {
		key = keymap.Accept
	} else {
		offer = "review it"
	}
	first := " " + t.Strong.Render("Card "+d.ID.String())
	if m.viewer.Preview.Seen() || !m.Focused {
		first += t.Muted.Render(" · press ") + t.Accent.With(theme.Bold).Render(m.Keys.Key(key)) + t.Muted.Render(" to "+offer)
	}
	return append([]string{first}, lines...)
}

// describeForecast adds the forecast's lines to the bar.
func (m *Model) describeForecast(say func(style theme.Style, sign string, texts ...string)) {
	t, f := m.Theme, m.forecast
	if f == nil {
		say(t.Muted, " ", "Checking…")
		return
	}
	// Long lists are cut, so that the bar leaves room for the card and for its other warnings.
	findings := f.Findings(3)
	for _, finding := range findings {
		if finding.Blocks {
			say(t.Error, "✗", finding.Text)
		} else {
			say(t.Warning, "!", finding.Text)
		}
	}
	if len(findings) == 0 {
		say(t.Success, "✓", "Applies cleanly")
	}
	for _, name := range m.editor.DirtyPaths() {
		if slices.ContainsFunc(m.viewer.Files, func(file viewer.File) bool { return file.Path == name || file.From == name }) {
			say(t.Warning, "!", "Your unsaved edits to "+name+" stay in the editor")
		}
	}
}

// droppedLines counts the single lines that are left out of hunks that are otherwise taken.
func droppedLines(diffs []ide.Diff) (n int) {
	for _, diff := range diffs {
		n += ide.Selection(diff.DroppedLines).Count()
	}
	return n
}
