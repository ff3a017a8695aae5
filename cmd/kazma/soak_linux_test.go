package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
	"kazma/tui/screentest"
)

// soak is many processes on one workspace. Each proposer has a folder with two
// files and one card at a time, which puts a token of its own into both.
type soak struct {
	*idetest.Fixture
	driver       driver
	made         atomic.Int64
	kills        atomic.Int64
	acknowledged sync.Map // token to card
	serve        atomic.Pointer[soakServer]
	mcp          atomic.Pointer[soakServer]
}

type soakServer struct {
	cmd     *exec.Cmd
	stderr  bytes.Buffer
	url     *url.URL
	session *sdk.ClientSession
}

// checkOutput fails the test if a user was told of a fault that no kill excuses.
func checkOutput(t testing.TB, printed string) {
	if regexp.MustCompile(`(?i)database (table )?is locked|SQLITE_BUSY|panic:|half applied|could not be recorded`).MatchString(printed) {
		t.Errorf("a user was told: %.2000s", printed)
	}
}

// run runs a subcommand, and one time in ten kills it at a random moment.
func (s *soak) run(random *rand.Rand, args ...string) string {
	var out bytes.Buffer
	cmd := s.driver.command("", args...)
	cmd.Stdout, cmd.Stderr = &out, &out
	if err := cmd.Start(); err != nil {
		s.T.Error(err)
		return ""
	}
	if random.IntN(10) == 0 {
		defer time.AfterFunc(time.Duration(random.IntN(120))*time.Millisecond, func() { _ = cmd.Process.Kill() }).Stop()
	}
	_ = cmd.Wait()
	if !cmd.ProcessState.Exited() {
		s.kills.Add(1)
	}
	checkOutput(s.T, out.String())
	return out.String()
}

