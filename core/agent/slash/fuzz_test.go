package slash_test

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kazma/core/agent/slash"
)

// FuzzCommand checks that any message gives a call or an error, and that the
// arguments of `kazma ask /ide …` reach the tool as the shell delivered them.
func FuzzCommand(f *testing.F) {
	f.Add("edit a 'x\ny' z", "a b", `it's "x"`, "")
	f.Add(`git commit -m"a b" --message=c`, "@a", `\bdon't\b`, "x\ny")
	f.Add("git push -u origin main", "dir/a.go", "--format='%h'", `"`)
	f.Add("swarm a\n--in 'x y' b", "a", "-F", "*.go")
	f.Add(`grep -i -F "a (b" *.go`, "a", `it's\`, "b")
	f.Add("git clean -fd -- -x", "a\nb", "x", "y")
	f.Add("ls", "a", "x\u00a0", "y\v")
	f.Fuzz(func(t *testing.T, message, file, first, second string) {
		checkMessage(t, "/ide "+message)

		if file != "" && !strings.HasPrefix(file, "@") {
			checkCall(t, []string{"edit", file, first, second}, map[string]any{"path": file, "old_string": first, "new_string": second})
		}
		checkCall(t, []string{"git", "log", first, second}, map[string]any{"args": []string{"log", first, second}})
		checkCall(t, []string{"git", "add", "--", first}, map[string]any{"paths": []string{first}})
		checkCall(t, []string{"git", "commit", "-m", first}, map[string]any{"message": first})
		checkCall(t, []string{"grep", "-F", first}, map[string]any{"pattern": regexp.QuoteMeta(first)})
	})
}

func checkMessage(t *testing.T, message string) {
	command, err := slash.Parse(message, "")
	if err != nil {
		return
	}
	tools := map[string][]string{
		"help": {""}, "repo": {""}, "swarm": {""},
		"ls": {"file_list"}, "open": {"file_read"}, "grep": {"file_search"}, "delete": {"file_delete"},
		"edit": {"file_apply_patch", "file_write"}, "run": {"shell_exec"}, "runfile": {"run_file"},
		"git": {"git_read", "git_stage", "git_commit", "git_branch", "git_push", "git_clean"},
	}
	if !slices.Contains(tools[command.Name], command.Tool) {
		t.Fatalf("/ide %s calls %q", command.Name, command.Tool)
	}
	if (command.Name == "swarm") != (len(command.Tasks) > 0) {
		t.Fatalf("/ide %s has %d tasks", command.Name, len(command.Tasks))
	}
	if line, ok := command.Args["command"].(string); ok && !strings.HasSuffix(strings.TrimSpace(message), line) {
		t.Fatalf("%q runs %q", message, line)
	}
}

func checkCall(t *testing.T, args []string, want map[string]any) {
	message := strings.Join(slash.Quote(append([]string{"/ide"}, args...)), " ")
	command, err := slash.Parse(message, "")
	if err != nil || !reflect.DeepEqual(command.Args, want) {
		t.Fatalf("%q, sent as %q, gives %q, %v", args, message, command.Args, err)
	}
}
