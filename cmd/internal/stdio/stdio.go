// Package stdio stands between a peer and a protocol library that speak
// JSON-RPC in lines. The libraries end the connection at the first line that
// they cannot read; here such a line gets an error, and the rest goes on.
package stdio

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"kazma/core/config"
)

// The error codes of JSON-RPC 2.0.
const (
	parseError     = -32700
	invalidRequest = -32600
)

// lastAnswers is how long requests may still take once the peer has stopped sending.
const lastAnswers = 10 * time.Second

// Message is the envelope of a request, a notification or a response.
type Message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Error   *struct {
		Code    int64  `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
}

// Conn is the library's end: it reads well-formed lines, and writes whole ones.
type Conn struct {
	*io.PipeReader
	gone chan struct{}

	mu       sync.Mutex
	out      io.Writer
	open     map[string]bool
	answered chan struct{}
}

// Open starts reading lines of up to limit bytes. Observe, if set, sees each
// message before the library does.
func Open(in io.Reader, out io.Writer, limit int64, observe func(Message)) *Conn {
	reader, writer := io.Pipe()
	c := &Conn{PipeReader: reader, gone: make(chan struct{}), out: out, open: map[string]bool{}, answered: make(chan struct{}, 1)}
	go func() {
		defer writer.Close()
		defer c.drain()
		lines := bufio.NewReader(in)
		for {
			line, err := readLine(lines, limit)
			if message, ok := c.admit(line, limit); ok {
				if observe != nil {
					observe(message)
				}
				if _, err := writer.Write(append(line, '\n')); err != nil {
					return
				}
			}
			if err != nil {
				return
			}
		}
	}()
	return c
}

// Gone closes when the peer has stopped sending. Reads end once the requests
// under way are answered, so a script may pipe its calls in.
func (c *Conn) Gone() <-chan struct{} { return c.gone }

// readLine keeps only the start of a line that is past the limit.
func readLine(lines *bufio.Reader, limit int64) (line []byte, err error) {
	for more := true; more; more = errors.Is(err, bufio.ErrBufferFull) {
		var part []byte
		part, err = lines.ReadSlice('\n')
		if int64(len(line)) <= limit {
			line = append(line, part...)
		}
	}
	if int64(len(line)) > limit {
		return line, err
	}
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), err
}

func (c *Conn) admit(line []byte, limit int64) (message Message, ok bool) {
	if len(line) == 0 {
		return message, false
	}
	if int64(len(line)) > limit {
		c.refuse(leadingID(line), invalidRequest, config.TooLarge("the message", "patch_bytes", limit).Error())
		return message, false
	}
	err := json.Unmarshal(line, &message)
	hasID := isID(message.ID)
	switch {
	case errors.As(err, new(*json.SyntaxError)):
		c.refuse(nil, parseError, fmt.Sprintf("the line is not JSON (%v); send one JSON-RPC message a line", err))
	case err == nil && message.Error != nil && !hasID: // answering a peer's own complaint could go on for ever
	case err != nil || message.Version != "2.0" || !hasID && (message.ID != nil || message.Method == ""):
		c.refuse(message.ID, invalidRequest, `not a JSON-RPC message; send one object with "jsonrpc": "2.0", a method, and a string or number as its id`)
	default:
		c.mu.Lock()
		if hasID && message.Method != "" {
			c.open[string(message.ID)] = true
		}
		c.mu.Unlock()
		return message, true
	}
	return message, false
}

func isID(id json.RawMessage) bool {
	return len(id) > 0 && bytes.ContainsAny(id[:1], `"-0123456789`)
}

// leadingID finds the id in the start of a message, so that its sender need not wait in vain.
func leadingID(start []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(start))
	for _, err := decoder.Token(); err == nil; {
		key, _ := decoder.Token()
		var value json.RawMessage
		err = decoder.Decode(&value)
		if key == "id" {
			return value
		}
	}
	return nil
}

func (c *Conn) refuse(id json.RawMessage, code int, reason string) {
	if !isID(id) {
		id = nil
	}
	line, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "error": map[string]any{"code": code, "message": reason}})
	_, _ = c.Write(append(line, '\n')) // a peer that has stopped reading will stop sending too
}

// Write sends one whole message.
func (c *Conn) Write(line []byte) (int, error) {
	var message Message
	isAnswer := json.Unmarshal(line, &message) == nil && message.Method == ""
	c.mu.Lock()
	defer c.mu.Unlock()
	if isAnswer {
		delete(c.open, string(message.ID))
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return c.out.Write(line)
}

func (c *Conn) drain() {
	close(c.gone)
	for late := time.After(lastAnswers); ; {
		c.mu.Lock()
		left := len(c.open)
		c.mu.Unlock()
		if left == 0 {
			return
		}
		select {
		case <-c.answered:
		case <-late:
			return
		}
	}
}
