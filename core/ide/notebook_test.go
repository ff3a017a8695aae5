package ide_test

import (
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/index"
)

const plots = `{
 "cells": [
  {
   "cell_type": "code",
   "outputs": [{"data": {"image/png": "iVBORw0KGgo", "text/plain": ["<Figure>"]}}, {"traceback": ["\u001b[31mValueError\u001b[0m"]}],
   "source": [
    "name = \"caf\u00e9\"\n",
    "plot(\"a\")"
   ]
  },
  {"cell_type": "markdown", "source": "Now plot it."},
  {"cell_type": "code", "outputs": [], "source": ["%time plot(1)"]}
 ],
 "metadata": {"language_info": {"name": "python"}}
}
`

func TestANotebookIsReadAndEditedAsCells(t *testing.T) {
	t.Parallel()
	f := idetest.New(t, "a.ipynb", plots, "dos.ipynb", "\ufeff"+strings.ReplaceAll(plots, "\n", "\r\n"), "broken.ipynb", "{")
	read := f.Is(f.Call("file_read", "path", "a.ipynb"), ide.OK,
		"[cell 1: code]\nname = \"café\"\nplot(\"a\")\n[output]\n<Figure>\n[left out: image/png]\n[output]\nValueError\n", "[cell 2: markdown]\nNow plot it.")
	if strings.Contains(read.Output, "iVBOR") {
		t.Errorf("the plot is in:\n%s", read.Output)
	}
	f.Is(f.Call("file_read", "path", "broken.ipynb"), ide.OK, "{")

	want := strings.Replace(plots, `"plot(\"a\")"`, `"if a < 1:\n",`+"\n    "+`"    plot(\"b\")"`, 1)
	for name, content := range map[string]string{"a.ipynb": want, "dos.ipynb": "\ufeff" + strings.ReplaceAll(want, "\n", "\r\n")} {
		applied := f.Apply("file_apply_patch", "path", name, "old_string", `plot("a")`, "new_string", "if a < 1:\n    plot(\"b\")")
		f.Holds(name, content)
		if strings.Contains(applied.Output, "syntax") {
			t.Errorf("a sound edit gives: %s", applied.Output)
		}
	}
	f.Is(f.Call("file_apply_patch", "path", "a.ipynb", "old_string", "plot", "new_string", "draw"), ide.Error, "cells 1, 2, 3")
	f.Is(f.Apply("file_apply_patch", "path", "a.ipynb", "old_string", `"outputs": [], `, "new_string", ""), ide.OK, "New syntax error at a.ipynb:13", "outputs")
	f.Is(f.Apply("file_apply_patch", "path", "dos.ipynb", "old_string", `"cells": [`, "new_string", `"cells": `), ide.OK, "New syntax error at dos.ipynb", "not valid JSON")
	if _, checked := index.SyntaxErrors("a.py", []byte("a")); checked {
		f.Is(f.Apply("file_apply_patch", "path", "a.ipynb", "old_string", `plot("b")`, "new_string", `plot("b"`), ide.OK, "New syntax error at a.ipynb")
	}
}

func TestNamesGlobsAndTextMatchAsAModelSpellsThem(t *testing.T) {
	t.Parallel()
	f := idetest.New(t, "app/[id]/page.tsx", "route\n", "app/i/page.tsx", "class\n", "cafe\u0301/Shot at 9.41\u202fAM.txt", "re\u0301sume\u0301 of 10\u00a0kg\n")
	f.Is(f.Call("file_read", "path", "café/Shot at 9.41 AM.txt"), ide.OK, "kg")
	f.Is(f.Call("file_search", "pattern", ".", "glob", "app/[id]/*.tsx"), ide.OK, "route", "class")
	f.Is(f.Call("file_search", "pattern", "kg", "glob", "café/*41 AM*"), ide.OK, "kg")
	f.Is(f.Call("file_search", "pattern", "résumé of 10 kg"), ide.OK, "no-break spaces", "AM.txt:1:")
	f.Is(f.Call("codebase_search", "query", "10 kg"), ide.OK, "AM.txt:1:")
	f.Apply("file_write", "path", "café/Shot at 9.41 AM.txt", "content", "new\n")
	f.Holds("cafe\u0301/Shot at 9.41\u202fAM.txt", "new\n")
}
