package keymap

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// releasedKeys returns the labels of the keys that the first release documented for each action.
func releasedKeys(t *testing.T) map[Action][]string {
	data, err := os.ReadFile("testdata/released.tsv")
	if err != nil {
		t.Fatal(err)
	}
	keys := map[Action][]string{}
	for line := range strings.Lines(string(data)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		keys[Action(fields[0])] = fields[1:]
	}
	return keys
}

func TestReleasedKeysKeepWorking(t *testing.T) {
	m, _ := New(nil)
	for action, keys := range releasedKeys(t) {
		b := m.bindings[action]
		if b == nil {
			t.Errorf("%s is gone, so a config file that names it is refused", action)
			continue
		}
		for _, key := range keys {
			if !slices.Contains(b.Labels(), key) {
				t.Errorf("%s has lost the key %s", action, key)
			}
		}
	}
}

// meanings groups the actions of different scopes that are one thing to the user.
func meanings() map[string][]Action {
	return map[string][]Action{
		"open or confirm": {
			OpenHunk, FilesOpen, GitOpen, HitsOpen, RunOpen, ReviewOpen, LogReview, SandboxOpen,
			PickerConfirm, CommentSave,
		},
		"act on the row, and stay": {ToggleHunk, GitStage, LogRange, HitsShow},
		"go back":                  {ListBack, CommentClose, PickerClose},
		"undo":                     {UndoCard, FilesUndo, GitUndo, RunUndo, ReviewUndo, HistoryUndo, LogUndo, StashUndo},
		"remove":                   {FilesDelete, HitsRemove, StashDrop, SandboxRemove, RemoveComment},
		"stop":                     {CancelCommand, GitStop, RunStop},
		"copy":                     {ChatCopy, RunCopy, LogCopyID},
		"apply":                    {Accept, StashApply},
		"reverse a change":         {Reject, RestoreHunk, LogRevert},
		"stage lines":              {GitStageHunk, ReviewStage},
		"make a commit":            {GitCommit, LogCherryPick},
		"reword":                   {GitReword, LogReword},
		"fix up":                   {GitFixup, LogFixup},
		"branch":                   {GitBranches, LogBranch},
		"dissolve into changes":    {GitUndoCommit, StashPop},
		"history of the file":      {FilesHistory, DiffHistory},
		"hand to the agent":        {SendComments, SandboxChat},
		"run in the sandbox":       {RunInSandbox, SandboxRun},
		"shell in the sandbox":     {ShellInSandbox, SandboxShell},
		"search":                   {FilesFilter, DiffSearch, LogSearch},
		"whole words":              {FinderWord, "find.toggle_word"},
		"add a line":               {ChatNewLine, CommentNewLine, PickerEditor},
		"next":                     {NextCard, RunNextPlace, ReviewNextMatch, NextMatch, LogAllBranches},
		"previous":                 {PreviousCard, RunPreviousPlace, PreviousMatch},
		"next file":                {NextFile, HitsNextFile},
		"previous file":            {PreviousFile, HitsPreviousFile},
		"page down":                {DiffPageDown, HitsPageDown, RunPageDown, LogPageDown, "editor.select_page_down"},
		"page up":                  {DiffPageUp, HitsPageUp, RunPageUp, TerminalPageUp, LogPageUp, "editor.select_page_up"},
	}
}

// A key means one thing in every pane. Only a binding of the first release may differ, since it must keep working.
func TestAKeyHasOneMeaning(t *testing.T) {
	meaningOf := map[Action]string{}
	for meaning, actions := range meanings() {
		for _, action := range actions {
			meaningOf[action] = meaning
		}
	}
	released := releasedKeys(t)
	first := map[string]Action{}
	for _, s := range sections() {
		for _, b := range s.Bindings {
			for _, key := range b.Labels() {
				other, taken := first[key]
				switch {
				case slices.Contains(released[b.Action], key):
				case !taken:
					first[key] = b.Action
				case meaningOf[other] == "" || meaningOf[other] != meaningOf[b.Action]:
					t.Errorf("%s is both %s and %s", key, other, b.Action)
				}
			}
		}
	}
}

func TestCommonActionsHaveOneKeyInEveryPane(t *testing.T) {
	m, _ := New(nil)
	for meaning, key := range map[string]string{
		"open or confirm": "Enter", "act on the row, and stay": "Space", "go back": "Esc", "undo": "u", "stop": "Ctrl+C",
		"copy": "Ctrl+Y", "apply": "a", "reverse a change": "r", "stage lines": "s", "next file": "]", "previous file": "[",
	} {
		for _, action := range meanings()[meaning] {
			if !slices.Contains(m.bindings[action].Labels(), key) {
				t.Errorf("%s lacks %s, which is the key to %s", action, key, meaning)
			}
		}
	}
}
