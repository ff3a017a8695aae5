-- Times are Unix milliseconds. Paths are stored byte for byte.

CREATE TABLE workspaces (
	id       INTEGER PRIMARY KEY,
	root     TEXT NOT NULL UNIQUE,
	listed   INTEGER NOT NULL DEFAULT 0,
	active   INTEGER NOT NULL DEFAULT 0,
	revision INTEGER NOT NULL DEFAULT 0 -- rises with every change that screens must show
);

CREATE TABLE cards (
	id         INTEGER PRIMARY KEY AUTOINCREMENT,
	workspace  INTEGER NOT NULL REFERENCES workspaces,
	kind       TEXT NOT NULL,
	tool       TEXT NOT NULL,
	source     TEXT NOT NULL,
	status     TEXT NOT NULL,
	summary    TEXT NOT NULL,
	files      INTEGER NOT NULL,
	hunks      INTEGER NOT NULL,
	added      INTEGER NOT NULL,
	removed    INTEGER NOT NULL,
	created    INTEGER NOT NULL,
	decided    INTEGER NOT NULL DEFAULT 0,
	decided_by TEXT NOT NULL DEFAULT '',
	lease      TEXT NOT NULL DEFAULT '', -- the process that the card depends on
	cancel     INTEGER NOT NULL DEFAULT 0,
	sequence   INTEGER NOT NULL DEFAULT 0, -- order of checkpoints; 0 for a card with none
	changed    INTEGER NOT NULL DEFAULT 0, -- files in the checkpoint
	undone_by  INTEGER NOT NULL DEFAULT 0,
	pruned     INTEGER NOT NULL DEFAULT 0,
	plan       BLOB NOT NULL, -- JSON, without the files
	result     BLOB           -- JSON
);
CREATE INDEX cards_by_status ON cards (workspace, status);
CREATE INDEX cards_by_sequence ON cards (sequence);

-- A NULL mode means that the path did not exist.
CREATE TABLE changes (
	card        INTEGER NOT NULL REFERENCES cards,
	role        TEXT NOT NULL,
	position    INTEGER NOT NULL,
	path        TEXT NOT NULL,
	moved_from  TEXT NOT NULL,
	before_mode INTEGER,
	before      BLOB,
	after_mode  INTEGER,
	after       BLOB,
	PRIMARY KEY (card, role, position)
) WITHOUT ROWID;

-- Content by SHA-256: zstd data, or the hashes of its chunks one after another.
CREATE TABLE objects (
	hash    BLOB NOT NULL UNIQUE,
	chunked INTEGER NOT NULL,
	data    BLOB NOT NULL
);

-- Copies of files that git does not hold, kept for the next command's comparison.
CREATE TABLE pins (
	workspace INTEGER NOT NULL REFERENCES workspaces,
	hash      BLOB NOT NULL,
	PRIMARY KEY (workspace, hash)
) WITHOUT ROWID;

CREATE TABLE log (
	id        INTEGER PRIMARY KEY,
	workspace INTEGER NOT NULL REFERENCES workspaces,
	time      INTEGER NOT NULL,
	card      INTEGER NOT NULL,
	actor     TEXT NOT NULL,
	action    TEXT NOT NULL,
	detail    TEXT NOT NULL
);
CREATE INDEX log_by_workspace ON log (workspace);

CREATE TABLE grants (
	id        INTEGER PRIMARY KEY AUTOINCREMENT,
	workspace INTEGER NOT NULL REFERENCES workspaces,
	path      TEXT NOT NULL,
	mode      TEXT NOT NULL,
	label     TEXT NOT NULL,
	expires   INTEGER NOT NULL -- 0 for an extra root
);

CREATE TABLE rules (
	id        INTEGER PRIMARY KEY AUTOINCREMENT,
	workspace INTEGER NOT NULL REFERENCES workspaces,
	words     TEXT NOT NULL, -- JSON array
	UNIQUE (workspace, words)
);

CREATE TABLE drafts (
	workspace INTEGER NOT NULL REFERENCES workspaces,
	path      TEXT NOT NULL,
	lease     TEXT NOT NULL,
	saved     INTEGER NOT NULL,
	base      BLOB,
	data      BLOB NOT NULL,
	PRIMARY KEY (workspace, path, lease)
);

CREATE TABLE state (
	workspace INTEGER NOT NULL REFERENCES workspaces,
	key       TEXT NOT NULL,
	value     BLOB,
	PRIMARY KEY (workspace, key)
);
