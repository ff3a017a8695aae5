package tools

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"kazma/core/internal/approval"
)

//go:embed descriptions/*.md
var descriptions embed.FS

// Kind says what sort of thing a tool does. The values are those of ACP.
type Kind string

// The kinds of tool.
const (
	KindRead    Kind = "read"
	KindSearch  Kind = "search"
	KindEdit    Kind = "edit"
	KindDelete  Kind = "delete"
	KindMove    Kind = "move"
	KindExecute Kind = "execute"
	KindOther   Kind = "other"
)

// Tool is one entry of the registry. Front ends go by its fields, never by its name.
type Tool struct {
	Name string
	Kind Kind
	// Label is the word or two that name the tool's cards in a list.
	Label string
	// Heading, if set, heads the tool's cards in place of their summary, which would only repeat the command.
	Heading string
	// Safe tools only read, and need no card.
	Safe bool
	// OpenWorld says that the tool may reach beyond the machine.
	OpenWorld bool
	// ReturnsFile says that the tool's output is the text of a file, which an editor can show instead.
	ReturnsFile bool
	// Schema returns the JSON Schema of the tool's arguments.
	Schema func() (*jsonschema.Schema, error)

	// pathArgument names the argument that holds the file or folder which a call is about, if that is not "path".
	pathArgument string
	// waitsOnServer says that a call may wait long for another process, and holds little memory meanwhile.
	waitsOnServer bool

	read func(context.Context, *call, json.RawMessage) (string, error)
	plan func(context.Context, *call, json.RawMessage) (approval.Plan, error)
	// edit is set for a tool that only edits files. It makes a call's edits in a draft.
	edit func(*draft, json.RawMessage) error
}

// Edits reports whether the tool only edits files, so that several of its calls can share one card.
func (t Tool) Edits() bool { return t.edit != nil }

// Description tells a model when and how to use the tool.
func (t Tool) Description() string {
	text, _ := descriptions.ReadFile("descriptions/" + t.Name + ".md") // a test checks that each tool has one
	return strings.TrimSpace(string(text))
}

// Catalog returns every tool.
func Catalog() []Tool {
	return []Tool{
		safe(fileRead, Tool{Name: "file_read", Kind: KindRead, ReturnsFile: true}),
		safe(fileList, Tool{Name: "file_list", Kind: KindRead}),
		safe(fileSearch, Tool{Name: "file_search", Kind: KindSearch}),
		safe(codebaseSearch, Tool{Name: "codebase_search", Kind: KindSearch}),
		safe(gitRead, Tool{Name: "git_read", Kind: KindRead}),
		safe(language, Tool{Name: "lsp", Kind: KindRead, waitsOnServer: true}),
		safe(job, Tool{Name: "job", Kind: KindRead, waitsOnServer: true}),
		editing(fileApplyPatch, Tool{Name: "file_apply_patch", Kind: KindEdit, Label: "patch"}),
		editing(fileApplyPatchSet, Tool{Name: "file_apply_patch_set", Kind: KindEdit, Label: "patch"}),
		editing(fileWrite, Tool{Name: "file_write", Kind: KindEdit, Label: "write"}),
		editing(fileAppend, Tool{Name: "file_append", Kind: KindEdit, Label: "append"}),
		editing(fileDelete, Tool{Name: "file_delete", Kind: KindDelete, Label: "delete"}),
		editing(fileMove, Tool{Name: "file_move", Kind: KindMove, Label: "move", pathArgument: "from"}),
		danger(shellExec, Tool{Name: "shell_exec", Kind: KindExecute, Label: "shell", Heading: "Run a command", OpenWorld: true}),
		danger(pythonExec, Tool{Name: "python_exec", Kind: KindExecute, Label: "python", OpenWorld: true}),
		danger(runFile, Tool{Name: "run_file", Kind: KindExecute, Label: "run file", OpenWorld: true}),
		danger(requestPathAccess, Tool{Name: "request_path_access", Kind: KindOther, Label: "access"}),
		danger(gitStage, Tool{Name: "git_stage", Kind: KindExecute, Label: "git stage"}),
		danger(gitCommit, Tool{Name: "git_commit", Kind: KindExecute, Label: "git commit"}),
		danger(gitBranch, Tool{Name: "git_branch", Kind: KindExecute, Label: "git branch"}),
		danger(gitPush, Tool{Name: "git_push", Kind: KindExecute, Label: "git push", OpenWorld: true}),
		danger(gitClean, Tool{Name: "git_clean", Kind: KindDelete, Label: "git clean"}),
	}
}

// Lookup returns a tool of the catalog. For any other name, such as that of an undo's
// card or of an MCP server's tool, it reports false and returns an entry made from the name.
func Lookup(name string) (Tool, bool) {
	for _, tool := range Catalog() {
		if tool.Name == name {
			return tool, true
		}
	}
	return Tool{Name: name, Kind: KindOther, Label: strings.ReplaceAll(strings.TrimPrefix(name, "file_"), "_", " ")}, false
}

// Place returns the path and the line that a call is about, as its arguments give them.
func (t Tool) Place(args json.RawMessage) (path string, line int) {
	found := gjson.GetManyBytes(args, cmp.Or(t.pathArgument, "path"), "offset")
	return found[0].Str, int(found[1].Int())
}

// Title sums a call up for a person, as the tool's name and its telling arguments. It may be long.
func (t Tool) Title(args json.RawMessage) string {
	words := []string{t.Name}
	seen := map[string]bool{"": true}
	for _, value := range gjson.GetManyBytes(args, "op", "command", "code", "pattern", "query", "args", "message", "name", "path", "from", "to", "paths", "patches.#.path") {
		for _, word := range value.Array() {
			if !seen[word.Str] {
				words = append(words, word.Str)
				seen[word.Str] = true
			}
		}
	}
	return strings.Join(words, " ")
}

func safe[Args any](run func(context.Context, *call, Args) (string, error), tool Tool) Tool {
	tool.Safe = true
	tool.Schema = schemaOf[Args]
	tool.read = decoding(tool.Name, run)
	return tool
}

func danger[Args any](run func(context.Context, *call, Args) (approval.Plan, error), tool Tool) Tool {
	tool.Schema = schemaOf[Args]
	tool.plan = decoding(tool.Name, run)
	return tool
}

func editing[Args any](run func(*draft, Args) error, tool Tool) Tool {
	tool.Schema = schemaOf[Args]
	tool.edit = func(d *draft, raw json.RawMessage) error {
		var args Args
		if err := decode(raw, &args); err != nil {
			return fmt.Errorf("%s: %w", tool.Name, err)
		}
		return run(d, args)
	}
	tool.plan = func(_ context.Context, c *call, raw json.RawMessage) (approval.Plan, error) {
		d := c.draft()
		if err := tool.edit(d, raw); err != nil {
			return approval.Plan{}, err
		}
		return d.plan()
	}
	return tool
}
