package ide_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/patch"
	"kazma/index"
)

func TestTheProposerLearnsWhatHappened(t *testing.T) {
	b := idetest.New(t, "a.txt", lines(30), "b.txt", lines(3))
	propose := func() ide.Result {
		return b.Is(b.Call("file_apply_patch_set", "patches", []map[string]string{
			{"path": "a.txt", "old_string": "\n2\n", "new_string": "\ntwo\n"},
			{"path": "a.txt", "old_string": "\n25\n", "new_string": "\nlate\n"},
			{"path": "b.txt", "old_string": "1\n", "new_string": "one\n"},
		}), ide.Pending)
	}

	rejected := propose()
	b.Is(b.W.Cards.Reject(b.Ctx, rejected.Card, "", "tester", "too soon"), ide.Rejected)
	b.Is(b.W.Tools.Wait(b.Ctx, ide.Caller{}, rejected), ide.Rejected, "too soon")

	pending := propose()
	heard := make(chan ide.Result)
	proposer, err := b.Open(ide.Options{}).Workspace(b.Ctx)
	b.Check(err)
	go func() { heard <- proposer.Tools.Wait(b.Ctx, ide.Caller{}, pending) }()
	b.Is(b.Accept(pending.Card, 4), ide.Error, "no hunk 4", "1 to 3")
	b.Is(b.W.Cards.Accept(b.Ctx, pending.Card, ide.Decision{Hunks: []int{}}), ide.Error, "no hunk is chosen")
	b.Is(b.W.Cards.Accept(b.Ctx, pending.Card, ide.Decision{By: "tester", Hunks: []int{1, 3}, Edits: map[string][]byte{"b.txt": []byte(lines(3, 1, "uno"))}}), ide.OK)
	b.Is(<-heard, ide.OK, "Applied 2 of 3 hunks", "dropped hunk 2 (a.txt:25)", "edited b.txt", "-one\n+uno")
	b.Holds("a.txt", lines(30, 2, "two"), "b.txt", lines(3, 1, "uno"))

	entries, err := b.W.Cards.Log(b.Ctx, 0)
	b.Check(err)
	var trail []string
	for _, e := range entries {
		trail = append(trail, e.Actor+" "+e.Action)
	}
	if want := []string{"agent proposed", "tester rejected", "agent proposed", "tester accepted", "tester applied"}; !slices.Equal(trail, want) {
		t.Errorf("the log has %q, want %q", trail, want)
	}
}

func TestSilenceNeverApproves(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	pending := b.Call("file_delete", "path", "a.txt")
	ctx, cancel := context.WithCancel(b.Ctx)
	cancel()
	b.Is(b.W.Tools.Wait(ctx, ide.Caller{}, pending), ide.Pending)
	b.Check(b.Service.Close())
	b.Reopen().Holds("a.txt", "a\n")
	b.Is(b.W.Tools.Withdraw(b.Ctx, ide.Caller{Source: "agent"}, pending.Card), ide.Error, "withdrawn")
	b.Is(b.Accept(pending.Card), ide.Error, "already decided")
	b.Holds("a.txt", "a\n")
}

func TestOfRacingDecidersOneWins(t *testing.T) {
	b := idetest.New(t, "a.txt", "")
	var deciders []*ide.Workspace
	for range 6 {
		w, err := b.Open(ide.Options{}).Workspace(b.Ctx)
		b.Check(err)
		deciders = append(deciders, w)
	}
	want := ""
	for round := range 12 {
		id := b.Card("file_append", "path", "a.txt", "content", "x\n")
		if round%3 == 0 {
			b.W.Tools.Withdraw(b.Ctx, ide.Caller{Source: "agent"}, id)
			id = b.Card("shell_exec", "command", "echo x >> a.txt")
		}
		statuses := make([]string, len(deciders))
		var race sync.WaitGroup
		for i, w := range deciders {
			race.Go(func() {
				if i == 0 && round%2 == 0 {
					statuses[i] = w.Cards.Reject(b.Ctx, id, "", "tester", "").Status
				} else {
					statuses[i] = w.Cards.Accept(b.Ctx, id, ide.Decision{By: "tester"}).Status
				}
			})
		}
		race.Wait()
		winners := slices.DeleteFunc(statuses, func(s string) bool { return s == ide.Error })
		if len(winners) != 1 {
			t.Fatalf("round %d was won by %q", round, winners)
		}
		if winners[0] == ide.OK {
			want += "x\n"
		}
		b.Holds("a.txt", want)
	}
}

