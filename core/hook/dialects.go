package hook

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// dialect is how one agent differs from the others.
type dialect struct {
	// editTools are its tools that edit files, and commandTools those that run commands.
	editTools    map[string]editTool
	commandTools []string
	// decide adds a decision to the output of a hook, and to its part "hookSpecificOutput".
	decide func(a answer, e event, output, specific fields)
	// said returns what the model says in one record of its transcript.
	said func(record gjson.Result) string
	// asksAgain says that a hook cannot approve an edit.
	asksAgain bool
	// refusesChangedFiles says that its tools fail on a file that has changed since the model read it.
	refusesChangedFiles bool
	// nestsCalls says that its transcript may lack a call, since the model made it from a script or a command.
	nestsCalls bool
	// concurrent says that it makes several edits at once.
	concurrent bool
}

func dialectOf(agent string) dialect {
	switch agent {
	case "claude":
		return dialect{
			editTools: map[string]editTool{
				"Edit":         replaceTool{path: "file_path", old: "old_string", new: "new_string", all: "replace_all"},
				"MultiEdit":    multiEditTool{},
				"Write":        writeTool{path: "file_path"},
				"NotebookEdit": notebookTool{},
			},
			commandTools: []string{"Bash", "PowerShell"}, decide: decideAsClaude, said: saidByClaude, refusesChangedFiles: true,
		}
	case "codex":
		return dialect{
			editTools:    map[string]editTool{"apply_patch": patchTool{patch: "command"}},
			commandTools: []string{"Bash"}, decide: decideAsCodex, said: saidByCodex, nestsCalls: true,
		}
	case "gemini":
		return dialect{
			editTools: map[string]editTool{
				"replace":    replaceTool{path: "file_path", old: "old_string", new: "new_string", all: "allow_multiple"},
				"write_file": writeTool{path: "file_path"},
			},
			commandTools: []string{"run_shell_command"}, decide: decideAsGemini, said: saidByGemini, asksAgain: true,
		}
	}
	return dialect{
		editTools: map[string]editTool{
			"edit":        replaceTool{path: "filePath", old: "oldString", new: "newString", all: "replaceAll"},
			"write":       writeTool{path: "filePath"},
			"apply_patch": patchTool{patch: "patchText"},
		},
		commandTools: []string{"bash"}, decide: decideAsClaude, concurrent: true,
	}
}

// actor names the agent or subagent that makes a call.
func (e event) actor() string { return e.Session + "\n" + e.Subagent + "\n" }

// call names a tool call, the same before and after it. Gemini CLI gives no id, so its calls are named by their subject.
func (e event) call() string {
	return e.actor() + cmp.Or(e.CallID, e.argument("file_path").Str, e.argument("command").Str) + "\n"
}
