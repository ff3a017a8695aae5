//go:build unix

package main

import (
	"strings"
	"testing"

	"kazma/tui/screentest"
)

func TestOnlyATerminalGetsSomeOfTheHits(t *testing.T) {
	t.Parallel()
	app := screentest.Start(t, screentest.Files{"a.txt": strings.Repeat("total\n", 300)}, screentest.Args("search", "total"))
	app.Sees("a.txt:200:total", "more than 200 hits")
	for _, args := range [][]string{{"search", "total"}, {"search", "total", "--json"}} {
		if got := strings.Count(app.Run(args...).Stdout, "a.txt"); got != 300 {
			t.Errorf("%q gives %d hits", args, got)
		}
	}
}
