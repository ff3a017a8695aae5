//go:build unix

package main

import (
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func BenchmarkSearchThroughMCP(b *testing.B) {
	d := bigTree(b)
	d.must("", "index")
	cmd := d.command("", "mcp")
	cmd.Stdin = nil
	session, err := sdk.NewClient(&sdk.Implementation{Name: "bench"}, nil).Connect(b.Context(), &sdk.CommandTransport{Command: cmd}, nil)
	d.Check(err)
	defer session.Close()
	search := func() string {
		result, err := session.CallTool(b.Context(), &sdk.CallToolParams{Name: "codebase_search", Arguments: map[string]string{"query": "ListenAndServeTLS"}})
		d.Check(err)
		return result.Content[0].(*sdk.TextContent).Text
	}
	for range 100 { // until the background indexing is long done
		search()
	}
	if found := search(); !strings.Contains(found, "Definitions:\nnet/http/server.go") {
		b.Fatal(found)
	}
	var ours, rg timings
	for b.Loop() {
		ours.time(func() { search() })
		rg.time(d.peer("rg", "--line-number", "--fixed-strings", "ListenAndServeTLS", "."))
	}
	report(b, ours, rg, "rg")
}
