package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode/utf16"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/core/workspace"
	"kazma/gitread"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// printText prints text for a person, with hidden characters marked.
func (a *app) printText(text string) {
	if text != "" {
		if _, err := fmt.Fprintln(a.stdout, visible.Text(strings.TrimSuffix(text, "\n"))); err != nil {
			a.outputErr = err
		}
	}
}

// warn prints progress or an error.
func (a *app) warn(text string) { fmt.Fprintln(a.stderr, "kazma: "+visible.Text(text)) }

// fail reports the error that ended a command.
func (a *app) fail(err error) { _ = a.result(ide.Failure(err)) }

// marshal encodes a value as one line of JSON in which nothing is hidden.
func marshal(value any) (string, error) {
	var encoded, shown strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return "", err
	}
	for rest := strings.TrimSuffix(encoded.String(), "\n"); rest != ""; {
		n, mark := visible.Next(rest)
		if mark == "" {
			shown.WriteString(rest[:n])
		} else {
			for _, unit := range utf16.Encode([]rune(rest[:n])) {
				fmt.Fprintf(&shown, `\u%04x`, unit)
			}
		}
		rest = rest[n:]
	}
	return shown.String(), nil
}

func (a *app) printJSON(value any) error {
	line, err := marshal(value)
	if err == nil {
		_, err = fmt.Fprintln(a.stdout, line)
	}
	return err
}

// show prints value with --json, and text otherwise.
func (a *app) show(value any, text string) error {
	if a.json {
		return a.printJSON(value)
	}
	a.printText(text)
	return nil
}

// printsResults marks a command that prints a result. The result is printed as JSON unless stdout is a terminal.
func (a *app) printsResults(run runner) runner {
	return func(cmd *cobra.Command, args []string) error {
		a.resultAsJSON = !isTerminal(a.stdout)
		return run(cmd, args)
	}
}

// result prints a result and returns its exit status.
func (a *app) result(result ide.Result) error {
	if a.json || a.resultAsJSON {
		if err := a.printJSON(result); err != nil {
			return exitStatus(exitFailed)
		}
	} else {
		a.printText(result.Output)
	}
	switch result.Status {
	case ide.Error:
		a.warn(result.Error)
		return exitStatus(exitFailed)
	case ide.Rejected:
		return exitStatus(exitRejected)
	}
	return nil
}

// table prints items as JSON, or as one row each under a header. If there are no items, it prints empty to stderr.
func table[T any](a *app, items []T, header, empty string, row func(T) []string) error {
	if a.json {
		return a.printJSON(append([]T{}, items...))
	}
	if len(items) == 0 {
		fmt.Fprintln(a.stderr, empty)
		return nil
	}
	columns := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	if isTerminal(a.stdout) {
		fmt.Fprintln(columns, strings.ReplaceAll(header, " ", "\t"))
	}
	for _, item := range items {
		cells := row(item)
		for i := range cells {
			cells[i] = visible.Line(cells[i])
		}
		fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	return columns.Flush()
}

func formatTime(t time.Time) string { return t.Local().Format(time.DateTime) }

// withToolAdvice adds the tools that an agent can use to the refusal of a search or a git read,
// unless a person is looking. Agents run those commands through their shell.
func (a *app) withToolAdvice(err error) error {
	switch {
	case isTerminal(a.stderr):
		return err
	case errors.As(err, new(*gitread.RefusedError)):
		return errors.New(ide.ForModel(err))
	case errors.As(err, new(*workspace.OutsideError)):
		return fmt.Errorf("%w. An agent asks for it with request_path_access", err)
	}
	return err
}
