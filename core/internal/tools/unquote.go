package tools

import (
	"encoding/json"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"
)

// unquote returns a call's arguments with each list, number or boolean that was sent inside a JSON
// string taken out of that string, as some models and clients send them. Text arguments are never changed.
func (t Tool) unquote(args json.RawMessage) json.RawMessage {
	schema, err := t.Schema()
	if err != nil || !gjson.ValidBytes(args) {
		return args
	}
	if unquoted, changed := unquoteValue(schema, gjson.ParseBytes(args)); changed {
		return json.RawMessage(unquoted)
	}
	return args
}

func unquoteValue(schema *jsonschema.Schema, value gjson.Result) (raw string, changed bool) {
	if schema == nil || schema.Type == "string" {
		return value.Raw, false
	}
	if value.Type == gjson.String && gjson.Valid(value.Str) {
		value = gjson.Parse(value.Str)
		changed = true
	}
	if !value.IsObject() && !value.IsArray() {
		return value.Raw, changed
	}
	var parts []string
	for key, item := range value.ForEach {
		itemSchema, label := schema.Items, ""
		if value.IsObject() {
			itemSchema, label = schema.Properties[key.Str], key.Raw+":"
		}
		part, partChanged := unquoteValue(itemSchema, item)
		parts = append(parts, label+part)
		changed = changed || partChanged
	}
	switch {
	case !changed:
		return value.Raw, false
	case value.IsObject():
		return "{" + strings.Join(parts, ",") + "}", true
	}
	return "[" + strings.Join(parts, ",") + "]", true
}
