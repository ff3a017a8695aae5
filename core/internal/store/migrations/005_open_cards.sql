-- Without this, each call of an MCP client would read the plan of every waiting card.
CREATE INDEX open_cards_by_key ON cards (json_extract(CAST(plan AS TEXT), '$.key'))
	WHERE status IN ('pending', 'applying', 'running');
