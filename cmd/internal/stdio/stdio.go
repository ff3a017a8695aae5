// Package stdio sits between a client and a protocol library that exchange JSON-RPC messages, one to a
// line. The libraries close the connection at the first line that they cannot read. This package
// answers such a line with an error and keeps the connection open.
package stdio

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"kazma/core/config"
	"kazma/core/jsonrpc"
)

// The error codes of JSON-RPC 2.0.
const (
	parseError     = -32700
	invalidRequest = -32600
)

// replyGracePeriod is how long unanswered requests may still take after the client has stopped sending.
const replyGracePeriod = 10 * time.Second

// Conn is the connection as the library sees it. Reads return only well-formed lines, and each Write
// must be one whole message.
type Conn struct {
	*io.PipeReader
	inputEnded chan struct{}

	mu         sync.Mutex
	out        io.Writer
	unanswered map[string]bool
	answered   chan struct{}
}

// Open starts reading lines of up to limit bytes. Observe, if set, sees each
// message before the library does.
func Open(in io.Reader, out io.Writer, limit int64, observe func(jsonrpc.Message)) *Conn {
	reader, writer := io.Pipe()
	c := &Conn{PipeReader: reader, inputEnded: make(chan struct{}), out: out, unanswered: map[string]bool{}, answered: make(chan struct{}, 1)}
	go func() {
		defer writer.Close()
		defer c.awaitReplies()
		for message, err := range jsonrpc.Read(in, limit) {
			if !c.validate(message, err, limit) {
				continue
			}
			if observe != nil {
				observe(message)
			}
			if _, err := writer.Write(message.Line); err != nil {
				return
			}
		}
	}()
	return c
}

// InputEnded closes when the client has stopped sending. Read returns EOF only after the open requests
// have been answered, so a script can pipe its requests in.
func (c *Conn) InputEnded() <-chan struct{} { return c.inputEnded }

// validate reports whether a message may go on to the library. If not, it sends the peer an error.
func (c *Conn) validate(message jsonrpc.Message, err error, limit int64) bool {
	hasID := isID(message.ID)
	switch {
	case errors.Is(err, jsonrpc.ErrTooLong):
		c.sendError(message.ID, invalidRequest, config.TooLarge("the message", "patch_bytes", limit).Error())
	case errors.As(err, new(*json.SyntaxError)):
		c.sendError(nil, parseError, fmt.Sprintf("the line is not JSON (%v); send one JSON-RPC message a line", err))
	case err == nil && message.Error != nil && !hasID: // replying to the client's own error message could start an endless exchange
	case err != nil || message.Version != "2.0" || !hasID && (message.ID != nil || message.Method == ""):
		c.sendError(message.ID, invalidRequest, `not a JSON-RPC message; send one object with "jsonrpc": "2.0", a method, and a string or number as its id`)
	default:
		c.mu.Lock()
		if hasID && message.Method != "" {
			c.unanswered[string(message.ID)] = true
		}
		c.mu.Unlock()
		return true
	}
	return false
}

func isID(id json.RawMessage) bool {
	return len(id) > 0 && bytes.ContainsAny(id[:1], `"-0123456789`)
}

func (c *Conn) sendError(id json.RawMessage, code int, reason string) {
	if !isID(id) {
		id = nil
	}
	line, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "error": map[string]any{"code": code, "message": reason}})
	_, _ = c.Write(append(line, '\n')) // a peer that has stopped reading will stop sending too
}

// Write sends one whole message.
func (c *Conn) Write(line []byte) (int, error) {
	var message jsonrpc.Message
	isAnswer := json.Unmarshal(line, &message) == nil && message.Method == ""
	c.mu.Lock()
	defer c.mu.Unlock()
	if isAnswer {
		delete(c.unanswered, string(message.ID))
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return c.out.Write(line)
}

// awaitReplies waits until every request has been answered, or replyGracePeriod has passed.
func (c *Conn) awaitReplies() {
	close(c.inputEnded)
	deadline := time.After(replyGracePeriod)
	for {
		c.mu.Lock()
		left := len(c.unanswered)
		c.mu.Unlock()
		if left == 0 {
			return
		}
		select {
		case <-c.answered:
		case <-deadline:
			return
		}
	}
}
