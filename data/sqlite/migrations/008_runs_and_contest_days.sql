-- Where the casino last ran, the contest's days, best places, and what the audit needs of folded
-- history.
-- data/rows.py explains the columns.

CREATE TABLE runs (
    shard_count INTEGER NOT NULL,
    shard INTEGER NOT NULL,
    place TEXT NOT NULL,
    seen_at INTEGER NOT NULL,
    shown_through INTEGER NOT NULL,
    unshown TEXT NOT NULL,
    PRIMARY KEY (shard_count, shard)
) STRICT, WITHOUT ROWID;

-- An earlier format does not say when it last ran, so its last interaction stands in.
INSERT INTO runs SELECT 1, 0, '',
    (SELECT coalesce(max(at), 0) FROM receipts), (SELECT coalesce(max(id), 0) FROM rounds), '';
-- An earlier version neither marks its backups, nor takes the mark off one that it restores. But
-- only a file that has been run has a write-ahead log.
DELETE FROM meta WHERE key = 'backup';
INSERT INTO meta SELECT 'backup', 'yes' FROM pragma_journal_mode
WHERE journal_mode != 'wal' AND EXISTS (SELECT 1 FROM guilds);

CREATE TABLE contest_days (
    guild_id INTEGER NOT NULL,
    day INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    PRIMARY KEY (guild_id, day)
) STRICT, WITHOUT ROWID;
DROP INDEX contest_stacks_open;

CREATE INDEX contest_days_open ON contest_days (stage, day) WHERE stage < 2;
INSERT INTO contest_days SELECT guild_id, day, min(stage) FROM contest_stacks GROUP BY 1, 2;
INSERT INTO contest_days SELECT DISTINCT guild_id, week, 3 FROM champions WHERE true
ON CONFLICT (guild_id, day) DO UPDATE SET stage = 3;

ALTER TABLE contest_stacks DROP COLUMN stage;
ALTER TABLE contest_stacks ADD carried_rounds INTEGER NOT NULL DEFAULT 0;
ALTER TABLE contest_stacks ADD carried_net INTEGER NOT NULL DEFAULT 0;
UPDATE contest_stacks SET carried_rounds = rounds - kept.number, carried_net = chips - 1000 - kept.net
FROM (
    SELECT guild_id, day, user_id, count(round_id) AS number, coalesce(sum(payout - stake), 0) AS net
    FROM contest_stacks LEFT JOIN contest_rounds USING (guild_id, day, user_id) GROUP BY 1, 2, 3
) kept
WHERE contest_stacks.guild_id = kept.guild_id AND contest_stacks.day = kept.day
    AND contest_stacks.user_id = kept.user_id AND kept.number < rounds;

-- A prize was paid in the season of the first such ledger row after its week. If that row has been
-- folded away, it was paid in the season that was open as the week ended.
ALTER TABLE champions ADD season_id INTEGER NOT NULL DEFAULT 0;
UPDATE champions SET season_id = coalesce(
    (
        SELECT e.season_id FROM seasons s JOIN ledger e ON e.season_id = s.id
        WHERE s.guild_id = champions.guild_id AND e.user_id = champions.user_id
            AND e.reason = 'prize' AND e.free = champions.prize
            AND e.at >= (week + 7) * 86400 AND e.at < (week + 14) * 86400
        ORDER BY e.id LIMIT 1
    ),
    (
        SELECT max(id) FROM seasons WHERE guild_id = champions.guild_id AND NOT undone
            AND (started_at <= (week + 7) * 86400 OR previous_id = 0)
    )
);
UPDATE champions SET prize = 0 WHERE season_id IN (SELECT id FROM seasons WHERE undone);
CREATE INDEX champions_by_season ON champions (season_id, guild_id);

ALTER TABLE carried_chips ADD prizes INTEGER NOT NULL DEFAULT 0;
INSERT INTO carried_chips SELECT season_id, user_id, 0, 0, sum(prize) FROM (
    SELECT season_id, user_id, prize FROM champions
    UNION ALL SELECT season_id, user_id, -free FROM ledger WHERE reason = 'prize'
) prizes WHERE true GROUP BY 1, 2 HAVING sum(prize) != 0
ON CONFLICT (season_id, user_id) DO UPDATE SET prizes = excluded.prizes;

ALTER TABLE role_holders ADD check_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE role_holders ADD refused INTEGER NOT NULL DEFAULT 0;
CREATE INDEX role_holders_to_check ON role_holders (check_at) WHERE check_at > 0;
-- Those who have yet to give a role back, and champions whose role Discord refused.
UPDATE role_holders SET check_at = 1 WHERE (champion AND NOT ours) OR NOT champion AND NOT EXISTS (
    SELECT 1 FROM purchases p WHERE p.guild_id = role_holders.guild_id
        AND p.user_id = role_holders.user_id AND p.role_id = role_holders.role_id
);
-- Champions who were banned when their week closed, or whose server chose the role afterwards.
INSERT INTO role_holders (guild_id, user_id, role_id, champion, ours, check_at)
SELECT guild_id, user_id, role_id, true, false, 1 FROM champions JOIN (
    SELECT id AS guild_id, json_extract(settings, '$.champion_role') AS role_id FROM guilds
    WHERE json_extract(settings, '$.contest') IS NOT 0
) roles USING (guild_id)
WHERE role_id > 0 AND week = (SELECT max(week) FROM champions c WHERE c.guild_id = roles.guild_id)
ON CONFLICT (guild_id, user_id, role_id)
DO UPDATE SET champion = true, check_at = 1 WHERE NOT role_holders.champion;

ALTER TABLE accounts ADD visit_place INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD best_place INTEGER NOT NULL DEFAULT 0;
ALTER TABLE carried_tallies ADD best_place INTEGER NOT NULL DEFAULT 0;
-- Of the tournaments that have been folded away, only a first place is still known.
UPDATE carried_tallies SET best_place = 1 WHERE firsts > 0;
-- An earlier format counts a free tournament as a push. It is a win for first place, or a loss.
UPDATE tallies SET best_place = placed.best, won = won + placed.free_won,
    lost = lost + placed.free_played - placed.free_won, pushed = pushed - placed.free_played
FROM (
    SELECT r.season_id, x.user_id, r.game, min(x.place) AS best,
        count(*) FILTER (WHERE x.stake = 0) AS free_played,
        count(*) FILTER (WHERE x.stake = 0 AND x.place = 1) AS free_won
    FROM results x JOIN rounds r ON r.id = x.round_id
        JOIN accounts a ON a.season_id = r.season_id AND a.user_id = x.user_id
    WHERE x.place > 0 AND x.round_id > a.since_round GROUP BY 1, 2, 3
) placed
WHERE tallies.season_id = placed.season_id AND tallies.user_id = placed.user_id
    AND tallies.game = placed.game;
UPDATE tallies SET best_place = 1 WHERE firsts > 0;
UPDATE accounts SET wins = (
    SELECT sum(won) FROM tallies t
    WHERE t.season_id = accounts.season_id AND t.user_id = accounts.user_id
) WHERE (season_id, user_id) IN (SELECT season_id, user_id FROM tallies WHERE firsts > 0);
