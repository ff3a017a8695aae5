package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"time"

	"github.com/spf13/cobra"

	"kazma/cmd/internal/web"
	"kazma/core/config"
	"kazma/core/ide"
)

func (a *app) serveCommand() *cobra.Command {
	var addr string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the web editor and the HTTP API",
		Long: `Prints the URL of the page as its first line. The token in that URL is new for
each run, and whoever has it can do all that you can. Scripts send it as
"Authorization: Bearer TOKEN"; /api/openapi.yaml describes the API.`,
		Example: `  kazma serve
  kazma -C ~/src/shop serve --addr 127.0.0.1:8700`,
		Args: argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.json = false // the URL is all that stdout ever holds
			if _, _, err := net.SplitHostPort(addr); err != nil {
				return usagef("--addr is %q; it must be HOST:PORT, such as 127.0.0.1:8700", addr)
			}
			return a.serve(cmd.Context(), addr)
		},
	}
	cmd.Flags().StringVar(&addr, "addr", "127.0.0.1:0", "listen on `HOST:PORT`; port 0 picks a free one")
	return cmd
}

func (a *app) serve(ctx context.Context, addr string) error {
	settings, err := config.Load(a.host)
	if err != nil {
		return err
	}
	terminal, err := a.terminal(settings)
	if err != nil {
		return err
	}
	options := ide.Options{Config: settings, Live: true, Notify: a.warn}
	options.Scope, _ = terminal.Scope()
	a.service, err = ide.Open(ctx, options)
	if err != nil {
		return err
	}
	choice, err := a.service.Root(ctx)
	if err != nil {
		return err
	}
	if options.Scope == "" {
		// If the active workspace is later taken off the list, the server returns to this one.
		a.service.Pin(choice.Root)
	}
	server, err := web.Listen(ctx, a.service, web.Options{
		Addr: addr, Agent: a.agentOptions(a.service), ClientTimeout: 30 * time.Second, Log: log.New(a.stderr, "kazma: ", 0),
	})
	if err != nil {
		return err
	}
	w, err := a.service.Workspace(ctx)
	if err != nil {
		return err
	}
	w.Search.StartIndexing()

	fmt.Fprintln(a.stdout, server.URL())
	if options.Scope == "" {
		a.warn(fmt.Sprintf("serving %s, and following `kazma workspace switch`; pass -C to stay in one folder", choice.Root))
	} else {
		a.warn("serving " + choice.Root)
	}
	if !server.Local() {
		a.warn("warning: " + addr + " is not a loopback address. Other machines can connect, and the token and your code travel unencrypted. An SSH tunnel to a loopback address is safer.")
	}
	return server.Serve()
}
