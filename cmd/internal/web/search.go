package web

import (
	"errors"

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
	matches := []ide.Match{}
	more, err := c.ws.Search.Matches(c.ctx, query, ide.Both, func(m ide.Match) {
		m.Text = ide.Portable(m.Text)
		matches = append(matches, m)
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
