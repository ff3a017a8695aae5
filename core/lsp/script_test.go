package lsp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// scriptFlag makes the test binary act as a language server. The next argument is its script as JSON.
const scriptFlag = "--scripted-language-server"

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == scriptFlag {
		var s script
		if err := json.Unmarshal([]byte(os.Args[2]), &s); err != nil {
			panic(err)
		}
		s.serve()
		return
	}
	m.Run()
}

// script says how the scripted server behaves.
type script struct {
	// Transcript is the file to which the server appends each message that it receives.
	Transcript string
	// Replies holds the replies to each method, in order; the last one is repeated.
	// A reply is a JSON result, or one of the special replies below. In a reply,
	// ROOT stands for the workspace's URI. Lines before its last are sent first, as messages of their own.
	Replies map[string][]string
	// Publish makes the server publish an error for each line of a document that holds "bad".
	Publish bool
}

// The special replies.
const (
	hang    = "hang"
	exit    = "exit"
	garbage = "garbage"
	// errorPrefix is followed by a JSON-RPC error code.
	errorPrefix = "error "
)

func (s script) serve() {
	transcript, err := os.OpenFile(s.Transcript, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		panic(err)
	}
	input := bufio.NewReader(os.Stdin)
	root := ""
	for {
		header, err := textproto.NewReader(input).ReadMIMEHeader()
		if err != nil {
			return
		}
		size, _ := strconv.Atoi(header.Get("Content-Length"))
		body := make([]byte, size)
		if _, err := io.ReadFull(input, body); err != nil {
			return
		}
		fmt.Fprintf(transcript, "%s\n", body)
		message := gjson.ParseBytes(body)
		switch method := message.Get("method").Str; {
		case method == "initialize":
			root = message.Get("params.rootUri").Str
			s.reply(message, root, `{"capabilities":{}}`)
		case method != "" && message.Get("id").Exists():
			s.reply(message, root, "null")
		case s.Publish && (method == "textDocument/didOpen" || method == "textDocument/didChange"):
			publish(message.Get("params"))
		}
	}
}

func (s script) reply(request gjson.Result, root, reply string) {
	method := request.Get("method").Str
	id := request.Get("id").Raw
	if replies := s.Replies[method]; len(replies) > 0 {
		reply = strings.ReplaceAll(replies[0], "ROOT", root)
		s.Replies[method] = replies[min(1, len(replies)-1):]
	}
	lines := strings.Split(reply, "\n")
	for _, line := range lines[:len(lines)-1] {
		send(line)
	}
	reply = lines[len(lines)-1]
	switch {
	case reply == hang:
	case reply == exit:
		os.Exit(3)
	case reply == garbage:
		send("this is not JSON")
	case strings.HasPrefix(reply, errorPrefix):
		send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%s,"message":"scripted failure"}}`, id, reply[len(errorPrefix):]))
	default:
		send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, id, reply))
	}
}

// publish first sends diagnostics for an older version, which the client must ignore.
func publish(params gjson.Result) {
	document := params.Get("textDocument")
	var problems []string
	for i, line := range strings.Split(document.Get("text").Str+params.Get("contentChanges.0.text").Str, "\n") {
		if strings.Contains(line, "bad") {
			problems = append(problems, fmt.Sprintf(`{"range":%s,"severity":1,"message":%q}`, span(i, 0, i, 3), line))
		}
	}
	const form = `{"jsonrpc":"2.0","method":"textDocument/publishDiagnostics","params":{"uri":%s,"version":%d,"diagnostics":[%s]}}`
	uri := document.Get("uri").Raw
	version := document.Get("version").Int()
	send(fmt.Sprintf(form, uri, version-1, `{"range":`+span(0, 0, 0, 0)+`,"message":"outdated"}`))
	send(fmt.Sprintf(form, uri, version, strings.Join(problems, ",")))
}

func send(message string) { fmt.Printf("Content-Length: %d\r\n\r\n%s", len(message), message) }

// span writes a range of the protocol as JSON.
func span(startLine, startCharacter, endLine, endCharacter int) string {
	return fmt.Sprintf(`{"start":{"line":%d,"character":%d},"end":{"line":%d,"character":%d}}`, startLine, startCharacter, endLine, endCharacter)
}