func TestACardMeetsAChangedFile(t *testing.T) {
	b := idetest.New(t, "a.txt", lines(30), "b.txt", "b\n")
	id := b.Card("file_apply_patch_set", "patches", []map[string]string{
		{"path": "b.txt", "old_string": "b", "new_string": "B"},
		{"path": "a.txt", "old_string": "\n20\n", "new_string": "\ncard\n"},
	})

	b.Write("a.txt", lines(30, 20, "mine"))
	forecast, err := b.W.Cards.Forecaster(b.Show(id)).Forecast(b.Ctx, ide.Decision{})
	b.Check(err)
	b.Says(strings.Join(forecast.Conflicts, ""), "a.txt", "20")
	b.Is(b.Accept(id), ide.Error, "a.txt", "20", "Nothing was written", "still pending")
	b.Holds("a.txt", lines(30, 20, "mine"), "b.txt", "b\n")

	b.Check(os.Remove(b.Abs("a.txt")))
	b.Is(b.Accept(id), ide.Error, "a.txt")
	b.Holds("a.txt", gone, "b.txt", "b\n")

	b.Write("a.txt", "new\n"+lines(30))
	b.Check(os.Chmod(b.Abs("a.txt"), 0o444))
	b.Is(b.Accept(id), ide.Error, "read-only")
	b.Holds("b.txt", "b\n")

	b.Check(os.Chmod(b.Abs("a.txt"), 0o644))
	forecast, _ = b.W.Cards.Forecaster(b.Show(id)).Forecast(b.Ctx, ide.Decision{})
	if !slices.Equal(forecast.Merged, []string{"a.txt"}) || forecast.Conflicts != nil {
		t.Errorf("forecast %+v, want a merge of a.txt", forecast)
	}
	b.Is(b.Accept(id), ide.OK, "Merged")
	b.Holds("a.txt", "new\n"+lines(30, 20, "card"), "b.txt", "B\n")
}

func TestACardNeverReplacesAFileMadeMeanwhile(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	create, remove := b.Card("file_write", "path", "new.txt", "content", "card\n"), b.Card("file_delete", "path", "a.txt")
	b.Write("new.txt", "mine\n", "a.txt", "a\nmine\n")
	b.Is(b.Accept(create), ide.Error, "new.txt")
	b.Is(b.Accept(remove), ide.Error, "a.txt")
	b.Holds("new.txt", "mine\n", "a.txt", "a\nmine\n")
}

func TestTheForecastFollowsTheChosenHunks(t *testing.T) {
	source := "package p\n\nfunc f() {\n" + strings.Repeat("\tprintln()\n", 10) + "\tg()\n}\n"
	b := idetest.New(t, "p.go", source)
	id := b.Card("file_apply_patch_set", "patches", []map[string]string{
		{"path": "p.go", "old_string": "f() {\n", "new_string": "f() {\n\tif true {\n"},
		{"path": "p.go", "old_string": "\tg()\n", "new_string": "\t}\n\tg()\n"},
	})
	if forecast, err := b.W.Cards.Forecaster(b.Show(id)).Forecast(b.Ctx, ide.Decision{}); err != nil || len(forecast.Problems) > 0 {
		t.Errorf("the whole card: %+v, %v", forecast, err)
	}
	forecast, err := b.W.Cards.Forecaster(b.Show(id)).Forecast(b.Ctx, ide.Decision{Hunks: []int{1}})
	b.Check(err)
	b.Says(strings.Join(forecast.Problems, ""), "syntax error at p.go:")
	b.Is(b.Accept(id, 1), ide.OK, "syntax error at p.go:")

	if out := b.Apply("file_apply_patch", "path", "p.go", "old_string", "g()", "new_string", "h()").Output; strings.Contains(out, "syntax") {
		t.Errorf("an error that the file already had is reported: %s", out)
	}
}

