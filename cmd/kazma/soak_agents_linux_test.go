package main

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
	"kazma/tui/screentest"
)

// soakJob is what one user does, round after round.
type soakJob struct {
	// folder holds the only files that this user changes.
	folder    string
	workspace driver
	// begin returns the function that does and checks one round.
	begin func(*soakUser) func()
	// kinds are the processes that must each have been killed once, and have succeeded once, before the user stops.
	kinds []string
}

// soakUser does one job. Every line that it has written holds a token that is used only once, so it
// knows exactly what its folder must hold, whatever the other users do meanwhile.
type soakUser struct {
	driver
	folder string
	// w only looks at the store. Recovery is left to the program's processes.
	w      *ide.Workspace
	model  *soakModel
	random *rand.Rand
	tokens int
	tally  map[string]*soakTally
	// latest describes its last few processes, to explain a failure.
	latest []string
}

// soakScript is the command that the users run. It also writes to an ignored folder, and leaves a process behind.
const soakScript = `#!/bin/sh
echo "$2" >>"$1/ran"
echo "wrote $2"
if [ "$3" ]; then
	mkdir -p node_modules && echo "$2" >node_modules/installed
	sleep 600 >/dev/null 2>&1 &
fi
`

// soakFile has enough lines that an edit at its top never conflicts with one at its end.
const soakFile = "top\n1\n2\n3\n4\n5\n6\n7\n"

// TestSoakOfAgents has several users work at once in one data folder, while their processes are killed.
// The seed fixes their choices, but not the moments that the kills hit.
func TestSoakOfAgents(t *testing.T) {
	rounds, _ := strconv.Atoi(cmp.Or(os.Getenv("KAZMA_SOAK_ROUNDS"), "4"))
	seed, _ := strconv.ParseUint(cmp.Or(os.Getenv("KAZMA_SOAK_SEED"), "1"), 10, 64)
	t.Logf("the seed is %d", seed)
	model := newSoakModel(t)
	shared := newDriver(gittest.Folder(t, "").Init())
	shared.Env = slices.Concat(shared.Env, model.Env("anthropic"), []string{soakMarker(shared)})
	t.Cleanup(func() { endProcessesOf(shared) })
	// Kazma cannot tell a connected agent's command from other writers, so that agent has a workspace to itself.
	connected := shared
	connected.Dir = shared.Sub("../connected").Init()
	fallback := shared
	fallback.Env = append(slices.Clip(shared.Env), "KAZMA_SANDBOX_NAMESPACES=0")
	jobs := []soakJob{
		{"edits", shared, soakTurnsOfEdits, []string{"ask", "rewind", "undo"}},
		{"commands", shared, soakTurnsWithCommands, []string{"ask", "accept a command"}},
		{"comments", shared, soakComments, []string{"comments add", "comments remove", "ask --comments", "mark"}},
		{"private", shared, soakTurnsInASandbox, []string{"ask --mode sandbox", "rewind"}},
		{"program", shared, soakProgramsInASandbox, []string{"run", "accept a sandbox", "reject a sandbox", "sandboxes remove"}},
		{"fallback", fallback, soakProgramsInASandbox, []string{"run"}},
		{"hooks", connected, soakHooks, []string{"hook UserPromptSubmit", "hook PreToolUse", "hook PostToolUse", "hook Stop", "accept an edit"}},
	}
	for _, job := range jobs {
		job.workspace.Write(job.folder+"/a", soakFile, job.folder+"/b", soakFile, job.folder+"/ran", soakFile)
	}
	shared.Commit("start", "append", soakScript, ".gitignore", "node_modules\n", "node_modules/installed", "by the user\n")
	connected.Commit("start")
	connected.must("", "connect", "claude", "--yes")
	screens := []*screentest.App{shared.openScreen(), connected.openScreen().Sees("Connected: claude")}

	var users sync.WaitGroup
	tallies := make([]map[string]*soakTally, len(jobs))
	for i, job := range jobs {
		tallies[i] = map[string]*soakTally{}
		users.Go(func() {
			t.Run(job.folder, func(own *testing.T) {
				u := &soakUser{driver: job.workspace, folder: job.folder, model: model, random: rand.New(rand.NewPCG(seed, uint64(i))), tally: tallies[i]}
				u.T = own
				u.w = u.inProcess()
				u.work(job, rounds, t.Failed)
			})
		})
	}
	screenKills := killScreensDuring(users.Wait, screens, rand.New(rand.NewPCG(seed, uint64(len(jobs)))))
	if t.Failed() {
		return
	}
	t.Logf("screens were killed %d times\n%s", screenKills, describeTallies(tallies))
	shared.holds("node_modules/installed", "by the user\n")
	checkNothingIsLeft(shared, connected)
}

