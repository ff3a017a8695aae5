CREATE TABLE conversations (
	id        INTEGER PRIMARY KEY AUTOINCREMENT,
	workspace INTEGER NOT NULL REFERENCES workspaces,
	title     TEXT NOT NULL,
	worker    TEXT NOT NULL, -- the swarm worker that held it, or ''
	updated   INTEGER NOT NULL,
	records   INTEGER NOT NULL
);
CREATE INDEX conversations_by_time ON conversations (workspace, updated);

-- Records are only ever added. What they hold is the agent's business.
CREATE TABLE conversation_records (
	conversation INTEGER NOT NULL REFERENCES conversations,
	number       INTEGER NOT NULL,
	data         BLOB NOT NULL,
	PRIMARY KEY (conversation, number)
);
