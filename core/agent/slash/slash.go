// Package slash parses the chat's slash commands. It runs nothing: for an /ide command it returns the tool call that this stands for.
package slash

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Command is a parsed slash command.
type Command struct {
	// Name is that of one of the Usages or the Habits.
	Name string
	// Word is the argument of one of the Habits.
	Word string
	// Tool and Args are the call to make. The Habits, repo and swarm have none.
	Tool string
	Args map[string]any
	// Tasks belong to swarm.
	Tasks []Task
}

// Task is the work of one worker. In names its workspace, and is empty for the current one.
type Task struct {
	Text, In string
}

// Usage describes one command.
type Usage struct {
	Name, Args, About string
}

// Usages lists the commands that follow "/ide".
func Usages() []Usage {
	return []Usage{
		{"ls", "[FOLDER]", "List a folder"},
		{"open", "FILE[:LINE]", "Show a file"},
		{"edit", "FILE OLD NEW", "Replace text; or give the new content or a diff on the next lines"},
		{"delete", "PATH", "Delete a file or folder"},
		{"run", "COMMAND", "Run a shell command"},
		{"runfile", "FILE", "Run a script"},
		{"grep", "[-i] [-F] PATTERN [PATH|GLOB]", "Search with a regular expression"},
		{"git", "ARGS", "Read git, or add, commit, switch, branch, push or clean"},
		{"repo", "", "Show the workspace and its repository"},
		{"swarm", "[--in WORKSPACE] TASK", "Start a worker for each line"},
	}
}

// Habits lists the commands that stand alone, such as /help.
func Habits() []Usage {
	return []Usage{
		{"help", "", "List these commands"},
		{"mode", "[ask|plan|edits]", "Show or choose the mode"},
		{"model", "[NAME]", "Show or choose the model or agent"},
		{"compact", "", "Summarise the conversation to make room"},
		{"clear", "", "Start afresh"},
	}
}

// Help lists the commands for a person.
func Help() string {
	var text strings.Builder
	for _, usage := range Habits() {
		fmt.Fprintf(&text, "%-40s %s\n", "/"+usage.Name+" "+usage.Args, usage.About)
	}
	for _, usage := range Usages() {
		fmt.Fprintf(&text, "%-40s %s\n", "/ide "+usage.Name+" "+usage.Args, usage.About)
	}
	return text.String() + "Quote a word that holds spaces. Whatever changes or runs something makes a card.\n"
}

// Is reports whether a message is a slash command, known or not. One that starts with a path such as /etc/hosts is not.
func Is(text string) bool {
	first, _ := cutWord(text)
	name, slashed := strings.CutPrefix(first, "/")
	return slashed && name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz-_") == ""
}

// IsKazmas reports whether Kazma answers a slash command even while a hosted agent is chosen. Such
// an agent gets any other, since it has commands of its own, and its own way to compact.
func IsKazmas(text string) bool {
	first, _ := cutWord(text)
	return first == "/ide" || first != "/compact" && slices.ContainsFunc(Habits(), func(u Usage) bool { return "/"+u.Name == first })
}

func parseHabit(first, rest string) (Command, error) {
	habits := Habits()
	at := slices.IndexFunc(habits, func(u Usage) bool { return "/"+u.Name == first })
	if at < 0 {
		return Command{}, fmt.Errorf("unknown command %s; /help lists the commands. To send it to the agent as text, put a word before it", first)
	}
	word, extra := cutWord(rest)
	if strings.TrimSpace(extra) != "" || word != "" && habits[at].Args == "" {
		return Command{}, fmt.Errorf("usage: %s (%s)", strings.TrimSpace(first+" "+habits[at].Args), habits[at].About)
	}
	return Command{Name: habits[at].Name, Word: word}, nil
}

// TakesInput reports whether a command has a use for piped input.
func TakesInput(text string) bool {
	_, rest := cutWord(text)
	name, rest := cutWord(rest)
	return name == "swarm" || name == "edit" && isWord(rest)
}

var errUsage = errors.New("wrong arguments")

// Parse reads a message for which Is returns true. Input is text that came with it, such as piped
// input. The edit command appends it to the lines after its first.
func Parse(text, input string) (Command, error) {
	first, rest := cutWord(text)
	if first != "/ide" {
		return parseHabit(first, rest)
	}
	name, rest := cutWord(rest)
	if name == "" || name == "help" {
		return Command{Name: "help"}, nil
	}
	usages := Usages()
	at := slices.IndexFunc(usages, func(u Usage) bool { return u.Name == name })
	if at < 0 {
		var names []string
		for _, usage := range usages {
			names = append(names, usage.Name)
		}
		return Command{}, fmt.Errorf("unknown command /ide %s; the commands are %s", name, strings.Join(names, ", "))
	}
	command, err := parse(name, rest, input)
	if errors.Is(err, errUsage) {
		err = fmt.Errorf("usage: %s (%s)", strings.TrimSpace("/ide "+name+" "+usages[at].Args), usages[at].About)
	}
	command.Name = name
	return command, err
}

