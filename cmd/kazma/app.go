package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"kazma/core/agent/mcpclient"
	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/workspace"
)

// cliActor names the user in the audit trail when a subcommand decides.
const cliActor = "cli"

// app is one run of the program.
type app struct {
	host                  config.Host
	stdin, stdout, stderr *os.File

	// The global flags.
	dir  string
	json bool

	// usageOK says that the flags and arguments were valid, so a later error is not a usage error.
	usageOK bool
	// outputErr is why some output could not be written.
	outputErr error
	// resultAsJSON says that results and failures are printed as JSON even without --json.
	resultAsJSON bool
	service      *ide.Service
	servers      *mcpclient.Pool
	// endDebugLog records how the run ended and closes the debug log. It is nil while the log is off.
	endDebugLog func(status int, err error)
}

// terminal describes where the command was started.
func (a *app) terminal(settings config.Config) (workspace.Terminal, error) {
	cwd, err := os.Getwd()
	if err != nil && a.dir == "" {
		return workspace.Terminal{}, fmt.Errorf("the current folder cannot be used: %w; change to another, or pass -C", err)
	}
	return workspace.Terminal{Named: settings.ExpandHome(a.dir), Env: settings.Workspace, Cwd: cwd, Home: settings.Home, GitEnv: settings.Env}, nil
}

// scope adds to ctx the workspace that the command line and the current folder select, if they select one.
func scope(ctx context.Context, terminal workspace.Terminal) context.Context {
	if root, reason := terminal.Scope(); root != "" {
		return workspace.WithScope(ctx, root, reason)
	}
	return ctx
}

// open opens the service and scopes ctx to the command's workspace. app.run closes the service.
func (a *app) open(ctx context.Context, options ide.Options) (context.Context, *ide.Service, error) {
	var err error
	options.Config, err = config.Load(a.host)
	if err != nil {
		return ctx, nil, err
	}
	terminal, err := a.terminal(options.Config)
	if err != nil {
		return ctx, nil, err
	}
	a.service, err = ide.Open(ctx, options)
	return scope(ctx, terminal), a.service, err
}

// openForProtocol is open for a command that speaks a protocol on stdout. It
// turns --json off, so that an error is never printed there.
func (a *app) openForProtocol(ctx context.Context) (context.Context, *ide.Service, error) {
	a.json = false
	return a.open(ctx, ide.Options{Live: true, Notify: a.warn})
}

type runner = func(*cobra.Command, []string) error

// withService makes the body of a command that needs no workspace of its own.
func (a *app) withService(body func(context.Context, *ide.Service, []string) error) runner {
	return func(cmd *cobra.Command, args []string) error {
		delayFirstCollection()
		ctx, service, err := a.open(cmd.Context(), ide.Options{Notify: a.warn})
		if err != nil {
			return err
		}
		return body(ctx, service, args)
	}
}

// inWorkspace makes the body of a command that does one thing in its workspace.
func (a *app) inWorkspace(body func(context.Context, *ide.Workspace, []string) error) runner {
	return a.withService(func(ctx context.Context, service *ide.Service, args []string) error {
		w, err := service.Workspace(ctx)
		if err != nil {
			return err
		}
		return body(ctx, w, args)
	})
}

// withID is inWorkspace for a command whose first argument, if it has one, is an id.
func (a *app) withID(body func(context.Context, *ide.Workspace, ide.ID) error) runner {
	return a.inWorkspace(func(ctx context.Context, w *ide.Workspace, args []string) error {
		if len(args) == 0 {
			return body(ctx, w, 0)
		}
		id, err := ide.ParseID(args[0])
		if err != nil {
			return fmt.Errorf("%w; `kazma cards --all` lists the cards", err)
		}
		return body(ctx, w, id)
	})
}

// input reads a file, or stdin for "-", up to one byte past limit so that the
// service can name the limit.
func (a *app) input(ctx context.Context, name string, limit int64) (data []byte, err error) {
	done := make(chan struct{})
	var read []byte
	var failure error
	go func() {
		defer close(done)
		from := a.stdin
		if name != "-" {
			from, failure = os.Open(name)
			if failure != nil {
				return
			}
			defer from.Close()
		}
		read, failure = io.ReadAll(io.LimitReader(from, limit+1))
	}()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-done:
	}
	if failure != nil {
		return nil, fmt.Errorf("%w; name a file that can be read, or - for stdin", failure)
	}
	return read, nil
}

// wait blocks until a pending card is decided, and returns its outcome.
func (a *app) wait(ctx context.Context, w *ide.Workspace, caller ide.Caller, result ide.Result) ide.Result {
	if result.Status != ide.Pending {
		return result
	}
	a.warn(fmt.Sprintf("card %s waits in the queue. Decide it in the screen, or with `kazma cards accept %[1]s` or `kazma cards reject %[1]s`.", result.Card))
	result = w.Tools.Wait(ctx, caller, result)
	if result.Status == ide.Pending {
		return ide.Result{Status: ide.Error, Card: result.Card, Error: fmt.Sprintf("stopped waiting; card %s stays in the queue", result.Card)}
	}
	return result
}
