package debuglog

import (
	"context"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strings"

	"kazma/core/secret"
)

// longestText is the number of bytes that are kept of one text.
const longestText = 2000

// quotation matches text that an error quotes, which may be a line of a file or of a model's reply.
var quotation = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// handler removes secrets and quoted content from each record, and passes it to next.
type handler struct {
	next    slog.Handler
	secrets *secret.Redactor
}

func (h *handler) Enabled(ctx context.Context, level slog.Level) bool {
	return h.next.Enabled(ctx, level)
}

func (h *handler) Handle(ctx context.Context, record slog.Record) error {
	redact := redactor(h.secrets.Current())
	cleaned := slog.NewRecord(record.Time, record.Level, redact.text(record.Message), 0)
	record.Attrs(func(attr slog.Attr) bool {
		cleaned.AddAttrs(redact.attr(attr))
		return true
	})
	return h.next.Handle(ctx, cleaned)
}

func (h *handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	redact := redactor(h.secrets.Current())
	return &handler{next: h.next.WithAttrs(redact.attrs(attrs)), secrets: h.secrets}
}

func (h *handler) WithGroup(name string) slog.Handler {
	return &handler{next: h.next.WithGroup(name), secrets: h.secrets}
}

// redactor replaces the secrets in a text with masks.
type redactor func(text string) string

func (redact redactor) attrs(attrs []slog.Attr) []slog.Attr {
	cleaned := make([]slog.Attr, len(attrs))
	for i, attr := range attrs {
		cleaned[i] = redact.attr(attr)
	}
	return cleaned
}

// attr returns an attribute that is safe to write. It drops a nil value, and
// writes a duration in milliseconds. Any type that it does not know becomes text, so that it is masked too.
func (redact redactor) attr(attr slog.Attr) slog.Attr {
	resolved := attr.Value.Resolve()
	switch resolved.Kind() {
	case slog.KindBool, slog.KindInt64, slog.KindUint64, slog.KindFloat64, slog.KindTime:
		return slog.Attr{Key: attr.Key, Value: resolved}
	case slog.KindDuration:
		return slog.Float64(attr.Key+"_ms", float64(resolved.Duration().Microseconds())/1000)
	case slog.KindGroup:
		return slog.GroupAttrs(attr.Key, redact.attrs(resolved.Group())...)
	}
	switch value := resolved.Any().(type) {
	case nil:
		return slog.Attr{}
	case error:
		return slog.String(attr.Key, shorten(quotation.ReplaceAllString(redact(value.Error()), `"…"`)))
	case []string:
		texts := slices.Clone(value)
		for i := range texts {
			texts[i] = redact.text(texts[i])
		}
		return slog.Any(attr.Key, texts)
	default:
		return slog.String(attr.Key, redact.text(fmt.Sprint(value)))
	}
}

// text masks before it shortens, because shortening could cut a secret in two.
func (redact redactor) text(text string) string { return shorten(redact(text)) }

// shorten keeps the first line of a text. Later lines often hold file contents,
// as in a here-document or in the error of a patch.
func shorten(text string) string {
	text = strings.Trim(text, "\r\n")
	line, _, _ := strings.Cut(text, "\n")
	line = strings.ToValidUTF8(line[:min(len(line), longestText)], "")
	if len(line) < len(text) {
		return fmt.Sprintf("%s [%d more bytes]", line, len(text)-len(line))
	}
	return line
}
