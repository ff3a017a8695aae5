package eval

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/shell"
)

func TestMain(m *testing.M) {
	shell.ChildMain()
	m.Run()
}

// task is one archive of testdata. Its files are pairs of path and content.
type task struct {
	name, prompt           string
	files, tests, solution []string
	// check is the command that runs the tests.
	check string
}

func loadTask(t *testing.T, name string) task {
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	language, _, _ := strings.Cut(name, "-")
	checks := map[string]string{"go": "go test", "py": "python3 -B -m unittest", "js": "node shop.test.js"}
	loaded := task{name: name, prompt: strings.TrimSpace(string(archive.Comment)), check: checks[language]}
	for _, file := range archive.Files {
		if path, ok := strings.CutPrefix(file.Name, "solution/"); ok {
			loaded.solution = append(loaded.solution, path, string(file.Data))
			continue
		}
		loaded.files = append(loaded.files, file.Name, string(file.Data))
		if strings.Contains(file.Name, "test") {
			loaded.tests = append(loaded.tests, file.Name, string(file.Data))
		}
	}
	return loaded
}

// eachTask runs a subtest for each task whose language is installed.
func eachTask(t *testing.T, test func(*testing.T, task)) {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || paths == nil {
		t.Fatalf("no tasks: %v", err)
	}
	for _, path := range paths {
		loaded := loadTask(t, strings.TrimSuffix(filepath.Base(path), ".txt"))
		t.Run(loaded.name, func(t *testing.T) {
			if _, err := exec.LookPath(strings.Fields(loaded.check)[0]); err != nil {
				t.Skip(err)
			}
			test(t, loaded)
		})
	}
}

// open makes the task's workspace. It shares the user's Go build cache, since filling a new one takes
// longer than most tasks.
func (k task) open(t *testing.T) *idetest.Fixture {
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	return idetest.New(t, k.files...).Reopen("GOCACHE=" + strings.TrimSpace(string(cache)))
}

// passes puts the task's own tests back, in case the model changed them, and runs them. They run as a
// command of the workspace, so that the model's code is confined like any other.
func (k task) passes(f *idetest.Fixture) (passed bool, output string) {
	f.Write(k.tests...)
	result := f.Accept(f.Card("shell_exec", "command", k.check))
	return result.ExitCode != nil && *result.ExitCode == 0, result.Output + result.Error
}

// outcome is what happened in one task.
type outcome struct {
	solved bool
	calls  int
	// refused describes each call that Kazma answered with an error of its own, and misread each
	// reply that held a call as plain text.
	refused, misread []string
	done             agent.Event
	transcript       string
}

// attempt gives the task to the agent. It accepts every card, except those that reach beyond the workspace.
func (k task) attempt(f *idetest.Fixture, limit time.Duration) (out outcome) {
	session, err := agent.Open(f.Ctx, f.Service, 0, agent.Options{})
	f.Check(err)
	defer session.Close()
	ctx, stop := context.WithTimeout(f.Ctx, limit)
	defer stop()
	out.done = session.Prompt(ctx, agent.Prompt{Text: k.prompt}, func(event agent.Event) {
		switch {
		case event.Type != agent.ApprovalRequested:
		case event.Call.Tool == "request_path_access", event.Call.Tool == "git_push":
			f.W.Cards.Reject(f.Ctx, event.Card, "", "eval", "stay within the workspace")
		default:
			f.Accept(event.Card)
		}
	})
	for _, event := range session.History() {
		out.add(event)
	}
	solved, output := k.passes(f)
	out.solved = solved
	out.transcript += "[" + k.check + "] " + output
	return out
}

func (o *outcome) add(event agent.Event) {
	text := event.Text
	switch event.Type {
	case agent.Counted, agent.ApprovalRequested:
		return
	case agent.Text:
		if holdsCall(text) {
			o.misread = append(o.misread, agent.Headline(text))
		}
	case agent.Called:
		o.calls++
		text = event.Call.Tool + " " + string(event.Call.Args)
	case agent.Returned:
		text = strings.TrimSpace(event.Result.Error + "\n" + event.Result.Output)
		// A command that ran and failed is not a refusal, and neither is a card that the eval rejected.
		if status := event.Result.Status; status != ide.OK && status != ide.Rejected && event.Result.ExitCode == nil {
			o.refused = append(o.refused, event.Call.Tool+": "+agent.Headline(text))
		}
	case agent.Done:
		text = string(event.Stop) + " " + text
	}
	o.transcript += fmt.Sprintf("[%s] %s\n", event.Type, text)
}

// holdsCall reports whether the text of a reply looks like an attempt to call a tool.
func holdsCall(text string) bool {
	for _, tool := range ide.Catalog() {
		for _, form := range []string{`"%s"`, "%s(", "%s {", "function=%s"} {
			if strings.Contains(text, fmt.Sprintf(form, tool.Name)) {
				return true
			}
		}
	}
	return strings.Contains(text, "<tool_call>")
}
