package config

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}

func TestSavingAModelKeepsTheRestOfTheFile(t *testing.T) {
	const fresh = "[model]\nprovider = \"ollama\"\nname = \"new\"\n"
	for name, c := range map[string]struct{ before, after string }{
		"empty":                {"", fresh},
		"other tables":         {"# mine\n[screen]\ntheme = 'dark' # too", "# mine\n[screen]\ntheme = 'dark' # too\n\n" + fresh},
		"CRLF and BOM":         {"\ufeff# é\r\n", "\ufeff# é\r\n\r\n" + strings.ReplaceAll(fresh, "\n", "\r\n")},
		"only a table below":   {"[model.extra]\nname = 'x'\n", "[model.extra]\nname = 'x'\n\n" + fresh},
		"a heading in a value": {"[agents.a]\ncommand = ['''\n[model]\n''']\n", "[agents.a]\ncommand = ['''\n[model]\n''']\n\n" + fresh},
		"dotted keys":          {"model.name = 'old'\n[screen]\n", "model.name = \"new\"\nmodel.provider = \"ollama\"\n[screen]\n"},
		"another model": {
			"[model] # main\n\"name\" = 'old' # why\napi_key_env = 'OLD'\ncontext_tokens = 9\nstall_seconds = 5\n\n# next\n[agent]\ndefault = 'codex'\n",
			"[model] # main\n\"name\" = \"new\" # why\n# api_key_env = 'OLD'\n# context_tokens = 9\nstall_seconds = 5\nprovider = \"ollama\"\n\n# next\n[agent]\n# default = 'codex'\n",
		},
		"an inline table": {"model = {name = 'old'}\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			settings, err := load(t, c.before)
			must(t, err)
			copied := settings
			for range 2 {
				_, err = settings.SaveModel(t.Context(), Model{Provider: "ollama", Name: "new"})
				if got := read(t, settings.Path()); got != cmp.Or(c.after, c.before) || (err != nil) != (c.after == "") {
					t.Fatalf("the file is %q, with the error %v; want %q", got, err, c.after)
				}
			}
			if m, _ := copied.ChooseModel(""); err == nil && (m.Name != "new" || copied.DefaultAgent() != "") {
				t.Errorf("a copy of the settings has %q and the agent %q", m.Name, copied.DefaultAgent())
			}
		})
	}
}

func TestAKeyGoesToAPrivateFileAndOnlyToItsServer(t *testing.T) {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		t.Skip("this would write to the user's own keyring")
	}
	settings, err := load(t, "")
	must(t, err)
	target := filepath.Join(settings.Home, "dotfiles.toml")
	must(t, os.Rename(settings.Path(), target))
	must(t, os.Symlink(target, settings.Path()))
	must(t, os.Chmod(target, 0o644))
	place, err := settings.SaveModel(t.Context(), Model{Provider: Anthropic, Name: "m", APIKey: "sk-typed-by-the-user"})
	must(t, err)
	if info, err := os.Stat(place); err != nil || info.Mode() != 0o600 {
		t.Fatalf("the key is in %s: %v, %v", place, info, err)
	}
	if info, _ := os.Stat(target); !strings.Contains(read(t, target), `key_store = "file"`) || strings.Contains(read(t, target), "sk-") || info.Mode() != 0o644 {
		t.Fatalf("the config has the mode %v:\n%s", info.Mode(), read(t, target))
	}
	keyWith := func(env ...string) (string, error) {
		settings.Env = env
		restarted, err := Load(settings.Host)
		must(t, err)
		m, err := restarted.ChooseModel("")
		must(t, err)
		m, err = restarted.FetchKey(t.Context(), m)
		return m.APIKey, err
	}
	for env, want := range map[string]string{"A=b": "sk-typed-by-the-user", "KAZMA_BASE_URL=http://elsewhere.test": "", "KAZMA_API_KEY=other": "other"} {
		if key, err := keyWith(env); key != want || err != nil {
			t.Errorf("with %s the key is %q (%v), want %q", env, key, err, want)
		}
	}
	must(t, os.Remove(place))
	if _, err := keyWith(); err == nil || !strings.Contains(err.Error(), "set the model up again") {
		t.Errorf("without the file: %v", err)
	}
}
