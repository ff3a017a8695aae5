package web

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"kazma/core/ide"
)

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
	return fields{"path": doc.Path, "content": doc.Content, "lang": language(doc.Path), "lines": lines, "encoding": doc.Encoding, "version": doc.Version, "read_at": doc.ReadAt}
}

func (c *call) save() (*reply, error) {
	var body struct {
		Path, Version, Encoding string
		Content, Base           *string
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	if body.Content == nil {
		return nil, missingField("content")
	}
	r, err := c.propose(func(ctx context.Context) ide.Result {
		return c.ws.Files.ProposeSave(ctx, c.caller(), ide.DocumentEdit{Path: body.Path, Content: *body.Content, Version: body.Version, Base: body.Base, Encoding: body.Encoding})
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

// create makes an empty file, or a folder if the path ends in a slash.
func (c *call) create() (*reply, error) {
	var body struct{ Path string }
	if err := errors.Join(c.requirePage(), c.decode(&body)); err != nil {
		return nil, err
	}
	name, isFolder := strings.CutSuffix(body.Path, "/")
	return resultReply(c.ws.Files.Create(context.WithoutCancel(c.ctx), name, isFolder))
}

func (c *call) syncDocument() (*reply, error) {
	var edited ide.EditedDocument
	if err := c.decode(&edited); err != nil {
		return nil, err
	}
	synced, err := c.ws.Files.Sync(c.ctx, edited)
	if err != nil {
		return resultReply(ide.Failure(err))
	}
	more := fields{"synced": synced}
	if synced.Disk != nil {
		more["lang"] = language(synced.Disk.Path)
	}
	return okReply(more, nil)
}
