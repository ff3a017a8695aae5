-- What a card does was told from which members its plan has.
ALTER TABLE cards ADD COLUMN plan_kind TEXT NOT NULL DEFAULT 'changes';
UPDATE cards SET plan_kind = CASE
	WHEN json_type(CAST(plan AS TEXT), '$.errand') IS NOT NULL THEN iif(hunks > 0, 'external_edit', 'external')
	WHEN json_type(CAST(plan AS TEXT), '$.command') IS NOT NULL THEN 'command'
	WHEN json_type(CAST(plan AS TEXT), '$.grant') IS NOT NULL THEN 'grant'
	ELSE 'changes'
END;

-- The tree of files that a card or a baseline belongs to. '' is the workspace's own folder.
ALTER TABLE cards ADD COLUMN tree TEXT NOT NULL DEFAULT '';
ALTER TABLE baselines ADD COLUMN tree TEXT NOT NULL DEFAULT '';
