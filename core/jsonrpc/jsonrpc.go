// Package jsonrpc reads JSON-RPC messages that are sent one to a line, as ACP
// and MCP send them on stdio. Unlike the protocol libraries, it goes on after a
// line that it cannot read, and leaves it to the caller what to do about that line.
package jsonrpc

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
)

// ErrTooLong reports a line that is longer than the limit.
var ErrTooLong = errors.New("the message is too long")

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

	// Line is the whole message, ending in one newline. It is nil if the line was too long.
	Line []byte `json:"-"`
}

// Read yields a message for each line that is not blank, until in ends or fails.
// The error is about that line only. It is one of these:
//
//   - [ErrTooLong], as soon as the line has more than limit bytes, without waiting
//     for its end. The message has its ID if that came within the limit.
//   - A [*json.SyntaxError], if the line is not JSON.
//   - Another error, if a field has the wrong type. The message has the other fields.
func Read(in io.Reader, limit int64) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		lines := bufio.NewReader(in)
		for {
			line, readErr := readLine(lines, limit)
			if int64(len(line)) > limit {
				if !yield(Message{ID: leadingID(line)}, ErrTooLong) {
					return
				}
				for errors.Is(readErr, bufio.ErrBufferFull) {
					_, readErr = lines.ReadSlice('\n')
				}
			} else if text := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(text) > 0 && !yield(parse(text)) {
				return
			}
			if readErr != nil {
				return
			}
		}
	}
}

// readLine returns [bufio.ErrBufferFull] if it stopped at the limit, before the end of the line.
func readLine(lines *bufio.Reader, limit int64) (line []byte, err error) {
	for {
		part, err := lines.ReadSlice('\n')
		line = append(line, part...)
		if !errors.Is(err, bufio.ErrBufferFull) || int64(len(line)) > limit {
			return line, err
		}
	}
}

func parse(line []byte) (message Message, err error) {
	err = json.Unmarshal(line, &message)
	message.Line = append(line, '\n')
	return message, err
}

// leadingID returns the id in the start of a message, or nil.
func leadingID(start []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(start))
	if _, err := decoder.Token(); err != nil {
		return nil
	}
	for {
		key, _ := decoder.Token() // after a failure, Decode fails too
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return nil
		}
		if key == "id" {
			return value
		}
	}
}
