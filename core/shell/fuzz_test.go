//go:build unix

package shell

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// FuzzOperands checks the paths and the rules of any command line. It runs none.
func FuzzOperands(f *testing.F) {
	f.Add(`cd a && A=1 sh -c 'cat ~/x{1,2} "$HOME"/../y' > o 2>&1 | tee --output=f`, "a b")
	f.Add("pushd .; eval cat <<E\n$(dd of=x)\nE\nenv -i cp -t a b; popd", "it's")
	f.Add("git commit -qm x && jq -r .a p.json | tail -5; gofmt -l ./a", "-w")
	f.Add("npm run build -- --watch=1; grep -rnA3 -e x .; black --check .", "$(x)")
	top, err := filepath.EvalSymlinks(f.TempDir())
	must(f, err)
	work := filepath.Join(top, "work")
	write(f, filepath.Join(work, "a", "f"), "")

	f.Fuzz(func(t *testing.T, text, name string) {
		checkQuotedOperand(t, top, name)
		c, err := Parse(text, testDepth)
		if err != nil {
			return
		}
		checkRules(t, c)
		if strings.ContainsAny(text, "*?[") && strings.Contains(text, "/") {
			return // a pattern could list folders outside the test's own
		}
		paths := c.Paths(work, work)
		for _, operand := range paths {
			if !filepath.IsAbs(operand.Path) || filepath.Clean(operand.Path) != operand.Path || strings.Contains(operand.Path, unknown) {
				t.Fatalf("the operand %q is no clean path", operand.Path)
			}
		}
		// No command can hide a redirect that follows it, unless it is a here-document's text.
		outside := Operand{Path: filepath.Join(top, "outside"), Write: true}
		longer, err := Parse(text+"\n\n: >"+outside.Path, testDepth)
		if err == nil && len(longer.Redirects) > len(c.Redirects) && !slices.Contains(longer.Paths(work, work), outside) {
			t.Fatalf("the redirect after %q was missed", text)
		}
	})
}

// checkQuotedOperand checks that a file outside the workspace is found under any name.
func checkQuotedOperand(t *testing.T, top, name string) {
	if name == "" || name == "." || name == ".." || strings.ContainsAny(name, "/\x00\r") {
		return
	}
	quoted := "'../" + strings.ReplaceAll(name, "'", `'\''`) + "'"
	for _, start := range []string{"rm ", "env A=1 rm -f -- ", "cp a ", "echo >", "sort --output="} {
		c, err := Parse(start+quoted, testDepth)
		if err != nil {
			return // the name is not UTF-8
		}
		want := Operand{Path: filepath.Join(top, name), Write: true}
		if got := c.Paths(filepath.Join(top, "work"), top); !slices.Contains(got, want) {
			t.Fatalf("%s names %v", c.Text, got)
		}
	}
}

// checkRules checks that a command's own rules cover it, and nothing with one more option.
func checkRules(t *testing.T, c Command) {
	rules := c.Rules()
	if c.AllowedBy(rules) != (rules != nil) || c.AllowedBy(nil) {
		t.Fatalf("the rules %q disagree with AllowedBy", rules)
	}
	for _, part := range c.Parts {
		const option = "--never-allowed"
		wider := Command{Parts: []Part{{append(slices.Clone(part.Words), option)}}}
		if wider.AllowedBy(rules) && !oneOf(part.Words[0], "echo true false") && !strings.Contains(c.Text, "never") {
			t.Fatalf("the rules %q cover %q", rules, wider.Parts[0].Words)
		}
	}
}
