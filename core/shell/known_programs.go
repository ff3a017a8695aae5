package shell

import (
	"path"
	"slices"
	"strings"
)

// oneOf reports whether word is one of the space-separated list.
func oneOf(word, list string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}

// headLength returns the number of leading words that name a well-known command, after which a rule
// allows any operands. It returns 0 for any other command.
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

// subcommands lists the subcommands of a program for which a rule may allow any operands. None of them
// runs an argument, discards work or publishes anything.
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

// riskyOptions lists the options that make a well-known program run a command or write a file of the
// caller's choice. The rule for a part with such an option covers only that exact part.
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

// isFilter reports whether a program treats its input as data, and never as instructions.
func isFilter(program string) bool {
	return oneOf(program, "cat head tail wc grep egrep fgrep rg sort uniq cut tr nl jq sed awk column diff cmp less more")
}

// altersShell reports whether a builtin can change how the rest of a line is understood.
func altersShell(program string) bool {
	return oneOf(program, "eval source . alias trap hash read mapfile readarray getopts unset enable shopt builtin")
}
