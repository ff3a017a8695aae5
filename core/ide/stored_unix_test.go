//go:build unix

package ide_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/workspace"
)

// TestWriteASample in cmd/kazma has made the archives that these tests open.

const samplePoem = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\n"

// cardAbout returns the first card whose summary has a text.
func cardAbout(b *idetest.Fixture, text string) ide.Card {
	b.T.Helper()
	cards, err := b.W.Cards.Proposals(b.Ctx)
	b.Check(err)
	for _, card := range cards {
		if strings.Contains(card.Summary, text) {
			return card
		}
	}
	b.T.Fatalf("no card is about %q", text)
	return ide.Card{}
}

func historyOf(b *idetest.Fixture, conversation ide.ID) string {
	b.T.Helper()
	session, err := agent.Open(b.Ctx, b.Service, conversation, agent.Options{})
	b.Check(err)
	defer session.Close()
	return fmt.Sprintf("%+v", session.History())
}

func TestEveryKindOfDataOpensAfterACrash(t *testing.T) {
	for _, name := range []string{"format-2-crashed", "format-10"} {
		t.Run(name, func(t *testing.T) {
			b := unpack(t, name)
			checkRecovery(b)
			checkOtherData(b)
			checkPendingCards(b)
			checkFinishedCards(b)
		})
	}
}

func checkRecovery(b *idetest.Fixture) {
	b.Says(b.Notices(), "interrupted while it was being applied, and has been finished")
	if files, err := os.ReadDir(b.Abs("many")); err != nil || len(files) != 300 {
		b.T.Fatalf("%d files, %v", len(files), err)
	}
	b.Holds("many/299", "299\n")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, cardAbout(b, "many/000").ID), ide.OK)
	b.Holds("many/000", idetest.Gone)
	b.Is(b.W.Cards.Outcome(b.Ctx, cardAbout(b, "crashed.txt").ID), ide.Error, "interrupted")
}

func checkOtherData(b *idetest.Fixture) {
	b.Says(historyOf(b, 1), "Write until interrupt", "Stop:cancelled")
	b.Says(historyOf(b, 2), "Write until killed", "Stop:cancelled")
	b.Says(historyOf(b, 3), "Count the lines", "The poem has ten lines.")
	b.Says(fmt.Sprint(b.W.Conversations.List(b.Ctx)), "worker-1")
	b.Says(fmt.Sprint(b.W.Access.Rules(b.Ctx)), "[cat")
	b.Says(fmt.Sprint(b.W.Access.Grants(b.Ctx)), "/usr/share read shared")
	b.Says(fmt.Sprint(b.W.Drafts.Adopt(b.Ctx)), "typed.txt")
	_, draft, err := b.W.Drafts.Load(b.Ctx, "typed.txt")
	b.Check(err)
	b.Says(string(draft), "saved draft text")

	b.Says(fmt.Sprint(b.Service.Workspaces(b.Ctx)), b.Abs("../manual"))
	manual, err := b.Service.Workspace(workspace.WithScope(b.Ctx, b.Abs("../manual"), "the test's"))
	b.Check(err)
	b.Is(manual.Cards.Accept(b.Ctx, 11, ide.Decision{By: "tester"}), ide.OK)
	b.Holds("../manual/index.txt", "manual\nmore\n")
}

func checkPendingCards(b *idetest.Fixture) {
	for _, about := range []string{"killed.md", "later.txt", "/opt", "notes é.txt"} {
		b.Is(b.Accept(cardAbout(b, about).ID), ide.OK)
	}
	b.Holds("killed.md", "by the agent\n", "later.txt", "later\n", "docs/notes é.txt", "notes\n")
	b.Says(fmt.Sprint(b.W.Access.Grants(b.Ctx)), "/opt read manuals")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, cardAbout(b, "notes é.txt").ID), ide.OK)
	b.Says(b.Show(cardAbout(b, "Stage typed.txt").ID).Text(), "pending", "+saved text")
}