func (s *soak) startServe() {
	server := &soakServer{cmd: s.driver.command("", "serve")}
	server.cmd.Stderr = &server.stderr
	stdout, err := server.cmd.StdoutPipe()
	s.Check(err)
	s.Check(server.cmd.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	s.Check(err)
	server.url, err = url.Parse(strings.TrimSpace(line))
	s.Check(err)
	s.serve.Store(server)
}

func (s *soak) startMCP() {
	server := &soakServer{cmd: s.driver.command("", "mcp")}
	server.cmd.Stdin, server.cmd.Stderr = nil, &server.stderr
	stdin, err := server.cmd.StdinPipe()
	s.Check(err)
	stdout, err := server.cmd.StdoutPipe()
	s.Check(err)
	s.Check(server.cmd.Start())
	server.session, err = sdk.NewClient(&sdk.Implementation{Name: "soak"}, nil).Connect(s.Ctx, &sdk.IOTransport{Reader: stdout, Writer: stdin}, nil)
	s.Check(err)
	s.mcp.Store(server)
}

// end signals a server and returns what it wrote to stderr.
func (server *soakServer) end(signal syscall.Signal) string {
	_ = server.cmd.Process.Signal(signal)
	_ = server.cmd.Wait()
	if server.session != nil {
		_ = server.session.Close()
	}
	return server.stderr.String()
}

func (s *soak) post(path, body string) string {
	address := s.serve.Load().url
	request, _ := http.NewRequest(http.MethodPost, "http://"+address.Host+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+address.Query().Get("token"))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "" // it was killed
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	checkOutput(s.T, string(answer))
	return string(answer)
}

func (s *soak) propose(ctx context.Context, proposer int, random *rand.Rand) {
	folder := fmt.Sprintf("p%d/", proposer)
	for n := 0; ctx.Err() == nil; n++ {
		token := fmt.Sprintf("token-%d-%d.", proposer, n)
		edit := `{"path": "` + folder + `%s", "old_string": "top\n", "new_string": "top\n` + token + `\n"}`
		tool, args := "file_apply_patch_set", `{"patches": [`+fmt.Sprintf(edit, "a")+","+fmt.Sprintf(edit, "b")+"]}"
		var printed string
		switch {
		case proposer < 2:
			result, err := s.mcp.Load().session.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
			if err == nil {
				encoded, _ := json.Marshal(result)
				printed = string(encoded)
				checkOutput(s.T, printed)
			}
		case proposer < 5:
			printed = s.post("/api/ide/patch", args)
		case random.IntN(8) == 0:
			printed = s.run(random, "tool", "shell_exec", `{"command": "echo `+token+` >> `+folder+`ran"}`, "--no-wait")
		default:
			printed = s.run(random, "tool", tool, args, "--no-wait")
		}
		if card := regexp.MustCompile(`"card":"(\d+)"`).FindStringSubmatch(printed); card != nil {
			s.acknowledged.Store(token, card[1])
			s.made.Add(1)
		}
		for waiting := true; waiting && ctx.Err() == nil; {
			time.Sleep(20 * time.Millisecond)
			cards, _ := s.W.Cards.Open(s.Ctx)
			waiting = strings.Contains(fmt.Sprint(cards), folder)
		}
	}
}

func (s *soak) decide(ctx context.Context, overHTTP bool, random *rand.Rand) {
	for ctx.Err() == nil {
		cards, _ := s.W.Cards.Open(s.Ctx)
		if len(cards) == 0 {
			time.Sleep(10 * time.Millisecond)
			continue
		}
		id, verb := cards[random.IntN(len(cards))].ID.String(), []string{"accept", "accept", "reject"}[random.IntN(3)]
		if !overHTTP {
			s.run(random, "cards", verb, id)
		} else if !strings.Contains(s.post("/api/ide/cards/"+id+"/"+verb, "{}"), `"card"`) {
			time.Sleep(20 * time.Millisecond)
		}
	}
}

// footprint returns a process's own memory in MiB, and its open descriptors.
func footprint(pid int) (mib, descriptors int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	kib, _ := strconv.Atoi(string(regexp.MustCompile(`RssAnon:\s*(\d+)`).FindSubmatch(status)[1]))
	open, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	return kib >> 10, len(open)
}

func TestSoakOfCards(t *testing.T) {
	total, _ := strconv.ParseInt(cmp.Or(os.Getenv("KAZMA_SOAK_CARDS"), "120"), 10, 64)
	dir := gittest.Folder(t, "").Init()
	for proposer := range 8 {
		dir.Write(fmt.Sprintf("p%d/a", proposer), "top\n", fmt.Sprintf("p%d/b", proposer), "top\n")
	}
	dir.Commit("start")
	s := &soak{driver: newDriver(dir)}
	s.Fixture = idetest.In(dir, "KAZMA_DATA_DIR="+s.driver.data)
	var screens [2]*screentest.App
	for i := range screens {
		screens[i] = screentest.Start(t, nil, screentest.In(dir.Path), screentest.Env("KAZMA_DATA_DIR="+s.driver.data)).Press("f5")
	}
	s.startServe()
	s.startMCP()
	t.Cleanup(func() {
		_ = s.serve.Load().cmd.Process.Kill()
		_ = s.mcp.Load().cmd.Process.Kill()
	})

	ctx, stop := context.WithCancel(s.Ctx)
	var busy sync.WaitGroup
	defer busy.Wait()
	defer stop()
	for i := range 8 {
		busy.Go(func() { s.propose(ctx, i, rand.New(rand.NewPCG(1, uint64(i)))) })
	}
	for i := range 3 {
		busy.Go(func() { s.decide(ctx, i == 0, rand.New(rand.NewPCG(2, uint64(i)))) })
	}
	random := rand.New(rand.NewPCG(3, 3))
	pids := func() map[string]int {
		return map[string]int{"screen": screens[0].Pid(), "serve": s.serve.Load().cmd.Process.Pid, "mcp": s.mcp.Load().cmd.Process.Pid}
	}
	early := map[string][2]int{}
	var made, killed int64
	moved := time.Now()
	for (made < total || len(early) == 0) && !t.Failed() {
		time.Sleep(50 * time.Millisecond)
		if now := s.made.Load(); now > made {
			made, moved = now, time.Now()
		} else if time.Since(moved) > 2*time.Minute {
			t.Fatalf("stuck after %d cards", made)
		}
		checkOutput(s.T, screens[random.IntN(2)].Press("a").Screen())
		switch {
		case made < total/2 && made > killed+min(total/12, 50):
			killed = made
			switch s.kills.Add(1) % 3 {
			case 0:
				screens[1].Kill().Restart().Press("f5")
			case 1:
				checkOutput(s.T, s.serve.Load().end(syscall.SIGKILL))
				s.startServe()
			default:
				checkOutput(s.T, s.mcp.Load().end(syscall.SIGKILL))
				s.startMCP()
			}
		case made > total*6/10 && len(early) == 0:
			for name, pid := range pids() {
				mib, descriptors := footprint(pid)
				early[name] = [2]int{mib, descriptors}
			}
		}
	}
	stop()
	busy.Wait()

	for name, pid := range pids() {
		mib, descriptors := footprint(pid)
		t.Logf("%s: %d MiB and %d descriptors at 60%% of the cards, %d and %d at the end", name, early[name][0], early[name][1], mib, descriptors)
		if mib > early[name][0]+40 || descriptors > early[name][1]+30 {
			t.Errorf("%s has grown", name)
		}
	}
	// On SIGQUIT a Go program lists its goroutines, the runtime's own among them.
	for name, server := range map[string]*soakServer{"serve": s.serve.Load(), "mcp": s.mcp.Load()} {
		dump := server.end(syscall.SIGQUIT)
		checkOutput(s.T, dump)
		goroutines := strings.Count(dump, "\ngoroutine ") - strings.Count(dump, "GC worker")
		t.Logf("%s: %d goroutines", name, goroutines)
		if goroutines == 0 || goroutines > 60 {
			t.Errorf("%s has %d goroutines", name, goroutines)
		}
	}
	screens[0].Kill()
	screens[1].Kill()
	s.audit()
}

// audit checks the files against the cards and the audit trail.
func (s *soak) audit() {
	cards := s.driver.cards("--all")
	entries, err := s.W.Cards.Log(s.Ctx, 0)
	s.Check(err)
	endings, deciders := map[ide.ID]int{}, map[string]int{}
	for _, entry := range entries {
		if entry.Action == "applied" || entry.Action == "rejected" {
			endings[entry.Card]++
			deciders[entry.Actor]++
		}
	}
	tree := idetest.Tree(s.T, s.Path)
	written, statuses := map[string]int{}, map[string]int{}
	for name, text := range tree {
		if base := name[strings.LastIndex(name, "/")+1:]; base == "b" && text != tree[name[:3]+"a"] || strings.HasPrefix(base, ".") {
			s.T.Errorf("%s is torn or stray", name)
		} else if base != "b" {
			for _, token := range strings.Fields(text) {
				written[token]++
			}
		}
	}
	delete(written, "top")
	delete(written, "(folder)")
	for _, card := range cards {
		detail := s.Show(card.ID)
		token := regexp.MustCompile(`\+(token\S+)|echo (token\S+)`).FindStringSubmatch(ide.DiffText(detail.Diffs) + card.Summary)
		name := token[1] + token[2]
		if id, was := s.acknowledged.LoadAndDelete(name); was && id != card.ID.String() {
			s.T.Errorf("%s is card %s, and was said to be %s", name, card.ID, id)
		}
		times, applied := written[name], card.Status == ide.CardApplied
		if times > 1 || endings[card.ID] > 1 || (times == 1) != applied && card.Status != ide.CardInterrupted {
			s.T.Errorf("card %s is %s, with %d endings, and was written %d times", card.ID, card.Status, endings[card.ID], times)
		}
		delete(written, name)
		statuses[string(card.Status)]++
	}
	s.acknowledged.Range(func(token, id any) bool {
		s.T.Errorf("card %s with %s is lost", id, token)
		return true
	})
	if len(written) > 0 || statuses["applied"] == 0 || s.kills.Load() == 0 {
		s.T.Errorf("written with no card: %v", written)
	}
	s.T.Logf("%d cards %v, decided by %v, with %d kills", len(cards), statuses, deciders, s.kills.Load())
}
