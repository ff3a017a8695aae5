package lsp

import (
	"fmt"
	"strings"
	"testing"

	"kazma/gitread/waittest"
)

func TestAServersOwnRequestsAreAnswered(t *testing.T) {
	requests := [][3]string{
		{"client/registerCapability", `{"registrations":[{"id":"1","method":"workspace/didChangeConfiguration"}]}`, "null"},
		{"workspace/configuration", `{"items":[{"section":"scripted"},{"section":"strict"},{"section":"a.b"}]}`, `[{"strict":true},true,null]`},
		{"workspace/configuration", `{"items":[{"section":"python"}]}`, "pythonPath"},
		{"workspace/applyEdit", `{"edit":{"changes":{"ROOT/a.go":[{"range":` + span(0, 0, 0, 3) + `,"newText":"new"}]}}}`, `"applied":false`},
	}
	var reply strings.Builder
	for i, request := range requests {
		fmt.Fprintf(&reply, `{"jsonrpc":"2.0","id":"r%d","method":%q,"params":%s}`+"\n", i, request[0], request[1])
	}
	f := newFixture(t, "a.go", "old", ".venv/bin/python", "").withServer(replying(hoverMethod, reply.String()+"null"))
	served(f.Hover(t.Context(), f.at("a.go", 1, 1)))(t)
	for i, request := range requests {
		waittest.Until(t, "the answer to "+request[0], func() bool {
			for _, message := range f.received("") {
				if message.Get("id").Str == fmt.Sprint("r", i) {
					contains(t, message.Get("result").Raw, request[2])
					return true
				}
			}
			return false
		})
	}
	equal(t, string(f.at("a.go", 1, 1).Text), "old")
	f.Stop()
	equal(t, len(f.received("shutdown")), 1)
}
