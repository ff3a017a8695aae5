package jsonrpc

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	const limit, next = 5000, `{"id":9,"method":"next"}`
	long := strings.Repeat("x", 4*limit)
	for name, c := range map[string]struct{ input, want string }{
		"a request":                    {`{"id":"a","method":"m"}`, `"a" m`},
		"a byte order mark and CRLF":   {"\ufeff{\"method\":\"m\"}\r\n\r\n  ", " m"},
		"not JSON":                     {"a banner", "  not JSON"},
		"a field of the wrong type":    {`{"method":7,"id":1}`, "1  wrong type"},
		"too long, with its id first":  {`{"id":2,"params":"` + long + `"}`, "2  too long"},
		"too long, with its id last":   {`{"params":"` + long + `","id":2}`, "  too long"},
		"too long by its newline only": {strings.Repeat("x", limit), "  too long"},
	} {
		var got []string
		for message, err := range Read(strings.NewReader(c.input+"\n"+next), limit) {
			text := fmt.Sprintf("%s %s", message.ID, message.Method)
			switch {
			case errors.Is(err, ErrTooLong):
				text += " too long"
			case errors.As(err, new(*json.SyntaxError)):
				text += " not JSON"
			case err != nil:
				text += " wrong type"
			case !json.Valid(message.Line) || !strings.HasSuffix(string(message.Line), "}\n"):
				t.Errorf("%s: the line is %q", name, message.Line)
			}
			got = append(got, text)
		}
		if want := c.want + "|9 next"; strings.Join(got, "|") != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
