-- A turn is one prompt and the cards that came of it.
CREATE TABLE turns (
	id           INTEGER PRIMARY KEY AUTOINCREMENT,
	workspace    INTEGER NOT NULL REFERENCES workspaces,
	conversation INTEGER NOT NULL REFERENCES conversations,
	position     INTEGER NOT NULL, -- how many of the conversation's records come before it
	previous     INTEGER NOT NULL, -- the turn before it, or 0; after a rewind, several turns share one
	source       TEXT NOT NULL,
	prompt       TEXT NOT NULL,
	mode         TEXT NOT NULL,
	started      INTEGER NOT NULL,
	lease        TEXT NOT NULL,              -- the process that runs it; '' once it has ended
	rewound_by   INTEGER NOT NULL DEFAULT 0, -- the card of the rewind
	files        INTEGER NOT NULL DEFAULT 0,
	added        INTEGER NOT NULL DEFAULT 0,
	removed      INTEGER NOT NULL DEFAULT 0,
	counted      TEXT NOT NULL DEFAULT '' -- the checkpoints from which those three were counted
);
CREATE INDEX turns_by_workspace ON turns (workspace);
CREATE INDEX turns_by_previous ON turns (previous);

ALTER TABLE cards ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;
ALTER TABLE cards ADD COLUMN intent TEXT NOT NULL DEFAULT '';
ALTER TABLE cards ADD COLUMN taken INTEGER NOT NULL DEFAULT 0; -- hunks applied; 0 if that is not known
CREATE INDEX cards_by_turn ON cards (turn);

ALTER TABLE baselines ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;

-- The card of the rewind that made this conversation from the start of another, or 0.
ALTER TABLE conversations ADD COLUMN rewind INTEGER NOT NULL DEFAULT 0;
