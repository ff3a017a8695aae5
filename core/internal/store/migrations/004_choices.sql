-- What the user has made of a card so far. Their edits are in changes, with the role 'edited'.
ALTER TABLE cards ADD COLUMN revision INTEGER NOT NULL DEFAULT 1; -- rises with each choice or edit
ALTER TABLE cards ADD COLUMN dropped TEXT NOT NULL DEFAULT 'null'; -- JSON array of hunk numbers
