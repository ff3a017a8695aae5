package mcp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

// client writes raw protocol lines, so that a test can also send invalid ones.
type client struct {
	*idetest.Fixture
	in    *io.PipeWriter
	lines chan string
	done  chan error
}

func connect(b *idetest.Fixture) *client {
	requests, in := io.Pipe()
	out, answers := io.Pipe()
	c := &client{Fixture: b, in: in, lines: make(chan string, 100), done: make(chan error, 1)}
	w, err := b.Open(ide.Options{Live: true}).Workspace(b.Ctx)
	b.Check(err)
	go func() {
		c.done <- Serve(b.Ctx, w, Options{Version: "test"}, requests, answers)
		answers.Close()
	}()
	go func() {
		defer close(c.lines)
		for lines := bufio.NewReader(out); ; {
			line, err := lines.ReadString('\n')
			if err != nil {
				return
			}
			c.lines <- line
		}
	}()
	b.T.Cleanup(func() {
		if err := <-c.done; err != nil {
			b.T.Error(err)
		}
	})
	c.send(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"user","version":"1"}}}`)
	c.expect(`"id":0`)
	c.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

func (c *client) send(line string) {
	_, err := io.WriteString(c.in, line+"\r\n")
	c.Check(err)
}

// expect skips to the first line that holds marker, which must hold the texts too.
func (c *client) expect(marker string, texts ...string) string {
	c.T.Helper()
	for line := range c.lines {
		if strings.Contains(line, marker) {
			c.Says(line, texts...)
			return line
		}
	}
	c.T.Fatalf("the server ended without %s", marker)
	return ""
}

// callAppend calls file_append, and returns once the server waits for the decision.
func (c *client) callAppend(id int, arguments string) {
	c.T.Helper()
	c.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"file_append","arguments":%s,"_meta":{"progressToken":"p%[1]d"}}}`, id, arguments))
	c.expect(fmt.Sprintf(`"p%d"`, id), "notifications/progress")
}

func (c *client) cancel(id int, reason string) {
	c.send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d,"reason":%q}}`, id, reason))
}

func (c *client) expectCards(want string) {
	c.T.Helper()
	cards, err := c.W.Cards.Proposals(c.Ctx)
	c.Check(err)
	var got []string
	for _, card := range cards {
		got = append(got, card.Source+" "+string(card.Status))
	}
	if strings.Join(got, ", ") != want {
		c.T.Fatalf("the cards are %q, want %s", got, want)
	}
}

const line = `{"path":"a.txt","content":"x\n"}`

func TestToolsAreTheRegistrys(t *testing.T) {
	c := connect(idetest.New(t, "a.txt", "text\n"))
	c.send(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	var listed struct {
		Result struct {
			Tools []struct {
				Name        string
				Annotations struct{ ReadOnlyHint, DestructiveHint bool }
			}
		}
	}
	c.Check(json.Unmarshal([]byte(c.expect(`"id":1`, `"old_string"`)), &listed))
	if len(listed.Result.Tools) != len(ide.Catalog())+1 { // and request_review
		t.Errorf("%d tools", len(listed.Result.Tools))
	}
	for _, tool := range listed.Result.Tools {
		if danger := isDanger(tool.Name); tool.Annotations.ReadOnlyHint == danger || tool.Annotations.DestructiveHint != danger {
			t.Errorf("%+v", tool)
		}
	}
	c.send(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"file_read","arguments":{"path":"../x"}}}`)
	c.expect(`"id":2`, `"isError":true`, "request_path_access")
}

func TestACallReturnsWhatTheUserDecided(t *testing.T) {
	c := connect(idetest.New(t, "a.txt", ""))
	c.callAppend(1, line)
	c.W.Cards.Reject(c.Ctx, 1, "", "tester", "wrong file")
	c.expect(`"id":1`, `"isError":true`, "wrong file")
	c.callAppend(2, line)
	c.Accept(2)
	c.expect(`"id":2`, "Applied 1 of 1")
	c.callAppend(3, line)
	c.cancel(3, "the user pressed Esc")
	c.Is(c.W.Tools.Wait(c.Ctx, ide.Caller{}, ide.Result{Status: ide.Pending, Card: 3}), ide.Error, "withdrawn")
	c.expectCards("mcp:user rejected, mcp:user applied, mcp:user withdrawn")
	c.Holds("a.txt", "x\n")
}

