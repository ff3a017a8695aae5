// Package agenttest is a scripted language model for tests. It speaks Chat Completions, OpenAI's
// Responses and Anthropic's Messages over real HTTP on loopback, and like a real server it refuses a
// history in which calls and results do not pair up.
package agenttest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"kazma/gitread/waittest"
)

// Model is the name that Env gives the model.
const Model = "scripted"

// Reply is what the model answers to one request.
type Reply struct {
	Thought, Text string
	Calls         []Call
	// CutOff ends the reply with the length limit.
	CutOff bool
	// Refused ends the reply as a content filter does.
	Refused bool
	// Fingerprint is the system_fingerprint of Chat Completions.
	Fingerprint string
	// Input overrides the count of the request's tokens, which is a quarter of its bytes.
	Input int

	// Hold keeps the stream open after Text until it is closed, or the client leaves.
	Hold <-chan struct{}

	// If Body or Status is set, they are sent unchanged, and of the fields above only Hold applies.
	Body   string
	Status int
	Header map[string]string
}

// Call is a tool call of the model. An empty ID is made up.
type Call struct {
	ID, Name, Args string
}

// Say is a reply of text alone.
func Say(text string) Reply { return Reply{Text: text} }

// Use is a reply that calls one tool, with arguments given as pairs of name and value.
func Use(tool string, pairs ...any) Reply { return Reply{Calls: []Call{Tool(tool, pairs...)}} }

// Tool is a call with arguments given as pairs of name and value.
func Tool(name string, pairs ...any) Call {
	args := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		args[pairs[i].(string)] = pairs[i+1]
	}
	return Call{Name: name, Args: encode(args)}
}

// Server is a running model.
type Server struct {
	// URL has no path. Chat Completions clients add /v1.
	URL string

	t      testing.TB
	answer func(Request) Reply
	closed chan struct{}

	mu        sync.Mutex
	requests  []Request
	documents map[string]string
}

// Start serves the replies in order. A request past the last one fails the test.
func Start(t testing.TB, replies ...Reply) *Server {
	return Serve(t, func(r Request) Reply {
		if r.Number >= len(replies) {
			t.Errorf("the model has %d replies, and got one more request, ending in: %s", len(replies), r.Last().Text)
			return Reply{Status: http.StatusBadRequest, Body: `{"error":{"message":"the script has ended"}}`}
		}
		return replies[r.Number]
	})
}

// Serve answers each request by a function, which may run for several at once.
func Serve(t testing.TB, answer func(Request) Reply) *Server {
	s := &Server{t: t, answer: answer, closed: make(chan struct{}), documents: map[string]string{}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", s.complete)
	routes.HandleFunc("POST /v1/messages", s.complete)
	routes.HandleFunc("POST /v1/messages/count_tokens", fixed(`{"input_tokens":100}`))
	routes.HandleFunc("POST /v1/responses", s.complete)
	routes.HandleFunc("POST /reasoning/v1/responses", s.complete)
	routes.HandleFunc("POST /reasoning/v1/chat/completions", refuseChat)
	routes.HandleFunc("GET /", s.serveDocument)
	s.Publish("/v1/models", `{"object":"list","has_more":false,"data":[{"id":"scripted"},{"id":"scripted-large"}]}`)
	server := httptest.NewServer(routes)
	t.Cleanup(func() {
		close(s.closed)
		server.Close()
	})
	s.URL = server.URL
	return s
}

func fixed(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, body)
	}
}

// refuseChat answers as OpenAI does for a model that calls tools only through the Responses API.
func refuseChat(w http.ResponseWriter, _ *http.Request) {
	const message = "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions. To use function tools, use /v1/responses."
	http.Error(w, encode(object{"error": object{"message": message, "param": "reasoning_effort"}}), http.StatusBadRequest)
}

// Publish makes the server answer a GET of a path with a JSON document.
func (s *Server) Publish(path, document string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.documents[path] = document
}

func (s *Server) serveDocument(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	document, ok := s.documents[strings.TrimPrefix(r.URL.Path, "/reasoning")]
	s.mu.Unlock()
	if !ok {
		http.NotFound(w, r)
		return
	}
	fixed(document)(w, r)
}

// Env returns the variables that point Kazma at the server. Provider is a name from config.Providers, or
// "responses" for a model that is reached through the Responses API only.
func (s *Server) Env(provider string) []string {
	url := s.URL
	if provider == "responses" {
		provider = "openai"
		url += "/reasoning"
	}
	if provider != "anthropic" {
		url += "/v1"
	}
	return []string{"KAZMA_PROVIDER=" + provider, "KAZMA_MODEL=" + Model, "KAZMA_BASE_URL=" + url}
}

// Requests returns the requests received so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Request waits for the request with a number, counted from 0.
func (s *Server) Request(number int) Request {
	s.t.Helper()
	if !waittest.Poll(30*time.Second, func() bool { return len(s.Requests()) > number }) {
		s.t.Fatalf("the model got %d requests, and never number %d", len(s.Requests()), number)
	}
	return s.Requests()[number]
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	request := parse(r, string(body))
	s.mu.Lock()
	request.Number = len(s.requests)
	s.requests = append(s.requests, request)
	s.mu.Unlock()
	var reply Reply
	if problem := request.problem(); problem != "" {
		s.t.Errorf("request %d would be refused: %s", request.Number, problem)
		reply = Reply{Status: http.StatusBadRequest, Body: encode(object{"error": object{"message": problem}})}
	} else {
		reply = s.answer(request)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	if reply.Status >= 400 {
		w.Header().Set("Content-Type", "application/json")
	}
	for name, value := range reply.Header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(max(reply.Status, http.StatusOK))
	before := []string{reply.Body}
	after := []string(nil)
	if reply.Body == "" && reply.Status == 0 {
		before, after = reply.events(request)
	}
	send := func(events []string) {
		for _, event := range events {
			fmt.Fprint(w, event)
			w.(http.Flusher).Flush()
		}
	}
	send(before)
	if reply.Hold != nil {
		select {
		case <-reply.Hold:
		case <-r.Context().Done():
		case <-s.closed:
		}
	}
	send(after)
}

type object = map[string]any

func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSpace(text.String())
}
