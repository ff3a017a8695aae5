package ide_test

import (
	"runtime"
	"strings"
	"testing"

	"kazma/core/ide/idetest"
)

// This test is not parallel, so that no other test's watcher runs meanwhile.
func TestCloseWaitsForTheWatchers(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	<-b.W.Cards.Watch(b.Ctx)
	b.Check(b.Service.Close())
	stacks := make([]byte, 1<<20)
	stacks = stacks[:runtime.Stack(stacks, true)]
	if strings.Contains(string(stacks), "store.(*Space).listen") || strings.Contains(string(stacks), "approval.(*Queue).Watch.func1") {
		t.Fatalf("the store is still watched:\n%s", stacks)
	}
}
