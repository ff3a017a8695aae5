package model

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"kazma/core/config"
)

// keepAliveFactor is how many stall periods a server may fill with nothing but keep-alives.
const keepAliveFactor = 5

var errStalled = errors.New("the server is silent")

// transport is the HTTP client that an SDK is given for one request. It ends the
// request when the server stalls, and reads errors the same way for both protocols.
type transport struct {
	settings     config.Model
	stallTimeout time.Duration
	cancel       context.CancelCauseFunc
	// byteTimer runs from the last byte, and idleness from the last piece of a reply.
	byteTimer, contentTimer *time.Timer
	// contentBytes counts the bytes of the reply so far, and pending those read since its last piece.
	contentBytes, pendingBytes int64
	// started and status, the response's HTTP status or 0, are for the debug log.
	started time.Time
	status  int
}

func newTransport(ctx context.Context, settings config.Model) (*transport, context.Context) {
	ctx, cancel := context.WithCancelCause(ctx)
	w := &transport{settings: settings, stallTimeout: time.Duration(settings.StallSeconds * float64(time.Second)), cancel: cancel, started: time.Now()}
	stall := func() { cancel(errStalled) }
	w.byteTimer, w.contentTimer = time.AfterFunc(w.stallTimeout, stall), time.AfterFunc(keepAliveFactor*w.stallTimeout, stall)
	return w, ctx
}

// progress notes that a piece of the reply came, as JSON. It fails once the reply is past its limit.
func (w *transport) progress(piece gjson.Result) error {
	w.contentTimer.Reset(keepAliveFactor * w.stallTimeout)
	w.pendingBytes = 0
	w.contentBytes += max(textBytes(piece), 1)
	if w.contentBytes > w.settings.ReplyBytes {
		return w.tooLarge()
	}
	return nil
}

// textBytes measures the texts in a piece of a reply, without the framing that comes with every token.
func textBytes(piece gjson.Result) (size int64) {
	if !piece.IsObject() && !piece.IsArray() {
		return int64(len(piece.Str))
	}
	piece.ForEach(func(key, value gjson.Result) bool {
		if key.Str != "type" && key.Str != "role" && key.Str != "format" {
			size += textBytes(value)
		}
		return true
	})
	return size
}

func (w *transport) tooLarge() error {
	return fail(permanent, "%v", config.TooLarge("the model's reply", "patch_bytes", w.settings.ReplyBytes))
}

// finish releases the request, and explains the error that it ended with.
func (w *transport) finish(ctx context.Context, err error) error {
	w.byteTimer.Stop()
	w.contentTimer.Stop()
	defer w.cancel(nil)
	var failed *failure
	switch {
	case err == nil:
		return nil
	case w.pendingBytes > 6*w.settings.ReplyBytes: // the piece that was cut off may have failed in another way
		return w.tooLarge()
	case errors.As(err, &failed):
		return failed
	case errors.Is(context.Cause(ctx), errStalled):
		return w.stallError()
	}
	return w.connectionError(err)
}

// log records the finished request in the debug log, if that is on.
func (w *transport) log(message string, err error, attrs ...any) {
	if log := w.settings.Log; log != nil {
		common := []any{"host", w.settings.Host(), "model", w.settings.Name, "status", w.status, "duration", time.Since(w.started), "error", err}
		log.Info(message, append(common, attrs...)...)
	}
}

// Do implements the SDKs' HTTPClient.
func (w *transport) Do(request *http.Request) (*http.Response, error) {
	// A redirect would carry the key to a server that the user did not name.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	w.status = response.StatusCode
	kind := response.Header.Get("Content-Type")
	if response.StatusCode >= 300 || strings.HasPrefix(kind, "text/html") {
		defer response.Body.Close()
		body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status alone will do
		return nil, w.serverError(response.StatusCode, response.Header, body)
	}
	var body io.Reader = watchedBody{response.Body, w}
	if request.Method == http.MethodPost {
		body, err = asEvents(body, strings.HasPrefix(kind, "application/json"))
		if err != nil {
			return nil, errors.Join(err, response.Body.Close())
		}
	}
	response.Body = struct {
		io.Reader
		io.Closer
	}{body, response.Body}
	return response, nil
}

// asEvents ends the last event of a stream, which some servers leave open, and
// makes one event of a reply that was not streamed.
func asEvents(body io.Reader, whole bool) (io.Reader, error) {
	if whole {
		data, err := io.ReadAll(body)
		if err != nil {
			return nil, err
		}
		event := bytes.NewBufferString("data: ")
		body = event
		if json.Compact(event, data) != nil {
			body = bytes.NewReader(data) // a stream after all
		}
	}
	return io.MultiReader(body, strings.NewReader("\n\n")), nil
}

type watchedBody struct {
	io.Reader
	wire *transport
}

func (r watchedBody) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if n > 0 {
		r.wire.byteTimer.Reset(r.wire.stallTimeout)
	}
	// JSON can spend six bytes on one, so only past that is a piece surely too large.
	r.wire.pendingBytes += int64(n)
	if r.wire.pendingBytes > 6*r.wire.settings.ReplyBytes {
		return n, r.wire.tooLarge()
	}
	return n, err
}
