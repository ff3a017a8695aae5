package ide

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"kazma/core/approval"
	"kazma/core/patch"
	"kazma/index"
	"kazma/index/regex"
)

// Replace proposes one card that replaces every match of a search. With
// query.Regex, $1 and ${name} in the replacement stand for its groups, and \n
// and \t are as in the editor.
func (w *Workspace) Replace(ctx context.Context, query index.Query, replacement string) Result {
	var paths []string
	query.Limit = 0
	err := w.Text(ctx, query, func(hit index.Hit) bool {
		if len(paths) == 0 || paths[len(paths)-1] != hit.Path {
			paths = append(paths, hit.Path)
		}
		return int64(len(paths)) <= w.config.Limits.CardFiles
	})
	if err != nil {
		return Failure(err)
	}
	if len(paths) == 0 {
		return Failure(fmt.Errorf("nothing matches %s, so there is nothing to replace", query.Pattern))
	}
	replace, err := replacer(query, replacement)
	if err != nil {
		return Failure(err)
	}
	files := make([]Rewrite, len(paths))
	for i, name := range paths {
		raw, err := w.ReadFile(ctx, name)
		if err != nil {
			return Failure(err)
		}
		text, encoding := patch.Decode(raw)
		if err := encoding.Check([]byte(replacement)); err != nil {
			return Failure(fmt.Errorf("%s: %w", name, err))
		}
		var replaced []byte
		crlf := bytes.Contains(text, []byte("\r\n"))
		for line := range bytes.Lines(text) {
			body := bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
			replaced = append(append(replaced, replace(body, crlf)...), line[len(body):]...)
		}
		files[i] = Rewrite{Path: name, Base: raw, Data: encoding.Encode(replaced)}
	}
	return w.ProposeRewrites(ctx, approval.User, fmt.Sprintf("Replace %s with %s", query.Pattern, replacement), files)
}

func replacer(query index.Query, replacement string) (func(line []byte, crlf bool) []byte, error) {
	pattern, err := regex.Compile(query.Pattern, query.Options())
	if !query.Regex {
		template := []byte(strings.ReplaceAll(replacement, "$", "$$"))
		return func(line []byte, _ bool) []byte { return pattern.ReplaceAll(line, template) }, err
	}
	templates := map[bool][]byte{false: []byte(patch.Template(replacement, "\n")), true: []byte(patch.Template(replacement, "\r\n"))}
	return func(line []byte, crlf bool) []byte { return pattern.ReplaceAll(line, templates[crlf]) }, err
}
