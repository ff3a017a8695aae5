package ide_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

func comment(b *idetest.Fixture, where, text string) ide.Comment {
	b.T.Helper()
	place, err := ide.ParsePlace(where)
	b.Check(err)
	added, err := b.W.Comments.Add(b.Ctx, place, text)
	b.Check(err)
	return added
}

// placed ends the test unless the comments are at the given places, each with its remark.
func placed(b *idetest.Fixture, comments []ide.Comment, want ...string) {
	b.T.Helper()
	var got []string
	for _, c := range comments {
		got = append(got, strings.TrimSpace(c.String()+" "+c.Remark()))
	}
	if !slices.Equal(got, want) {
		b.T.Fatalf("the comments are at %q, want %q", got, want)
	}
}

func listed(b *idetest.Fixture, want ...string) {
	b.T.Helper()
	comments, err := b.W.Comments.List(b.Ctx)
	b.Check(err)
	placed(b, comments, want...)
}

func message(b *idetest.Fixture) ide.Message {
	b.T.Helper()
	message, err := b.W.Comments.Message(b.Ctx)
	b.Check(err)
	return message
}

func TestCommentsFollowTheirLinesAndFiles(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", lines(30))
	comment(b, "a.txt", "whole")
	comment(b, "./a.txt:5", "one line")
	comment(b, b.Abs("a.txt")+":10-12", "three lines")
	restart(b)
	b.Write("a.txt", "new\nnew\n"+lines(30))
	listed(b, "a.txt", "a.txt:7", "a.txt:12-14")
	placed(b, workingTree(b).Comments, "a.txt", "a.txt:7", "a.txt:12-14")

	b.Write("a.txt", lines(30, 5, "rewritten", 12, "edited"))
	listed(b, "a.txt", "a.txt:5 these lines are gone", "a.txt:10-12 some of these lines have changed since")

	b.Write("a.txt", "new\n"+lines(30))
	b.Apply("file_move", "from", "a.txt", "to", "b.txt")
	listed(b, "b.txt renamed from a.txt", "b.txt:6 renamed from a.txt", "b.txt:11-13 renamed from a.txt")
	b.Check(os.Rename(b.Abs("b.txt"), b.Abs("c.txt")))
	b.Commit("rename it again")
	listed(b, "c.txt renamed from a.txt", "c.txt:6 renamed from a.txt", "c.txt:11-13 renamed from a.txt")

	b.Check(os.Remove(b.Abs("c.txt")))
	listed(b, "a.txt the file is gone", "a.txt these lines are gone", "a.txt these lines are gone")
	b.Says(message(b).Text, "```txt\n10\n11\n12\n```")
}

func TestABadCommentChangesNothing(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", "one\ntwo", "image.bin", "\x00", "dir/b.txt", "", "../outside.txt", "x\n")
	for where, says := range map[string]string{
		"a.txt:3": "has no line 3: it has 2 lines", "a.txt:1-9": "no line 9", "a.txt:2-1": "ends before it starts", "a.txt:0": "counted from 1", "a.txt:-1": "counted from 1",
		"a.txt:1-": "names no lines", "a.txt:99999999999999999999": "names no lines", "a.txt:x": "PATH:LINE", "nope.txt:1": "does not exist", "dir": "is a folder",
		"dir/b.txt:1": "it has 0 lines", "image.bin:1": "binary", "../outside.txt:1": "outside the workspace",
	} {
		place, err := ide.ParsePlace(where)
		if err == nil {
			_, err = b.W.Comments.Add(b.Ctx, place, "text")
		}
		fails(b, err, says)
	}
	fails(b, second(b.W.Comments.Add(b.Ctx, ide.Place{Path: "a.txt"}, " \n")), "empty")
	fails(b, second(b.W.Comments.Add(b.Ctx, ide.Place{Path: "a.txt"}, strings.Repeat("x", 1<<17))), "output_bytes")
	fails(b, b.W.Comments.Edit(b.Ctx, 7, "text"), "comment 7 not found")
	fails(b, b.W.Comments.Remove(b.Ctx, 7), "comment 7 not found")
	listed(b)

	comment(b, "image.bin", "needed?")
	listed(b, "image.bin")
	b.Check(os.Remove(b.Abs("image.bin")))
	listed(b, "image.bin the file is gone")
}

