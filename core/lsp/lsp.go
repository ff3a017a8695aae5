// Package lsp answers questions about code: what a name is, where it is defined
// and used, and what is wrong in a file. A language server answers where the
// user has turned one on. Otherwise, and whenever that server fails, the answer
// comes from the symbol index and Kazma's own parsers.
//
// Lines and columns count from 1, and columns count characters.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"

	"kazma/core/config"
	"kazma/index"
)

// ErrOff is the error of every request while language intelligence is turned off.
var ErrOff = errors.New("language intelligence is off (KAZMA_IDE_LSP=0, or lsp.enabled in config.toml); turn it on, or search instead")

// Options ties an Engine to a workspace.
type Options struct {
	Root   string
	Config config.Config
	Index  *index.Index
	// Read returns a file's bytes, under the path policy.
	Read func(ctx context.Context, path string) ([]byte, error)
	// Allowed names the servers that the user has turned on for this workspace.
	Allowed func(ctx context.Context) ([]string, error)
	// Confine, if set, changes a server's command before it starts. Cleanup is called once it has ended.
	Confine func(context.Context, *exec.Cmd) (cleanup func(), err error)
}

// Engine serves one workspace. It is safe for concurrent use, and starts a
// server only when a question needs it.
type Engine struct {
	options Options

	mu      sync.Mutex
	servers map[string]*server
}

// New returns an engine that has started nothing.
func New(options Options) *Engine { return &Engine{options: options, servers: map[string]*server{}} }

// Question is a place in a file. Text is the file's decoded text, including the caller's unsaved edits.
type Question struct {
	Path         string
	Text         []byte
	Line, Column int
}

// Answer is what was found, with a note on how far it can be trusted.
type Answer[T any] struct {
	Value T
	Note  string
	// Served is true if the answer came from a language server.
	Served bool
	// Cut is true if Value holds only the start of a longer list. Note then says so too.
	Cut bool
}

// These limit the length of a list. Code that builds a list stops at one item past its limit, so that
// truncate can tell that there were more.
const (
	maxCompletions = 100
	maxPlaces      = 1000
)

// truncate shortens a list that is too long, and says so first in its note.
func truncate[T any](found Answer[[]T], most int, noun, remedy string) Answer[[]T] {
	if len(found.Value) > most {
		found.Value = found.Value[:most]
		found.Cut = true
		found.Note = strings.TrimSpace(fmt.Sprintf("These are only the first %d %s; %s. %s", most, noun, remedy, found.Note))
	}
	return found
}

// Place is a position in a file, with its line's text if that may be read.
type Place struct {
	Path         string
	Line, Column int
	Text         string
}

// Completion is a way to finish the word before the cursor.
type Completion struct{ Label, Detail, Insert string }

// Diagnostic is a problem in a file. Its end is 0 where only the start is known.
type Diagnostic struct {
	Line, Column, EndLine, EndColumn int
	// Severity is "error", "warning" or "info".
	Severity, Message string
}

// Hover describes the name at a place.
func (e *Engine) Hover(ctx context.Context, q Question) (Answer[string], error) {
	return answer(ctx, e, "hover", q, (*server).hover, e.hover)
}

// Complete lists ways to finish the word that ends at a place.
func (e *Engine) Complete(ctx context.Context, q Question) (Answer[[]Completion], error) {
	found, err := answer(ctx, e, "completion", q, (*server).complete, e.complete)
	return truncate(found, maxCompletions, "completions", "type more of the name for others"), err
}

// Definition finds where the name at a place is defined, likeliest first.
func (e *Engine) Definition(ctx context.Context, q Question) (Answer[[]Place], error) {
	found, err := answer(ctx, e, "definition", q, (*server).definition, e.definition)
	return truncate(found, maxPlaces, "definitions", "search for the name to get all"), err
}

// References finds where the name at a place is used.
func (e *Engine) References(ctx context.Context, q Question) (Answer[[]Place], error) {
	found, err := answer(ctx, e, "references", q, (*server).references, e.references)
	return truncate(found, maxPlaces, "references", "search for the name to get all"), err
}

// Diagnostics lists the problems of a file.
func (e *Engine) Diagnostics(ctx context.Context, path string, text []byte) (Answer[[]Diagnostic], error) {
	return answer(ctx, e, "diagnostics", Question{path, text, 1, 1}, (*server).diagnostics, e.diagnostics)
}

// Style is how a formatter is asked to indent.
type Style struct {
	Width  int
	Spaces bool
}

// Format returns a file's text formatted, with its line endings kept. It writes nothing.
func (e *Engine) Format(ctx context.Context, path string, text []byte, style Style) (Answer[[]byte], error) {
	return answer(ctx, e, "format", Question{path, text, 1, 1}, func(s *server, ctx context.Context, c cursor) ([]byte, error) {
		return s.format(ctx, c, style)
	}, e.format)
}

// prepare checks a question, and returns its cursor and the file's server, which is nil if none is turned on.
func (e *Engine) prepare(ctx context.Context, q Question) (cursor, *server, error) {
	if !e.options.Config.LSP.Enabled {
		return cursor{}, nil, ErrOff
	}
	if limit := e.options.Config.Limits.ParseBytes; int64(len(q.Text)) > limit {
		return cursor{}, nil, config.TooLarge(q.Path, "parse_bytes", limit)
	}
	c, err := cursorAt(q)
	if err != nil {
		return c, nil, err
	}
	s, err := e.serverFor(ctx, q.Path)
	return c, s, err
}

// answer asks the file's server. If there is none, or it fails, builtIn gives the answer.
func answer[T any](ctx context.Context, e *Engine, request string, q Question,
	served func(*server, context.Context, cursor) (T, error), builtIn func(context.Context, cursor) (Answer[T], error),
) (Answer[T], error) {
	c, s, err := e.prepare(ctx, q)
	if err != nil {
		return Answer[T]{}, err
	}
	if s == nil {
		return builtIn(ctx, c)
	}
	value, failure := askServer(ctx, s, request, q.Path, func(ctx context.Context) (T, error) { return served(s, ctx, c) })
	if failure == nil || ctx.Err() != nil {
		return Answer[T]{Value: value, Note: s.healthNote(), Served: true}, failure
	}
	fallback, err := builtIn(ctx, c)
	if err != nil {
		return fallback, failure
	}
	fallback.Note = failure.Error() + ". This answer is Kazma's own."
	return fallback, nil
}
