package web

import (
	"cmp"

	"kazma/core/ide"
)

// diff is a file's change with the lines of its hunks.
type diff struct {
	ide.Diff
	Changes []hunk `json:"changes"`
	Edit    *diff  `json:"edit,omitempty"`
}

type hunk struct {
	Number   int `json:"number"`
	OldStart int `json:"old_start"`
	NewStart int `json:"new_start"`
	// Lines start with " ", "-" or "+", and have their endings.
	Lines []string `json:"lines"`
}

func withHunks(diffs []ide.Diff) []diff {
	all := make([]diff, len(diffs))
	for i, d := range diffs {
		all[i] = diff{Diff: d, Changes: make([]hunk, len(d.Hunks))}
		if d.Edit != nil {
			all[i].Edit = &withHunks([]ide.Diff{*d.Edit})[0]
		}
		for j := range d.Hunks {
			h := d.ChosenHunk(d.First + j)
			lines := make([]string, len(h.Lines))
			for k, line := range h.Lines {
				lines[k] = string(rune(line.Kind)) + ide.Portable(line.Text)
			}
			all[i].Changes[j] = hunk{OldStart: h.OldStart, NewStart: h.NewStart, Lines: lines}
			if d.First > 0 {
				all[i].Changes[j].Number = d.First + j
			}
		}
	}
	return all
}

// diffReply answers with diffs, as text and as data.
func diffReply(diffs []ide.Diff, err error) (*reply, error) {
	return &reply{ide.Result{Status: ide.OK, Output: ide.DiffText(diffs)}, fields{"diffs": withHunks(diffs)}}, err
}

func (c *call) compare() (*reply, error) {
	var body struct {
		Path     string
		Old, New *string
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	if body.New == nil {
		return nil, missingField("new")
	}
	if body.Old == nil {
		doc, err := c.ws.Files.Document(c.ctx, body.Path)
		if err != nil {
			return resultReply(ide.Failure(err))
		}
		body.Old = &doc.Content
	}
	return diffReply(ide.Compare(cmp.Or(body.Path, "text"), *body.Old, *body.New), nil)
}
