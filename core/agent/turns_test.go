package agent_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/patch"
)

const tenLines = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"

// scripted is a fixture in mode edits whose model makes the calls that each turn is given, one in a reply.
type scripted struct {
	*fixture
	model *agenttest.Server
	next  chan reply
}

func newScripted(t *testing.T, files ...string) *scripted {
	s := &scripted{next: make(chan reply, 100)}
	s.model = agenttest.Serve(t, func(request) reply { return <-s.next })
	s.fixture = newFixture(t, s.model.Env("openai"), files...).configure("[agent]\nmode = 'edits'")
	s.accepting()
	return s
}

func (s *scripted) turn(prompt string, all ...agenttest.Call) agent.Event {
	s.T.Helper()
	for _, call := range all {
		s.next <- does("", call)
	}
	s.next <- say("Did: " + prompt)
	return s.ask(prompt, agent.Finished)
}

func (s *scripted) lastRequest() string {
	requests := s.model.Requests()
	return requests[len(requests)-1].Get("messages")
}

func (s *scripted) rewind(turn agent.Event, scope ide.RewindScope, status string, texts ...string) ide.Rewound {
	s.T.Helper()
	rewound := s.W.Turns.Rewind(s.Ctx, turn.Turn, scope)
	s.Is(rewound.Result, status, texts...)
	return rewound
}

// goOn opens the conversation that `kazma ask --continue` would.
func (s *scripted) goOn() *scripted {
	id, err := agent.Latest(s.Ctx, s.W)
	s.Check(err)
	s.open(id)
	return s
}

func (s *scripted) net(turn agent.Event) string {
	s.T.Helper()
	changes, err := s.W.Turns.Changes(s.Ctx, turn.Turn)
	s.Check(err)
	return ide.DiffText(changes.Describe())
}

func run(command string) agenttest.Call { return tool("shell_exec", "command", command) }

func TestATurnsNetChangeHasItsCommandsAndNobodyElsesEdits(t *testing.T) {
	t.Parallel()
	s := newScripted(t, "a.txt", tenLines, "old.txt", "kept\n")
	s.deciding(func(id ide.ID) {
		text, err := s.W.Files.Read(s.Ctx, "a.txt")
		s.Check(err)
		s.Write("a.txt", strings.Replace(string(text), "5\n", "mine\n", 1))
		s.Accept(id)
	})
	done := s.turn("work", replace("a.txt", "1\n2", "one\n2"), write("scratch.txt", "x"), tool("file_move", "from", "old.txt", "to", "mid.txt"),
		run("echo built >out.txt; rm scratch.txt"), replace("a.txt", "10", "ten"), tool("file_move", "from", "mid.txt", "to", "new.txt"))
	equal(t, "the counts", done.Change, agent.Change{Files: 3, Added: 3, Removed: 2})
	s.Says(s.net(done), "+one", "+ten", "+built", "renamed from old.txt")
	s.lacks(s.net(done), "mine", "scratch", "mid.txt")

	s.Is(s.W.Checkpoints.Undo(s.Ctx, s.proposals()[0].ID), ide.OK)
	turns, err := s.W.Turns.List(s.Ctx, 0)
	s.Check(err)
	equal(t, "after an undo", fmt.Sprint(len(turns), turns[0].Added, " ", turns[0].Prompt, " ", turns[0].Source), "1 2 work agent")
}

func TestRewindTakesBackFilesAndMessagesAndKeepsOtherEdits(t *testing.T) {
	t.Parallel()
	s := newScripted(t, "a.txt", tenLines)
	s.turn("first", replace("a.txt", "1\n2", "one\n2"))
	second := s.turn("second", replace("a.txt", "4", "four"), run("mkdir d; echo x >d/x"))
	third := s.turn("third", replace("a.txt", "four", "FOUR"))
	original := s.session
	s.open(0)
	s.turn("elsewhere", replace("a.txt", "7", "seven"))
	s.Is(s.W.Tools.Do(s.Ctx, "file_apply_patch", map[string]any{"path": "a.txt", "old_string": "10", "new_string": "mine"}), ide.OK)
	s.Is(s.W.Tools.Do(s.Ctx, "file_move", map[string]any{"from": "a.txt", "to": "b.txt"}), ide.OK)
	before := idetest.Tree(t, s.Path)

	rewound := s.rewind(second, ide.FilesAndConversation, ide.OK, "b.txt", "d/x")
	s.Holds("b.txt", "one\n2\n3\n4\n5\n6\nseven\n8\n9\nmine\n", "d", idetest.Gone)
	equal(t, "the successor", original.Successor(s.Ctx), rewound.Conversation)
	s.Says(s.net(third), "+FOUR")
	s.rewind(second, ide.FilesAndConversation, ide.Error, "already rewound")
	s.rewind(third, ide.OnlyFiles, ide.Error, "already rewound")
	copied := s.goOn().session

	s.Is(s.W.Checkpoints.Undo(s.Ctx, 0), ide.OK, "Undid card "+rewound.Card.String())
	equal(t, "the tree", idetest.Differ(idetest.Tree(t, s.Path), before), "")
	equal(t, "the copy's successor", copied.Successor(s.Ctx), second.Conversation)
	s.goOn().turn("fourth")
	s.Says(s.lastRequest(), "Did: third")

	s.rewind(second, ide.FilesAndConversation, ide.OK)
	s.goOn().turn("anew")
	s.Says(s.lastRequest(), "Did: first", "has rewound the conversation", "were undone: b.txt, d/x")
	s.lacks(s.lastRequest(), "second", "third", "fourth")
	s.open(second.Conversation)
	equal(t, "the successor of a conversation that is resumed on purpose", s.session.Successor(s.Ctx), 0)
	s.turn("resumed")
	s.Says(s.lastRequest(), "Did: fourth")
}

