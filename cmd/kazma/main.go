// Kazma is a terminal workbench for programming with AI agents: whatever an
// agent wants to change or run becomes a card that the user decides.
//
// This package holds flags and wiring, one file for each subcommand.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"kazma/core/config"
	"kazma/core/shell"
)

func main() {
	shell.ChildMain()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// The first signal asks to stop; a second one ends the process.
	context.AfterFunc(ctx, stop)
	a := &app{host: config.ThisHost(), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(a.run(ctx, os.Args[1:]))
}
