package approval

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"kazma/core/internal/store"
)

func TestEveryActionOnACardInEveryState(t *testing.T) {
	actions := map[string]func(*fixture, store.ID) Result{
		"accept":   (*fixture).accept,
		"reject":   func(f *fixture, id store.ID) Result { return f.queue.Reject(f.ctx, id, "", "tester", "no") },
		"withdraw": func(f *fixture, id store.ID) Result { return f.queue.Withdraw(f.ctx, id, "agent") },
		"undo":     func(f *fixture, id store.ID) Result { return f.queue.Undo(f.ctx, id) },
	}
	for _, c := range []struct {
		steps        string
		result, says string
		status       store.Status
		file         string
	}{
		{"accept", OK, "Applied 1 of 1 hunk", store.Applied, "new\n"},
		{"reject", Rejected, "Reason: no", store.Rejected, "old\n"},
		{"withdraw", Error, "withdrawn before it was decided", store.Withdrawn, "old\n"},
		{"undo", Error, "has no checkpoint yet", store.Pending, "old\n"},

		{"accept accept", Error, "already decided (applied, by tester)", store.Applied, "new\n"},
		{"accept reject", Error, "already decided", store.Applied, "new\n"},
		{"accept withdraw", OK, "Applied 1 of 1 hunk", store.Applied, "new\n"},
		{"accept undo", OK, "Undid card 1", store.Applied, "old\n"},
		{"accept undo undo", Error, "already undone", store.Applied, "old\n"},
		{"accept undo accept", Error, "already decided", store.Applied, "old\n"},

		{"reject accept", Error, "already decided (rejected", store.Rejected, "old\n"},
		{"reject reject", Error, "already decided", store.Rejected, "old\n"},
		{"reject withdraw", Rejected, "Reason: no", store.Rejected, "old\n"},
		{"reject undo", Error, "changed no files", store.Rejected, "old\n"},

		{"withdraw accept", Error, "already decided (withdrawn", store.Withdrawn, "old\n"},
		{"withdraw reject", Error, "already decided", store.Withdrawn, "old\n"},
		{"withdraw undo", Error, "changed no files", store.Withdrawn, "old\n"},
	} {
		t.Run(c.steps, func(t *testing.T) {
			f := newFixture(t, "a.txt", "old\n")
			id := f.card(changesPlan(edit("a.txt", "old\n", "new\n")))
			var result Result
			for step := range strings.FieldsSeq(c.steps) {
				result = actions[step](f, id)
			}
			f.expect(result, c.result, c.says)
			f.holds("a.txt", c.file)
			if status := f.status(id); status != c.status {
				t.Errorf("the card is %s, want %s", status, c.status)
			}
		})
	}
}

func TestACardThatCannotBeAppliedStaysPending(t *testing.T) {
	for _, c := range []struct {
		name, onDisk string
		decision     Decision
		says         string
	}{
		{"a conflict", "theirs\n", Decision{}, "Nothing was written"},
		{"an unknown hunk", "old\n", Decision{Hunks: []int{2}}, "there is no hunk 2"},
		{"no hunk", "old\n", Decision{Hunks: []int{}}, "no hunk is chosen"},
		{"another revision", "old\n", Decision{Revision: "7"}, "has changed since it was shown"},
		{"an edit of another file", "old\n", Decision{Edits: map[string][]byte{"b.txt": nil}}, "proposes no text for b.txt"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, "a.txt", "old\n")
			id := f.card(changesPlan(edit("a.txt", "old\n", "new\n")))
			f.Write("a.txt", c.onDisk)
			f.expect(f.queue.Accept(f.ctx, id, c.decision), Error, c.says)
			f.holds("a.txt", c.onDisk)
			f.Write("a.txt", "old\n")
			f.expect(f.accept(id), OK)
		})
	}
}

func TestACommandEndsAsItsExitStatusSays(t *testing.T) {
	for _, c := range []struct {
		line, result, says string
		status             store.Status
	}{
		{"echo hello", OK, "hello", store.Applied},
		{"echo sorry; exit 3", Error, "exit status 3", store.Failed},
	} {
		f := newFixture(t)
		id := f.card(f.commandPlan(c.line))
		f.expect(f.queue.Accept(f.ctx, id, Decision{Hunks: []int{1}}), Error, "has no hunks")
		f.expect(f.accept(id), c.result, c.says)
		f.expect(f.queue.Outcome(f.ctx, id), c.result, c.says)
		if status := f.status(id); status != c.status {
			t.Errorf("%s: the card is %s, want %s", c.line, status, c.status)
		}
		if err := f.queue.Cancel(f.ctx, id, "tester"); err == nil {
			t.Errorf("%s was cancelled after its end", c.line)
		}
	}
}

func TestOfManyDecidersOneWins(t *testing.T) {
	f := newFixture(t)
	id := f.card(f.commandPlan("echo ran >> log.txt"))
	results := make([]Result, 8)
	var deciders sync.WaitGroup
	for i := range results {
		deciders.Go(func() { results[i] = f.accept(id) })
	}
	deciders.Wait()
	late := 0
	for _, result := range results {
		if errors.Is(result.Err(), ErrDecided) {
			late++
		}
	}
	if late != len(results)-1 {
		t.Errorf("%d of %d deciders were too late: %v", late, len(results), results)
	}
	f.holds("log.txt", "ran\n")
}

func TestTheQueueHasALimitButARepeatedCallDoesNotCount(t *testing.T) {
	f := newFixture(t)
	f.config.Limits.PendingCards = 1
	f.restart()
	plan := f.commandPlan("true")
	plan.Key = "call 1"
	first := f.card(plan)
	if again := f.card(plan); again != first {
		t.Errorf("the repeated call made card %s beside %s", again, first)
	}
	f.expect(f.submit(f.commandPlan("false")), Error, "limits.pending_cards")
}
