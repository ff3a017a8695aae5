// Package mcp serves the registry's tools over the Model Context Protocol. A
// client can read and propose; there is no tool that decides a card.
package mcp

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"kazma/cmd/internal/stdio"
	"kazma/core/ide"
)

const instructions = `Kazma gives you one workspace. Reading and searching answer at once. Every change and command becomes a card ` +
	`that the user accepts, trims, edits or rejects, which can take minutes: the result says what really happened. If a call ` +
	`times out, repeat it unchanged to go on waiting for the same card. Paths are relative to `

// Options says what a server offers.
type Options struct {
	// Version is Kazma's.
	Version string
	// Tools, if set, names the only tools that are offered.
	Tools []string
}

// ToolNames returns the name of every tool that a server can offer.
func ToolNames() (names []string) {
	for _, tool := range ide.Catalog() {
		names = append(names, tool.Name)
	}
	return append(names, ide.RequestReviewTool)
}

// Serve answers one client until it stops sending or ctx ends. Its cards stay in the queue.
func Serve(ctx context.Context, w *ide.Workspace, options Options, in io.Reader, out io.Writer) error {
	calls := newCallTracker(w)
	reads := &ide.Reads{}
	conn := stdio.Open(in, out, w.Config().Limits.PatchBytes, calls.observe)
	serving, stop := context.WithCancel(ctx)
	defer stop()
	calls.serving = serving
	go func() {
		select {
		case <-conn.InputEnded():
			stop()
		case <-serving.Done():
		}
	}()

	about := instructions
	if len(options.Tools) > 0 {
		about = "Paths are relative to "
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "kazma", Version: options.Version}, &sdk.ServerOptions{Instructions: about + w.Root()})
	for _, tool := range ide.Catalog() {
		schema, err := tool.Schema()
		if err != nil {
			return err
		}
		server.AddTool(&sdk.Tool{
			Name: tool.Name, Description: tool.Description(), InputSchema: schema,
			Annotations: &sdk.ToolAnnotations{ReadOnlyHint: tool.Safe, DestructiveHint: new(!tool.Safe), OpenWorldHint: &tool.OpenWorld},
		}, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			caller := ide.Caller{Source: source(request), Reads: reads}
			if tool.Safe {
				return toolResult(w.Tools.Call(ctx, caller, tool.Name, request.Params.Arguments), false), nil
			}
			result, _ := calls.propose(ctx, caller, request, func(key string) ide.Result {
				return w.Tools.CallOnce(ctx, caller, tool.Name, request.Params.Arguments, key)
			})
			return toolResult(result, true), nil
		})
	}
	if err := addReviewTool(server, calls); err != nil {
		return err
	}
	if len(options.Tools) > 0 {
		// Such a server starts with every session of a connected agent, so it indexes only once it is searched.
		server.RemoveTools(slices.DeleteFunc(ToolNames(), func(name string) bool { return slices.Contains(options.Tools, name) })...)
	} else {
		w.Search.StartIndexing()
	}
	if err := server.Run(ctx, &sdk.IOTransport{Reader: conn, Writer: conn, MaxLineLength: -1}); ctx.Err() == nil {
		return err
	}
	return nil
}

// source names the client on its cards. The prefix keeps it from posing as the user.
func source(request *sdk.CallToolRequest) string {
	const longest = 40
	if client := request.ClientInfo(); client != nil && client.Name != "" {
		return "mcp:" + strings.ToValidUTF8(client.Name[:min(len(client.Name), longest)], "")
	}
	return "mcp"
}

// toolResult converts a result to the protocol's form. A read's result is sent as text only, because a
// client that gets both forms gives the model the JSON with all its escapes.
func toolResult(result ide.Result, structured bool) *sdk.CallToolResult {
	text := result.Output
	if result.Error != "" {
		text = strings.TrimPrefix(strings.TrimSuffix(text, "\n")+"\nError: "+result.Error, "\n")
	}
	answer := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: cmp.Or(text, "(no output)")}}, IsError: result.Status != ide.OK}
	if structured {
		answer.StructuredContent = result
	}
	return answer
}