func TestRewindingOnlyOnePart(t *testing.T) {
	t.Parallel()
	s := newScripted(t, "a.txt", "alpha\n")
	first := s.turn("first", write("a.txt", "one\n"))
	s.rewind(first, ide.OnlyFiles, ide.OK)
	s.Holds("a.txt", "alpha\n")
	s.goOn().turn("second", write("b.txt", "two\n"))
	s.Says(s.lastRequest(), "Did: first", "Rewind the files to before turn 1", "a.txt")

	rewound := s.rewind(first, ide.OnlyConversation, ide.OK)
	s.Is(s.W.Checkpoints.Undo(s.Ctx, rewound.Card), ide.OK)
	s.goOn().turn("third")
	s.Says(s.lastRequest(), "Did: second")
	equal(t, "times that the news was told", strings.Count(s.lastRequest(), "Rewind the files"), 1)

	s.rewind(first, ide.OnlyConversation, ide.OK)
	s.Holds("b.txt", "two\n")
	s.goOn().turn("fourth")
	s.Says(s.lastRequest(), "were kept", "b.txt")
	s.lacks(s.lastRequest(), "Did: first")
	s.rewind(first, ide.FilesAndConversation, ide.OK)
	s.Holds("b.txt", idetest.Gone)
}

func TestARewindThatCannotWorkChangesNothing(t *testing.T) {
	t.Parallel()
	s := newScripted(t, "a.txt", tenLines)
	first := s.turn("first", replace("a.txt", "4", "four"), write("b.txt", "new\n"))
	refused := func(texts ...string) {
		t.Helper()
		before := idetest.Tree(t, s.Path)
		s.rewind(first, ide.FilesAndConversation, ide.Error, texts...)
		equal(t, "the tree", idetest.Differ(idetest.Tree(t, s.Path), before), "")
		all, err := s.W.Conversations.List(s.Ctx)
		s.Check(err)
		equal(t, "conversations", len(all), 1)
	}
	s.rewind(agent.Event{Turn: 99}, ide.FilesAndConversation, ide.Error, "turn 99 not found", "kazma turns")
	s.Git("stash", "-qu")
	refused("another branch")
	s.Git("stash", "pop", "-q")
	s.Write("a.txt", strings.Replace(tenLines, "4", "mine", 1))
	refused("a.txt", "conflict", "Nothing was written")
	s.deciding(func(id ide.ID) {
		refused("turn 2 is still running")
		s.Accept(id)
	})
	s.turn("second", replace("a.txt", "mine", "overwritten"), run("true"))
	refused("a.txt", "edited by someone else")
}

func TestRewindPastACommitPutsHEADBackOrRefuses(t *testing.T) {
	if !idetest.KnowsWriters() {
		t.Skip("this system cannot tell the agent's commits from the user's")
	}
	t.Parallel()
	s := newScripted(t, "a.txt", "alpha\n")
	start := s.Git("rev-parse", "HEAD")
	first := s.turn("first", write("a.txt", "one\n"), tool("git_stage"), tool("git_commit", "message", "one"))
	s.turn("second", write("a.txt", "two\n"), run("git commit -qam two"))
	end := s.Git("rev-parse", "HEAD")

	rewound := s.rewind(first, ide.FilesAndConversation, ide.OK, "HEAD moved")
	equal(t, "git", s.Git("rev-parse", "HEAD")+s.Git("status", "--short"), start)
	s.Is(s.W.Checkpoints.Undo(s.Ctx, rewound.Card), ide.OK)
	equal(t, "git", s.Git("rev-parse", "HEAD")+s.Git("status", "--short"), end)

	s.Commit("mine", "b.txt", "mine\n")
	s.rewind(first, ide.FilesAndConversation, ide.Error, "HEAD has since moved")
	s.goOn().turn("third", write("a.txt", "three\n"), run("git commit -qam three"))
	s.rewind(first, ide.FilesAndConversation, ide.Error, "something else moved main")
	s.Holds("a.txt", "three\n", "b.txt", "mine\n")
}

