package gitlog

import (
	"strings"
	"testing"

	"kazma/gitread"
)

// drawn lays out commits that are given as "id:parent,parent", in pages separated by "/".
func drawn(history string) string {
	list := listing{graph: &graph{}}
	for page := range strings.SplitSeq(history, "/") {
		var commits []gitread.Commit
		for entry := range strings.FieldsSeq(page) {
			id, parents, _ := strings.Cut(entry, ":")
			commits = append(commits, gitread.Commit{ID: id, Parents: strings.Fields(strings.ReplaceAll(parents, ",", " "))})
		}
		list.add(commits, true)
	}
	var rows []string
	for i, row := range list.rows {
		rows = append(rows, list.commits[i].ID+" "+strings.TrimRight(row, " "))
	}
	return strings.Join(rows, "\n")
}

func TestGraph(t *testing.T) {
	for name, c := range map[string]struct{ history, want string }{
		"a merge, over two pages":     {"m:b,s s:a / b:a a", "m ○─╮\ns │ ●\nb ● │\na ●─╯"},
		"three branches":              {"x:a y:a z:a a", "x ●\ny │ ●\nz │ │ ●\na ●─┴─╯"},
		"a merge across another lane": {"x:m y:a m:a,s s:a a", "x ●\ny │ ●\nm ○─│─╮\ns │ │ ●\na ●─┴─╯"},
		"a merge into an open lane":   {"x:b m:a,b b:a a", "x ●\nm ├─○\nb ● │\na ●─╯"},
		"a lane that ends and starts": {"n:m,t t:m m:a,s s:a a", "n ○─╮\nt │ ●\nm ○─┤\ns │ ●\na ●─╯"},
		"a parent listed too early":   {"m:a,s a:r s:a r", "m ○─╮\ns │ ●\na ●─╯\nr ●"},
		"the same across pages":       {"m:a,s a:r / s:a r", "m ○─╮\na ● │\ns │ ●\nr ●"},
		"a commit in two pages":       {"c:b b:a / b:a a", "c ●\nb ●\na ●"},
	} {
		if got := drawn(c.history); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}
