//go:build unix

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"kazma/core/ide"
	"kazma/gitread/gittest"
)

// webServer is a running `kazma serve`.
type webServer struct {
	driver
	cmd              *exec.Cmd
	url, base, token string
	client           *http.Client
	// stop ends the server as Ctrl+C would, and returns its stderr.
	stop func() string
}

func (d driver) serve(args ...string) *webServer {
	d.T.Helper()
	s := &webServer{driver: d, cmd: d.command("", append([]string{"serve"}, args...)...)}
	s.client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}
	var stderr bytes.Buffer
	s.cmd.Stderr = &stderr
	stdout, err := s.cmd.StdoutPipe()
	d.Check(err)
	d.Check(s.cmd.Start())
	s.stop = sync.OnceValue(func() string {
		s.client.CloseIdleConnections()
		_ = s.cmd.Process.Signal(syscall.SIGINT) // Wait says if it had died
		if err := s.cmd.Wait(); err != nil {
			d.T.Errorf("kazma serve: %v\n%s", err, &stderr)
		}
		return stderr.String()
	})
	d.T.Cleanup(func() { s.stop() })
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	s.url = strings.TrimSpace(line)
	var found bool
	s.base, s.token, found = strings.Cut(s.url, "/ide?token=")
	if !found || !strings.HasPrefix(s.base, "http://127.0.0.1:") {
		d.T.Fatalf("the first line is %q", line)
	}
	return s
}

type answer struct {
	ide.Result
	Root, Content, Mode string
	Cards               []ide.Card
}

// try makes a GET, or with a body a POST.
func (s *webServer) try(route, body string) (a answer, err error) {
	request, err := http.NewRequest(cmp.Or(map[string]string{"": http.MethodGet}[body], http.MethodPost), s.base+"/api/"+route, strings.NewReader(body))
	if err != nil {
		return a, err
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	response, err := s.client.Do(request)
	if err != nil {
		return a, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		return a, fmt.Errorf("%s: %s %s (%w)", route, response.Status, data, err)
	}
	return a, json.Unmarshal(data, &a)
}

func (s *webServer) api(route, body string) answer {
	s.T.Helper()
	a, err := s.try(route, body)
	s.Check(err)
	return a
}

func TestOnlyItsOwnSwitchMovesAServer(t *testing.T) {
	d := newDriver(gittest.Folder(t, "").Init("sub/a.txt", "a\n"))
	other := gittest.Folder(t, "")
	serves := func(s *webServer, root string) {
		t.Helper()
		if got := s.api("workspace/list", "").Root; got != root {
			t.Errorf("it serves %s, want %s", got, root)
		}
	}
	says := func(s *webServer, text string) {
		t.Helper()
		if printed := s.stop(); !strings.Contains(printed, text) || strings.Contains(printed, "warning") {
			t.Errorf("stderr is %q, want %q", printed, text)
		}
	}
	inside := d
	inside.Path = d.Abs("sub")
	s := inside.serve("--json")
	serves(s, d.Path)
	s.api("workspace/switch", fmt.Sprintf(`{"path":%q}`, other.Path))
	serves(s, other.Path)
	says(s, "serving "+d.Path+"\n")

	// Neither the active workspace nor another server affects which one it serves.
	s = d.serve()
	second := d.serve("-C", other.Path)
	serves(second, other.Path)
	d.must("", "workspace", "switch", other.Path)
	serves(s, d.Path)
	says(s, "serving "+d.Path+"\n")

	// Where no folder is chosen, it follows the active workspace.
	nowhere := d
	nowhere.Path = "/"
	s = nowhere.serve()
	serves(s, other.Path)
	d.must("", "workspace", "switch", d.Path)
	serves(s, d.Path)
	d.must("", "workspace", "remove", d.Path)
	serves(s, other.Path)
	says(s, "serving "+other.Path+", and following")
}

func TestServeSaysWhatIsWrongWithAnAddress(t *testing.T) {
	d := newDriver(gittest.Folder(t, "").Init("a.txt", "a\n"))
	taken := strings.TrimPrefix(d.serve().base, "http://")
	for addr, code := range map[string]int{"8700": exitUsage, taken: exitFailed} {
		if run := d.finish(d.command("", "serve", "--addr", addr)); run.code != code || run.stdout != "" || !strings.Contains(run.stderr, "--addr") {
			t.Errorf("--addr %s: %+v", addr, run)
		}
	}
}

func TestTheTokenReachesNoCommandAndNoFile(t *testing.T) {
	d := newDriver(gittest.Folder(t, "").Init("a.txt", "a\n"))
	s := d.serve()
	card := s.api("ide/run", `{"command":"env | tee env.txt"}`).Card
	if ran := s.api("ide/cards/"+card.String()+"/accept", "{}"); !strings.Contains(ran.Output, "PATH=") || strings.Contains(ran.Output, s.token) {
		t.Errorf("the command's environment: %+v", ran)
	}
	if strings.Contains(s.stop(), s.token) {
		t.Error("stderr holds the token")
	}
	for _, top := range []string{d.data, d.Path} {
		d.Check(filepath.WalkDir(top, func(name string, _ fs.DirEntry, err error) error {
			if data, _ := os.ReadFile(name); bytes.Contains(data, []byte(s.token)) {
				t.Errorf("%s holds the token", name)
			}
			return err
		}))
	}
	if d.serve().token == s.token {
		t.Error("two runs have the same token")
	}
}
