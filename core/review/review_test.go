package review

import (
	"fmt"
	"strings"
	"testing"

	"kazma/core/changeset"
	"kazma/core/internal/approval"
	"kazma/core/internal/store"
	"kazma/core/shell"
)

func TestWhatEachCardShowsAndOffers(t *testing.T) {
	script, err := shell.Parse("go test ./...", 64)
	if err != nil {
		t.Fatal(err)
	}
	command := &approval.Command{Text: script.Text, Script: &script}
	diffs := changeset.Set{{Path: "a.txt", After: &changeset.File{Mode: 0o644, Data: []byte("a\n")}}}.Describe()
	done := &approval.Result{Status: approval.OK, Output: "done"}
	card := func(plan store.PlanKind, status store.Status) store.Card {
		return store.Card{Plan: plan, Status: status}
	}
	applied := store.Card{Plan: store.PlanCommand, Status: store.Applied, Changed: 1}
	undone := store.Card{Plan: store.PlanChanges, Status: store.Applied, Changed: 1, UndoneBy: 2, Pruned: true}
	for _, c := range []struct {
		name                     string
		detail                   approval.Detail
		title, sections, actions string
	}{
		{"a patch", approval.Detail{Card: card(store.PlanChanges, store.Pending), Diffs: diffs},
			"", "diffs", "accept reject choose"},
		{"a rejected patch that was edited", approval.Detail{Card: card(store.PlanChanges, store.Rejected), Diffs: diffs, Unapplied: diffs, Result: done},
			"Outcome", "result diffs unapplied", ""},
		{"a patch that is undone and pruned", approval.Detail{Card: undone, Result: done},
			"Outcome", "result note", ""},
		{"a command", approval.Detail{Card: card(store.PlanCommand, store.Pending), Command: command, Confinement: &approval.Confinement{}},
			"Command", "command about", "accept reject always unconfine"},
		{"code that cannot be confined", approval.Detail{
			Card: card(store.PlanCommand, store.Pending), Command: &approval.Command{Text: "python3 -", Preview: "print(1)"},
			Confinement: &approval.Confinement{Unavailable: "no Landlock", Exposed: []string{"/home"}},
		}, "Command", "command warning warning preview about", "accept reject unconfine"},
		{"a command with no output yet", approval.Detail{Card: card(store.PlanCommand, store.Running), Command: command, Result: &approval.Result{}},
			"Command", "command about result", "cancel"},
		{"a command that changed files", approval.Detail{Card: applied, Command: command, Result: done, Effects: diffs},
			"Command", "command about result effects", "undo"},
		{"a grant of a secret", approval.Detail{Card: card(store.PlanGrant, store.Pending), Grant: &approval.Grant{Secret: true}},
			"Request for access", "warning about", "accept reject"},
		{"a call to a server", approval.Detail{
			Card: card(store.PlanExternal, store.Pending), External: &approval.ExternalAction{Text: "Call", Preview: "{}", Warning: "Unseen", Rule: []string{"x"}},
		}, "Request", "request warning preview", "accept reject always"},
	} {
		described := Describe(c.detail)
		var kinds []string
		for _, section := range described.Sections() {
			kinds = append(kinds, string(section.Kind))
			if !strings.Contains(described.Text(), section.Text+strings.TrimSpace(changeset.Text(section.Diffs))) {
				t.Errorf("%s: the text lacks the section %s:\n%s", c.name, section.Kind, described.Text())
			}
		}
		got := [3]string{described.Title(), strings.Join(kinds, " "), strings.Trim(fmt.Sprint(described.Actions()), "[]")}
		if want := [3]string{c.title, c.sections, c.actions}; got != want {
			t.Errorf("%s: got %q, want %q", c.name, got, want)
		}
	}
}

func TestLabels(t *testing.T) {
	for tool, want := range map[string]string{
		"file_apply_patch_set": "patch", "shell_exec": "shell", "request_path_access": "access", "git_commit": "git commit",
		"file_save": "save", "mcp_call": "mcp call", "undo": "undo",
	} {
		if got := Label(store.Card{Tool: tool}); got != want {
			t.Errorf("%s: got %q, want %q", tool, got, want)
		}
	}
}

func TestALongForecastIsCutAndSaysSo(t *testing.T) {
	forecast := Forecast{Conflicts: []string{"a", "b", "c", "d"}, Merged: []string{"e", "f"}}
	want := "[{true Would be refused: a} {true Would be refused: 3 more conflicts} {false Will be merged with later edits to e, f}]"
	if got := fmt.Sprint(forecast.Findings(2)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if all := forecast.Findings(0); len(all) != 5 {
		t.Errorf("with no limit: %v", all)
	}
}
