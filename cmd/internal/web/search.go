package web

import (
	"errors"
	"fmt"
	"strings"

	"kazma/core/ide"
	"kazma/index"
)

func (c *call) grep() (*reply, error) {
	limit, err := c.limit()
	if err != nil {
		return nil, err
	}
	return c.useTool("file_search", fields{"pattern": c.query("pattern"), "path": c.query("path"), "glob": c.query("glob"), "limit": limit})
}

func (c *call) codebase() (*reply, error) {
	limit, err := c.limit()
	if err != nil {
		return nil, err
	}
	return c.useTool("codebase_search", fields{"query": c.query("q"), "path": c.query("path"), "limit": limit})
}

// search does what `kazma search` does. It returns structured matches, whereas the search tools
// return text for a model.
func (c *call) search() (*reply, error) {
	limit, badLimit := c.limit()
	regex, badRegex := c.flag("regex", false)
	anyCase, badCase := c.flag("ignore_case", false)
	word, badWord := c.flag("word", false)
	if err := errors.Join(badLimit, badRegex, badCase, badWord); err != nil {
		return nil, err
	}
	query := index.Query{Pattern: c.query("q"), Regex: regex, IgnoreCase: anyCase, Word: word, Path: c.query("path"), Glob: c.query("glob"), Limit: limit}
	if query.Pattern == "" {
		return nil, missingField("q")
	}
	type match struct {
		ide.Match
		Excerpt [3]string `json:"excerpt"`
	}
	matches := []match{}
	more, err := c.ws.Search.Matches(c.ctx, query, ide.Both, func(m ide.Match) {
		excerpt := excerptOf(m)
		m.Text = ide.Portable(m.Text)
		matches = append(matches, match{m, excerpt})
	})
	return okReply(fields{"matches": matches, "more": more}, err)
}

func (c *call) findFiles() (*reply, error) {
	limit, err := c.limit()
	if err != nil {
		return nil, err
	}
	matches, more, err := c.ws.Search.Files(c.ctx, c.query("q"), limit)
	paths := make([]string, len(matches))
	for i, match := range matches {
		paths[i] = match.Path
	}
	return okReply(fields{"paths": paths, "more": more}, err)
}

// excerptOf returns a little of the text before a match, the match, and some of the text after it.
func excerptOf(m ide.Match) [3]string {
	const mostBefore, mostAfter = 14, 120 // characters
	before := []rune(ide.Portable(strings.TrimLeft(m.Text[:m.Found[0]], " \t")))
	if len(before) > mostBefore {
		before = append([]rune("…"), before[len(before)-mostBefore+1:]...)
	}
	start := func(text string) string { return fmt.Sprintf("%.*s", mostAfter, ide.Portable(text)) }
	return [3]string{string(before), start(m.Text[m.Found[0]:m.Found[1]]), start(m.Text[m.Found[1]:])}
}

// locate finds files by whatever a person types or pastes.
func (c *call) locate() (*reply, error) {
	const limit = 50
	found, err := c.ws.Search.Locate(c.ctx, c.query("q"), limit+1)
	paths := []string{}
	for _, file := range found.Files[:min(len(found.Files), limit)] {
		paths = append(paths, file.Path)
	}
	return okReply(fields{"paths": paths, "more": len(found.Files) > limit, "line": found.Line, "column": found.Column}, err)
}
