package shell

import (
	"path"
	"slices"
	"strings"
)

// Rules returns what "always allow" would store, one rule for each different
// part, or nil if no rule can cover the command.
//
// For a well-known command, a rule is its head, such as "go test" or
// "npm run build", followed by the names of the options that are allowed. It
// covers any operands. Any other rule is a part's words, and covers only those.
func (c Command) Rules() [][]string {
	if len(c.Dynamic) > 0 {
		return nil
	}
	var rules [][]string
	seen := map[string]bool{}
	for _, p := range c.Parts {
		if len(p.Words) == 0 || len(p.Words) == 1 && (isLauncher(p.Words[0]) || p.Words[0] == "git") {
			return nil
		}
		form := ruleFormOf(p.Words)
		rule := slices.Concat(form.head, form.options)
		if key := strings.Join(rule, "\x00"); !seen[key] {
			seen[key] = true
			rules = append(rules, rule)
		}
	}
	return rules
}

// AllowedBy reports whether every part is covered by one of the rules. Rules do
// not add up: "gofmt -r" and "gofmt -w" do not cover a part that has both options.
func (c Command) AllowedBy(rules [][]string) bool {
	if c.Rules() == nil {
		return false
	}
	for _, p := range c.Parts {
		if !slices.ContainsFunc(rules, ruleFormOf(p.Words).coveredBy) {
			return false
		}
	}
	return true
}

// A form is what a rule must say about a part.
type ruleForm struct {
	head    []string // words that must be the same
	options []string // names that the rule must list after the head
	exact   bool     // head is the whole part, and nothing in it may vary
}

func ruleFormOf(words []string) ruleForm {
	exact := ruleForm{head: words, exact: true}
	n := headLength(words)
	if n == 0 || n > len(words) {
		return exact
	}
	head, args := words[:n], words[n:]
	options := optionNames(head, args)
	if slices.ContainsFunc(args, func(w string) bool { return isRisky(words[0], w) || mayHoldOptions(head, w) }) {
		return exact
	}
	if words[0] == "jq" {
		filter := jqFilter(words)
		if filter == 0 {
			return exact
		}
		head = []string{"jq", words[filter]}
	}
	return ruleForm{head: head, options: options}
}

func (f ruleForm) coveredBy(rule []string) bool {
	if f.exact || len(rule) < len(f.head) {
		return slices.Equal(rule, f.head)
	}
	head, allowed := rule[:len(f.head)], rule[len(f.head):]
	if !slices.Equal(head, f.head) {
		return false
	}
	for _, word := range allowed {
		isExactRule := !isOption(word) || isRisky(head[0], word) || strings.Contains(word, "=")
		if isExactRule || preventsChanges(head, word) && !slices.Contains(f.options, word) {
			return false
		}
	}
	return !slices.ContainsFunc(f.options, func(option string) bool { return !slices.Contains(allowed, option) })
}

// fixedWords returns how many words, from the first, cannot vary under a part's rule.
func fixedWords(words []string) int {
	form := ruleFormOf(words)
	if !form.exact && words[0] == "jq" {
		return jqFilter(words) + 1
	}
	return len(form.head)
}

// oneOf reports whether word is one of the space-separated list.
func oneOf(word, list string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}

// headLength returns the number of words after which operands are free, or 0.
func headLength(words []string) int {
	arg := func(i int) string {
		if i < len(words) && !strings.HasPrefix(words[i], "-") {
			return words[i]
		}
		return ""
	}
	const checkers = "pytest mypy pyright flake8 pylint black isort tsc eslint prettier jest vitest mocha " +
		"gofmt goimports staticcheck shellcheck rustfmt rspec rubocop phpunit ctest"
	switch program := words[0]; {
	case oneOf(program, "ls cat head tail wc grep egrep fgrep rg find diff cmp sort cut tr nl stat du df which "+
		"basename dirname realpath readlink pwd cd echo printf true false test [ sleep seq jq mkdir touch "+checkers):
		return 1
	case oneOf(arg(1), subcommands(program)):
		return 2
	case oneOf(program, "npm pnpm yarn bun") && oneOf(arg(1), "run run-script") && arg(2) != "":
		return 3
	case program == "go" && arg(1) == "mod" && oneOf(arg(2), "tidy download verify graph why"):
		return 3
	case program == "npx" && oneOf(arg(1), checkers):
		return 2
	case oneOf(program, "uv poetry") && arg(1) == "run" && oneOf(arg(2), checkers):
		return 3
	case oneOf(program, "python python3") && len(words) > 2 && words[1] == "-m" && oneOf(words[2], "unittest "+checkers):
		return 3
	}
	return 0
}

