package config

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// setting is the new value of a key in a table. An empty value takes the key out.
type setting struct{ table, key, value string }

// place is where a setting is in a file, or could go.
type place struct {
	// value is the text of the key's value. Its Length is 0 if the file does not have the key.
	value unstable.Range
	// after is the offset of the table's heading or its last key, or -1 if the file does not have the table.
	after int
	// prefix goes before a key that is added there. It is set if the table is written as dotted keys.
	prefix string
}

// applyTo returns valid TOML with the setting made in it. Comments, order and line endings stay. A key
// that is taken out becomes a comment, so nothing that the user wrote is lost.
func (s setting) applyTo(text []byte) []byte {
	newline := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	quoted, _ := json.Marshal(s.value) // a JSON string is a TOML string too
	at := s.find(text)
	start, end := int(at.value.Offset), int(at.value.Offset+at.value.Length)
	switch {
	case start < end && s.value != "":
		return slices.Concat(text[:start], quoted, text[end:])
	case start < end:
		line := bytes.LastIndexByte(text[:start], '\n') + 1
		return slices.Concat(text[:line], []byte("# "), text[line:])
	case s.value == "":
		return text
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = slices.Concat(text, []byte(newline))
	}
	line := at.prefix + s.key + " = " + string(quoted) + newline
	if at.after >= 0 {
		next := at.after + bytes.IndexByte(text[at.after:], '\n') + 1
		return slices.Concat(text[:next], []byte(line), text[next:])
	}
	if len(text) > 0 {
		text = slices.Concat(text, []byte(newline))
	}
	return slices.Concat(text, []byte("["+s.table+"]"+newline+line))
}

func (s setting) find(text []byte) place {
	at := place{after: -1}
	var parser unstable.Parser
	parser.Reset(text)
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		var path []string
		var offset int
		for parts := node.Key(); parts.Next(); {
			path = append(path, string(parts.Node().Data))
			offset = int(parts.Node().Raw.Offset)
		}
		if node.Kind != unstable.KeyValue {
			table = path
			if slices.Equal(table, []string{s.table}) {
				at.after = offset
			}
			continue
		}
		path = slices.Concat(table, path)
		// Only a plain value is known to end on its line.
		value := node.Value()
		if len(path) != 2 || path[0] != s.table || value.Kind != unstable.String && value.Kind != unstable.Integer {
			continue
		}
		at.after = int(value.Raw.Offset + value.Raw.Length)
		if len(table) == 0 {
			at.prefix = s.table + "."
		}
		if path[1] == s.key {
			at.value = value.Raw
		}
	}
	return at
}
