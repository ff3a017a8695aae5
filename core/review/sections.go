package review

import (
	"fmt"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/core/terminal"
)

// SectionKind says what a section holds, and so how it is drawn.
type SectionKind string

// The kinds of section. The last three hold diffs, and are named as the card's fields that have them.
const (
	// Command is a command line, drawn after a prompt.
	Command SectionKind = "command"
	// Request is what an external action will do.
	Request SectionKind = "request"
	// Preview is code to run, a commit message, or the arguments of a call.
	Preview SectionKind = "preview"
	// About is the card's About lines.
	About SectionKind = "about"
	// Warning is one of the card's Warnings.
	Warning SectionKind = "warning"
	// Note is a remark by Kazma.
	Note SectionKind = "note"
	// Result is the outcome, or a running command's output so far.
	Result SectionKind = "result"

	Diffs     SectionKind = "diffs"
	Unapplied SectionKind = "unapplied"
	Effects   SectionKind = "effects"
)

// Section is one part of a card. It has either Text or Diffs.
type Section struct {
	Kind  SectionKind      `json:"kind"`
	Title string           `json:"title,omitempty"`
	Text  string           `json:"text,omitempty"`
	Diffs []changeset.Diff `json:"-"`
	// Colours are the styles in which a command printed the Text.
	Colours []terminal.Span `json:"-"`
}

// Sections returns the parts of the card that are not empty, in reading order.
func (c Card) Sections() []Section {
	var all []Section
	var preview string
	if c.Command != nil {
		all = append(all, Section{Kind: Command, Text: c.Command.Text})
		preview = c.Command.Preview
	}
	if c.External != nil {
		all = append(all, Section{Kind: Request, Text: c.External.Text})
		preview = c.External.Preview
	}
	// A preview may be long, so the warnings come before it.
	for _, warning := range c.Warnings {
		all = append(all, Section{Kind: Warning, Text: warning})
	}
	all = append(all, Section{Kind: Preview, Text: preview}, Section{Kind: About, Text: strings.Join(c.About, "\n")})
	if c.Result != nil {
		whole := strings.TrimRight(c.Result.Output+"\n"+c.Result.Error, "\n")
		text := strings.TrimLeft(whole, "\n")
		all = append(all, Section{Kind: Result, Text: text, Colours: terminal.Shift(c.Result.Colours, len(text)-len(whole))})
	}
	if c.Pruned {
		all = append(all, Section{Kind: Note, Text: "The card's files were pruned to save room."})
	}
	effects := Section{Kind: Effects, Diffs: c.Effects}
	if c.Plan.Runs() {
		effects.Title = "Changed"
	}
	if len(c.Diffs) > 0 {
		// A commit shows both what it committed and what its hooks changed.
		effects.Diffs = labelled(c.Effects, "changed while it ran")
	}
	all = append(all,
		Section{Kind: Diffs, Diffs: c.Diffs},
		Section{Kind: Unapplied, Title: "Your edit, which was not applied", Diffs: c.Unapplied},
		effects)
	return slices.DeleteFunc(all, func(s Section) bool {
		return s.Text == "" && len(s.Diffs) == 0 && s.Kind != Result // a running command's output may still come
	})
}

func labelled(diffs []changeset.Diff, label string) []changeset.Diff {
	diffs = slices.Clone(diffs)
	for i := range diffs {
		diffs[i].Labels = append(slices.Clip(diffs[i].Labels), label)
	}
	return diffs
}

// Text draws the card as plain text.
func (c Card) Text() string {
	state := string(c.Status)
	if c.Can(ChooseHunks) {
		state += ", revision " + c.Revision
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Card %s: %s from %s, %s\n%s\n", c.ID, c.Tool, c.Source, state, c.Summary)
	for _, section := range c.Sections() {
		body := strings.TrimSuffix(section.Text+changeset.Text(section.Diffs), "\n")
		var prefix string
		switch {
		case body == "":
			continue
		case section.Kind == Command:
			prefix = "$ "
		case section.Kind == Warning:
			prefix = "Warning: "
		case section.Kind == Result:
			prefix = "Result:\n"
		case section.Title != "":
			prefix = section.Title + ":\n"
		}
		fmt.Fprintf(&text, "\n%s%s\n", prefix, body)
	}
	return text.String()
}