func checkFinishedCards(b *idetest.Fixture) {
	for id, want := range map[ide.ID]string{1: "applied", 4: "failed", 7: "rejected", 9: "failed", 10: "interrupted", 12: "withdrawn"} {
		if got := b.Show(id).Status; string(got) != want {
			b.T.Errorf("card %s is %s, want %s", id, got, want)
		}
	}
	b.Is(b.W.Cards.Outcome(b.Ctx, 7), ide.Rejected, "keep it")
	b.Is(b.Accept(b.W.Cards.ProposeAgain(b.Ctx, 12).Card), ide.OK)
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 1), ide.Error, "already undone")
	b.Write("poem.txt", samplePoem) // a later turn may have changed it
	// These are a save, a cancelled command, a restore, a command that failed, one that succeeded, and an undo.
	for _, id := range []ide.ID{14, 9, 6, 4, 3, 2} {
		b.Is(b.W.Checkpoints.Undo(b.Ctx, id), ide.OK)
	}
	b.Holds("interrupt.md", "by the agent\n", "typed.txt", "text\n", "cancelled.txt", idetest.Gone, "notes.txt", "rewritten\n",
		"half.txt", idetest.Gone, "logo.bin", idetest.Gone, "old.txt", "old\n")
	if tree := idetest.Tree(b.T, b.Path); tree["run.sh"] != "echo run\n" || !strings.HasPrefix(tree["poem.txt"], "ONE\n") {
		b.T.Errorf("run.sh is %q, and poem.txt %q", tree["run.sh"], tree["poem.txt"])
	}
}

func reviewText(b *idetest.Fixture, target ide.Target) string {
	b.T.Helper()
	review, err := b.W.Reviews.Open(b.Ctx, target)
	b.Check(err)
	text := review.Title + "\n"
	for _, file := range review.Files {
		text += file.Text()
	}
	return text
}

func TestFormat10KeepsItsTurnsCommentsAndMark(t *testing.T) {
	b := unpack(t, "format-10")
	turns, err := b.W.Turns.List(b.Ctx, 3)
	b.Check(err)
	rewound, first := turns[0], turns[2]
	if rewound.RewoundBy == 0 || first.Prompt != "Shout" || first.Added != 2 {
		t.Fatalf("%+v", turns)
	}
	b.Says(reviewText(b, ide.Target{Turn: first.ID}), "-one\n+ONE", "-ten\n+TEN")
	b.Says(reviewText(b, ide.Target{Turn: rewound.ID}), "-Title")
	sinceMark := reviewText(b, ide.Target{})
	b.Says(sinceMark, "since the mark", "-one\n+ONE", "+Title")
	if strings.Contains(sinceMark, "half.txt") {
		t.Errorf("the review has a change from before the mark:\n%s", sinceMark)
	}
	message, err := b.W.Comments.Message(b.Ctx)
	b.Check(err)
	b.Says(message.Text, "poem.txt:10", "TEN", "too loud", "title.txt", "a better title")
	latest, err := agent.Latest(b.Ctx, b.W)
	b.Check(err)
	if history := historyOf(b, latest); !strings.Contains(history, "Titled.") || strings.Contains(history, "Untitled.") {
		t.Errorf("the conversation after the rewind is %s", history)
	}

	b.Is(b.W.Checkpoints.Undo(b.Ctx, rewound.RewoundBy), ide.OK)
	b.Holds("title.txt", idetest.Gone)
	b.Is(b.W.Turns.Rewind(b.Ctx, first.ID, ide.FilesAndConversation).Result, ide.OK)
	b.Holds("poem.txt", samplePoem, "title.txt", idetest.Gone)
}

func TestFormat10KeepsItsSandbox(t *testing.T) {
	b := unpack(t, "format-10")
	list, err := b.W.Sandboxes.List(b.Ctx)
	b.Check(err)
	if len(list) != 1 || list[0].Name != "tidy" || list[0].State != ide.SandboxWaiting {
		t.Fatalf("%+v", list)
	}
	b.Says(b.Show(list[0].Card).Text(), "Add a script")
	// The sandbox is compared again, so its card must not change although no file has its stamp.
	box := enter(b, "tidy")
	shown := b.Show(box.card())
	box.box.Close()
	if shown.ID != list[0].Card || shown.Files != 4 || shown.Revision != "1" {
		t.Fatal(shown.Text())
	}

	b.Is(b.Accept(shown.ID), ide.OK)
	tree := idetest.Tree(t, b.Path)
	b.Says(fmt.Sprint(tree["tidy.sh"], tree["link"], tree["empty"]), "(executable) #!/bin/sh\n(link) tidy.sh(folder)")
	b.Says(b.Notices(), "the stash entry")
	if left, _ := filepath.Glob(b.Abs("../data/sandboxes/*/tree")); len(left) > 0 {
		t.Error(left)
	}
}