func TestTheAgentHearsWhatBecomesOfItsChanges(t *testing.T) {
	t.Parallel()
	s := newScripted(t, "a.txt", tenLines)
	first := s.turn("first", replace("a.txt", "1\n2", "one\n2"), replace("a.txt", "10", "ten"), run("echo PLAIN=visible >.env"))
	cards := s.proposals()
	s.open(0)
	s.turn("elsewhere", replace("a.txt", "5", "five"))
	s.Is(s.W.Checkpoints.Undo(s.Ctx, 0), ide.OK)
	s.Is(s.W.Checkpoints.Undo(s.Ctx, cards[2].ID), ide.OK)
	s.Is(s.W.Checkpoints.Restore(s.Ctx, cards[1].ID, ide.HunkRef{Path: "a.txt", Number: 1}), ide.OK)

	s.open(first.Conversation)
	s.deciding(func(id ide.ID) {
		s.Is(s.W.Checkpoints.Undo(s.Ctx, cards[0].ID), ide.OK)
		s.Accept(id)
	})
	s.turn("second", run("true"))
	s.Says(s.lastRequest(), "Undo card 3", "Restore a.txt from checkpoint 2", "-ten", "Undo card 1", "-one")
	s.lacks(s.lastRequest(), "five", "-PLAIN")
}

func TestTheAgentHearsOfATakeBackOnce(t *testing.T) {
	t.Parallel()
	s := newScripted(t, "a.txt", tenLines)
	first := s.turn("first", replace("a.txt", "2\n", "two\n"), replace("a.txt", "5", "five"), replace("a.txt", "9", "nine"))
	takeBack := func(text string) {
		review, err := s.W.Reviews.Open(s.Ctx, ide.Target{Turn: first.Turn})
		s.Check(err)
		file := review.Files[0]
		at := slices.IndexFunc(file.Hunks[0].Lines, func(line patch.Line) bool { return line.Text == text })
		s.Is(s.W.Reviews.TakeBack(s.Ctx, review, file, ide.Selection{1: {at}}), ide.OK)
	}
	takeBack("two\n")
	message, err := s.W.Comments.Message(s.Ctx)
	s.Check(err)
	s.Check(s.W.Comments.Sent(s.Ctx, message, nil, "tester"))
	takeBack("five\n") // the message does not list this one
	s.deciding(func(id ide.ID) {
		_, err := s.W.Comments.Clear(s.Ctx, "tester")
		s.Check(err)
		takeBack("nine\n")
		s.Is(s.W.Comments.Reject(s.Ctx, id, "", "tester", ""), ide.Rejected)
	})
	s.turn(message.Text, run("true"))
	for _, line := range []string{"-two", "-five", "-nine"} {
		equal(t, "mentions of "+line, strings.Count(s.lastRequest(), line), 1)
	}
}

func TestThePatchOfATurnWarnsOfASecretFile(t *testing.T) {
	t.Parallel()
	s := newScripted(t, ".env", "A=1\n")
	done := s.turn("work", write("plain.txt", "x\n"), run("echo B=2 >>.env"))
	var text strings.Builder
	notes, err := s.W.Reviews.Patch(s.Ctx, ide.Target{Turn: done.Turn}, &text)
	s.Check(err)
	s.Says(text.String(), "+B=2", "plain.txt")
	s.Says(strings.Join(notes, "\n"), ".env may hold secrets")
	s.lacks(strings.Join(notes, "\n"), "plain.txt")
}

