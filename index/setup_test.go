package index

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"kazma/gitread/gittest"
	"kazma/gitread/waittest"
	"kazma/index/internal/disk"
)

// open makes an index of d with its database beside the folder. A live one has finished its first build.
func open(d gittest.Dir, live bool, adjust ...func(*Options)) *Index {
	d.T.Helper()
	o := Options{Root: d.Path, Database: database(d), Env: d.Env, Live: live}
	for _, change := range adjust {
		change(&o)
	}
	x, err := Open(o)
	d.Check(err)
	d.T.Cleanup(func() { x.Close() })
	x.Start()
	awaitIdle(d.T, x)
	return x
}

func database(d gittest.Dir) string { return d.Abs("../index.db") }

// eachMode runs a test in a scratch folder, for a one-shot process and for a long-lived one.
func eachMode(t *testing.T, test func(t *testing.T, d gittest.Dir, live bool)) {
	t.Parallel()
	t.Run("one-shot", func(t *testing.T) { test(t, gittest.Folder(t, ""), false) })
	t.Run("live", func(t *testing.T) { test(t, gittest.Folder(t, ""), true) })
}

func awaitIdle(t testing.TB, x *Index) {
	t.Helper()
	waittest.Until(t, "the index is built", func() bool { p := x.Progress(); return p.Done == p.Total })
}

// awaitSettled waits until the files that have been written so far can go into a snapshot.
func awaitSettled(d gittest.Dir) {
	d.T.Helper()
	d.Write("../last-written", "x")
	last := disk.StatAt(d.Abs("../last-written"))
	waittest.Until(d.T, "the files have settled", func() bool { return last.Settled(time.Now().Add(-10 * time.Millisecond)) })
}

func hits(t testing.TB, x *Index, q Query) []Hit {
	t.Helper()
	var all []Hit
	if err := x.Text(t.Context(), q, func(h Hit) bool { all = append(all, h); return true }); err != nil {
		t.Fatalf("%+v: %v", q, err)
	}
	return all
}

// filesWith lists the path of each hit.
func filesWith(t testing.TB, x *Index, q Query) (paths []string) {
	t.Helper()
	for _, h := range hits(t, x, q) {
		paths = append(paths, h.Path)
	}
	return paths
}

// symbols gives each result as "path name".
func symbols(t testing.TB, x *Index, q Query) (found []string) {
	t.Helper()
	all, err := x.Symbols(t.Context(), q)
	if err != nil {
		t.Fatalf("%+v: %v", q, err)
	}
	for _, s := range all {
		found = append(found, s.Path+" "+s.Name)
	}
	return found
}

// list is nil when empty, as results are.
func list(items ...string) []string { return items }

func goFile(function string) string { return fmt.Sprintf("package p\n\nfunc %s() {}\n", function) }

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
