package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// schemaOf derives a schema from Args: a field without omitempty is required.
func schemaOf[Args any]() (*jsonschema.Schema, error) {
	schema, err := jsonschema.For[Args](nil)
	if err == nil {
		dropNull(schema)
	}
	return schema, err
}

// dropNull leaves each value one type, since many model servers take no more.
func dropNull(schema *jsonschema.Schema) {
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type = schema.Types[1]
		schema.Types = nil
	}
	if schema.Items != nil {
		dropNull(schema.Items)
	}
	for _, property := range schema.Properties {
		dropNull(property)
	}
}

func decoding[Args, Out any](name string, run func(context.Context, *call, Args) (Out, error)) func(context.Context, *call, json.RawMessage) (Out, error) {
	return func(ctx context.Context, c *call, raw json.RawMessage) (out Out, err error) {
		var args Args
		if err := decode(raw, &args); err != nil {
			return out, fmt.Errorf("%s: %w", name, err)
		}
		return run(ctx, c, args)
	}
}

// decode is strict: a misspelt or missing argument that was passed over would
// make a card that does something else than was meant.
func decode[Args any](raw json.RawMessage, args *Args) error {
	schema, err := schemaOf[Args]()
	if err != nil {
		return err
	}
	usage := "the arguments are " + strings.Join(schema.PropertyOrder, ", ")
	if len(bytes.TrimSpace(raw)) == 0 {
		raw = []byte("{}")
	}
	var given map[string]json.RawMessage
	var syntax *json.SyntaxError
	if err := json.Unmarshal(raw, &given); errors.As(err, &syntax) {
		return fmt.Errorf("the arguments are not valid JSON at byte %d: %w; send one JSON object", syntax.Offset, err)
	} else if err != nil {
		return fmt.Errorf("the arguments must be a JSON object; %s", usage)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if schema.Properties[name] == nil {
			return fmt.Errorf("unknown argument %q; %s", name, usage)
		}
	}
	for _, name := range schema.Required {
		if value := given[name]; value == nil || string(value) == "null" {
			return fmt.Errorf("the argument %q is missing; %s", name, usage)
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	var mistyped *json.UnmarshalTypeError
	err = decoder.Decode(args)
	if errors.As(err, &mistyped) {
		return fmt.Errorf("the argument %q holds a JSON %s where %s is needed", mistyped.Field, mistyped.Value, describeType(schema, mistyped.Field))
	}
	return err
}

// describeType words the type that a schema gives to a dotted field.
func describeType(schema *jsonschema.Schema, field string) string {
	for name := range strings.SplitSeq(field, ".") {
		if schema.Items != nil {
			schema = schema.Items
		}
		schema = schema.Properties[name]
		if schema == nil {
			return "another type"
		}
	}
	if schema.Items != nil {
		return "a JSON array of " + schema.Items.Type + "s"
	}
	return "a JSON " + schema.Type
}
