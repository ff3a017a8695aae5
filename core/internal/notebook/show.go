package notebook

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/gjson"
)

// longestOutput is how many bytes of one output are shown.
const longestOutput = 2000

// Cells returns the notebook as text: the source of each cell, and its outputs without images or HTML.
func (n Notebook) Cells() string {
	var text strings.Builder
	fmt.Fprintf(&text, "[A notebook, shown as its cells. To edit one, use its text as it is here. Cells: %d]\n", len(n.cells))
	for i, cell := range n.cells {
		fmt.Fprintf(&text, "\n[cell %d: %s]\n%s\n", i+1, cell.Get("cell_type").Str, strings.TrimSuffix(joined(cell.Get("source")), "\n"))
		for _, output := range cell.Get("outputs").Array() {
			fmt.Fprintf(&text, "[output]\n%s\n", strings.TrimSuffix(describeOutput(output), "\n"))
		}
	}
	return text.String()
}

func describeOutput(output gjson.Result) string {
	var traceback, leftOut []string
	for _, line := range output.Get("traceback").Array() {
		traceback = append(traceback, line.Str)
	}
	for kind := range output.Get("data").ForEach {
		if kind.Str != "text/plain" {
			leftOut = append(leftOut, kind.Str)
		}
	}
	text := ansi.Strip(cmp.Or(joined(output.Get("text")), joined(output.Get("data.text/plain")), strings.Join(traceback, "\n"), output.Get("evalue").Str))
	if len(text) > longestOutput {
		text = strings.ToValidUTF8(text[:longestOutput/2]+"\n[… cut …]\n"+text[len(text)-longestOutput/2:], "")
	}
	if len(leftOut) > 0 {
		text = strings.TrimPrefix(strings.TrimSuffix(text, "\n")+"\n[left out: "+strings.Join(leftOut, ", ")+"]", "\n")
	}
	return text
}
