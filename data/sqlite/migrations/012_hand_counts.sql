-- What poker statistics add up. data/rows.py explains the columns.

CREATE TABLE hand_counts (
    season_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    game TEXT NOT NULL,
    mode TEXT NOT NULL,
    round_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    pending INTEGER NOT NULL,
    gathered INTEGER NOT NULL DEFAULT 0,
    uncounted INTEGER NOT NULL DEFAULT 0,
    hands INTEGER NOT NULL DEFAULT 0,
    walks INTEGER NOT NULL DEFAULT 0,
    vpip INTEGER NOT NULL DEFAULT 0,
    pfr INTEGER NOT NULL DEFAULT 0,
    three_bet_chances INTEGER NOT NULL DEFAULT 0,
    three_bets INTEGER NOT NULL DEFAULT 0,
    bets INTEGER NOT NULL DEFAULT 0,
    calls INTEGER NOT NULL DEFAULT 0,
    flops INTEGER NOT NULL DEFAULT 0,
    showdowns INTEGER NOT NULL DEFAULT 0,
    showdowns_won INTEGER NOT NULL DEFAULT 0,
    all_ins INTEGER NOT NULL DEFAULT 0,
    unvalued INTEGER NOT NULL DEFAULT 0,
    chips INTEGER NOT NULL DEFAULT 0,
    net INTEGER NOT NULL DEFAULT 0,
    worth INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (season_id, user_id, game, mode, round_id)
) STRICT, WITHOUT ROWID;

-- The hands so far are counted later, by replaying them. An old one does not name its host, but
-- only practice has chips of its own and a big blind of 2.
INSERT INTO hand_counts (season_id, user_id, game, mode, round_id, at, pending, uncounted)
SELECT r.season_id, h.user_id, r.game, CASE
    WHEN h.record LIKE '%"own_chips":false%' THEN 'cash'
    WHEN h.host_id = 0 AND h.record LIKE '%"big_blind":2,%' THEN 'practice'
    ELSE 'tournament'
END, r.id, r.at, true, 1 FROM hands h JOIN rounds r ON r.id = h.round_id;

CREATE INDEX hand_counts_pending ON hand_counts (season_id, user_id, round_id) WHERE pending;
