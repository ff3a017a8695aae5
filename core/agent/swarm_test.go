package agent_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/core/ide"
	"kazma/core/workspace"
	"kazma/gitread/waittest"
)

// replacer is a model whose task is "OLD>NEW" in shared.txt, and whose answer is what came of that.
func replacer(r request) reply {
	if r.Last().Role == "tool" {
		return say(r.Last().Text)
	}
	task := r.Prompt()[strings.LastIndexByte(r.Prompt(), '\n')+1:]
	old, replacement, _ := strings.Cut(task, ">")
	return use("file_apply_patch", "path", "shared.txt", "old_string", old, "new_string", replacement)
}

func spaced(words ...string) string {
	return strings.Join(words, strings.Repeat("\n-", 10)+"\n") + "\n"
}

func states(swarm *agent.Swarm) string {
	var all []string
	for _, worker := range swarm.Workers() {
		all = append(all, worker.State)
	}
	return strings.Join(all, " ")
}

func tasks(root string, texts ...string) (all []agent.Task) {
	for _, text := range texts {
		all = append(all, agent.Task{Prompt: agent.Prompt{Text: text}, Root: root})
	}
	return all
}

func TestEightWorkersOnTwoRepositories(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		model := agenttest.Serve(t, replacer)
		f := newFixture(t, model.Env(provider), "shared.txt", spaced("a1", "a2", "a3", "a4"), "AGENTS.md", "guide a").configure("[agent]\nworkers = 8\n")
		other := f.Sub("../other").Init("shared.txt", spaced("b1", "b2", "b3", "b4"), "AGENTS.md", "guide b")
		swarm := agent.NewSwarm(f.Service, agent.Options{}, f.emit)
		_, err := swarm.Start(f.Ctx, slices.Concat(tasks("", "a1>A1", "a2>A2", "a3>A3", "a4>A4"), tasks(other.Path, "b1>B1", "b2>B2", "b3>B3", "b4>B4"))...)
		f.Check(err)
		waittest.Until(t, "every worker has a card", func() bool { return strings.Count(states(swarm), agent.Waiting) == 8 })

		var deciding sync.WaitGroup
		for _, worker := range swarm.Workers() {
			ws, err := f.Service.Workspace(workspace.WithScope(f.Ctx, worker.Root, "test"))
			f.Check(err)
			card, err := ws.Cards.Show(f.Ctx, worker.Card)
			f.Check(err)
			equal(t, "source", card.Source, worker.Name)
			deciding.Go(func() {
				if result := ws.Cards.Accept(f.Ctx, worker.Card, ide.Decision{}); result.Status != ide.OK {
					t.Errorf("%s: %s", worker.Name, result.Error)
				}
			})
		}
		deciding.Wait()
		_, err = swarm.Wait()
		f.Check(err)
		f.Holds("shared.txt", spaced("A1", "A2", "A3", "A4"), "../other/shared.txt", spaced("B1", "B2", "B3", "B4"))
		for _, r := range model.Requests() {
			if strings.Contains(r.Prompt(), ">A") {
				f.Says(r.System, "root: "+f.Path+"\n", "guide a")
			} else {
				f.Says(r.System, "root: "+other.Path+"\n", "guide b")
			}
		}
		latest, err := agent.Latest(f.Ctx, f.W)
		f.Check(err)
		equal(t, "the conversation to continue", latest, 0)
	})
}

func TestWorkersAreBoundedCancelledAndConflictCleanly(t *testing.T) {
	t.Parallel()
	model := agenttest.Serve(t, replacer)
	f := newFixture(t, model.Env("openai"), "shared.txt", "one\n").configure("[agent]\nworkers = 2\n")
	swarm := agent.NewSwarm(f.Service, agent.Options{}, f.emit)
	_, err := swarm.Start(f.Ctx, tasks("", "one>1", "one>2", "one>3", "one>4")...)
	f.Check(err)
	reach := func(want string) {
		t.Helper()
		waittest.Until(t, want, func() bool { return states(swarm) == want })
	}
	reach("waiting waiting queued queued")
	withdrawn := swarm.Workers()[1].Card
	f.Check(swarm.Cancel("3"))
	reach("waiting waiting cancelled queued")
	f.Check(swarm.Cancel("worker-2"))
	reach("waiting cancelled cancelled waiting")
	equal(t, "the cancelled worker's card", f.Show(withdrawn).Status, ide.CardWithdrawn)
	f.Says(fmt.Sprint(swarm.Cancel("9")), "no worker")

	workers := swarm.Workers()
	f.Is(f.Accept(workers[0].Card), ide.OK)
	f.Is(f.Accept(workers[3].Card), ide.Error, "shared.txt")
	f.W.Cards.Reject(f.Ctx, workers[3].Card, "", "tester", "the other came first")
	workers, err = swarm.Wait()
	f.Says(fmt.Sprint(err), "worker-2, worker-3 did not finish")
	f.Says(workers[3].Answer, "the other came first")
	f.Holds("shared.txt", "1\n")
}

func TestNoWorkerStartsIfOneCannot(t *testing.T) {
	t.Parallel()
	f := newFixture(t, agenttest.Start(t).Env("openai"))
	f.Reopen("KAZMA_WORKSPACE_ROOT=" + f.Path)
	swarm := agent.NewSwarm(f.Service, agent.Options{}, f.emit)
	if _, err := swarm.Start(f.Ctx, append(tasks("", "fine"), tasks(f.Sub("../elsewhere").Path, "outside the policy")...)...); err == nil {
		t.Fatal("a worker started outside the allowed roots")
	}
	equal(t, "workers", states(swarm), "")
}

func TestSwarmCommandRunsWithinTheTurn(t *testing.T) {
	t.Parallel()
	model := agenttest.Serve(t, func(r request) reply {
		return say("in " + strings.Split(strings.SplitAfter(r.System, "root: ")[1], "\n")[0])
	})
	f := newFixture(t, model.Env("openai"))
	other := f.Sub("../other").Path
	f.prompt(f.Ctx, agent.Prompt{Text: "/ide swarm first\n--in ../other second", Editor: agent.Editor{Path: "a.txt", Selection: "alpha"}}, agent.Finished)
	f.Says(f.text(agent.Printed), "worker-1 (finished): first\nin "+f.Path, "worker-2 (finished): second\nin "+other)
	f.Says(model.Request(0).Prompt(), "a.txt", "alpha")
}
