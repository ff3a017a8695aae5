package web

import (
	"context"

	"kazma/core/ide"
)

// adoptDrafts answers with the unsaved text of pages and screens that have ended.
func (c *call) adoptDrafts() (*reply, error) {
	if err := c.requirePage(); err != nil {
		return nil, err
	}
	drafts, err := c.ws.Drafts.AdoptDocuments(c.ctx)
	listed := make([]fields, len(drafts))
	for i, draft := range drafts {
		listed[i] = fields{"base": draft.Base, "content": draft.Content, "lang": language(draft.Base.Path)}
	}
	more := fields{"drafts": listed}
	if err != nil {
		more["problem"] = err.Error()
	}
	return okReply(more, nil)
}

func (c *call) saveDraft() (*reply, error) {
	var edited ide.EditedDocument
	if err := c.decode(&edited); err != nil {
		return nil, err
	}
	if err := c.ws.Files.CheckWrite(c.ctx, edited.Base.Path); err != nil {
		return nil, err
	}
	return okReply(nil, c.ws.Drafts.SaveDocument(context.WithoutCancel(c.ctx), edited))
}

func (c *call) dropDraft() (*reply, error) {
	return okReply(nil, c.ws.Drafts.Drop(context.WithoutCancel(c.ctx), c.query("path")))
}
