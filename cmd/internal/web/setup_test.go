package web

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/shell"
	"kazma/gitread/waittest"
)

func TestMain(m *testing.M) { shell.ChildMain(); m.Run() }

// testServer is a server on loopback, beside a second service on the same data.
type testServer struct {
	*idetest.Fixture
	base, token, pageKey string
	client               *http.Client
	// stop shuts the server down, and waits for that.
	stop func()
	// observe, if set, sees each exchange.
	observe func(*http.Request, []byte, answer)
}

func serve(b *idetest.Fixture) *testServer { return serveWithTimeout(b, time.Minute) }

func serveWithTimeout(b *idetest.Fixture, timeout time.Duration) *testServer {
	ctx, cancel := context.WithCancel(context.Background())
	service := b.Open(ide.Options{Live: true})
	service.Pin(b.Path)
	server, err := Listen(ctx, service, Options{Addr: "127.0.0.1:0", ClientTimeout: timeout})
	done := make(chan error)
	s := &testServer{Fixture: b, pageKey: server.auth.pageKey, client: &http.Client{
		Transport: &http.Transport{}, Timeout: time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	s.stop = sync.OnceFunc(func() {
		s.client.CloseIdleConnections()
		cancel()
		b.Check(<-done)
	})
	b.Check(err)
	go func() { done <- server.Serve() }()
	b.T.Cleanup(s.stop)
	s.base, s.token, _ = strings.Cut(server.URL(), "/ide?token=")
	return s
}

// open sends "METHOD /path" with the token, and headers as pairs of name and
// value. The body is sent as it is if it is a string, and else as JSON.
func (s *testServer) open(line string, body any, headers ...string) (*http.Response, []byte) {
	s.T.Helper()
	var data []byte
	var err error
	if text, ok := body.(string); ok {
		data = []byte(text)
	} else if body != nil {
		data, err = json.Marshal(body)
		s.Check(err)
	}
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, s.base+path, bytes.NewReader(data))
	s.Check(err)
	request.Header.Set("Authorization", "Bearer "+s.token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := s.client.Do(request)
	s.Check(err)
	s.T.Cleanup(func() { _ = response.Body.Close() })
	return response, data
}

type answer struct {
	t      testing.TB
	code   int
	header http.Header
	text   string
}

func (s *testServer) do(line string, body any, headers ...string) answer {
	s.T.Helper()
	return s.finish(s.open(line, body, headers...))
}

func (s *testServer) finish(response *http.Response, sent []byte) answer {
	s.T.Helper()
	text, err := io.ReadAll(response.Body)
	s.Check(err)
	a := answer{s.T, response.StatusCode, response.Header, string(text)}
	if s.observe != nil {
		s.observe(response.Request, sent, a)
	}
	return a
}

func (a answer) get(path string) string { return gjson.Get(a.text, path).String() }

// is ends the test unless the answer has these values, as pairs of path and value.
func (a answer) is(pairs ...string) answer {
	a.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := a.get(pairs[i]); got != pairs[i+1] {
			a.t.Fatalf("%s is %q, want %q, in %d %s", pairs[i], got, pairs[i+1], a.code, a.text)
		}
	}
	return a
}

// says ends the test unless the answer has the HTTP status and holds the texts.
func (a answer) says(code int, texts ...string) answer {
	a.t.Helper()
	for _, text := range append(texts, "") {
		if a.code != code || !strings.Contains(a.text, text) {
			a.t.Fatalf("got %d %s\nwant %d with %q", a.code, a.text, code, text)
		}
	}
	return a
}

// card makes a call that must make a card, and returns that card's route.
func (s *testServer) card(line string, body any) string {
	s.T.Helper()
	return "/api/ide/cards/" + s.do(line, body).is("status", "pending", "ok", "true").get("card")
}

func (s *testServer) apply(line string, body any) answer {
	s.T.Helper()
	return s.do("POST "+s.card(line, body)+"/accept", nil).is("status", "ok")
}

// await repeats a request until its answer holds text.
func (s *testServer) await(line, text string) answer {
	s.T.Helper()
	var last answer
	waittest.Poll(time.Minute, func() bool {
		last = s.do(line, nil)
		return strings.Contains(last.text, text)
	})
	return last.says(http.StatusOK, text)
}

type eventStream struct {
	*testServer
	io.Closer
	lines *bufio.Scanner
}

func (s *testServer) listen(line string, body any) eventStream {
	s.T.Helper()
	response, sent := s.open(line, body)
	if s.observe != nil {
		s.observe(response.Request, sent, answer{s.T, response.StatusCode, response.Header, ""})
	}
	return eventStream{s, response.Body, bufio.NewScanner(response.Body)}
}

// next passes over events until one has the name and holds the text.
func (f eventStream) next(name, text string) answer {
	f.T.Helper()
	for f.lines.Scan() {
		if f.lines.Text() == "event: "+name && f.lines.Scan() && strings.Contains(f.lines.Text(), text) {
			return answer{t: f.T, text: strings.TrimPrefix(f.lines.Text(), "data: ")}
		}
	}
	f.T.Fatalf("the stream ended with no %s event that holds %q: %v", name, text, f.lines.Err())
	return answer{}
}
