package tools_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/shell"
)

func TestMain(m *testing.M) {
	shell.ChildMain()
	m.Run()
}

type call struct{ tool, args, status, says string }

// callAll makes each call as an agent. None may change a file, and only a pending one may make a card.
func callAll(t *testing.T, b *idetest.Fixture, calls []call) {
	before := idetest.Tree(t, b.Path)
	for _, c := range calls {
		result := b.W.Tools.Call(b.Ctx, b.Agent, c.tool, json.RawMessage(c.args))
		said := result.Output + result.Error
		if result.Status != c.status || !strings.Contains(said, c.says) || (result.Card != 0) != (c.status == ide.Pending) {
			t.Errorf("%s %s: %s, card %s, %q; want %s and %q", c.tool, c.args, result.Status, result.Card, said, c.status, c.says)
		}
	}
	if difference := idetest.Differ(idetest.Tree(t, b.Path), before); difference != "" {
		t.Error(difference)
	}
}

func TestWhatEachToolAnswersOrProposes(t *testing.T) {
	b := idetest.New(t, "a.txt", "one\ntwo\n", "src/cart.go", "package cart\n\nfunc Total() {}\n", "run.sh", "echo hi\n", "logo.png", "\x00\x01")
	b.Write("new.txt", "new\n")
	callAll(t, b, []call{
		{"file_read", `{"path": "a.txt", "offset": 2}`, ide.OK, "two\n"},
		{"file_read", `{"path": "a.txt", "offset": 9}`, ide.Error, "which has 2 lines"},
		{"file_read", `{"path": "a.txt", "limit": -1}`, ide.Error, "cannot be negative"},
		{"file_read", `{"path": "logo.png"}`, ide.Error, "binary file"},
		{"file_list", ``, ide.OK, "src/\n"},
		{"file_search", `{"pattern": "tw."}`, ide.OK, "a.txt:2:two"},
		{"file_search", `{"pattern": "x", "path": "nowhere"}`, ide.Error, "does not exist"},
		{"codebase_search", `{"query": "Total"}`, ide.OK, "src/cart.go:3"},
		{"git_read", `{"args": ["status", "--short"]}`, ide.OK, "?? new.txt"},
		{"git_read", `{"args": ["commit", "-m", "x"]}`, ide.Error, "git_commit"},
		{"file_write", `{"path": "b/c.txt", "content": "x"}`, ide.Pending, "Create b/c.txt"},
		{"file_write", `{"path": "a.txt", "content": "one\ntwo\n"}`, ide.Error, "would change nothing"},
		{"file_write", `{"path": "src", "content": "x"}`, ide.Error, "is a folder"},
		{"file_write", `{"path": "b/", "content": "x"}`, ide.Error, "names a folder"},
		{"file_append", `{"path": "a.txt", "content": "three\n"}`, ide.Pending, "Edit a.txt"},
		{"file_apply_patch", `{"path": "a.txt", "old_string": "one", "new_string": "1"}`, ide.Pending, "Edit a.txt"},
		{"file_apply_patch", `{"path": "a.txt", "old_string": "o", "new_string": "0"}`, ide.Error, "more than once"},
		{"file_apply_patch", `{"path": "a.txt"}`, ide.Error, "or give patch"},
		{"file_delete", `{"path": "src"}`, ide.Pending, "Delete src"},
		{"file_delete", `{"path": "."}`, ide.Error, "top of the workspace"},
		{"file_move", `{"from": "a.txt", "to": "src/"}`, ide.Pending, "Move a.txt → src/a.txt"},
		{"file_move", `{"from": "a.txt", "to": "run.sh"}`, ide.Error, "already exists"},
		{"file_move", `{"from": "src", "to": "src/inner"}`, ide.Error, "into itself"},
		{"shell_exec", `{"command": "rm a.txt"}`, ide.Pending, "rm a.txt"},
		{"shell_exec", `{"command": "true", "timeout": -1}`, ide.Error, "give it in seconds"},
		{"python_exec", `{"code": " "}`, ide.Error, "the code is empty"},
		{"run_file", `{"path": "run.sh"}`, ide.Pending, "Run run.sh"},
		{"git_stage", `{}`, ide.Pending, "Stage new.txt"},
		{"git_stage", `{"unstage": true}`, ide.Error, "nothing to unstage"},
		{"git_clean", `{}`, ide.Pending, "Remove untracked new.txt"},
	})
}

