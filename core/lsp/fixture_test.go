package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"kazma/core/config"
	"kazma/gitread/gittest"
	"kazma/index"
)

// fixture is an engine in a folder of its own.
type fixture struct {
	*Engine
	gittest.Dir
	t *testing.T
	// enabled names the servers that are turned on.
	enabled []string
}

// newFixture takes files as pairs of name and content. No server is turned on.
func newFixture(t *testing.T, files ...string) *fixture {
	t.Helper()
	f := &fixture{Dir: gittest.Folder(t, ""), t: t}
	for i := 0; i < len(files); i += 2 {
		f.Write(files[i], files[i+1])
	}
	settings, err := config.Load(config.Host{Env: f.Env, ConfigHome: t.TempDir()})
	f.Check(err)
	settings.LSP.TimeoutSeconds = 120
	symbols, err := index.Open(index.Options{Root: f.Path, Database: filepath.Join(t.TempDir(), "index.db"), Env: f.Env})
	f.Check(err)
	f.Engine = New(Options{
		Root: f.Path, Config: settings, Index: symbols,
		Read: func(_ context.Context, name string) ([]byte, error) {
			if !filepath.IsLocal(name) {
				return nil, fmt.Errorf("%s is outside the workspace", name)
			}
			return os.ReadFile(f.Abs(name))
		},
		Allowed: func(context.Context) ([]string, error) { return f.enabled, nil },
	})
	t.Cleanup(func() {
		f.Stop()
		f.Check(symbols.Close())
	})
	return f
}

// withServer turns on a scripted server for Go files.
func (f *fixture) withServer(s script) *fixture {
	s.Transcript = filepath.Join(f.Path, "..", "transcript")
	encoded, err := json.Marshal(s)
	f.Check(err)
	program, err := os.Executable()
	f.Check(err)
	f.options.Config.LSP.Servers = map[string]config.LanguageServer{"scripted": {
		Command: []string{program, scriptFlag, string(encoded)}, Languages: map[string]string{"go": "go"}, Options: map[string]any{"strict": true},
	}}
	f.enabled = []string{"scripted"}
	return f
}

// replying returns a script that answers one method.
func replying(method string, replies ...string) script {
	return script{Replies: map[string][]string{method: replies}, Publish: true}
}

// at returns a question about a saved file.
func (f *fixture) at(name string, line, column int) Question {
	text, err := os.ReadFile(f.Abs(name))
	f.Check(err)
	return Question{name, text, line, column}
}

// received returns the messages that the server has received with a method that starts with prefix.
func (f *fixture) received(prefix string) (messages []gjson.Result) {
	data, err := os.ReadFile(f.Abs("../transcript"))
	f.Check(err)
	for line := range strings.Lines(string(data)) {
		if message := gjson.Parse(line); strings.HasPrefix(message.Get("method").Str, prefix) {
			messages = append(messages, message)
		}
	}
	return messages
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func contains(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("got %q, want %q in it", fmt.Sprint(got), want)
	}
}

// served returns the value of an answer, which must have come from a server.
func served[T any](answer Answer[T], err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil || !answer.Served {
			t.Fatalf("the server did not answer: %+v, %v", answer, err)
		}
		return answer.Value
	}
}
