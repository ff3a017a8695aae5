-- The single lines that the user has left out of a card: a JSON object of hunk numbers and indexes into their lines.
ALTER TABLE cards ADD COLUMN dropped_lines TEXT NOT NULL DEFAULT 'null';

CREATE INDEX take_backs ON cards (workspace) WHERE tool = 'take_back';

-- The comments that are not sent yet. A comment keeps the version of the file that it was written on,
-- and its lines are found again by comparing that version with the one that is shown.
CREATE TABLE comments (
	id         INTEGER PRIMARY KEY AUTOINCREMENT,
	workspace  INTEGER NOT NULL REFERENCES workspaces,
	scope      TEXT NOT NULL, -- the review in which it was written
	path       TEXT NOT NULL,
	old_side   INTEGER NOT NULL,
	first_line INTEGER NOT NULL, -- 0 for a comment on the whole file
	last_line  INTEGER NOT NULL,
	text       TEXT NOT NULL,
	created    INTEGER NOT NULL,
	head       TEXT NOT NULL, -- git's HEAD at that time, or ''
	mode       INTEGER NOT NULL,
	content    BLOB -- the hash of an object; NULL if the file has no text
);
CREATE INDEX comments_by_workspace ON comments (workspace);

-- The version of each file that the user last marked as seen in each review.
CREATE TABLE seen (
	id        INTEGER PRIMARY KEY AUTOINCREMENT,
	workspace INTEGER NOT NULL REFERENCES workspaces,
	path      TEXT NOT NULL,
	scope     TEXT NOT NULL,
	version   TEXT NOT NULL,    -- a hash of the state that was seen
	base      TEXT NOT NULL,    -- a hash of the state that it was compared with
	written   INTEGER NOT NULL, -- whether that state had been in the working tree
	time      INTEGER NOT NULL, -- Unix nanoseconds
	mode      INTEGER NOT NULL,
	content   BLOB,
	UNIQUE (workspace, path, scope)
);
