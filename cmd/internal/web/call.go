package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"kazma/core/config"
	"kazma/core/ide"
)

// call is one request and its answer.
type call struct {
	*Server
	ctx context.Context
	in  *http.Request
	out http.ResponseWriter
	// ws is nil on the routes that need no workspace.
	ws *ide.Workspace
}

// reply is a result, and what a route adds to it.
type reply struct {
	ide.Result
	extra fields
}

type fields = map[string]any

// okReply answers with fields, unless getting them failed.
func okReply(more fields, err error) (*reply, error) {
	return &reply{ide.Result{Status: ide.OK}, more}, err
}

// resultReply answers with the result of a tool or a decision. The HTTP status is 200 even if
// that result is an error.
func resultReply(result ide.Result) (*reply, error) { return &reply{Result: result}, nil }

// nonNil keeps an empty list from being written as null.
func nonNil[T any](items []T) []T { return append([]T{}, items...) }

// statusError is an error with an HTTP status of its own.
type statusError struct {
	error
	status int
}

func statusErrorf(status int, format string, args ...any) error {
	return statusError{fmt.Errorf(format, args...), status}
}

func (c *call) fail(err error) {
	why := statusError{status: http.StatusBadRequest}
	if !errors.As(err, &why) && errors.Is(err, ide.ErrNotFound) {
		why.status = http.StatusNotFound
	}
	c.respond(why.status, &reply{Result: ide.Failure(err)})
}

func (c *call) respond(status int, r *reply) {
	if r.extra == nil {
		r.extra = fields{}
	}
	if !c.caller().Person {
		r.Result = r.ForModel()
	}
	r.extra["ok"] = r.Status == ide.OK || r.Status == ide.Pending
	// The two objects are joined into one. Each has at least one member, and encoding them cannot fail.
	result, _ := json.Marshal(r.Result)
	more, _ := json.Marshal(r.extra)
	result[len(result)-1] = ','
	c.out.Header().Set("Content-Type", "application/json")
	c.out.Header().Set("Content-Length", strconv.Itoa(len(result)+len(more)))
	c.out.WriteHeader(status)
	_ = c.write(result, more[1:], []byte("\n")) // a client that has left needs no answer
}

// write sends data in pieces, and gives the client ClientTimeout to receive each one.
func (c *call) write(parts ...[]byte) error {
	const piece = 256 << 10
	control := http.NewResponseController(c.out)
	for _, part := range parts {
		for chunk := range slices.Chunk(part, piece) {
			if err := control.SetWriteDeadline(time.Now().Add(c.options.ClientTimeout)); err != nil {
				return err
			}
			if _, err := c.out.Write(chunk); err != nil {
				return err
			}
		}
	}
	return errors.Join(control.Flush(), control.SetWriteDeadline(time.Time{}))
}

// resolveWorkspace sets the request's workspace. It fails if the Kazma-Workspace header names
// another one, so that a client cannot act on the wrong workspace after a switch.
func (c *call) resolveWorkspace() (err error) {
	c.ws, err = c.service.Workspace(c.ctx)
	if err != nil {
		return statusError{err, http.StatusConflict}
	}
	if shown, _ := url.PathUnescape(c.in.Header.Get("Kazma-Workspace")); shown != "" && shown != c.ws.Root() {
		return statusErrorf(http.StatusConflict, "the workspace is now %s, so nothing was done; switch back to %s, or reload", c.ws.Root(), shown)
	}
	return nil
}

// body reads the request's JSON object. An empty body counts as {}.
func (c *call) body() (json.RawMessage, error) {
	limit := c.service.Config().Limits.PatchBytes
	tooLarge := statusError{config.TooLarge("the request body", "patch_bytes", limit), http.StatusRequestEntityTooLarge}
	if c.in.ContentLength > limit {
		return nil, tooLarge
	}
	raw, err := io.ReadAll(http.MaxBytesReader(c.out, c.in.Body, limit))
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return nil, tooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, statusErrorf(http.StatusRequestTimeout, "the body did not arrive within %s; send it again", c.options.ClientTimeout)
	case err != nil:
		return nil, fmt.Errorf("the body cannot be read: %w", err)
	case len(bytes.TrimSpace(raw)) == 0:
		return []byte("{}"), nil
	case !utf8.Valid(raw):
		return nil, errors.New("the body is not valid JSON: it is not UTF-8; send it as UTF-8")
	}
	var syntax *json.SyntaxError
	err = json.Unmarshal(raw, &struct{}{})
	if errors.As(err, &syntax) {
		return nil, fmt.Errorf("the body is not valid JSON at byte %d: %w; send one JSON object", syntax.Offset, err)
	} else if bytes.TrimSpace(raw)[0] != '{' {
		return nil, errors.New("the body is JSON but not an object; send one JSON object")
	}
	return raw, nil
}

// decode parses the body, and refuses unknown fields. If a misspelt "hunks" were ignored, all
// hunks would be accepted.
func (c *call) decode(into any) error {
	raw, err := c.body()
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	var mistyped *json.UnmarshalTypeError
	err = decoder.Decode(into)
	if errors.As(err, &mistyped) {
		return fmt.Errorf("the field %q cannot be a JSON %s; /api/openapi.yaml gives its type", mistyped.Field, mistyped.Value)
	} else if err != nil {
		return fmt.Errorf("the body does not fit this route: %w; /api/openapi.yaml lists its fields", err)
	}
	return nil
}

func missingField(field string) error {
	return fmt.Errorf("the field %q is missing or empty; give it", field)
}

func (c *call) query(name string) string { return c.in.URL.Query().Get(name) }

// flag reads a parameter that is on or off.
func (c *call) flag(name string, otherwise bool) (bool, error) {
	if c.query(name) == "" {
		return otherwise, nil
	}
	on, err := strconv.ParseBool(c.query(name))
	if err != nil {
		return false, fmt.Errorf("%s is %q; it must be 1 or 0", name, c.query(name))
	}
	return on, nil
}

// limit reads the "limit" parameter. The value 0 means no limit.
func (c *call) limit() (int, error) {
	if c.query("limit") == "" {
		return 100, nil
	}
	limit, err := strconv.Atoi(c.query("limit"))
	if err != nil || limit < 0 {
		return 0, fmt.Errorf("limit is %q; it must be a whole number, or 0 for all", c.query("limit"))
	}
	return limit, nil
}

// firstOf lists up to limit items, or all of them for 0, and reports whether there are more.
func firstOf[T any](limit int, list func(limit int) ([]T, error)) (items []T, more bool, err error) {
	if limit == 0 {
		items, err = list(0)
		return items, false, err
	}
	items, err = list(limit + 1)
	return items[:min(len(items), limit)], len(items) > limit, err
}

// caller returns the caller for the request's tool calls. Requests from the page are a
// person's, and those with the bearer token count as an agent's.
func (c *call) caller() ide.Caller {
	return ide.Caller{Source: source, Person: secretsEqual(c.in.Header.Get("Kazma-Page-Key"), c.auth.pageKey)}
}
