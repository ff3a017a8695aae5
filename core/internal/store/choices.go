package store

import (
	"context"
	"encoding/json"
	"errors"

	"kazma/core/changeset"
)

// Edited is the role of the user's own versions of a card's files. Only their After is set.
const Edited Role = "edited"

// Choices returns the choices stored with a card. Read the card first: its
// revision is then never newer than they are, so a race can only refuse a decision.
func (w *Space) Choices(ctx context.Context, id ID) (changeset.Choices, error) {
	choices := changeset.Choices{Edits: map[string][]byte{}}
	var dropped, lines []byte
	if err := w.db.QueryRowContext(ctx, `SELECT dropped, dropped_lines FROM cards WHERE id = ?`, id).Scan(&dropped, &lines); err != nil {
		return choices, err
	}
	if err := errors.Join(json.Unmarshal(dropped, &choices.Dropped), json.Unmarshal(lines, &choices.Lines)); err != nil {
		return choices, err
	}
	edited, err := w.Changes(ctx, id, Edited)
	for _, c := range edited {
		choices.Edits[c.Path] = c.After.Data
	}
	return choices, err
}

// SetChoices replaces a card's choices, and returns its new revision.
func (t *Tx) SetChoices(id ID, choices changeset.Choices) (revision string, err error) {
	var edited changeset.Set
	for path, data := range choices.Edits {
		edited = append(edited, changeset.Change{Path: path, After: &changeset.File{Data: data}})
	}
	if err := t.SetChanges(id, Edited, edited); err != nil {
		return "", err
	}
	dropped, err := json.Marshal(choices.Dropped)
	if err != nil {
		return "", err
	}
	lines, err := json.Marshal(choices.Lines)
	if err != nil {
		return "", err
	}
	err = t.tx.QueryRowContext(t.ctx, `UPDATE cards SET dropped = ?, dropped_lines = ?, revision = revision + 1 WHERE id = ? RETURNING revision`,
		string(dropped), string(lines), id).Scan(&revision)
	return revision, err
}
