//go:build unix && interop

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"kazma/core/ide"
	"kazma/gitread/gittest"
)

// TestServeUnderLoad has 64 clients read, search and race to decide the same
// cards, for 4 seconds or as long as $KAZMA_LOAD says, such as 30s.
func TestServeUnderLoad(t *testing.T) {
	const clients, sources = 64, 200
	length, err := time.ParseDuration(cmp.Or(os.Getenv("KAZMA_LOAD"), "4s"))
	if err != nil {
		t.Fatal(err)
	}
	source := func(i int) string {
		return fmt.Sprintf("package p\n\nfunc F%d() {}\n%s", i, strings.Repeat("// a line of comment\n", 100))
	}
	var files []string
	for i := range sources {
		files = append(files, fmt.Sprintf("p/f%d.go", i), source(i))
	}
	for i := range clients {
		files = append(files, fmt.Sprintf("log/%d.txt", i), "top\n")
	}
	s := newDriver(gittest.Folder(t, "").Init(files...)).serve()

	var requests atomic.Int64
	ask := func(route, body string, good func(answer) bool) answer {
		requests.Add(1)
		a, err := s.try(route, body)
		if err != nil || !good(a) {
			t.Errorf("%s %s: %+v, %v", route, body, a.Result, err)
		}
		return a
	}
	var mu sync.Mutex
	wins := map[ide.ID]int{}
	accept := func(id ide.ID) {
		decided := func(a answer) bool { return a.Status == ide.OK || strings.Contains(a.Error, "already decided") }
		if ask("ide/cards/"+id.String()+"/accept", "{}", decided).Status == ide.OK {
			mu.Lock()
			defer mu.Unlock()
			wins[id]++
		}
	}
	made, end := make([]int, clients), time.Now().Add(length)
	var all sync.WaitGroup
	for client := range clients {
		all.Go(func() {
			for ; time.Now().Before(end) && !t.Failed(); made[client]++ {
				n := (client + made[client]) % sources
				hit := func(a answer) bool { return strings.Contains(a.Output, fmt.Sprintf("p/f%d.go:3", n)) }
				ask(fmt.Sprintf("ide/read?path=p/f%d.go", n), "", func(a answer) bool { return a.Content == source(n) })
				ask(fmt.Sprintf("ide/grep?pattern=F%d%%5Cb", n), "", hit)
				ask(fmt.Sprintf("ide/codebase?q=F%d", n), "", hit)
				own := ask("ide/tools/file_append", fmt.Sprintf(`{"path":"log/%d.txt","content":"%d\n"}`, client, made[client]), func(a answer) bool { return a.Status == ide.Pending })
				if open := ask("ide/cards", "", func(a answer) bool { return a.Status == ide.OK }).Cards; len(open) > 0 {
					accept(open[n%len(open)].ID)
				}
				accept(own.Card)
			}
		})
	}
	var resident []int
	for time.Now().Before(end) {
		out, _ := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(s.cmd.Process.Pid)).Output()
		kib, err := strconv.Atoi(strings.TrimSpace(string(out)))
		if err != nil {
			t.Errorf("reading the server's memory: %v", err)
		}
		resident = append(resident, kib>>10)
		time.Sleep(length / 40)
	}
	all.Wait()

	cards := s.cards("--all")
	for _, card := range cards {
		if wins[card.ID] != 1 || card.Status != ide.CardApplied {
			t.Errorf("card %s is %s, and was won %d times", card.ID, card.Status, wins[card.ID])
		}
	}
	for client, count := range made {
		want := "top\n"
		for i := range count {
			want += fmt.Sprintln(i)
		}
		if got, _ := os.ReadFile(s.Abs(fmt.Sprintf("log/%d.txt", client))); string(got) != want || count == 0 {
			t.Errorf("client %d made %d cards, and its file holds %q", client, count, got)
		}
	}
	t.Logf("%d requests and %d cards in %s; MiB resident: %v", requests.Load(), len(cards), length, resident)
	// A short run is still warming up at its middle.
	if early, late := slices.Max(resident[:len(resident)/2+1]), slices.Max(resident); length >= 30*time.Second && late > early*5/4 {
		t.Errorf("memory grew from %d MiB in the first half to %d MiB", early, late)
	}
}
