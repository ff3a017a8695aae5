package model

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"math"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"kazma/core/config"
)

// object is a JSON object in the body of a request.
type object = map[string]any

const (
	anthropicVersion = "2026-10-21"
	// endOfStream is the data of the last event of Chat Completions. It is the only event that is not JSON.
	endOfStream = "[DONE]"
)

// newRequest makes a request with the API key. Path is relative to the base URL, and may have a query.
func (t *transport) newRequest(ctx context.Context, method, path string, body io.Reader) (*http.Request, error) {
	base := t.settings.BaseURL
	header := http.Header{"User-Agent": {"kazma"}, "Content-Type": {"application/json"}}
	if t.settings.Protocol == config.Messages {
		base = strings.TrimSuffix(base, "/v1") + "/v1"
		header.Set("Anthropic-Version", anthropicVersion)
	}
	if t.settings.APIKey != "" {
		header.Set("Authorization", "Bearer "+t.settings.APIKey)
	}
	path, query, _ := strings.Cut(path, "?")
	address, err := url.JoinPath(base, path)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, method, address, body)
	if err != nil {
		return nil, err
	}
	request.Header = header
	request.URL.RawQuery = strings.Trim(request.URL.RawQuery+"&"+query, "&")
	return request, nil
}

// send returns the response if it is a success, and otherwise the server's error.
func (t *transport) send(request *http.Request) (*http.Response, error) {
	// A redirect would carry the key to a server that the user did not name.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	t.status = response.StatusCode
	if response.StatusCode >= 300 || strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		defer response.Body.Close()
		body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // if the body cannot be read, the status is reported alone
		return nil, t.serverError(response.StatusCode, response.Header, body)
	}
	response.Body = watchedBody{response.Body, t}
	return response, nil
}

// get reads a JSON document.
func (t *transport) get(ctx context.Context, path, keyHeader string) (gjson.Result, error) {
	request, err := t.newRequest(ctx, http.MethodGet, path, nil)
	if err != nil {
		return gjson.Result{}, err
	}
	if keyHeader != "" {
		request.Header.Del("Authorization")
		request.Header.Set(keyHeader, t.settings.APIKey)
	}
	response, err := t.send(request)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err == nil && !gjson.ValidBytes(data) {
		err = t.serverError(response.StatusCode, response.Header, data)
	}
	return gjson.ParseBytes(data), err
}

// post asks for a streamed reply. It adds the model's name and the user's extra fields to body.
func (t *transport) post(ctx context.Context, path string, body object) (*http.Response, error) {
	body["model"] = t.settings.Name
	body["stream"] = true
	removeFields(body, t.refusedFields)
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(merge(body, t.settings.Extra)); err != nil {
		return nil, fail(permanent, "the request cannot be written as JSON (%v); check model.extra in config.toml", err)
	}
	request, err := t.newRequest(ctx, http.MethodPost, path, &data)
	if err != nil {
		return nil, err
	}
	return t.send(request)
}

// removeFields deletes the named fields from an object and from the lists of objects within it.
func removeFields(body object, names map[string]bool) {
	for name, value := range body {
		if names[name] {
			delete(body, name)
		}
		list, _ := value.([]object)
		for _, inner := range list {
			removeFields(inner, names)
		}
	}
}

// merge returns the fields of both objects, and changes neither. The fields of over win, except that
// two objects under one name are merged as well.
func merge(under, over object) object {
	merged := object{}
	maps.Copy(merged, under)
	for key, value := range over {
		below, wasObject := under[key].(object)
		above, isObject := value.(object)
		if wasObject && isObject {
			value = merge(below, above)
		}
		merged[key] = value
	}
	return merged
}

// events posts a request, and yields the data of each event of the reply. An error ends the sequence.
func (t *transport) events(ctx context.Context, path string, body object) iter.Seq2[gjson.Result, error] {
	return func(yield func(gjson.Result, error) bool) {
		response, err := t.post(ctx, path, body)
		if err != nil {
			yield(gjson.Result{}, err)
			return
		}
		defer response.Body.Close()
		lines := bufio.NewScanner(response.Body)
		lines.Buffer(nil, math.MaxInt) // watchedBody limits the size
		for data := nextEvent(lines); data != ""; data = nextEvent(lines) {
			if data != endOfStream && !gjson.Valid(data) {
				yield(gjson.Result{}, cmp.Or(lines.Err(), fmt.Errorf("an event is not JSON: %.80q", data)))
				return
			}
			if !yield(gjson.Parse(data), nil) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(gjson.Result{}, err)
		}
	}
}

// nextEvent returns the data of the next server-sent event, or "" at the end. It also accepts what
// servers send in breach of that format: a last event with no blank line after it, the "error:" lines
// of llama.cpp's 2025 builds, and a reply that is one JSON object.
func nextEvent(lines *bufio.Scanner) string {
	var data strings.Builder
	whole := false
	for lines.Scan() {
		line := strings.TrimPrefix(lines.Text(), "\ufeff")
		field, value, _ := strings.Cut(line, ":")
		whole = whole || data.Len() == 0 && strings.HasPrefix(line, "{")
		switch {
		case whole:
			data.WriteString(line)
		case field == "data" && strings.TrimSpace(value) != "":
			data.WriteString(value + "\n")
		case field == "error":
			data.WriteString(`{"error":` + value + "}")
		case line == "" && data.Len() > 0:
			return strings.TrimSpace(data.String())
		}
	}
	return strings.TrimSpace(data.String())
}
