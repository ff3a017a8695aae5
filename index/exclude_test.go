package index

import (
	"slices"
	"testing"

	"kazma/gitread/gittest"
)

func TestChangesToAnExcludedFileAreNotReported(t *testing.T) {
	d := gittest.Folder(t, "").Init("a.go", goFile("First"))
	x := open(d, true, func(o *Options) { o.Exclude = []string{d.Abs("debug.log")} })
	changes, unsubscribe := x.Subscribe()
	defer unsubscribe()
	d.Write("debug.log", "record\n")
	d.Write("b.go", goFile("Second"))
	for change := range changes {
		if slices.Contains(change.Paths, "debug.log") {
			t.Fatalf("got %+v", change)
		}
		if slices.Contains(change.Paths, "b.go") {
			return
		}
	}
	t.Fatal("the change to b.go was not reported")
}
