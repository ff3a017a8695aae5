package debuglog

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kazma/core/config"
	"kazma/core/secret"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// open starts a log in home, and returns it with a function that reads its last line.
func open(t *testing.T, home string, env ...string) (*slog.Logger, func() string) {
	t.Helper()
	host, closeFile, err := Open(config.Host{Home: home, ConfigHome: home, Env: append(env, "KAZMA_LOG=~/log")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(closeFile)
	return host.Log, func() string {
		data, err := os.ReadFile(host.LogPath)
		if err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(strings.TrimSpace(string(data)), "\n")
		return lines[len(lines)-1]
	}
}

func TestTheLogIsOffByDefault(t *testing.T) {
	host, closeFile, err := Open(config.Host{Env: []string{"KAZMA_LOG="}})
	closeFile()
	AddWorkspace(host.Log, t.TempDir())
	if err != nil || host.Log != nil {
		t.Errorf("got %v, %v", host.Log, err)
	}
}

func TestSecretsAreMaskedInEveryKindOfValue(t *testing.T) {
	home := t.TempDir()
	root := t.TempDir()
	write(t, filepath.Join(home, "kazma", "config.toml"), "[model]\napi_key = 'zq1config2key3'\n")
	write(t, filepath.Join(home, ".netrc"), "machine h login me password zq1netrc!\n")
	log, lastLine := open(t, home, "SHOP_TOKEN=zq1environment")
	AddWorkspace(log, root)
	write(t, filepath.Join(root, "api", ".env"), "DB_PASSWORD=zq1written2later\n")
	token := secret.NewServeToken()

	for text, want := range map[string]string{
		"a zq1config2key3 b":                    "a [masked:api_key] b",
		"zq1netrc!":                             "[masked:password]",
		"zq1environment":                        "[masked:SHOP_TOKEN]",
		"psql zq1written2later":                 "psql [masked:DB_PASSWORD]",
		"psql zq1writ …":                        "psql [masked:DB_PASSWORD] …",
		"open " + token:                         "open [masked:serve_token]",
		"clone https://me:zq1@h.example/r":      "clone https://[masked:login]@h.example/r",
		"clone https://me:zq1 …":                "clone https://[masked:login] …",
		"https://h.example:8/?a=1&token=zq1":    "https://h.example:8/?a=1&token=[masked:value]",
		"A=1 API_KEY='zq1 x' go --password=zq1": "A=1 API_KEY=[masked:value] go --password=[masked:value]",
		"Authorization: Bearer zq1unknown":      "Authorization: Bearer [masked:authorization]",
		"go test -run=X ./...":                  "go test -run=X ./...",
	} {
		log.With("with", text).WithGroup("g").Info(text,
			"string", text, "error", errors.New(text), "list", []string{text}, "other", struct{ Text string }{text}, slog.Group("inner", "string", text))
		var record struct {
			Msg, With string
			G         struct {
				String, Error, Other string
				List                 []string
				Inner                struct{ String string }
			}
		}
		line := lastLine()
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatal(err)
		}
		for _, got := range []string{record.Msg, record.With, record.G.String, record.G.Error, record.G.List[0], record.G.Inner.String} {
			if got != want {
				t.Errorf("%q became %q, want %q", text, got, want)
			}
		}
		if strings.Contains(line, "zq1") || strings.Contains(line, token) {
			t.Errorf("a secret is in %s", line)
		}
	}
}

func TestContentIsLeftOut(t *testing.T) {
	log, lastLine := open(t, t.TempDir(), "SHOP_TOKEN=zq1environment")
	long := strings.Repeat("x", longestText-5)
	for _, c := range []struct {
		value any
		want  string
	}{
		{"cat <<E\ntext\nE", `"v":"cat <<E [7 more bytes]"`},
		{fmt.Errorf("line 3: %q is outside any hunk", `a "b"`), `"v":"line 3: \"…\" is outside any hunk"`},
		{long + "zq1environment", long + `[mask [14 more bytes]"`},
		{1500 * time.Microsecond, `"v_ms":1.5`},
		{7, `"v":7`},
		{nil, fmt.Sprintf(`"pid":%d}`, os.Getpid())},
	} {
		log.Info("m", "v", c.value)
		if line := lastLine(); !strings.Contains(line, c.want) {
			t.Errorf("got %s, want %s in it", line, c.want)
		}
	}
}