func TestARepeatedCallGetsTheSameCard(t *testing.T) {
	b := idetest.New(t, "a.txt", "")
	gone := connect(b)
	gone.callAppend(1, line)
	gone.in.Close()
	gone.expect(`"id":1`, "pending")

	c := connect(b)
	c.callAppend(1, line)
	c.callAppend(2, `{ "content": "x\n", "path": "a.txt" }`)
	c.cancel(2, "McpError: MCP error -32001: Request timed out")
	c.send(`{"jsonrpc":"2.0","id":3,"method":"ping"}`)
	c.expect(`"id":3`)
	c.expectCards("mcp:user pending")
	c.Accept(1)
	c.send(`{"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"file_append","arguments":` + line + `}}`)
	c.expect(`"id":4`, "Applied 1 of 1")
	c.expectCards("mcp:user applied")

	// Once its outcome is known, the same call is a new one.
	c.callAppend(5, line)
	c.expectCards("mcp:user applied, mcp:user pending")
}

func TestBadMessagesGetErrorsAndTheServerGoesOn(t *testing.T) {
	c := connect(idetest.New(t, "a.txt", "text\n").Configure("[limits]\npatch_bytes = 100_000\n"))
	for _, bad := range []struct{ line, says string }{
		{`{"jsonrpc":`, "-32700"},
		{"\xff\xfe", "-32700"},
		{`[]`, "-32600"},
		{`null`, "-32600"},
		{`{"id":7}`, `"id":7`},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, "-32600"},
		{`{"jsonrpc":"2.0","id":8,"method":"cards/accept"}`, "-32601"},
		{`{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{"name":"accept"}}`, "accept"},
		{`{"jsonrpc":"2.0","id":10,"method":"tools/call","params":7}`, `"id":10`},
		{`{"jsonrpc":"2.0","id":11,"method":"tools/call","params":{"name":"file_write","arguments":{"path":"b","content":"` + strings.Repeat("x", 1<<20) + `"}}}`, `patch_bytes in config.toml"},"id":11`},
	} {
		c.send(bad.line)
		c.expect(`"error"`, bad.says)
	}
	c.send(`{"jsonrpc":"2.0","id":12,"method":"tools/call","params":{"name":"codebase_search","arguments":{"query":"text"}}}`)
	c.in.Close()
	c.expect(`"id":12`, "a.txt:1:text")
	c.expectCards("")
}

func TestAStaleWriteKeepsTheUsersEdit(t *testing.T) {
	c := connect(idetest.New(t, "a.txt", "one\ntwo\n"))
	c.send(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"file_read","arguments":{"path":"a.txt"}}}`)
	c.expect(`"id":1`, "two")
	c.Write("a.txt", "one\ntwo\nmine\n")
	c.send(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"file_write","arguments":{"path":"a.txt","content":"ONE\ntwo\n"},"_meta":{"progressToken":"p2"}}}`)
	c.expect(`"p2"`)
	c.Is(c.Accept(1), ide.OK)
	c.expect(`"id":2`, "merged with changes made since")
	c.Holds("a.txt", "ONE\ntwo\nmine\n")
}

// requestReview calls request_review, and returns once the server waits for the user.
func (c *client) requestReview(id int) {
	c.T.Helper()
	c.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"request_review","arguments":{"summary":"Done."},"_meta":{"progressToken":"p%[1]d"}}}`, id))
	c.expect(fmt.Sprintf(`"p%d"`, id), "notifications/progress")
}

func TestARequestForAReviewReturnsTheCommentsOnce(t *testing.T) {
	c := connect(idetest.New(t, "a.txt", "one\n"))
	c.requestReview(1)
	_, err := c.W.Comments.Add(c.Ctx, ide.Place{Path: "a.txt", Line: 1}, "Spell it out.")
	c.Check(err)

	// The user answers after the client has timed out, and the repeated call gets the comments.
	c.cancel(1, "Request timed out")
	c.expect(`"id":1`)
	c.Is(c.Accept(1), ide.OK)
	c.send(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"request_review","arguments":{"summary":"Done."}}}`)
	c.expect(`"id":2`, "a.txt:1", `\none\n`, "Spell it out.")

	c.requestReview(3)
	c.Accept(2)
	c.expect(`"id":3`, "had no comments")
	c.requestReview(4)
	c.W.Cards.Reject(c.Ctx, 3, "", "tester", "finish the tests first")
	c.expect(`"id":4`, `"isError":true`, "finish the tests first")
	c.requestReview(5)
	c.cancel(5, "the user pressed Esc")
	c.Is(c.W.Tools.Wait(c.Ctx, ide.Caller{}, ide.Result{Status: ide.Pending, Card: 4}), ide.Error, "withdrawn")
	c.send(`{"jsonrpc":"2.0","id":6,"method":"tools/call","params":{"name":"request_review","arguments":{"summary":7}}}`)
	c.expect(`"id":6`, `"isError":true`, "only argument")
	c.expectCards("mcp:user applied, mcp:user applied, mcp:user rejected, mcp:user withdrawn")
}
