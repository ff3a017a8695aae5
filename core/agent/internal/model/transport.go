package model

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/tidwall/gjson"

	"kazma/core/config"
)

// keepAliveFactor is how many stall periods a server may fill with nothing but keep-alives.
const keepAliveFactor = 5

var errStalled = errors.New("the stream stalled")

// transport makes one HTTP request. It ends the request when the server stalls, and reads events and
// errors the same way for every protocol.
type transport struct {
	settings     config.Model
	stallTimeout time.Duration
	// refusedFields names the optional fields to leave out of the request.
	refusedFields map[string]bool
	cancel        context.CancelCauseFunc
	// byteTimer restarts with every byte, and contentTimer with every piece of the reply. Either one cancels the request.
	byteTimer, contentTimer *time.Timer
	// contentBytes counts the bytes of the reply so far, and pending those read since its last piece.
	contentBytes, pendingBytes int64
	// started and status, the response's HTTP status or 0, are for the debug log.
	started time.Time
	status  int
}

func newTransport(ctx context.Context, settings config.Model) (*transport, context.Context) {
	ctx, cancel := context.WithCancelCause(ctx)
	t := &transport{settings: settings, stallTimeout: time.Duration(settings.StallSeconds * float64(time.Second)), cancel: cancel, started: time.Now()}
	stall := func() { cancel(errStalled) }
	t.byteTimer = time.AfterFunc(t.stallTimeout, stall)
	t.contentTimer = time.AfterFunc(keepAliveFactor*t.stallTimeout, stall)
	return t, ctx
}

// progress notes that a piece of the reply came, as JSON. It fails once the reply is past its limit.
func (t *transport) progress(piece gjson.Result) error {
	t.contentTimer.Reset(keepAliveFactor * t.stallTimeout)
	t.pendingBytes = 0
	t.contentBytes += max(textBytes(piece), 1)
	if t.contentBytes > t.settings.ReplyBytes {
		return t.tooLarge()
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

func (t *transport) tooLarge() error {
	return fail(permanent, "%v", config.TooLarge("the model's reply", "patch_bytes", t.settings.ReplyBytes))
}

// finish releases the request, and explains the error that it ended with.
func (t *transport) finish(ctx context.Context, err error) error {
	t.byteTimer.Stop()
	t.contentTimer.Stop()
	defer t.cancel(nil)
	var failed *failure
	switch {
	case err == nil:
		return nil
	case t.pendingBytes > 6*t.settings.ReplyBytes: // the piece that was cut off may have failed in another way
		return t.tooLarge()
	case errors.As(err, &failed):
		return failed
	case errors.Is(context.Cause(ctx), errStalled):
		return t.stallError()
	}
	return t.connectionError(err)
}

// log records the finished request in the debug log, if that is on.
func (t *transport) log(message string, err error, attrs ...any) {
	if log := t.settings.Log; log != nil {
		common := []any{"host", t.settings.Host(), "model", t.settings.Name, "status", t.status, "duration", time.Since(t.started), "error", err}
		log.Info(message, append(common, attrs...)...)
	}
}

// watchedBody restarts the stall timer on each read, and limits the size of one piece of a reply.
type watchedBody struct {
	io.ReadCloser
	transport *transport
}

func (r watchedBody) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if n > 0 {
		r.transport.byteTimer.Reset(r.transport.stallTimeout)
	}
	// JSON may use six bytes to encode one, so a piece is certainly too large only at six times the limit.
	r.transport.pendingBytes += int64(n)
	if r.transport.pendingBytes > 6*r.transport.settings.ReplyBytes {
		return n, r.transport.tooLarge()
	}
	return n, err
}
