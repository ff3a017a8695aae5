package slash_test

import (
	"fmt"
	"strings"
	"testing"

	"kazma/core/agent/slash"
)

func parsed(text, input string) string {
	command, err := slash.Parse(text, input)
	switch {
	case err != nil:
		return "error: " + err.Error()
	case command.Tasks != nil:
		return fmt.Sprintf("%q", command.Tasks)
	}
	return fmt.Sprint(command.Tool, " ", command.Args)
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		" /ide  ls ":                         "file_list map[]",
		"/ide open it's here.go:12":          "file_read map[offset:12 path:it's here.go]",
		`/ide open @"a b.go"`:                "file_read map[path:a b.go]",
		`/ide delete dir\file`:               `file_delete map[path:dir\file]`,
		"/ide run echo 'a  b' >x; ls":        "shell_exec map[command:echo 'a  b' >x; ls]",
		`/ide edit a "say \"hi\"" ''`:        `file_apply_patch map[new_string: old_string:say "hi" path:a]`,
		"/ide edit a 'x\ny' z":               "file_apply_patch map[new_string:z old_string:x\ny path:a]",
		"/ide edit a\ntwo words":             "file_write map[content:two words\n path:a]",
		"/ide edit a\n@@ -1 +1 @@\n-x\n+y\n": "file_apply_patch map[patch:@@ -1 +1 @@\n-x\n+y\n path:a]",
		"/ide edit a make it faster":         "error: usage: /ide edit FILE OLD NEW",
		`/ide grep \bdon't\b src`:            `file_search map[path:src pattern:\bdon't\b]`,
		`/ide grep -i -F "a (b" *.go`:        `file_search map[glob:*.go pattern:(?i)a \(b]`,
		`/ide grep "open`:                    "error: a \" quote is not closed",
		"/ide git log --format='%h %s'":      "git_read map[args:[log --format=%h %s]]",
		"/ide git branch -a":                 "git_read map[args:[branch -a]]",
		"/ide git branch new main":           "git_branch map[action:create from:main name:new]",
		"/ide git add -- -odd":               "git_stage map[paths:[-odd]]",
		`/ide git commit -m"a b" -m c`:       "git_commit map[message:a b\n\nc]",
		"/ide git push origin main":          "git_push map[branch:main remote:origin]",
		"/ide git push --force":              "error: this form of git push has no card",
		"/ide git commit -am x":              "error: this form of git commit has no card",
		"/ide git clean -n":                  "error: this form of git clean has no card",
		"/ide git checkout a.go":             "error: this form of git checkout has no card",
		"/ide swarm a b\n\n--in 'x y' c":     `[{"a b" ""} {"c" "x y"}]`,
		"/ide swarm --in x":                  "error: usage: /ide swarm",
		"/ide run":                           "error: usage: /ide run COMMAND",
		"/ide frob":                          "error: unknown command /ide frob; the commands are ls, open",
	} {
		if got := parsed(text, ""); !slash.Is(text) || !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
	if got := parsed("/ide edit a", "piped"); got != "file_write map[content:piped path:a]" {
		t.Errorf("piped input gives %q", got)
	}
	if slash.Is("/etc/hosts is empty") {
		t.Error("/idea is taken for a command")
	}
}

func TestWordsSurviveTheShell(t *testing.T) {
	for want, args := range map[string][]string{
		`file_apply_patch map[new_string: old_string:it's "x" path:a b]`: {"edit", "a b", `it's "x"`, ""},
		`file_search map[pattern:func main]`:                             {"grep", "func main"},
		`shell_exec map[command:ls | wc]`:                                {"run", "ls | wc"},
		`shell_exec map[command:echo 'it'\''s $x']`:                      {"run", "echo", "it's $x"},
	} {
		if got := parsed(strings.Join(slash.Quote(append([]string{"/ide"}, args...)), " "), ""); got != want {
			t.Errorf("%q gives %q, want %q", args, got, want)
		}
	}
}
