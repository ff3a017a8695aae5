//go:build unix

package agent_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

// randomCall returns an edit or a command on a few paths, which may well fail.
func randomCall(random *rand.Rand) agenttest.Call {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	file := func() string { return pick("a.txt", "dos.txt", "sp ace.txt", "d/é.txt", "d/e/f.txt", "x") }
	text := strings.Repeat(fmt.Sprint(random.IntN(100), pick("\n", "\n", "\r\n")), random.IntN(4)) + pick("", "", "end")
	return []agenttest.Call{
		write(file(), text),
		replace(file(), fmt.Sprint(1+random.IntN(9), "\n"), text),
		tool("file_append", "path", file(), "content", text),
		tool("file_delete", "path", pick(file(), "d")),
		tool("file_move", "from", file(), "to", file()),
		tool("file_move", "from", pick("d", "moved"), "to", pick("d", "moved")),
		run(fmt.Sprintf("mv '%s' '%s'", file(), file())),
		run(fmt.Sprintf("echo %d >>'%s'", random.Int(), file())),
		run(fmt.Sprintf("chmod +x '%s'; printf '\\0%d' >bin", file(), random.Int())),
		run(fmt.Sprintf("ln -sf '%s' link", file())),
		run("rm -rf x; " + pick("mkdir x; echo in >x/in", "echo file >x")),
	}[random.IntN(11)]
}

func withoutFolders(tree map[string]string) map[string]string {
	tree = maps.Clone(tree)
	maps.DeleteFunc(tree, func(_, content string) bool { return content == "(folder)" })
	return tree
}

// Rewinding a turn gives the tree from before it, its patch then gives the tree from after it, and
// undoing the rewind gives the tree as it was. KAZMA_TURN_CASES sets how many seeds run.
func TestRandomTurnsRewindAndReplay(t *testing.T) {
	cases, err := strconv.Atoi(os.Getenv("KAZMA_TURN_CASES"))
	if err != nil {
		cases = 25
	}
	for seed := range cases {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(16, uint64(seed)))
			s := newScripted(t, "a.txt", tenLines, "dos.txt", strings.ReplaceAll(tenLines, "\n", "\r\n"), "d/é.txt", tenLines)
			trees := []map[string]string{idetest.Tree(t, s.Path)}
			var turns []agent.Event
			for turn := range 3 {
				// The first call differs from all others, so that every turn changes something.
				s.next <- does("", write("turn.txt", fmt.Sprint(turn)))
				for range 1 + random.IntN(2) {
					s.next <- does("", randomCall(random), randomCall(random), randomCall(random))
				}
				turns = append(turns, s.turn("go"))
				trees = append(trees, idetest.Tree(t, s.Path))
			}
			at := random.IntN(len(turns))
			rewound := s.rewind(turns[at], ide.FilesAndConversation, ide.OK)
			equal(t, "after the rewind", idetest.Differ(idetest.Tree(t, s.Path), trees[at]), "")

			s.Is(s.W.Checkpoints.Undo(s.Ctx, rewound.Card), ide.OK)
			equal(t, "after the undo", idetest.Differ(idetest.Tree(t, s.Path), trees[len(turns)]), "")

			s.rewind(turns[at], ide.OnlyFiles, ide.OK)
			var patch bytes.Buffer
			_, err := s.W.Reviews.Patch(s.Ctx, ide.Target{Turn: turns[at].Turn}, &patch)
			s.Check(err)
			s.Write("../turn.patch", patch.String())
			s.Git("apply", "--whitespace=nowarn", "../turn.patch")
			equal(t, "after the patch", idetest.Differ(withoutFolders(idetest.Tree(t, s.Path)), withoutFolders(trees[at+1])), "")
		})
	}
}
