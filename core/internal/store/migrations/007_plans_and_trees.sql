-- What accepting a card does. For a card that was stored without it, it follows from the members of the plan.
ALTER TABLE cards ADD COLUMN plan_kind TEXT NOT NULL DEFAULT '';
CREATE VIEW implied_plan_kinds (card, kind) AS SELECT id, CASE
	WHEN json_type(CAST(plan AS TEXT), '$.errand') IS NOT NULL THEN iif(hunks > 0, 'external_edit', 'external')
	WHEN json_type(CAST(plan AS TEXT), '$.command') IS NOT NULL THEN 'command'
	WHEN json_type(CAST(plan AS TEXT), '$.grant') IS NOT NULL THEN 'grant'
	ELSE 'changes'
END FROM cards;
UPDATE cards SET plan_kind = (SELECT kind FROM implied_plan_kinds WHERE card = cards.id);

-- A process of an earlier release that is still running goes on adding such cards.
-- Taking its command for a change of files would write what the command only shows.
CREATE TRIGGER imply_plan_kind AFTER INSERT ON cards WHEN NEW.plan_kind = '' BEGIN
	UPDATE cards SET plan_kind = (SELECT kind FROM implied_plan_kinds WHERE card = NEW.id) WHERE id = NEW.id;
END;

-- The tree of files that a card or a baseline belongs to. '' is the workspace's own folder.
ALTER TABLE cards ADD COLUMN tree TEXT NOT NULL DEFAULT '';
ALTER TABLE baselines ADD COLUMN tree TEXT NOT NULL DEFAULT '';
