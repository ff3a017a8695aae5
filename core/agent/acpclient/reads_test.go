//go:build unix

package acpclient_test

import (
	"strings"
	"testing"

	"kazma/core/agent"
	"kazma/core/ide"
)

func TestAWriteInALaterTurnKeepsTheUsersEdit(t *testing.T) {
	six := strings.Replace(both, "six", "SIX", 1)
	v := start(t, open+call("fs/read_text_file", fields{"path": "poem.txt"})+finish+viaKazma("poem.txt", both)+viaKazma("poem.txt", six)+finish)
	v.ends(agent.Finished)
	v.Write("poem.txt", strings.Replace(poem, "four", "mine", 1))
	v.Is(v.Accept(v.prompt().card(), 1), ide.OK, "dropped hunk 2")
	v.Is(v.Accept(v.card()), ide.OK)
	v.ends(agent.Finished)
	v.Holds("poem.txt", strings.NewReplacer("four", "mine", "six", "SIX").Replace(first))
}
