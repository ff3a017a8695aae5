package shell

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	ChildMain()
	os.Exit(m.Run())
}

func mustParse(t *testing.T, text string) Command {
	t.Helper()
	c, err := Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return c
}

func TestParseFindsEveryPart(t *testing.T) {
	for text, want := range map[string]string{
		`go test ./... && echo "a b" 'c'\ d | wc -l`: `go test ./...; echo 'a b' 'c d'; wc -l`,
		"echo $(date) `id`":                          "echo '$(date)' `id`; date; id",
		`f() { rm x; }; (cd a; f) & diff <(ls) ""`:   `rm x; cd a; f; diff '<(ls)' ''; ls`,
		"cat <<EOF\n$(whoami)\nEOF":                  "cat; whoami",
		`export A=$(pwd); r\m "\a\""`:                `export 'A=$(pwd)'; pwd; rm '\a"'`,
		"ec\\\nho ${a:-$(tty)}":                      "echo '${a:-$(tty)}'; tty",
	} {
		var parts []string
		for _, p := range mustParse(t, text).Parts {
			parts = append(parts, p.String())
		}
		if got := strings.Join(parts, "; "); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestParseRedirects(t *testing.T) {
	c := mustParse(t, `a <in >"o 1" 2>&1 2>>log >&both <<<text`)
	want := []Redirect{
		{"<", "in", true, false}, {">", "o 1", true, true}, {"2>&", "1", false, false},
		{"2>>", "log", true, true}, {">&", "both", true, true}, {"<<<", "text", false, false},
	}
	if !slices.Equal(c.Redirects, want) {
		t.Errorf("got %v", c.Redirects)
	}
	var back Command
	if data, err := json.Marshal(c); err != nil || json.Unmarshal(data, &back) != nil || !reflect.DeepEqual(back, c) {
		t.Errorf("JSON gave back %+v, %v", back, err)
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		" # only": "empty", `echo "a`: "1:6", "a\x00": "NUL", "echo a\r#; id": "carriage return", strings.Repeat("a", maxText+1): "run_file",
	} {
		_, err := Parse(text)
		wantError(t, err, want)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func TestRules(t *testing.T) {
	for text, want := range map[string]string{
		"go test ./... -run X 2>&1 | tail -5": "go test; tail",
		"cd web && npm run build -- --watch":  "cd; npm run build",
		"ls *.go >/dev/null; ls":              "ls",
		"python3 -m pytest -q":                "python3 -m pytest",
		"git show stash@{0} HEAD~1":           "git show",
		"rm -rf build":                        "rm -rf build",
		"python3 -c 'print(1)'":               "python3 -c print(1)",
		"find . -name x -exec rm {} +":        "find . -name x -exec rm {} +",
		"git -c a=b status":                   "git -c a=b status",
		"make":                                "make",
		"echo x | git apply":                  "",
		"git":                                 "",
		"sh":                                  "",
		"echo ls | sh -s":                     "",
		"ls | xargs rm":                       "",
		"go test > out":                       "",
		"go test < in":                        "",
		"A=1 go test":                         "",
		"go test $PKG":                        "",
		"go test $(cat pkgs)":                 "",
		"go te*":                              "",
		"rm *":                                "",
		"go test {-exec,x}":                   "",
		"for p in a; do ls; done":             "",
		"ls() { pwd; }; ls":                   "",
		"eval ls":                             "",
		"export PATH; ls":                     "",
	} {
		c := mustParse(t, text)
		var rules []string
		for _, rule := range c.Rules() {
			rules = append(rules, strings.Join(rule, " "))
		}
		if got := strings.Join(rules, "; "); got != want || c.AllowedBy(c.Rules()) != (want != "") {
			t.Errorf("%s: got rules %q, want %q", text, got, want)
		}
	}
}

func TestAllowedBy(t *testing.T) {
	rules := [][]string{{"git"}, {"sh", "-c"}, {"env"}, {}}
	for _, text := range []string{"go test", "rg x", "sort", "find .", "git diff", "npm run build", "rm -rf build", "python3 x.py"} {
		rules = append(rules, mustParse(t, text).Rules()...)
	}
	for _, text := range []string{"go test -v ./a", `"go" 'test' | sort -u`, "rm -rf build", "find . -name '*.go'", "git diff --stat -- a/*.go", "python3 x.py"} {
		if !mustParse(t, text).AllowedBy(rules) {
			t.Errorf("%s asks again", text)
		}
	}
	for _, text := range []string{
		"go test; rm x", "go test && go run .", "go testx", "./go test", "go test -exec x", "go test --toolexec=x", "go test >x",
		"rg --pre x y", "sort -uo x", "sort --out=x", "find . -delete", "git diff --output=x", "git status", "npm run deploy",
		"rm -rf build src", "python3 x.py y", "sh -c ls", "env ls", "rg x *",
	} {
		if mustParse(t, text).AllowedBy(rules) {
			t.Errorf("%s is allowed", text)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`cd a && A=1 sh -c 'cat ~/x{1,2} "$HOME"/../*' > o 2>&1 | tee --output=f`)
	f.Add("pushd .; eval cat <<E\n$(dd of=x)\nE\nenv -i cp -t a b; popd")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse(text)
		if err != nil {
			return
		}
		if rules := c.Rules(); c.AllowedBy(rules) != (rules != nil) || c.AllowedBy(nil) {
			t.Errorf("rules %q disagree with AllowedBy", rules)
		}
		for _, operand := range c.Paths(dir, dir) {
			if strings.Contains(operand.Path, unknown) || operand.Path == "" {
				t.Errorf("operand %q", operand.Path)
			}
		}
	})
}