func TestATakeBackInTheWorkingTreeBelongsToTheTurnThatMadeTheLines(t *testing.T) {
	t.Parallel()
	s := newScripted(t, "a.txt", tenLines)
	s.Check(s.W.Reviews.Mark(s.Ctx, "tester"))
	s.Write("a.txt", "mine\nalso mine\n"+tenLines)
	first := s.turn("first", replace("a.txt", "5\n", "5\nkept\ndebug\nlast\n"), write("new.txt", "fresh\n"))
	second := s.turn("second", replace("a.txt", "10", "ten"))
	takeBack := func(index int, text string) {
		review, err := s.W.Reviews.Open(s.Ctx, ide.Target{})
		s.Check(err)
		file := review.Files[index]
		part := ide.Selection{}
		for i, hunk := range file.Hunks {
			if at := slices.IndexFunc(hunk.Lines, func(line patch.Line) bool { return line.Text == text }); at >= 0 {
				part[i+1] = []int{at}
			}
		}
		s.Is(s.W.Reviews.TakeBack(s.Ctx, review, file, part), ide.OK)
	}
	takeBack(0, "debug\n")
	takeBack(0, "also mine\n")
	takeBack(1, "fresh\n")
	s.Says(s.net(first), "+kept", "+last")
	s.lacks(s.net(first), "debug", "mine", "fresh")
	s.lacks(s.net(second), "debug", "mine")

	s.rewind(first, ide.FilesAndConversation, ide.OK)
	text, err := s.W.Files.Read(s.Ctx, "a.txt")
	s.Check(err)
	equal(t, "a.txt", string(text), "mine\n"+tenLines)
}

func TestTheAgentIsNotToldOfATakeBackThatWasUndone(t *testing.T) {
	t.Parallel()
	s := newScripted(t, "a.txt", tenLines)
	first := s.turn("first", replace("a.txt", "2\n", "two\n"))
	review, err := s.W.Reviews.Open(s.Ctx, ide.Target{Turn: first.Turn})
	s.Check(err)
	takenBack := s.Is(s.W.Reviews.TakeBack(s.Ctx, review, review.Files[0], nil), ide.OK)
	s.Is(s.W.Checkpoints.Undo(s.Ctx, takenBack.Checkpoint), ide.OK)
	s.turn("second")
	s.lacks(s.lastRequest(), "The user changed files")
}

func TestUndoAndTakeBackFollowARename(t *testing.T) {
	t.Parallel()
	for name, reverse := range map[string]func(s *scripted, turn ide.ID) ide.Result{
		"undo": func(s *scripted, _ ide.ID) ide.Result { return s.W.Checkpoints.Undo(s.Ctx, s.proposals()[0].ID) },
		"take back": func(s *scripted, turn ide.ID) ide.Result {
			review, err := s.W.Reviews.Open(s.Ctx, ide.Target{Turn: turn})
			s.Check(err)
			return s.W.Reviews.TakeBack(s.Ctx, review, review.Files[0], nil)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScripted(t, "a.txt", tenLines)
			first := s.turn("first", replace("a.txt", "2\n", "two\n"))
			s.Apply("file_move", "from", "a.txt", "to", "b.txt")
			s.Apply("file_move", "from", "b.txt", "to", "c.txt")
			s.Apply("file_append", "path", "c.txt", "content", "mine\n")
			s.Is(reverse(s, first.Turn), ide.OK, "c.txt")
			s.Holds("c.txt", tenLines+"mine\n")

			review, err := s.W.Reviews.Open(s.Ctx, ide.Target{Turn: first.Turn})
			s.Check(err)
			equal(t, "files left in the turn", len(review.Files), 0)
			s.turn("second")
			s.Says(s.lastRequest(), "The user changed files", "c.txt", "-two")
		})
	}
}

func TestARenameByACommandIsFollowedAndCountedAsOneFile(t *testing.T) {
	t.Parallel()
	s := newScripted(t, "a.txt", tenLines)
	first := s.turn("first", replace("a.txt", "2\n", "two\n"))
	s.open(0)
	second := s.turn("elsewhere", run("mv a.txt b.txt"))
	turn, err := s.W.Turns.Get(s.Ctx, second.Turn)
	s.Check(err)
	equal(t, "the size of the rename", [3]int{turn.Files, turn.Added, turn.Removed}, [3]int{1, 0, 0})

	rewound := s.W.Turns.Rewind(s.Ctx, first.Turn, ide.OnlyFiles)
	s.Is(rewound.Result, ide.OK)
	s.Holds("b.txt", tenLines)
	review, err := s.W.Reviews.Open(s.Ctx, ide.Target{Turn: first.Turn})
	s.Check(err)
	s.Says(review.Title, "rewound")

	s.Is(s.W.Checkpoints.Undo(s.Ctx, rewound.Card), ide.OK)
	s.Is(s.W.Checkpoints.Undo(s.Ctx, s.proposals()[0].ID), ide.OK)
	s.Holds("b.txt", tenLines)
}

func TestOneOfTwoCopiesIsNotTakenForARename(t *testing.T) {
	t.Parallel()
	s := newScripted(t, "a.txt", tenLines)
	s.turn("first", replace("a.txt", "2\n", "two\n"), run("cp a.txt b.txt && mv a.txt c.txt"))
	s.Is(s.W.Checkpoints.Undo(s.Ctx, s.proposals()[0].ID), ide.Error, "deleted or moved")
}
