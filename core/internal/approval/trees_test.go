package approval

import (
	"testing"

	"kazma/core/internal/store"
	"kazma/gitread/gittest"
)

func inTree(name string, plan Plan) Plan {
	plan.Tree = name
	return plan
}

func TestOneQueueServesSeveralTrees(t *testing.T) {
	main := newFixture(t, "a.txt", "old\n")
	second := &fixture{Dir: gittest.Folder(t, "")}
	second.Write("a.txt", "old\n")
	main.addTree("copy", second.Path)
	expect := func(inMain, inSecond string) {
		t.Helper()
		main.holds("a.txt", inMain)
		second.holds("a.txt", inSecond)
	}

	patch := main.card(inTree("copy", changesPlan(edit("a.txt", "old\n", "patched\n"))))
	main.expect(main.accept(patch), OK)
	expect("old\n", "patched\n")

	plan := inTree("copy", main.commandPlan("echo ran >> a.txt"))
	plan.Command.Track = true
	command := main.card(plan)
	main.expect(main.accept(command), OK, "a.txt")
	expect("old\n", "patched\nran\n")

	main.expect(main.queue.Undo(main.ctx, 0), Error, "nothing to undo")
	main.expect(main.queue.Undo(main.ctx, command), OK)
	main.expect(main.queue.Undo(main.ctx, patch), OK)
	expect("old\n", "old\n")

	crashed := inTree("copy", changesPlan(edit("a.txt", "old\n", "new\n"), edit("b.txt", "old\n", "new\n")))
	main.crashIn(main.card(crashed), store.Applying, crashed.Changes...)
	second.Write("b.txt", "new\n")
	main.addTree("copy", second.Path)
	main.Check(main.queue.Recover(main.ctx))
	expect("old\n", "new\n")
}

func TestCardsOfARemovedTreeDoNotBlockTheQueue(t *testing.T) {
	f := newFixture(t, "a.txt", "old\n")
	f.addTree("copy", gittest.Folder(t, "").Path)
	plan := inTree("copy", changesPlan(edit("a.txt", "old\n", "new\n")))
	waiting, crashed := f.card(plan), f.card(plan)
	_, err := f.queue.TrackTurn(f.ctx, "copy", Caller{Source: "agent"})
	f.Check(err)
	f.crashIn(crashed, store.Applying, plan.Changes...)

	f.Check(f.queue.Recover(f.ctx))
	pins, err := f.space.Pins(f.ctx)
	if status := f.status(crashed); status != store.Failed || len(pins) > 0 || err != nil {
		t.Errorf("the card is %s, with the pins %v: %v", status, pins, err)
	}
	f.expect(f.accept(waiting), Error, "no longer exists")
	f.holds("a.txt", "old\n")
	f.expect(f.accept(f.card(changesPlan(edit("a.txt", "old\n", "new\n")))), OK)
}
