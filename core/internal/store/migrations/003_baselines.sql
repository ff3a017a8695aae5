-- A baseline is a recorded state of a workspace's files. Its list of files and
-- their copies lie beside the database; a row here keeps them from being removed.
CREATE TABLE baselines (
	workspace INTEGER NOT NULL REFERENCES workspaces,
	owner     TEXT NOT NULL,
	manifest  TEXT NOT NULL,    -- the name of the file that lists the state
	taken     INTEGER NOT NULL, -- Unix nanoseconds
	sequence  INTEGER NOT NULL, -- of the latest checkpoint at that time
	lease     TEXT NOT NULL,    -- the process that will release it
	source    TEXT NOT NULL,    -- for whom it was taken
	PRIMARY KEY (workspace, owner)
) WITHOUT ROWID;

DROP TABLE pins;

-- A size is set for content that is too much to hold in memory, and is read only on demand.
ALTER TABLE changes ADD COLUMN before_size INTEGER;
ALTER TABLE changes ADD COLUMN after_size INTEGER;
-- Of a very large file that a command wrote, only the hash is kept.
ALTER TABLE changes ADD COLUMN after_omitted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE changes ADD COLUMN uncertain INTEGER NOT NULL DEFAULT 0;
ALTER TABLE changes ADD COLUMN relinked INTEGER NOT NULL DEFAULT 0;