// work does at least some rounds, and goes on until each kind of process has been both killed and left alone.
func (u *soakUser) work(job soakJob, rounds int, anyFailed func() bool) {
	const mostExtraRounds = 300
	defer func() {
		if u.T.Failed() {
			u.T.Logf("the last processes were:\n%s", strings.Join(u.latest, "\n"))
		}
	}()
	round := job.begin(u)
	for done := 0; !anyFailed(); done++ {
		missing := slices.DeleteFunc(slices.Clone(job.kinds), func(kind string) bool { return u.tallyOf(kind).isCovered() })
		if done >= rounds && len(missing) == 0 {
			return
		}
		if done > rounds+mostExtraRounds {
			u.T.Fatalf("these were never killed, or never succeeded: %q", missing)
		}
		round()
	}
}

// killScreensDuring kills and restarts the screens in turn until wait returns, and at least once each. It leaves them killed.
func killScreensDuring(wait func(), screens []*screentest.App, random *rand.Rand) (kills int) {
	done := make(chan struct{})
	go func() {
		wait()
		close(done)
	}()
	defer wait()
	for {
		select {
		case <-done:
			for _, screen := range screens {
				screen.Kill()
			}
			return kills + len(screens)
		case <-time.After(time.Duration(random.IntN(3000)) * time.Millisecond):
			screens[kills%len(screens)].Restart()
			kills++
		}
	}
}

func describeTallies(tallies []map[string]*soakTally) string {
	runs, kills := map[string]int{}, map[string]int{}
	for _, tally := range tallies {
		for kind, count := range tally {
			for _, row := range []string{kind, "(all)"} {
				runs[row] += count.runs
				kills[row] += count.kills
			}
		}
	}
	var text strings.Builder
	for _, kind := range slices.Sorted(maps.Keys(runs)) {
		fmt.Fprintf(&text, "%-24s %6d runs %6d killed\n", kind, runs[kind], kills[kind])
	}
	return text.String()
}

func (u *soakUser) oneIn(n int) bool { return u.random.IntN(n) == 0 }

func (u *soakUser) newToken() string {
	u.tokens++
	return fmt.Sprintf("token-%s-%d.", u.folder, u.tokens)
}

// tokensIn returns the tokens of a text, sorted, and each as often as it occurs.
func tokensIn(text string) []string {
	return slices.Sorted(slices.Values(regexp.MustCompile(`token-\w+-\d+\.`).FindAllString(text, -1)))
}

// addedTokens returns the tokens that some diffs add.
func addedTokens(diffs []ide.Diff) (tokens []string) {
	for _, diff := range diffs {
		change := diff.Change()
		tokens = append(tokens, withoutTokens(tokensIn(string(change.After.Content())), tokensIn(string(change.Before.Content())))...)
	}
	return tokens
}

// withoutTokens removes one occurrence of each of some tokens.
func withoutTokens(tokens, removed []string) []string {
	tokens = slices.Clone(tokens)
	for _, token := range removed {
		if at := slices.Index(tokens, token); at >= 0 {
			tokens = slices.Delete(tokens, at, at+1)
		}
	}
	return tokens
}

// written returns the tokens in the user's folder.
func (u *soakUser) written() []string {
	var all strings.Builder
	for _, text := range idetest.Tree(u.T, u.Abs(u.folder)) {
		all.WriteString(text)
	}
	return tokensIn(all.String())
}

// expect ends the test unless got has each wanted token once, and nothing else but optional tokens, at most once each.
func (u *soakUser) expect(what string, got, want []string, optional ...string) {
	u.T.Helper()
	lost, extra := withoutTokens(want, got), withoutTokens(got, slices.Concat(want, withoutTokens(optional, want)))
	if len(lost)+len(extra) > 0 {
		u.T.Fatalf("%s: lost %q, doubled or unexpected %q", what, lost, extra)
	}
}

func (u *soakUser) show(id ide.ID) ide.Detail {
	u.T.Helper()
	card, err := u.w.Cards.Show(u.T.Context(), id)
	u.Check(err)
	return card
}

// openCards returns the open cards that match.
func (u *soakUser) openCards(matches func(ide.Card) bool) []ide.Card {
	u.T.Helper()
	cards, err := u.w.Cards.Open(u.T.Context())
	u.Check(err)
	return slices.DeleteFunc(cards, func(card ide.Card) bool { return !matches(card) })
}

// awaitCard returns a pending card that matches, or 0 if the process ends without one.
func (u *soakUser) awaitCard(proposer *soakProcess, matches func(ide.Card) bool) ide.ID {
	u.T.Helper()
	for {
		ended := proposer.endsWithin(soakPoll)
		cards := u.openCards(func(card ide.Card) bool { return card.Status == ide.CardPending && matches(card) })
		if len(cards) > 0 {
			return cards[0].ID
		}
		if ended {
			return 0
		}
	}
}
