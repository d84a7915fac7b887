ALTER TABLE players ADD hand_secret TEXT NOT NULL DEFAULT '';

ALTER TABLE ledger ADD other_id INTEGER;
CREATE INDEX ledger_by_other ON ledger (other_id) WHERE other_id IS NOT NULL;
