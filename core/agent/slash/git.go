package slash

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Git turns a git command line into a call: one of the git tools for a change
// that they cover, and else git_read, which refuses whatever is not a read.
func Git(line string) (Command, error) {
	all, err := splitWords(line)
	if len(all) > 0 && all[0] == "git" {
		all = all[1:]
	}
	if err != nil {
		return Command{}, err
	}
	if len(all) == 0 {
		return Command{}, errors.New("no git command is given; name one, such as status")
	}
	verb := all[0]
	if verb == "commit" {
		return commit(all[1:])
	}
	var flags []string
	operands := []string{}
	for i, word := range all[1:] {
		if word == "--" {
			operands = append(operands, all[i+2:]...)
			break
		}
		if strings.HasPrefix(word, "-") {
			flags = append(flags, word)
		} else {
			operands = append(operands, word)
		}
	}
	// A command with an option that the tool does not support is refused, so that the option is not silently ignored.
	only := func(allowed ...string) bool {
		return !slices.ContainsFunc(flags, func(flag string) bool { return !slices.Contains(allowed, flag) })
	}
	named := func(tool string, keys ...string) (Command, error) {
		command, _ := call(tool)
		for i, operand := range operands {
			command.Args[keys[i]] = operand
		}
		return command, nil
	}
	switch n := len(operands); {
	case verb == "add" && only("-A", "--all") && n+len(flags) > 0:
		return call("git_stage", "paths", operands)
	case verb == "restore" && len(flags) > 0 && only("--staged", "-S") && n > 0:
		return call("git_stage", "paths", operands, "unstage", true)
	case verb == "clean" && only("-f", "-d", "-fd", "-df", "--force"):
		return call("git_clean", "paths", operands)
	case verb == "push" && only("-u", "--set-upstream") && n <= 2:
		return named("git_push", "remote", "branch")
	case verb == "switch" && only("-c", "--create") && (n == 1 || n == 2 && len(flags) > 0),
		verb == "checkout" && len(flags) > 0 && only("-b") && (n == 1 || n == 2):
		return named("git_branch", "name", "from")
	case verb == "branch" && len(flags) > 0 && only("-d", "--delete") && n == 1:
		return call("git_branch", "name", operands[0], "action", "delete")
	case verb == "branch" && only() && (n == 1 || n == 2):
		command, _ := named("git_branch", "name", "from")
		command.Args["action"] = "create"
		return command, nil
	case slices.Contains([]string{"add", "restore", "clean", "push", "switch", "checkout"}, verb):
		return Command{}, unsupported(verb)
	}
	return call("git_read", "args", all)
}

func commit(args []string) (Command, error) {
	var paragraphs []string
	for ; len(args) > 0; args = args[1:] {
		switch word := args[0]; {
		case (word == "-m" || word == "--message") && len(args) > 1:
			paragraphs = append(paragraphs, args[1])
			args = args[1:]
		case strings.HasPrefix(word, "--message="):
			paragraphs = append(paragraphs, strings.TrimPrefix(word, "--message="))
		case strings.HasPrefix(word, "-m") && len(word) > 2:
			paragraphs = append(paragraphs, word[2:])
		default:
			return Command{}, unsupported("commit")
		}
	}
	if len(paragraphs) == 0 {
		return Command{}, errors.New(`git commit needs a message; add -m "MESSAGE"`)
	}
	return call("git_commit", "message", strings.Join(paragraphs, "\n\n"))
}

func unsupported(verb string) error {
	return fmt.Errorf(`this form of git %s has no card. These do: add PATHS, restore --staged PATHS, commit -m "MESSAGE", switch [-c] NAME, branch [-d] NAME, push [REMOTE [BRANCH]], clean [PATHS]. Run any other as a command, with /ide run git %[1]s …`, verb)
}
