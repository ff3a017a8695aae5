package connect

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// document is a JSON object, perhaps with comments, that is edited in place. Removing the item that was
// appended last gives the earlier text back.
type document struct {
	root hujson.Value
	// newline and indent are those of the text.
	newline, indent string
}

const whiteSpace = " \t\r\n"

func parseDocument(text []byte) (*document, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	root, err := hujson.Parse(bytes.Clone(text))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	object, isObject := root.Value.(*hujson.Object)
	if !isObject {
		return nil, errors.New("line 1: the settings must be a JSON object")
	}
	doc := &document{root: root, newline: "\n", indent: "  "}
	if bytes.Contains(text, []byte("\r\n")) {
		doc.newline = "\r\n"
	}
	if len(object.Members) > 0 {
		if indent, _ := indentOf(object.Members[0].Name.BeforeExtra); indent != "" {
			doc.indent = indent
		}
	}
	return doc, nil
}

func (d *document) text() []byte { return d.root.Pack() }

// remainingText is text, or nothing if the document is empty and its file had no content before Kazma added some.
func (d *document) remainingText(o origin) []byte {
	if (o.Created || o.Blank != nil) && string(bytes.Join(bytes.Fields(d.text()), nil)) == "{}" {
		return nil
	}
	return d.text()
}

// get returns the value at a gjson path.
func (d *document) get(path string) gjson.Result {
	standard := d.root.Clone()
	standard.Standardize()
	return gjson.GetBytes(standard.Pack(), path)
}

// find returns the value under some names, or nil.
func (d *document) find(path ...string) *hujson.Value {
	value := &d.root
	for _, name := range path {
		value = member(value, name)
	}
	return value
}

// appendElement appends to the array at a path, which it makes if needed.
func (d *document) appendElement(path []string, value any, o *origin) error {
	return d.append(path, "", value, o)
}

// appendMember appends to the object at a path, which it makes if needed.
func (d *document) appendMember(path []string, name string, value any, o *origin) error {
	return d.append(path, name, value, o)
}

// append adds an item to the container at a path. That is an array if name is empty.
func (d *document) append(path []string, name string, value any, o *origin) error {
	container := d.find(path...)
	last := len(path) - 1
	switch {
	case container == nil && name == "":
		return d.append(path[:last], path[last], []any{value}, o)
	case container == nil:
		return d.append(path[:last], path[last], map[string]any{name: value}, o)
	case name == "" && container.Value.Kind() != '[':
		return d.wrongKind(path, container, "a list")
	case name != "" && container.Value.Kind() != '{':
		return d.wrongKind(path, container, "an object")
	}
	closing := closingExtra(container)
	comments := strings.TrimRight(string(*closing), whiteSpace)
	indent, multiline := strings.Repeat(d.indent, len(path)+1), true
	count := itemCount(container)
	if count == 0 {
		if o.Empty == nil {
			o.Empty = map[string]string{}
		}
		o.Empty[strings.Join(path, ".")] = string(*closing)
		*closing = hujson.Extra(comments + d.newline + strings.Repeat(d.indent, len(path)))
	} else if first, _ := item(container, count-1); comments == "" {
		indent, multiline = indentOf(first.BeforeExtra)
	}
	encoded := d.encode(value, indent, multiline)
	// Comments at the end of the container are about the items before them, so the new item follows them.
	before := hujson.Extra(comments)
	if multiline {
		before = hujson.Extra(comments + d.newline + indent)
	}
	*closing = (*closing)[len(comments):]
	if count > 0 {
		if _, previous := item(container, count-1); previous.AfterExtra != nil {
			encoded.AfterExtra = hujson.Extra{} // this keeps the trailing comma
		}
	}
	switch items := container.Value.(type) {
	case *hujson.Array:
		encoded.BeforeExtra = before
		items.Elements = append(items.Elements, encoded)
	case *hujson.Object:
		encoded.BeforeExtra = hujson.Extra(" ")
		items.Members = append(items.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: before, Value: hujson.String(name)}, Value: encoded})
	}
	return nil
}

func (d *document) wrongKind(path []string, value *hujson.Value, want string) error {
	d.root.UpdateOffsets()
	line := 1 + bytes.Count(d.text()[:value.StartOffset], []byte("\n"))
	return fmt.Errorf("line %d: %s must be %s", line, strings.Join(path, "."), want)
}

