//go:build unix

package main

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"kazma/tui/screentest"
)

// BenchmarkOneShotSearch times `kazma search` from start to exit beside ripgrep, in a tree that has been searched before.
func BenchmarkOneShotSearch(b *testing.B) { benchmarkSearch(b, bigTree(b)) }

// BenchmarkSearchBesideDependencies is BenchmarkOneShotSearch with 50,000 files in an ignored node_modules.
func BenchmarkSearchBesideDependencies(b *testing.B) {
	d := bigTree(b)
	d.Write(".git/info/exclude", "node_modules/\n")
	for i := range 50_000 {
		d.Write(fmt.Sprintf("node_modules/p%d/lib/f%d.js", i/10, i), "exports.context = 1\n")
	}
	benchmarkSearch(b, d)
}

func benchmarkSearch(b *testing.B, d driver) {
	d.must("", "index")
	compare := func(name, word string, before func(), flags ...string) {
		b.Run(name, func(b *testing.B) {
			var ours, rg timings
			for range rounds(b) {
				before()
				ours.time(func() { d.must("", slices.Concat([]string{"search"}, flags, []string{word})...) })
				rg.time(d.peer("rg", "--line-number", "--fixed-strings", word, "."))
			}
			report(b, ours, rg, "rg")
		})
	}
	compareAll := func(situation string) {
		for _, word := range []string{"ListenAndServeTLS", "context"} {
			compare(situation+"/"+word, word, func() {})
			compare(situation+"/"+word+"-text", word, func() {}, "--text")
			compare(situation+"/"+word+"-symbols", word, func() {}, "--symbols")
		}
	}
	created := 0
	createFile := func() {
		created++
		d.Write(fmt.Sprintf("new%d.go", created), "package p\n")
		time.Sleep(300 * time.Millisecond)
	}
	compareAll("alone")
	compare("alone/after-a-new-file", "ListenAndServeTLS", createFile)
	compare("alone/first-text", "ListenAndServeTLS", func() { d.Check(os.RemoveAll(d.data)) }, "--text")
	d.must("", "index")
	app := screentest.Start(b, nil, screentest.In(d.Path), screentest.Env(d.Env...), screentest.Env("XDG_CONFIG_HOME="))
	app.Press("ctrl+t").Type("ListenAndServeTLS").Sees("Server.ListenAndServeTLS").Press("esc").NotSees("indexing")
	time.Sleep(2 * time.Second) // for the git pane's first refresh
	compareAll("screen")
	compare("screen/after-a-new-file", "ListenAndServeTLS", createFile)
}
