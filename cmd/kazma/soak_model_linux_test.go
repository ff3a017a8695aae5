package main

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"kazma/core/agent/agenttest"
)

// soakModel answers each prompt with the replies that a user has scripted for it.
type soakModel struct {
	*agenttest.Server
	mu       sync.Mutex
	replies  map[string][]agenttest.Reply
	requests map[string]agenttest.Request
}

func newSoakModel(t *testing.T) *soakModel {
	m := &soakModel{replies: map[string][]agenttest.Reply{}, requests: map[string]agenttest.Request{}}
	m.Server = agenttest.Serve(t, func(request agenttest.Request) agenttest.Reply {
		reply, found := m.next(request)
		if !found {
			t.Errorf("no reply is scripted for: %s", request.Last().Text)
			return agenttest.Reply{Status: http.StatusBadRequest}
		}
		time.Sleep(10 * time.Millisecond) // so some kills hit a turn that waits for its model
		return reply
	})
	return m
}

// script returns a new prompt, to which the model gives the replies and then answerTo(prompt).
func (u *soakUser) script(replies ...agenttest.Reply) (prompt string) {
	prompt = strings.Replace(u.newToken(), "token", "prompt", 1)
	u.model.mu.Lock()
	defer u.model.mu.Unlock()
	u.model.replies[prompt] = append(replies, agenttest.Say(answerTo(prompt)))
	return prompt
}

func answerTo(prompt string) string { return strings.Replace(prompt, "prompt", "token", 1) }

func (m *soakModel) next(request agenttest.Request) (reply agenttest.Reply, found bool) {
	var prompt string
	for _, message := range slices.Backward(request.Messages) {
		if prompt == "" && message.Role == "user" {
			prompt = regexp.MustCompile(`(?m)^prompt-\w+-\d+\.`).FindString(message.Text)
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	left := m.replies[prompt]
	if len(left) == 0 {
		return reply, false
	}
	m.replies[prompt] = left[1:]
	if _, asked := m.requests[prompt]; !asked {
		m.requests[prompt] = request
	}
	return left[0], true
}

// firstRequest returns what the model was sent with a prompt, and reports whether that has arrived.
func (m *soakModel) firstRequest(prompt string) (agenttest.Request, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	request, found := m.requests[prompt]
	return request, found
}
