package notebook

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const twoCells = `{
 "cells": [
  {
   "cell_type": "code",
   "execution_count": 3,
   "id": "a",
   "metadata": {},
   "outputs": [{"text": "1"}],
   "source": ["x = 1"]
  },
  {"cell_type": "markdown", "id": "b", "metadata": {}, "source": "caf\u00e9"}
 ],
 "nbformat": 4,
 "nbformat_minor": 5
}
`

func TestApplyChangesOneCell(t *testing.T) {
	for _, c := range []struct {
		edits      []CellEdit
		path, want string
	}{
		{[]CellEdit{{Mode: "replace", ID: "a", Source: "y <\nz"}}, "cells.0.[id,source,outputs,execution_count]", `["a",["y <\n","z"],[],null]`},
		{[]CellEdit{{Mode: "replace", ID: "cell-0", Type: "markdown"}}, "cells.0.@keys", `["cell_type","id","metadata","source"]`},
		{[]CellEdit{{Mode: "insert", Type: "markdown", Source: "top"}}, "cells.#.source", `[["top"],["x = 1"],"caf\u00e9"]`},
		{[]CellEdit{{Mode: "insert", ID: "b", Source: "end"}}, "cells.2.@keys", `["cell_type","execution_count","id","metadata","outputs","source"]`},
		{[]CellEdit{{Mode: "delete", ID: "a"}}, "cells.#.source", `["caf\u00e9"]`},
		{[]CellEdit{{Mode: "delete", ID: "b"}, {Mode: "delete", ID: "a"}, {Mode: "insert", Source: "only"}}, "cells.#.source", `[["only"]]`},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			text := []byte(strings.ReplaceAll(twoCells, "\n", newline))
			for _, edit := range c.edits {
				parsed, _ := Parse(text)
				var err error
				text, err = parsed.Apply(edit)
				if err != nil || !gjson.ValidBytes(text) || strings.Count(string(text), "\n") != strings.Count(string(text), newline) {
					t.Fatalf("%+v: %v\n%q", edit, err, text)
				}
			}
			if got := gjson.GetBytes(text, c.path+"|@ugly").Raw; got != c.want {
				t.Errorf("%+v: got %s, want %s", c.edits, got, c.want)
			}
		}
	}
}

func TestApplyRefusesWhatItCannotFind(t *testing.T) {
	parsed, _ := Parse([]byte(twoCells))
	for _, edit := range []CellEdit{{Mode: "replace"}, {Mode: "delete", ID: "cell-2"}, {Mode: "insert", ID: "c"}, {Mode: "swap", ID: "a"}} {
		if text, err := parsed.Apply(edit); err == nil {
			t.Errorf("%+v gives %s", edit, text)
		}
	}
}
