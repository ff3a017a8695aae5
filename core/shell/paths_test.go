//go:build unix

package shell

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o755))
}

func TestPaths(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, name := range []string{"work/sub/f", "home/notes", "out/a", "out/deep/b"} {
		write(t, filepath.Join(top, name), "")
	}
	must(t, os.Symlink("../out/deep", top+"/work/link"))

	// @ is the folder above the workspace, and + marks a write.
	for text, want := range map[string]string{
		"grep /api/ide . /nowhere":                      "@/work",
		"cat ../out/a @/out/new @/none/x":               "@/out/a @/out/new",
		`cat ~/notes "$HOME/x" ${PWD}/../y '~/z' $A/..`: "@/home/notes @/home/x @/y",
		"/bin/sh --version 2>/dev/null </dev/zero >&2":  "",
		"rm /bin/sh":                                     "+/bin/sh",
		"../out/a":                                       "@/out/a",
		"true >/none/x <../none/y":                       "+/none/x @/none/y",
		"cd sub && cat ../f; cd -; cat ../g":             "@/work/sub @/work/f @/work @/g",
		"(cd sub); cd sub | true; cd sub & cat ../f":     "@/work/sub @/f",
		"pushd sub; popd; cat ../f":                      "@/work/sub @/work @/f",
		"cd; cat notes":                                  "@/home @/home/notes",
		`cd "$D" && cat ../f @/out/a`:                    "@/out/a",
		"cc --config=../c -I../out -o ../bin":            "@/c @/out +@/bin",
		"cp ../out/a sub":                                "@/out/a +@/work/sub",
		"cp -t sub ../out/a":                             "+@/work/sub @/out/a",
		"timeout 5 env A=b/c rm -- ../out/a":             "@/work/5 +@/out/a",
		"sed -i s/a/b/ ../out/a; dd if=../i of=../o":     "+@/out/a @/i +@/o",
		"cat link/../a":                                  "@/out/a",
		"cat ../*/deep/b ../{x,y}":                       "@/out/deep/b @/x @/y",
		`bash -lc 'cd .. && touch z'; echo $(cat ../w)`:  "@ +@/z @/w",
		"for f in ../out/a; do :; done":                  "@/out/a",
		"cut -d / -f1 | tr / / | grep // | awk -F/ -f -": "",
		"ls /": "/",
	} {
		var got []string
		for _, o := range mustParse(t, strings.ReplaceAll(text, "@", top)).Paths(top+"/work", top+"/home") {
			got = append(got, map[bool]string{true: "+"}[o.Write]+strings.ReplaceAll(o.Path, top, "@"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, strings.Join(got, " "), want)
		}
	}
}

// programs returns an environment whose PATH has only empty programs of these names.
func programs(t *testing.T, names ...string) []string {
	dir := t.TempDir()
	for _, name := range names {
		write(t, filepath.Join(dir, name), "")
	}
	return []string{"PATH=" + dir}
}

func TestInterpreter(t *testing.T) {
	env := programs(t, "python", "node", "go", "sh")
	for _, c := range [][3]string{
		{"a b.PY", "", "python|a b.PY"},
		{"-x.go", "", "go|run|./-x.go"},
		{"x.sh", "", "sh|x.sh"},
		{"x.py", "#!/bin/sh -e\r\necho", "/bin/sh|-e|x.py"},
		{"x", "\ufeff#! /usr/bin/env -S node --trace-warnings\n", "node|--trace-warnings|x"},
		{"x", "#!/gone/python3 -u\n", "python|-u|x"},
		{"x.rb", "", "!ruby was not found"},
		{"x.rs", "#![no_std]", "!shell_exec"},
	} {
		argv, err := Interpreter(c[0], []byte(c[1]), env)
		if text, ok := strings.CutPrefix(c[2], "!"); ok {
			wantError(t, err, text)
		} else if got := strings.Join(argv, "|"); got != c[2] || err != nil {
			t.Errorf("%q: got %s, %v", c, got, err)
		}
	}
	if argv, err := Python(nil); err != nil || argv[0] != "python3" {
		t.Errorf("for a container, got %q, %v", argv, err)
	}
}

func TestPathsLeaveOutThePythonOfAVirtualEnvironment(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	must(t, os.WriteFile(elsewhere+"/python", nil, 0o755))
	must(t, os.WriteFile(elsewhere+"/data", nil, 0o644))
	for link, target := range map[string]string{"venv/bin/python": "python", "venv/bin/python-data": "data", "other/bin/python": "python"} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, link)), 0o755))
		must(t, os.Symlink(filepath.Join(elsewhere, target), filepath.Join(dir, link)))
	}
	must(t, os.WriteFile(dir+"/venv/pyvenv.cfg", nil, 0o644))
	for text, want := range map[string]int{"venv/bin/python -V": 0, "echo >venv/bin/python": 1, "cat venv/bin/python-data": 1, "other/bin/python": 1} {
		if got := (Command{Text: text}).Paths(dir, ""); len(got) != want {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}
