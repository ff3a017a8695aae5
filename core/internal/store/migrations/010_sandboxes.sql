-- A sandbox is a private copy of a workspace's files, which lie beside the database.
CREATE TABLE sandboxes (
	tree      TEXT PRIMARY KEY, -- names its folder, and is the tree of the cards that work in it
	workspace INTEGER NOT NULL REFERENCES workspaces,
	name      TEXT NOT NULL,
	source    TEXT NOT NULL,
	title     TEXT NOT NULL,
	created   INTEGER NOT NULL,
	turn      INTEGER NOT NULL DEFAULT 0, -- the latest turn that worked in it
	card      INTEGER NOT NULL DEFAULT 0, -- holds its change, until the sandbox has followed the decision
	removed   INTEGER NOT NULL DEFAULT 0  -- only its files are left
);
CREATE UNIQUE INDEX sandboxes_by_name ON sandboxes (workspace, name) WHERE NOT removed;

-- A sandbox is kept while it has a user whose process lives. A working user may be changing its files.
CREATE TABLE sandbox_users (
	id      INTEGER PRIMARY KEY AUTOINCREMENT,
	tree    TEXT NOT NULL,
	lease   TEXT NOT NULL,
	working INTEGER NOT NULL
);

-- For a card that worked in a sandbox: the sandbox's card with which the user decided on that work, or 0.
ALTER TABLE cards ADD COLUMN decided_with INTEGER NOT NULL DEFAULT 0;