// subcommands lists those of a program that neither run an argument, nor
// discard work, nor publish.
func subcommands(program string) string {
	switch program {
	case "git":
		return "status diff log show blame ls-files rev-parse rev-list describe shortlog grep add commit"
	case "go":
		return "test build vet fmt list doc version"
	case "cargo":
		return "test build check clippy fmt doc bench tree"
	case "npm", "pnpm", "yarn", "bun":
		return "test ls outdated"
	case "deno":
		return "test check lint fmt"
	case "dotnet", "swift", "zig":
		return "test build"
	case "ruff":
		return "check format"
	case "golangci-lint":
		return "run fmt"
	}
	return ""
}

// riskyOptions lists the options by which an otherwise open program runs a
// command or writes a file of the caller's choice. With one, a rule is exact.
func riskyOptions(program string) string {
	switch program {
	case "find":
		return "-exec -execdir -ok -okdir -delete -fprint -fprint0 -fprintf -fls"
	case "rg":
		return "--pre --hostname-bin"
	case "sort":
		return "-o --output --compress-program"
	case "printf", "test", "[":
		return "-v"
	case "git":
		return "--output --ext-diff -O --open-files-in-pager"
	case "go":
		return "-exec -toolexec -vettool -ldflags -gccgoflags -compiler -overlay -modfile -o -gcflags -asmflags"
	case "gofmt":
		return "-r"
	case "rustfmt":
		return "--emit --config"
	case "cargo":
		return "--config -Z --emit"
	case "npm", "pnpm", "yarn", "bun", "npx":
		return "--script-shell --node-options --userconfig --globalconfig --call --package --eval --preload --config"
	case "dotnet":
		return "-p --property /p"
	case "swift":
		return "-Xswiftc -Xcc -Xlinker"
	case "ctest":
		return "--build-and-test --test-command -S --script"
	case "mypy":
		return "--python-executable"
	case "pylint":
		return "--init-hook"
	case "python", "python3", "uv", "poetry":
		return "--python-executable --init-hook"
	case "mocha":
		return "--require --import --node-option -n -r"
	}
	return ""
}

func isRisky(program, word string) bool {
	name, _, _ := strings.Cut(word, "=")
	name, _, _ = strings.Cut(name, ":")
	if oneOf(program, "go gofmt") && strings.HasPrefix(name, "--") {
		name = name[1:] // Go takes one dash or two
	}
	return slices.ContainsFunc(strings.Fields(riskyOptions(program)), func(option string) bool {
		switch {
		case name == option:
			return true
		case strings.HasPrefix(option, "--"): // long options may be abbreviated
			return len(name) > 2 && strings.HasPrefix(option, name)
		case len(option) == 2 && !oneOf(program, "go gofmt"): // short ones may be bundled
			return len(name) > 1 && name[0] == '-' && name[1] != '-' && strings.Contains(name, option[1:])
		}
		return false
	})
}

const (
	shells   = "sh bash dash zsh ksh ash"
	wrappers = "env sudo doas xargs nohup nice ionice timeout time command builtin exec stdbuf setsid"
)

// isLauncher reports whether a program exists to run other commands or code.
func isLauncher(program string) bool {
	name := strings.TrimRight(path.Base(program), "0123456789.")
	return oneOf(name, shells+" "+wrappers+" fish csh pwsh powershell busybox su ssh parallel watch at "+
		"python pypy node deno bun perl ruby php lua tclsh osascript Rscript sqlite psql mysql ed ex")
}

// isFilter reports whether a program takes its input as mere text.
func isFilter(program string) bool {
	return oneOf(program, "cat head tail wc grep egrep fgrep rg sort uniq cut tr nl jq sed awk column diff cmp less more")
}

// altersShell reports whether a builtin can change how the rest of a line is understood.
func altersShell(program string) bool {
	return oneOf(program, "eval source . alias trap hash read mapfile readarray getopts unset enable shopt builtin")
}
