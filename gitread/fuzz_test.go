package gitread

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// FuzzArguments checks the command line that git would be started with, in a
// workspace that is a whole repository and in one that is a folder of it.
// Arguments are separated by "|".
func FuzzArguments(f *testing.F) {
	for _, line := range []string{
		"status|-sb|--|a.txt", "log|-5|--oneline|HEAD|--not|old|--|:(top,glob)app/*", "--no-pager|diff|-U0|HEAD:./a.txt|:!a.txt",
		"blame|-L|1,2|a.txt|HEAD", "branch|--contains|-a|o*", "stash|show|-p|stash@{0}", "remote|-v|show|-n|origin", "show|:0:app/a.txt|:/app",
		"ls-files|-x|--output=f|../app/-f", "tag|-n|--sort=-refname|--|-d", "diff|up/secret|../secret", "log|--format=%h|-S|--ext-diff|-L1,2:a.txt",
	} {
		f.Add(line, true)
		f.Add(line, false)
	}
	top := resolve(f.TempDir())
	if err := os.MkdirAll(filepath.Join(top, "app"), 0o755); err != nil {
		f.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(top, "app", "a.txt"), nil, 0o644); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, line string, inFolder bool) {
		repo := &Repo{root: top, top: top}
		if inFolder {
			repo.root, repo.prefix = filepath.Join(top, "app"), "app/"
		}
		c, err := parse(strings.Split(line, "|"))
		if err == nil {
			_, err = repo.checkOperands(c)
		}
		var started []string
		if err == nil {
			started, err = repo.commandLine(c, &guard{})
		}
		if err != nil {
			if refusal := new(RefusedError); !errors.As(err, &refusal) {
				t.Fatalf("got %v, want a refusal", err)
			}
			return
		}
		checkOnlyReads(t, c, started)
		checkStaysInside(t, repo, c)
	})
}

// checkOnlyReads reads a command line as git does, in which every argument
// before "--" that starts with a dash is an option.
func checkOnlyReads(t *testing.T, c *command, started []string) {
	options := started
	if end := slices.Index(started, "--"); end >= 0 {
		options = started[:end]
	}
	known := strings.Fields(c.options + " --no-ext-diff --no-textconv --max-count= --ignore-revs-file= --no-ignore-revs-file")
	for _, arg := range options {
		if len(arg) < 2 || arg[0] != '-' {
			continue
		}
		name, _, hasValue := strings.Cut(arg, "=")
		if arg[1] != '-' {
			name, hasValue = arg[:2], len(arg) > 2
		}
		form := name
		if hasValue {
			form += "="
		}
		if !slices.Contains(known, form) && !slices.Contains(known, name+"?") {
			t.Fatalf("git would get the option %q in %q", arg, started)
		}
	}
	if c.diffs && (!slices.Contains(options, "--no-ext-diff") || !slices.Contains(options, "--no-textconv")) {
		t.Fatalf("%q may run diff programs", started)
	}
	if (c.name == "branch" || c.name == "tag") && started[1] != "--list" && !slices.Contains(options, "--show-current") {
		t.Fatalf("%q is not a listing", started)
	}
}

func checkStaysInside(t *testing.T, repo *Repo, c *command) {
	if c.operands == names {
		return
	}
	selects := false
	for _, spec := range c.paths {
		magic, pattern := []string(nil), spec
		if c.name != "blame" {
			magic, pattern = splitMagic(spec)
		}
		if slices.Contains(magic, "top") || !filepath.IsLocal(pattern) {
			t.Fatalf("the path %q leaves the workspace", spec)
		}
		selects = selects || !slices.Contains(magic, "exclude")
	}
	if repo.prefix != "" && c.scoped && !selects {
		t.Fatalf("git %s with the paths %q reads the whole repository", c.name, c.paths)
	}
}