func TestTheMessageIsSentOnce(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.md", "keep\nremoved\n", "b.txt", "b\n")
	b.Write("a.md", "keep\n```go\ncode\n```\n", "b.txt", "b\ndebug\n")
	review := workingTree(b)
	first := comment(b, "a.md:2-4", "Why a block?")
	_, err := b.W.Comments.AddIn(b.Ctx, review, review.Files[0], ide.Place{Line: 2, Old: true}, "Keep this.")
	b.Check(err)
	b.Is(act(b, b.W.Reviews.TakeBack, review, "b.txt", "+debug"), ide.OK)
	sent := message(b)
	want := "I reviewed the changes. Please address these comments.\n\n" +
		"## 1. a.md:2-4\n\n````md\n```go\ncode\n```\n````\n\nWhy a block?\n\n" +
		"## 2. a.md:2 (removed lines, numbered as before the change)\n\n```md\nremoved\n```\n\nKeep this.\n\n" +
		"## Taken back\n\nI took these changes back, so the files no longer have them. Do not make them again. Each diff shows what I did to the file.\n\n" +
		"### 1 line at b.txt:2\n\n```diff\n@@ -1,2 +1 @@\n b\n-debug\n```\n"
	if sent.Text != want || sent.Summary() != "2 comments and 1 change taken back" {
		t.Fatalf("%s:\n%s\nwant\n%s", sent.Summary(), sent.Text, want)
	}

	// What happens while the message is on its way is not lost.
	review = workingTree(b)
	b.Check(b.W.Comments.Edit(b.Ctx, first.ID, "Why such a block?"))
	comment(b, "b.txt:1", "Later.")
	b.Write("a.md", "keep\n```go\ncode\nmore\n```\n")
	b.Check(b.W.Comments.Sent(b.Ctx, sent, &review, "tester"))
	if next := message(b); next.Summary() != "2 comments" {
		t.Fatalf("the next message is\n%s", next.Text)
	}
	shows(b, workingTree(b), "a.md +4 -1 new +1 -0")

	b.Is(act(b, b.W.Reviews.TakeBack, workingTree(b), "a.md", "+more"), ide.OK)
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	if next := message(b); next.TakenBack != 0 {
		t.Errorf("a take-back that was undone is reported:\n%s", next.Text)
	}
	b.Is(act(b, b.W.Reviews.TakeBack, workingTree(b), "a.md", "+more"), ide.OK)
	if cleared, err := b.W.Comments.Clear(b.Ctx, "tester"); cleared != 2 || err != nil || message(b).Text != "" {
		t.Errorf("Clear gave %d, %v, and left\n%s", cleared, err, message(b).Text)
	}
}

func TestTheMessageKeepsSecrets(t *testing.T) {
	t.Parallel()
	const value = "s3cr3t-value-0123456789"
	b := idetest.New(t, "a.txt", "")
	b.Write(".env", "API_KEY="+value+"\nPLAIN=unmasked\n", ".env.local", "ONE=1\n", "a.txt", "key = "+value+"\n")
	comment(b, ".env:1-2", "Rotate "+value)
	comment(b, "a.txt:1", "Not here.")
	b.Is(act(b, b.W.Reviews.TakeBack, workingTree(b), ".env", "+PLAIN=unmasked"), ide.OK)
	comment(b, ".env.local:1", "Remove this file.")
	b.Check(os.Remove(b.Abs(".env.local")))
	text := message(b).Text
	b.Says(text, "secret file", "key = [masked:", "Rotate [masked:", "1 line at .env:2")
	for _, hidden := range []string{value, "API_KEY=", "PLAIN", "ONE="} {
		lacks(t, text, hidden)
	}
}

func TestCommentsOnAPendingCardGoWithItsRejection(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", "one\n")
	target := ide.Target{Card: b.Card("file_write", "path", "a.txt", "content", "one\nproposed\n")}
	other := ide.Target{Card: b.Card("file_write", "path", "a.txt", "content", "other\n")}
	review := openReview(b, target)
	_, err := b.W.Comments.AddIn(b.Ctx, review, review.Files[0], ide.Place{Line: 2}, "Name it better.")
	b.Check(err)
	placed(b, openReview(b, target).Comments, "a.txt:2")
	placed(b, openReview(b, other).Comments)
	listed(b, "a.txt:2 in card 1, not in the working tree")

	b.Is(b.W.Comments.Reject(b.Ctx, target.Card, "9", "tester", ""), ide.Error, "changed since it was shown")
	listed(b, "a.txt:2 in card 1, not in the working tree")
	b.W.Comments.Reject(b.Ctx, target.Card, "", "tester", "Not yet.")
	b.Is(b.W.Cards.Outcome(b.Ctx, target.Card), ide.Rejected, "Reason: Not yet.\n\nI reviewed", "proposed\n```\n\nName it better.")
	listed(b)
}

func TestARequestForAReview(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", "one\n")
	b.Write("a.txt", "two\n")
	request := b.Is(b.W.Reviews.Request(b.Ctx, b.Agent, "I changed a word.", "key"), ide.Pending)
	if again := b.W.Reviews.Request(b.Ctx, b.Agent, "I changed a word.", "key"); again.Card != request.Card {
		t.Errorf("a repeated request made card %s", again.Card)
	}
	b.Says(b.Show(request.Card).Text(), "I changed a word.", "kazma review")
	review := workingTree(b)
	if len(review.Requests) != 1 {
		t.Fatalf("the requests are %+v", review.Requests)
	}
	b.Is(b.W.Reviews.Answer(b.Ctx, review, request.Card, "tester"), ide.OK)
	b.Is(b.W.Tools.Wait(b.Ctx, b.Agent, request), ide.OK)
	shows(b, workingTree(b), "a.txt +1 -1 seen")
	b.Is(b.W.Reviews.Answer(b.Ctx, review, request.Card, "tester"), ide.Error, "already decided")

	orphan := b.W.Reviews.Request(b.Ctx, b.Agent, "", "key")
	restart(b)
	b.Is(b.W.Cards.Outcome(b.Ctx, orphan.Card), ide.Error, "withdrawn")
}

func restart(b *idetest.Fixture) {
	b.Check(b.Service.Close())
	b.Reopen()
}