func TestThePathPolicyHoldsForEveryTool(t *testing.T) {
	b := idetest.New(t, "a.txt", "one\n", ".gitignore", ".env\n")
	b.Write("../outside.txt", "far\n", ".env", "API_TOKEN=made-up-4f9a8c7e2b\n")
	b.Check(os.Symlink("../outside.txt", b.Abs("out")))
	const outside, secret, git = "is outside the workspace", "is a secret file", "inside .git"
	callAll(t, b, []call{
		{"file_read", `{"path": "../outside.txt"}`, ide.Error, outside},
		{"file_read", `{"path": "out"}`, ide.Error, outside},
		{"file_list", `{"path": ".."}`, ide.Error, outside},
		{"file_search", `{"pattern": "far", "path": ".."}`, ide.Error, outside},
		{"file_write", `{"path": "out", "content": "x"}`, ide.Error, outside},
		{"file_delete", `{"path": "../outside.txt"}`, ide.Error, outside},
		{"file_move", `{"from": "a.txt", "to": "../b.txt"}`, ide.Error, outside},
		{"shell_exec", `{"command": "cat ../outside.txt"}`, ide.Error, outside},
		{"run_file", `{"path": "../outside.txt"}`, ide.Error, outside},
		{"file_delete", `{"path": "out"}`, ide.Pending, "Delete out"},
		{"file_write", `{"path": ".git/config", "content": "x"}`, ide.Error, git},
		{"file_move", `{"from": "a.txt", "to": ".git/hooks/pre-commit"}`, ide.Error, git},
		{"file_read", `{"path": ".env"}`, ide.Error, secret},
		{"file_apply_patch", `{"path": ".env", "old_string": "API", "new_string": "X"}`, ide.Error, secret},
		{"file_move", `{"from": ".env", "to": "plain.txt"}`, ide.Error, secret},
		{"request_path_access", `{"path": ".env", "mode": "read", "reason": "r"}`, ide.Pending, "the secret file"},
		{"request_path_access", `{"path": "../outside.txt", "mode": "read", "reason": "r"}`, ide.Pending, "Allow read access"},
		{"request_path_access", `{"path": "a.txt", "mode": "read", "reason": "r"}`, ide.Error, "needs no grant"},
		{"request_path_access", `{"path": "/", "mode": "read", "reason": "r"}`, ide.Error, "cannot be granted"},
		{"request_path_access", `{"path": "..", "mode": "all", "reason": "r"}`, ide.Error, "must be read or write"},
	})
}

func TestArgumentsAreCheckedStrictly(t *testing.T) {
	callAll(t, idetest.New(t, "a.txt", "one\n"), []call{
		{"file_reed", `{}`, ide.Error, "unknown tool"},
		{"file_read", `{"path": `, ide.Error, "not valid JSON"},
		{"file_read", `["a.txt"]`, ide.Error, "must be a JSON object"},
		{"file_read", `{"file": "a.txt"}`, ide.Error, `unknown argument "file"`},
		{"file_write", `{"path": "a.txt", "content": null}`, ide.Error, `"content" is missing`},
		{"file_write", `{"path": "a.txt", "content": "x", "source": "user"}`, ide.Error, `unknown argument "source"`},
		{"file_read", `{"path": "a.txt", "offset": "two"}`, ide.Error, "a JSON integer is needed"},
		{"file_read", `{"path": "a.txt", "offset": "1", "limit": "1"}`, ide.OK, ""},
		{"git_read", `{"args": "[\"status\"]"}`, ide.OK, "On branch"},
		{"file_read", `{"path": "[1]"}`, ide.Error, "[1]"},
		{"git_read", `{"args": "status"}`, ide.Error, "a JSON array of strings"},
	})
}

func TestAModelIsToldOfToolsAndAPersonIsNot(t *testing.T) {
	b := idetest.New(t, "a.txt", "one\n", ".gitignore", ".env\n")
	b.Write("../outside.txt", "far\n", ".env", "API_TOKEN=made-up-4f9a8c7e2b\n")
	for _, c := range []struct{ tool, args, forModel string }{
		{"file_read", `{"path": "../outside.txt"}`, "request_path_access"},
		{"file_read", `{"path": ".env"}`, "request_path_access"},
		{"file_search", `{"pattern": "far", "path": ".."}`, "request_path_access"},
		{"git_read", `{"args": ["log", "--", "../outside.txt"]}`, "request_path_access"},
		{"shell_exec", `{"command": "cat ../outside.txt"}`, "request_path_access"},
		{"file_apply_patch_set", `{"patches": [{"path": "../outside.txt", "old_string": "far", "new_string": "near"}]}`, "request_path_access"},
		{"file_apply_patch", `{"path": "b.txt", "old_string": "a", "new_string": "b"}`, "file_write"},
		{"file_write", `{"path": ".git/config", "content": ""}`, "git_commit"},
		{"git_clean", `{}`, "file_delete"},
		{"git_read", `{"args": ["commit"]}`, "git_commit"},
		{"git_read", `{"args": ["gc"]}`, "shell_exec"},
		{"git_read", `{"args": ["branch", "-D", "x"]}`, "git_branch"},
		{"git_commit", `{"message": "x"}`, "git_stage"},
		{"file_list", `{"path": "a.txt"}`, "file_read"},
	} {
		model := b.Is(b.W.Tools.Call(b.Ctx, b.Agent, c.tool, []byte(c.args)), ide.Error, c.forModel)
		person := b.Is(b.W.Tools.Call(b.Ctx, ide.User(), c.tool, []byte(c.args)), ide.Error)
		if strings.Contains(person.Error, c.forModel) || model.ForPerson().Error != person.Error {
			t.Errorf("%s %s: a person is told %q, or of the agent's call %q", c.tool, c.args, person.Error, model.ForPerson().Error)
		}
	}
}
