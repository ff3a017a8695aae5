package shell

import (
	"slices"
	"strings"
)

// anyNumber stands in a rule for a count given as an option, as in "tail -5".
const anyNumber = "-NUM"

// optionNames returns the options among the arguments of a command, without
// their values. A value that looks like an option stays with its name, as in "-m -a".
// Options after "--" count too, because npm, cargo and others pass on what follows it.
func optionNames(head, args []string) (names []string) {
	if oneOf(head[0], "echo true false") {
		return nil // these programs treat an argument with a dash as plain text
	}
	valueLetters, bundles := shortOptions(head)
	wantsValue := false
	for _, arg := range args {
		isValue := wantsValue
		wantsValue = false
		switch {
		case !isOption(arg):
		case isValue:
			value, _, _ := strings.Cut(arg, "=")
			names = append(names, names[len(names)-1]+" "+value)
		case strings.Trim(arg[1:], "0123456789") == "":
			names = append(names, anyNumber)
		case bundles && arg[1] != '-':
			for i, letter := range arg[1:] {
				names = append(names, "-"+string(letter))
				if strings.ContainsRune(valueLetters, letter) {
					wantsValue = i == len(arg)-2 && letter != 'u' && letter != 'S' // git's -u and -S take only an attached value
					break
				}
			}
		default:
			name, _, _ := strings.Cut(arg, "=")
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' && word != "--" }

// shortOptions says whether a command takes bundles such as -rn, and which of
// its letters take a value, which may be attached. For any other command, a
// bundle is one option, which matches only as it was written.
func shortOptions(head []string) (valueLetters string, bundles bool) {
	switch strings.Join(head, " ") {
	case "ls", "cat", "wc", "df", "which", "jq", "git add":
		return "", true
	case "head", "tail":
		return "nc", true
	case "grep", "egrep", "fgrep", "git grep":
		return "ABCefm", true
	case "rg":
		return "ABCEMTdefgjmrt", true
	case "sort":
		return "kt", true
	case "cut":
		return "bcdf", true
	case "du":
		return "d", true
	case "diff":
		return "UCx", true
	case "mkdir":
		return "m", true
	case "git commit":
		return "mFCctuS", true
	case "git status":
		return "u", true
	case "git log", "git show":
		return "nSGL", true
	}
	return "", false
}

// preventsChanges reports whether an option keeps a command from changing things, as in "black
// --check". A rule that has such an option must not cover the command without it.
func preventsChanges(head []string, option string) bool {
	runs := func(programs string) bool {
		return slices.ContainsFunc(head, func(word string) bool { return oneOf(word, programs) })
	}
	switch {
	case oneOf(option, "--check --check-only --diff -diff --dry-run --noEmit --noemit --no-run --no-fix --collect-only --co "+
		"--list -list --listTests --listFilesOnly --showConfig --show-config --show-files --print-config --stdout --help --version"):
		return true
	case option == "-h":
		return !runs("ls grep egrep fgrep du df sort")
	case runs("go add"):
		return option == "-n"
	case runs("isort"):
		return oneOf(option, "-c -d --df")
	case runs("commit"):
		return oneOf(option, "--short --porcelain --long")
	}
	return runs("ctest") && oneOf(option, "-N --show-only")
}

// mayHoldOptions reports whether an operand may hold options, or says what to run.
func mayHoldOptions(head []string, word string) bool {
	switch {
	case isOption(word):
		return false
	case head[0] == "zig":
		return head[1] == "build" // a step of the build
	case head[0] == "dotnet" && strings.HasPrefix(word, "/"):
		return true
	}
	return strings.HasPrefix(word, "@") && !oneOf(head[0], "git echo grep egrep fgrep rg") // a file of arguments
}

// jqFilter returns the index of jq's filter in words. It returns 0 if an option that may take a value
// makes the index uncertain.
func jqFilter(words []string) int {
	const switches = "--raw-output --compact-output --exit-status --slurp --sort-keys --join-output --null-input --raw-input --tab"
	for _, word := range words[1:] {
		if strings.HasPrefix(word, "-") && !oneOf(word, switches) && strings.Trim(word[1:], "rcesSjnRCMa") != "" {
			return 0
		}
	}
	return max(slices.IndexFunc(words[1:], func(word string) bool { return !strings.HasPrefix(word, "-") })+1, 0)
}

// mayBecomeOption reports whether a file name pattern could expand to an option that changes what the
// program does. For example, "*.go" matches a file named "-w.go".
func mayBecomeOption(program, pattern string) bool {
	if oneOf(program, "ls cat head tail wc nl du stat echo basename dirname") {
		return false
	}
	fixed := pattern[:max(strings.IndexAny(pattern, "*?[{"), 0)]
	return fixed == "" || fixed[0] == '-' && !strings.Contains(fixed, "=")
}
