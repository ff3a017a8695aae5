package model

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
)

// portableID matches the call IDs that every server accepts. Mistral takes only nine letters and digits.
var portableID = regexp.MustCompile(`^[A-Za-z0-9]{9}$`)

// NewID makes up the ID of a call.
func NewID() string { return rand.Text()[:9] }

// assignCallIDs gives an ID to each call of a reply that has none of its own.
func assignCallIDs(calls []Call) {
	seen := map[string]bool{"": true}
	for i := range calls {
		if seen[calls[i].ID] {
			calls[i].ID = NewID()
		}
		seen[calls[i].ID] = true
	}
}

// prepare returns a request as this server will accept it. A given history always gives the same
// result, since the server's cache and signed reasoning both depend on that.
func (c *Client) prepare(request Request, resetReasoning bool) Request {
	history := slices.Clone(request.Messages)
	origin := c.origin()
	for i, m := range slices.Backward(history) {
		if resetReasoning || m.Origin != origin {
			m = withoutReasoning(m)
		}
		resetReasoning = resetReasoning || m.ResetsReasoning && m.Origin == origin
		history[i] = c.withoutRefusedImages(m)
	}
	renameCalls(history, origin)
	request.Messages = joinUserMessages(history, c.settings.Server.NoUserAfterResult)
	request.Tools = slices.DeleteFunc(slices.Clone(request.Tools), func(tool Tool) bool { return c.refusedTools[tool.Name] })
	return request
}

func withoutReasoning(m Message) Message {
	m.Reasoning = nil
	m.Calls = slices.Clone(m.Calls)
	for i := range m.Calls {
		m.Calls[i].Signature = nil
	}
	return m
}

func (c *Client) withoutRefusedImages(m Message) Message {
	if len(c.refusedImages) == 0 {
		return m
	}
	accepted := slices.DeleteFunc(slices.Clone(m.Images), func(image Image) bool { return c.refusedImages[sha256.Sum256(image.Data)] })
	if len(accepted) < len(m.Images) {
		m.Text += "\n\n(An image was attached here, but it cannot be shown to you.)"
	}
	m.Images = accepted
	return m
}

// renameCalls replaces each call ID that the server may refuse: one that is used twice, or that another
// server made in a form of its own.
func renameCalls(history []Message, origin string) {
	used := map[string]bool{}
	renamed := map[string]string{}
	for i := range history {
		m := &history[i]
		m.CallID = renamed[m.CallID]
		m.Calls = slices.Clone(m.Calls)
		for j, call := range m.Calls {
			id := call.ID
			if used[id] || m.Origin != origin && !portableID.MatchString(id) {
				sum := sha256.Sum256(fmt.Append(nil, len(used), " ", id))
				id = hex.EncodeToString(sum[:])[:9]
			}
			used[id] = true
			renamed[call.ID] = id
			m.Calls[j].ID = id
		}
	}
}

// joinUserMessages joins neighbouring user messages, which many chat templates refuse. If
// separateResults is set, it also puts a reply between a result and a user message.
func joinUserMessages(history []Message, separateResults bool) (joined []Message) {
	for _, m := range history {
		switch last := len(joined) - 1; {
		case last < 0 || m.Role != User:
		case joined[last].Role == User:
			joined[last].Text += "\n\n" + m.Text
			joined[last].Images = slices.Concat(joined[last].Images, m.Images)
			continue
		case joined[last].Role == Result && separateResults:
			joined = append(joined, Message{Role: Assistant, Text: "(Noted.)"})
		}
		joined = append(joined, m)
	}
	return joined
}