func (d *document) encode(value any, indent string, multiline bool) hujson.Value {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if multiline {
		encoder.SetIndent(indent, d.indent)
	}
	_ = encoder.Encode(value) // it holds only strings and numbers
	parsed, _ := hujson.Parse(bytes.ReplaceAll(bytes.TrimSpace(text.Bytes()), []byte("\n"), []byte(d.newline)))
	return parsed
}

// prune puts the container at a path, and those around it, back as they were if they have no items left.
// One that did not exist is removed.
func (d *document) prune(path []string, o origin) {
	container := d.find(path...)
	if itemCount(container) > 0 {
		return
	}
	closing := closingExtra(container)
	comments := strings.TrimSpace(string(*closing))
	inside, existed := o.Empty[strings.Join(path, ".")]
	switch {
	case existed && strings.TrimSpace(inside) == comments:
		*closing = hujson.Extra(inside)
	case comments != "":
	case len(path) == 0:
		*closing = nil
	default:
		outer := path[:len(path)-1]
		parent := d.find(outer...)
		removeItem(parent, memberIndex(parent, path[len(outer)]))
		d.prune(outer, o)
	}
}

// removeItem removes an item of an array or an object. The comments before it stay.
func removeItem(container *hujson.Value, at int) {
	first, last := item(container, at)
	isLast := at == itemCount(container)-1
	following := closingExtra(container)
	if !isLast {
		next, _ := item(container, at+1)
		following = &next.BeforeExtra
	}
	kept := bytes.TrimRight(first.BeforeExtra, whiteSpace)
	startsLine := bytes.HasPrefix(bytes.TrimLeft(*following, " \t\r"), []byte("\n"))
	if bytes.Contains(kept[bytes.LastIndexByte(kept, '\n')+1:], []byte("//")) && !startsLine {
		kept = first.BeforeExtra // the comment needs the newline that ends it
	}
	*following = slices.Concat(kept, *following)
	if isLast && at > 0 {
		// The last value has a trailing comma if it has any AfterExtra, even an empty one.
		_, previous := item(container, at-1)
		if last.AfterExtra == nil {
			*following = slices.Concat(previous.AfterExtra, *following)
			previous.AfterExtra = nil
		} else {
			previous.AfterExtra = append(hujson.Extra{}, previous.AfterExtra...)
		}
	}
	switch items := container.Value.(type) {
	case *hujson.Array:
		items.Elements = slices.Delete(items.Elements, at, at+1)
	case *hujson.Object:
		items.Members = slices.Delete(items.Members, at, at+1)
	}
}

// indentOf returns the indentation of an item from the text before it, and whether the item starts a line.
func indentOf(before hujson.Extra) (string, bool) {
	start := bytes.LastIndexByte(before, '\n')
	if start < 0 {
		return "", false
	}
	line := before[start+1:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))]), true
}

// memberIndex returns the position of an object's member, or -1.
func memberIndex(value *hujson.Value, name string) int {
	object, isObject := value.Value.(*hujson.Object)
	if !isObject {
		return -1
	}
	return slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == name })
}

// member returns a member of an object. It returns nil if there is none, or if value is nil.
func member(value *hujson.Value, name string) *hujson.Value {
	if value == nil || memberIndex(value, name) < 0 {
		return nil
	}
	_, found := item(value, memberIndex(value, name))
	return found
}

func element(array *hujson.Value, at int) *hujson.Value {
	_, found := item(array, at)
	return found
}

// item returns the first and the last value of a container's item. They differ for a member, which begins with its name.
func item(container *hujson.Value, at int) (first, last *hujson.Value) {
	if object, isObject := container.Value.(*hujson.Object); isObject {
		return &object.Members[at].Name, &object.Members[at].Value
	}
	value := &container.Value.(*hujson.Array).Elements[at]
	return value, value
}

func itemCount(container *hujson.Value) int {
	if object, isObject := container.Value.(*hujson.Object); isObject {
		return len(object.Members)
	}
	return len(container.Value.(*hujson.Array).Elements)
}

// closingExtra returns the white space and comments before a container's closing bracket.
func closingExtra(container *hujson.Value) *hujson.Extra {
	if object, isObject := container.Value.(*hujson.Object); isObject {
		return &object.AfterExtra
	}
	return &container.Value.(*hujson.Array).AfterExtra
}
