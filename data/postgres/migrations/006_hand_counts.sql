-- What poker statistics add up. data/rows.py explains the columns.

CREATE TABLE hand_counts (
    season_id bigint NOT NULL,
    user_id bigint NOT NULL,
    game text NOT NULL,
    mode text NOT NULL,
    round_id bigint NOT NULL,
    at bigint NOT NULL,
    pending boolean NOT NULL,
    gathered boolean NOT NULL DEFAULT false,
    uncounted bigint NOT NULL DEFAULT 0,
    hands bigint NOT NULL DEFAULT 0,
    walks bigint NOT NULL DEFAULT 0,
    vpip bigint NOT NULL DEFAULT 0,
    pfr bigint NOT NULL DEFAULT 0,
    three_bet_chances bigint NOT NULL DEFAULT 0,
    three_bets bigint NOT NULL DEFAULT 0,
    bets bigint NOT NULL DEFAULT 0,
    calls bigint NOT NULL DEFAULT 0,
    flops bigint NOT NULL DEFAULT 0,
    showdowns bigint NOT NULL DEFAULT 0,
    showdowns_won bigint NOT NULL DEFAULT 0,
    all_ins bigint NOT NULL DEFAULT 0,
    unvalued bigint NOT NULL DEFAULT 0,
    chips bigint NOT NULL DEFAULT 0,
    net bigint NOT NULL DEFAULT 0,
    worth bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (season_id, user_id, game, mode, round_id)
);

-- The hands so far are counted later, by replaying them. An old one does not name its host, but
-- only practice has chips of its own and a big blind of 2.
INSERT INTO hand_counts (season_id, user_id, game, mode, round_id, at, pending, uncounted)
SELECT r.season_id, h.user_id, r.game, CASE
    WHEN h.record LIKE '%"own_chips":false%' THEN 'cash'
    WHEN h.host_id = 0 AND h.record LIKE '%"big_blind":2,%' THEN 'practice'
    ELSE 'tournament'
END, r.id, r.at, true, 1 FROM hands h JOIN rounds r ON r.id = h.round_id;

CREATE INDEX hand_counts_pending ON hand_counts (season_id, user_id, round_id) WHERE pending;