func call(tool string, pairs ...any) (Command, error) {
	command := Command{Tool: tool, Args: map[string]any{}}
	for i := 0; i < len(pairs); i += 2 {
		command.Args[pairs[i].(string)] = pairs[i+1]
	}
	return command, nil
}

func parse(name, rest, input string) (Command, error) {
	line := strings.TrimSpace(rest)
	switch {
	case name == "repo" && line != "" && line != "list":
		return Command{}, errors.New("/ide repo takes no arguments; to switch or clone, use `kazma workspace`")
	case name == "repo":
		return Command{}, nil
	case name == "ls" && line == "":
		return call("file_list")
	case line == "":
		return Command{}, errUsage
	}
	switch name {
	case "ls":
		return call("file_list", "path", path(line))
	case "open":
		if at := strings.LastIndexByte(line, ':'); at > 0 {
			if number, err := strconv.Atoi(line[at+1:]); err == nil && number > 0 {
				return call("file_read", "path", path(line[:at]), "offset", number)
			}
		}
		return call("file_read", "path", path(line))
	case "delete":
		return call("file_delete", "path", path(line))
	case "run":
		return call("shell_exec", "command", line)
	case "runfile":
		return call("run_file", "path", path(line))
	case "edit":
		return edit(rest, input)
	case "swarm":
		return swarm(line)
	case "grep":
		return grep(line)
	}
	return Git(line)
}

// path reads the only argument of a command, which therefore needs no quotes.
func path(line string) string {
	line = strings.TrimPrefix(line, "@") // as completion writes it
	if all, err := splitWords(line); err == nil && len(all) == 1 && strings.ContainsAny(line[:1], `"'`) {
		return all[0]
	}
	return line
}

func edit(rest, input string) (Command, error) {
	line, body, _ := strings.Cut(rest, "\n")
	if all, err := splitWords(rest); err == nil && len(all) == 3 && !isWord(line) {
		return call("file_apply_patch", "path", strings.TrimPrefix(all[0], "@"), "old_string", all[1], "new_string", all[2])
	}
	if body != "" && !strings.HasSuffix(body, "\n") {
		body += "\n"
	}
	body += input
	if strings.TrimSpace(body) == "" || strings.TrimSpace(line) == "" {
		return Command{}, errUsage
	}
	file := path(strings.TrimSpace(line))
	start := strings.TrimLeft(body, "\r\n")
	has := func(prefix string) bool { return strings.HasPrefix(start, prefix) }
	if has("diff --git ") || has("--- ") && strings.Contains(start, "\n+++ ") || has("@@ ") || has("*** Begin Patch") || has("```diff") {
		return call("file_apply_patch", "path", file, "patch", body)
	}
	return call("file_write", "path", file, "content", body)
}

// isWord reports whether a line is one word.
func isWord(line string) bool {
	all, err := splitWords(line)
	return err == nil && len(all) == 1
}

func grep(line string) (Command, error) {
	all, err := splitWords(line)
	if err != nil {
		return Command{}, err
	}
	flags := ""
	literal := false
	for ; len(all) > 1 && (all[0] == "-i" || all[0] == "-F"); all = all[1:] {
		if all[0] == "-i" {
			flags = "(?i)"
		} else {
			literal = true
		}
	}
	if literal {
		all[0] = regexp.QuoteMeta(all[0])
	}
	switch {
	case len(all) == 1:
		return call("file_search", "pattern", flags+all[0])
	case len(all) > 2:
		return Command{}, errUsage
	case strings.ContainsAny(all[1], "*?[{"):
		return call("file_search", "pattern", flags+all[0], "glob", all[1])
	}
	return call("file_search", "pattern", flags+all[0], "path", strings.TrimPrefix(all[1], "@"))
}

func swarm(text string) (command Command, err error) {
	for line := range strings.Lines(text) {
		task := Task{Text: strings.TrimSpace(line)}
		if first, rest := cutWord(line); first == "--in" {
			task.In, rest, err = nextWord(rest)
			if err != nil {
				return command, err
			}
			task.Text = strings.TrimSpace(rest)
			if task.Text == "" {
				return command, errUsage
			}
		}
		if task.Text != "" {
			command.Tasks = append(command.Tasks, task)
		}
	}
	return command, nil
}
