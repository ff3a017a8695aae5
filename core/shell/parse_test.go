package shell

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"kazma/core/internal/remedy"
)

func TestMain(m *testing.M) {
	ChildMain()
	os.Exit(m.Run())
}

const testDepth = 64

func mustParse(t *testing.T, text string) Command {
	t.Helper()
	c, err := Parse(text, testDepth)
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
		_, err := Parse(text, testDepth)
		wantError(t, err, want)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(remedy.ForModel(err), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func TestRules(t *testing.T) {
	for text, want := range map[string]string{
		"go test ./... -run X 2>&1 | tail -5": "go test -run; tail -NUM",
		"cd web && npm run build -- --watch":  "cd; npm run build --watch",
		"ls *.go >/dev/null; ls":              "ls",
		"python3 -m pytest -q":                "python3 -m pytest -q",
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
	for _, text := range []string{"go test -v", "rg x", "sort -u", "find . -name x", "git diff --stat", "npm run build", "rm -rf build", "python3 x.py"} {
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

func TestRulesCoverOnlyTheirOptions(t *testing.T) {
	for allowed, c := range map[string]struct{ passes, asks []string }{
		"gofmt -l .":          {[]string{"gofmt -l a.go", "gofmt ./*.go"}, []string{"gofmt -w a.go", "gofmt -l -r 'a -> b' a.go", "gofmt -l *.go", "gofmt -{l,w} ."}},
		"gofmt -r 'a -> b' .": {nil, []string{"gofmt -r 'c -> d' ."}},
		"git add b.txt":       {[]string{"git add -- c d"}, []string{"git add -f .env", "git add .env --force", "git add -A"}},
		"git add -n .":        {[]string{"git add -n a"}, []string{"git add ."}},
		"git commit -qmfan":   {[]string{"git commit -m x", "git commit -q -m'y z'"}, []string{"git commit --amend -m x", "git commit -am x", "git commit -n -m x"}},
		"git commit -m -a":    {nil, []string{"git commit -a -m x"}},
		"grep -rn -A3 x .":    {[]string{"grep -n y a", "grep -nrA 10 y ."}, []string{"grep -R x .", "grep -rR x ."}},
		"tail -5":             {[]string{"tail -20 log"}, []string{"tail -f log"}},
		"go test -count=1":    {[]string{"go test -count 2 ./a"}, []string{"go test -coverprofile=a.go", "go test -args -update"}},
		"black --check .":     {[]string{"black a.py --check"}, []string{"black ."}},
		"npm test":            {[]string{"npm test -- cart"}, []string{"npm test -- -u"}},
		"pytest tests":        {[]string{"pytest a.py"}, []string{"pytest @options"}},
		"jq -r .a p.json":     {[]string{"jq .a q.json", "jq .a -r"}, []string{"jq -r env p.json", "jq -n .a", "jq -f .a", "jq --arg .a x env"}},
		"sed -n 1p a":         {nil, []string{"sed -n 'w b' a"}},
		"awk '{print}' a":     {nil, []string{`awk 'BEGIN{system("id")}' a`}},
		"echo a":              {[]string{"echo '--- b ---'"}, nil},
	} {
		rules := mustParse(t, allowed).Rules()
		for _, text := range slices.Concat([]string{allowed}, c.passes, c.asks) {
			if got := mustParse(t, text).AllowedBy(rules); got == slices.Contains(c.asks, text) {
				t.Errorf("under %q, %s is allowed: %v", rules, text, got)
			}
		}
	}
	firstRelease := [][]string{{"gofmt"}, {"jq"}, {"git", "commit"}, {"find", ".", "-delete"}}
	for text, want := range map[string]bool{"gofmt a.go": true, "find . -delete": true, "gofmt -w .": false, "jq env": false, "git commit --amend": false, "find a -delete": false} {
		if got := mustParse(t, text).AllowedBy(firstRelease); got != want {
			t.Errorf("under stored rules, %s is allowed: %v", text, got)
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	for open, end := range map[string]string{"echo $(": ")", "cat <(": ")", "( ": " )", "{ ": "; }", "if a; then ": "; fi", "a ${b:-": "}"} {
		nested := func(n int) string { return strings.Repeat(open, n) + "a" + strings.Repeat(end, n) }
		mustParse(t, nested(testDepth))
		for _, n := range []int{testDepth + 1, 5000} {
			if _, err := Parse(nested(n), testDepth); !errors.Is(err, ErrTooDeep) {
				t.Errorf("%d levels of %q: %v", n, open, err)
			}
		}
	}
	mustParse(t, strings.Repeat("a $(b) && ", 500)+"if a; then b; "+strings.Repeat("elif a; then b; ", 500)+"fi")
}
