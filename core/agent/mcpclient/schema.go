package mcpclient

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

type object = map[string]any

// portableSchema rewrites a tool's schema into the part of JSON Schema that every model server accepts,
// since one schema that is refused fails the whole request. The MCP server still checks the arguments
// against its own schema. Note states a rule that was taken out, for the tool's description.
func portableSchema(schema any) (portable json.RawMessage, note string) {
	root := simplify(schema)
	properties := object{}
	required, _ := root["required"].([]any)
	// The top level must be a plain object, so it gets the properties of all alternatives.
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		branches, _ := root[keyword].([]any)
		var choices []any
		for _, branch := range branches {
			branch := resolve(root, branch.(object))
			own, _ := branch["properties"].(object)
			mergeProperties(properties, own)
			if names, ok := branch["required"].([]any); ok && keyword == "allOf" {
				required = append(slices.Clip(required), names...)
			} else if ok {
				choices = append(choices, names)
			}
		}
		if choices != nil {
			note += fmt.Sprintf("\nGive one of these sets of arguments: %v", choices)
		}
		delete(root, keyword)
	}
	if own, ok := resolve(root, root)["properties"].(object); ok {
		maps.Copy(properties, own)
	}
	for _, keyword := range []string{"$ref", "not", "enum", "const", "if", "then", "else", "required"} {
		delete(root, keyword)
	}
	root["type"] = "object"
	root["properties"] = properties
	if names := presentNames(required, properties); names != nil {
		root["required"] = names
	}
	portable, _ = json.Marshal(root) // it was decoded from JSON
	return portable, note
}

// mergeProperties adds properties to all. One that two alternatives describe differently may be either.
func mergeProperties(all, more object) {
	for name, schema := range more {
		if known, ok := all[name]; ok && !reflect.DeepEqual(known, schema) {
			schema = object{"anyOf": []any{known, schema}}
		}
		all[name] = schema
	}
}

// presentNames returns the required names that are properties, each once.
func presentNames(required []any, properties object) (names []string) {
	for _, entry := range required {
		if name, _ := entry.(string); properties[name] != nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// resolve returns the definition that a schema refers to, or the schema itself.
func resolve(root, schema object) object {
	reference, _ := schema["$ref"].(string)
	for _, keyword := range []string{"$defs", "definitions"} {
		definitions, _ := root[keyword].(object)
		name, _ := strings.CutPrefix(reference, "#/"+keyword+"/")
		if definition, ok := definitions[name].(object); ok {
			return definition
		}
	}
	return schema
}

// simplify returns a copy of a schema without the forms that some server refuses at any depth.
func simplify(schema any) object {
	given, _ := schema.(object) // true stands for any value, and so does an empty object
	out := object{}
	for keyword, value := range given {
		list, isList := value.([]any)
		_, isBool := value.(bool)
		switch keyword {
		case "$schema":
		case "exclusiveMinimum", "exclusiveMaximum", "required": // these were booleans in old drafts
			if !isBool && value != nil {
				out[keyword] = value
			}
		case "properties", "$defs", "definitions":
			named, _ := value.(object)
			out[keyword] = simplifyEach(named)
		case "anyOf", "oneOf", "allOf":
			out[keyword] = simplifyAll(list)
		case "items":
			out[keyword] = simplify(value)
			if isList && len(list) > 0 { // a tuple of an old draft
				out[keyword] = object{"anyOf": simplifyAll(list)}
			}
		default:
			out[keyword] = value
		}
	}
	types, _ := out["type"].([]any)
	types = slices.DeleteFunc(slices.Clone(types), func(name any) bool { return name == "null" })
	if len(types) == 1 {
		out["type"] = types[0]
	}
	if out["items"] == nil && (out["type"] == "array" || slices.Contains(types, "array")) {
		out["items"] = object{}
	}
	return out
}

func simplifyEach(named object) object {
	out := object{}
	for name, schema := range named {
		out[name] = simplify(schema)
	}
	return out
}

func simplifyAll(schemas []any) []any {
	out := []any{}
	for _, schema := range schemas {
		out = append(out, simplify(schema))
	}
	return out
}