func TestSaveMergesOrRefuses(t *testing.T) {
	b := idetest.New(t, "a.txt", lines(20))
	base := []byte(lines(20))
	b.Write("a.txt", lines(20, 1, "theirs"))
	saved, _, err := b.W.Files.Save(b.Ctx, "a.txt", base, []byte(lines(20, 20, "mine")))
	if want := lines(20, 1, "theirs", 20, "mine"); err != nil || string(saved) != want {
		t.Fatalf("saved %q, %v", saved, err)
	}
	var conflict *patch.ConflictError
	if _, _, err := b.W.Files.Save(b.Ctx, "a.txt", base, []byte(lines(20, 1, "mine"))); !errors.As(err, &conflict) {
		t.Fatalf("got %v, want a conflict", err)
	}
	b.Holds("a.txt", string(saved))
	noCards(b)
	if checkpoints, _ := b.W.Checkpoints.List(b.Ctx, 0); len(checkpoints) != 1 || checkpoints[0].Kind != ide.KindSave {
		t.Errorf("checkpoints %+v, want the one save", checkpoints)
	}
}

func TestReplaceAcrossTheProjectIsOneCard(t *testing.T) {
	b := idetest.New(t, "a.txt", "get(a)\r\nkeep\nget(b)", "d/b.txt", "\xff\xfeg\x00e\x00t\x00(\x00c\x00)\x00", "c.txt", "GET(d)\n")
	result := b.Is(b.W.Search.Replace(b.Ctx, index.Query{Pattern: `get\((\w)\)$`, Regex: true}, "${1}.get"), ide.Pending)
	b.Is(b.Accept(result.Card), ide.OK)
	b.Holds("a.txt", "a.get\r\nkeep\nb.get", "d/b.txt", "\xff\xfec\x00.\x00g\x00e\x00t\x00", "c.txt", "GET(d)\n")
	b.Is(b.Accept(b.W.Search.Replace(b.Ctx, index.Query{Pattern: "get(", IgnoreCase: true}, "$1(").Card), ide.OK)
	b.Holds("c.txt", "$1(d)\n")
	b.Is(b.W.Search.Replace(b.Ctx, index.Query{Pattern: "absent"}, ""), ide.Error, "nothing matches")
}

func TestAReplacementThatOutgrowsTheFileLimitIsRefused(t *testing.T) {
	// In full, the result would be 100 GB.
	b := idetest.New(t, "a.txt", strings.Repeat("x", 100_000))
	b.Is(b.W.Search.Replace(b.Ctx, index.Query{Pattern: "x"}, strings.Repeat("y", 1_000_000)), ide.Error, "a.txt", "limits.file_bytes")
}

func TestWatchSeesOtherProcessesAndTheDisk(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	screen, err := b.Open(ide.Options{Live: true}).Workspace(b.Ctx)
	b.Check(err)
	events := screen.Watch(b.Ctx)
	id := b.Card("file_append", "path", "a.txt", "content", "b\n")
	for event := range events {
		if cards, _ := screen.Cards.Open(b.Ctx); event.Cards && len(cards) == 1 && cards[0].ID == id {
			break
		}
	}
	_, _, err = screen.Search.Files(b.Ctx, "a", 1)
	b.Check(err)
	b.Accept(id)
	for event := range events {
		if event.All || slices.Contains(event.Paths, "a.txt") {
			return
		}
	}
	t.Error("the events ended without the change")
}

func TestEditorConfigTakesTheNearestSetting(t *testing.T) {
	b := idetest.New(t,
		".editorconfig", "\ufeffroot = true\r\n[*]\r\nindent_style = Tab\r\nindent_size = 8\r\n[src/**.py]\r\nend_of_line = crlf\r\n",
		"src/.editorconfig", "[*.py]\nindent_size = 4\n")
	got, err := b.W.Files.EditorConfig(b.Ctx, "src/deep/a.py")
	if err != nil || got["indent_style"] != "tab" || got["indent_size"] != "4" || got["end_of_line"] != "crlf" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestDraftsPassToTheNextScreen(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	first := b.Service
	b.Check(b.W.Drafts.Save(b.Ctx, "a.txt", []byte("a\n"), []byte("typed\n")))
	if paths, err := b.Reopen().W.Drafts.Adopt(b.Ctx); err != nil || len(paths) > 0 {
		t.Fatalf("a running screen's drafts were taken: %v, %v", paths, err)
	}
	b.Check(first.Close())
	if paths, err := b.W.Drafts.Adopt(b.Ctx); err != nil || !slices.Equal(paths, []string{"a.txt"}) {
		t.Fatalf("drafts %v, %v", paths, err)
	}
	if base, data, err := b.W.Drafts.Load(b.Ctx, "a.txt"); err != nil || string(base) != "a\n" || string(data) != "typed\n" {
		t.Errorf("draft %q, %q, %v", base, data, err)
	}
}
