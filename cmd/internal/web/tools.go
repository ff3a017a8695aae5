package web

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"strings"

	"kazma/core/ide"
	"kazma/index"
)

// tool makes the route whose body is a tool's arguments.
func tool(name string) handler {
	return func(c *call) (*reply, error) {
		args, err := c.body()
		if err != nil {
			return nil, err
		}
		return c.useTool(name, args)
	}
}

func (c *call) useTool(name string, args any) (*reply, error) {
	encoded, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	return c.propose(func(ctx context.Context) ide.Result { return c.ws.Tools.Call(ctx, c.caller(), name, encoded) })
}

// propose answers with what a call gives, or with ?wait=1 with what comes of its card.
func (c *call) propose(do func(context.Context) ide.Result) (*reply, error) {
	wait, err := c.flag("wait", false)
	if err != nil {
		return nil, err
	}
	ctx, stop := c.untilShutdown(c.ctx)
	defer stop()
	result := do(ctx)
	if wait {
		result = c.ws.Tools.Wait(ctx, c.caller(), result)
	}
	return resultReply(result)
}

func (c *call) read() (*reply, error) {
	doc, err := c.ws.Files.Document(c.ctx, c.query("path"))
	if err != nil {
		return &reply{ide.Failure(err), fields{"missing": errors.Is(err, fs.ErrNotExist)}}, nil
	}
	return &reply{ide.Result{Status: ide.OK, Output: c.ws.Tools.Clip(doc.Content)}, documentFields(doc)}, nil
}

func documentFields(doc ide.Document) fields {
	lines := strings.Count(doc.Content, "\n")
	if doc.Content != "" && !strings.HasSuffix(doc.Content, "\n") {
		lines++
	}
	return fields{"path": doc.Path, "content": doc.Content, "lang": language(doc.Path), "lines": lines, "encoding": doc.Encoding, "version": doc.Version}
}

func (c *call) save() (*reply, error) {
	var body struct {
		Path, Version string
		Content, Base *string
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	if body.Content == nil {
		return nil, missingField("content")
	}
	r, err := c.propose(func(ctx context.Context) ide.Result {
		return c.ws.Files.ProposeSave(ctx, c.caller(), ide.DocumentEdit{Path: body.Path, Content: *body.Content, Version: body.Version, Base: body.Base})
	})
	if err == nil && errors.Is(r.Err(), ide.ErrStale) {
		r.extra = fields{"stale": true}
	}
	return r, err
}

func (c *call) folder() (*reply, error) {
	r, err := c.useTool("file_list", fields{"path": c.query("path")})
	if err != nil || r.Status != ide.OK {
		return r, err
	}
	entries, err := c.ws.Files.List(c.ctx, c.query("path"))
	r.extra = fields{"entries": nonNil(entries)}
	return r, err
}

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

// search is `kazma search`: its matches are data, where the tools' are text for a model.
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
