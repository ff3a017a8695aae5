package web

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

func TestEveryRouteIsGuarded(t *testing.T) {
	s := serve(idetest.New(t, "a.txt", "a\n"))
	id := s.Card("file_write", "path", "a.txt", "content", "b\n")
	lines := []string{"GET /ide", "GET /", "GET /static/main.js", "GET /nowhere", "OPTIONS /api/ide/write"}
	for pattern := range routes() {
		lines = append(lines, strings.NewReplacer("{id}", id.String(), "{name}", "x").Replace(pattern))
	}
	for _, line := range lines {
		s.do(line, nil, "Authorization", "").says(http.StatusUnauthorized, "token")
		s.do(line, nil, "Authorization", "Bearer "+s.token[1:]).says(http.StatusUnauthorized)
		s.do(line, nil, "Host", "evil.example").says(http.StatusForbidden, "Host")
		s.do(line, nil, "Sec-Fetch-Site", "same-site").says(http.StatusForbidden)
		for _, origin := range []string{"http://evil.example", "null", "http://127.0.0.1:1"} {
			s.do(line, nil, "Origin", origin).says(http.StatusForbidden, "another site")
		}
	}
	s.Is(s.W.Cards.Outcome(s.Ctx, id), ide.Pending)
	s.do("GET /api/ide/list?token="+s.token, nil, "Authorization", "").says(http.StatusUnauthorized)
	s.do("GET /api/ide/list", nil, "Host", "localhost:9000", "Origin", "http://localhost:9000").is("ok", "true")
}

func TestWhichHostsMeanTheServer(t *testing.T) {
	for host, want := range map[string][2]bool{ // on loopback, and on an open address
		"127.0.0.1": {true, true}, "::1": {true, true}, "LOCALHOST": {true, true}, "named.example": {true, true}, "192.0.2.1": {false, true},
		"": {}, "evil.example": {}, "127.0.0.1.evil.example": {}, "localhost.evil.example": {},
	} {
		if got := [2]bool{authorizer{listenHost: "named.example", local: true}.acceptsHost(host), authorizer{listenHost: "named.example"}.acceptsHost(host)}; got != want {
			t.Errorf("%q: got %v, want %v", host, got, want)
		}
	}
}

func TestTheURLIsExchangedForACookie(t *testing.T) {
	s := serve(idetest.New(t, "a.txt", "a\n"))
	s.do("GET /ide?token=wrong", nil, "Authorization", "").says(http.StatusUnauthorized)
	entered := s.do("GET /ide?token="+s.token, nil, "Authorization", "").says(http.StatusSeeOther)
	cookie, err := http.ParseSetCookie(entered.header.Get("Set-Cookie"))
	s.Check(err)
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.MaxAge != 0 || cookie.Value == s.token || !strings.HasPrefix(entered.header.Get("Location"), "/ide#key=") {
		t.Errorf("the exchange: %v", entered.header)
	}
	with := []string{"Authorization", "", "Cookie", cookie.Name + "=" + cookie.Value}
	page := s.do("GET /ide", nil, with...).says(http.StatusOK, "<title>Kazma")
	if csp := page.header.Get("Content-Security-Policy"); !strings.Contains(csp, "default-src 'none'") || strings.Contains(csp, "unsafe") {
		t.Errorf("the policy is %q", csp)
	}
	// Every other server on this host gets the cookie too.
	id := s.Card("file_delete", "path", "a.txt")
	for pattern := range routes() {
		if pattern != "GET /api/openapi.yaml" {
			s.do(strings.NewReplacer("{id}", id.String(), "{name}", "x").Replace(pattern), nil, with...).says(http.StatusUnauthorized)
		}
	}
	s.do("GET /api/ide/list", nil, append(with, "Kazma-Page-Key", cookie.Value)...).says(http.StatusUnauthorized)
	key := strings.TrimPrefix(entered.header.Get("Location"), "/ide#key=")
	s.do("GET /api/ide/list", nil, "Authorization", "", "Kazma-Page-Key", key).says(http.StatusUnauthorized)
	s.do("GET /api/ide/list", nil, append(with, "Kazma-Page-Key", key)...).is("ok", "true")

	s.Write("serve.log", "http://localhost/ide?token="+s.token+"\n")
	s.Is(s.Call("file_search", "pattern", "token"), ide.OK, "token=[masked:serve_token]\n")
	s.do("GET /api/ide/list", nil, "Authorization", "", "Cookie", cookie.Name+"=x").says(http.StatusUnauthorized)
}

