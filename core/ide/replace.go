package ide

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"kazma/core/config"
	"kazma/core/lsp"
	"kazma/core/patch"
	"kazma/index"
	"kazma/index/regex"
)

// Replace proposes one card that replaces every match of a search. With
// query.Regex, $1 and ${name} in the replacement stand for its groups, and \n
// and \t are as in the editor.
func (s Search) Replace(ctx context.Context, query index.Query, replacement string) Result {
	var paths []string
	query.Limit = 0
	err := s.Text(ctx, query, func(hit index.Hit) bool {
		if len(paths) == 0 || paths[len(paths)-1] != hit.Path {
			paths = append(paths, hit.Path)
		}
		return int64(len(paths)) <= s.config.Limits.CardFiles
	})
	if err != nil {
		return Failure(err)
	}
	if len(paths) == 0 {
		return Failure(fmt.Errorf("nothing matches %s, so there is nothing to replace", query.Pattern))
	}
	pattern, err := regex.Compile(query.Pattern, query.Options())
	if err != nil {
		return Failure(err)
	}
	most := s.config.Limits.FileBytes
	files := make([]lsp.Edit, len(paths))
	for i, name := range paths {
		raw, err := s.tree.Read(ctx, name)
		if err != nil {
			return Failure(err)
		}
		text, encoding := patch.Decode(raw)
		if err := encoding.Check([]byte(replacement)); err != nil {
			return Failure(fmt.Errorf("%s: %w", name, err))
		}
		template := replacementTemplate(replacement, query.Regex, text)
		var replaced []byte
		for line := range bytes.Lines(text) {
			body := bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
			replaced = pattern.AppendReplaced(replaced, body, template, most)
			replaced = append(replaced, line[len(body):]...)
			if int64(len(replaced)) > most {
				return Failure(config.TooLarge(name+" after the replacement", "file_bytes", most))
			}
		}
		files[i] = lsp.Edit{Path: name, Before: raw, After: encoding.Encode(replaced)}
	}
	return s.registry.ProposeRefactoring(ctx, User(), fmt.Sprintf("Replace %s with %s", query.Pattern, replacement), files)
}

// replacementTemplate returns what the user typed as a template, with the line endings of the text that it goes into.
func replacementTemplate(replacement string, isRegex bool, text []byte) []byte {
	switch {
	case !isRegex:
		return []byte(strings.ReplaceAll(replacement, "$", "$$"))
	case bytes.Contains(text, []byte("\r\n")):
		return []byte(patch.Template(replacement, "\r\n"))
	}
	return []byte(patch.Template(replacement, "\n"))
}