func TestABadRequestGetsItsCauseAndChangesNothing(t *testing.T) {
	s := serve(idetest.New(t, "a.txt", "a\n").Configure("[limits]\npatch_bytes = 1000\n"))
	card := s.card("POST /api/ide/write", fields{"path": "a.txt", "content": "b\n"})
	for _, bad := range []struct {
		line, body string
		code       int
		cause      string
	}{
		{"POST /api/ide/write", `{"path":`, 400, "not valid JSON at byte"},
		{"POST /api/ide/write", `{} {}`, 400, "not valid JSON"},
		{"POST /api/ide/write", `null`, 400, "not an object"},
		{"POST /api/ide/write", "{\"path\":\"b\",\"content\":\"caf\xe9\"}", 400, "not UTF-8"},
		{"POST /api/ide/write", strings.Repeat(" ", 1001), 413, "patch_bytes"},
		{"POST /api/ide/write?wait=soon", `{"path":"b","content":""}`, 400, "1 or 0"},
		{"POST /api/ide/write", `{"path":"a.txt"}`, 200, "is missing"},
		{"POST /api/ide/write", `{"path":"a.txt","content":"","source":"user"}`, 200, "unknown argument"},
		{"POST /api/ide/write", `{"path":"../out.txt","content":""}`, 200, "request_path_access"},
		{"POST /api/ide/tools/file_save", `{}`, 200, "unknown tool"},
		{"POST /api/ide/save", `{"path":"a.txt"}`, 400, "content"},
		{"POST /api/ide/git", `{"subcommand":"reset --hard"}`, 200, "reset"},
		{"GET /api/ide/read?path=../x", ``, 200, "request_path_access"},
		{"GET /api/ide/search?q=a&path=..", ``, 400, "request_path_access"},
		{"GET /api/ide/grep?pattern=a&limit=-1", ``, 400, "whole number"},
		{"POST " + card + "/accept", `{"hunk":[1]}`, 400, "unknown field"},
		{"POST " + card + "/accept", `{"hunks":"1"}`, 400, "cannot be a JSON string"},
		{"POST " + card + "/accept", `{"hunks":[]}`, 200, "no hunk is chosen"},
		{"POST " + card + "/accept", `{"edits":{"other.txt":"x"}}`, 200, "proposes no text"},
		{"POST /api/ide/cards/0/undo", ``, 404, "0"},
		{"POST /api/ide/cards/undo", `{"card":"1"}`, 400, "unknown field"},
		{"GET /api/ide/cards/99", ``, 404, "not found"},
		{"POST /api/ide/cards/99/accept", ``, 404, "not found"},
		{"POST /api/ide/cards/99/reject", ``, 404, "not found"},
		{"POST /api/ide/cards/99/undo", ``, 404, "not found"},
		{"POST /api/ide/checkpoints/99/restore", ``, 404, "not found"},
		{"PUT /api/workspace/extra-roots", `{}`, 400, "extra_roots"},
		{"PUT /api/workspace/extra-roots", `{"extra_roots":[{"path":"docs"}]}`, 400, "absolute"},
		{"POST /api/chat/stream", `{"message":" "}`, 400, "message"},
		{"POST /api/ide/swarm", `{"instruction":"go"}`, 200, "KAZMA_MODEL"},
		{"GET /api/ide/write", ``, 405, "use POST"},
		{"GET /api/nothing", ``, 404, "no route"},
		{"GET /static/", ``, 404, "no file"},
		{"GET /static/codemirror/nothing.js", ``, 404, "no file"},
	} {
		s.do(bad.line, bad.body).says(bad.code, bad.cause).is("ok", "false", "status", "error")
	}
	s.do("GET /api/ide/cards?all=1", nil).is("cards.#.status", `["pending"]`)
	s.Holds("a.txt", "a\n")
}

// raw sends bytes, and returns all that the server answers before it hangs up.
func (s *testServer) raw(format string, args ...any) string {
	s.T.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.base, "http://"))
	s.Check(err)
	defer conn.Close()
	s.Check(conn.SetDeadline(time.Now().Add(time.Minute)))
	fmt.Fprintf(conn, format, args...)
	printed, err := io.ReadAll(conn)
	s.Check(err)
	return string(printed)
}

func TestSlowClientsTimeOutAndStreamsDoNot(t *testing.T) {
	t.Parallel()
	s := serveWithTimeout(idetest.New(t, "a.txt", "a\n").Configure("[limits]\npatch_bytes = 100\n"), 4500*time.Millisecond)
	events := s.listen("GET /api/events", nil)
	const head = "POST /api/ide/write HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n"
	if printed := s.raw(head, s.token); strings.Contains(printed, "200") {
		t.Errorf("half a header got %q", printed)
	}
	s.Says(s.raw(head+"Content-Length: 50\r\n\r\n{", s.token), "408", "did not arrive")
	s.Says(s.raw(head+"Transfer-Encoding: chunked\r\n\r\n65\r\n%101s\r\n0\r\n\r\n", s.token, ""), "413", "patch_bytes")
	s.Card("file_delete", "path", "a.txt")
	events.next("cards", "file_delete")
}

func TestShutdownEndsWaitsStreamsAndCommands(t *testing.T) {
	s := serve(idetest.New(t, "a.txt", "a\n"))
	command := s.Card("shell_exec", "command", "sleep 100")
	s.do("POST /api/ide/cards/"+command.String()+"/accept?wait=0", nil).is("status", "pending")
	events := s.listen("GET /api/events", nil)
	waited := make(chan answer, 1)
	go func() { waited <- s.do("POST /api/ide/delete?wait=1", fields{"path": "a.txt"}) }()
	events.next("cards", "file_delete")
	s.stop()
	(<-waited).is("status", "pending")
	for events.lines.Scan() {
	}
	s.Check(events.lines.Err())
	s.Is(s.W.Cards.Outcome(s.Ctx, command), ide.Error, "cancelled")
}
