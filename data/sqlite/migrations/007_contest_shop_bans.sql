-- The contest, the role shop and bans. data/rows.py explains the columns.

ALTER TABLE guilds ADD pointed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE players ADD banned_until INTEGER NOT NULL DEFAULT 0;
CREATE INDEX players_banned ON players (guild_id, user_id, banned_until) WHERE banned_until > 0;

CREATE TABLE contest_stacks (
    guild_id INTEGER NOT NULL,
    day INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    chips INTEGER NOT NULL CHECK (chips BETWEEN 0 AND 1000000000000),
    rounds INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    PRIMARY KEY (guild_id, day, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX contest_stacks_open ON contest_stacks (stage, day) WHERE stage < 2;

CREATE TABLE contest_rounds (
    round_id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    day INTEGER NOT NULL,
    stake INTEGER NOT NULL CHECK (stake > 0),
    payout INTEGER NOT NULL CHECK (payout >= 0)
) STRICT;
CREATE INDEX contest_rounds_by_player ON contest_rounds (guild_id, user_id, day);

CREATE TABLE champions (
    guild_id INTEGER NOT NULL,
    week INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    score INTEGER NOT NULL,
    prize INTEGER NOT NULL,
    PRIMARY KEY (guild_id, week, user_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE shop_items (
    guild_id INTEGER NOT NULL,
    role_id INTEGER NOT NULL,
    price INTEGER NOT NULL CHECK (price > 0),
    days INTEGER NOT NULL,
    PRIMARY KEY (guild_id, role_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE purchases (
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    role_id INTEGER NOT NULL,
    ends_at INTEGER NOT NULL,
    season_id INTEGER NOT NULL,
    price INTEGER NOT NULL CHECK (price > 0),
    at INTEGER NOT NULL,
    pending INTEGER NOT NULL,
    PRIMARY KEY (guild_id, user_id, role_id, ends_at)
) STRICT, WITHOUT ROWID;
CREATE INDEX purchases_by_end ON purchases (ends_at);

CREATE TABLE role_holders (
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    role_id INTEGER NOT NULL,
    champion INTEGER NOT NULL,
    ours INTEGER NOT NULL,
    PRIMARY KEY (guild_id, user_id, role_id)
) STRICT, WITHOUT ROWID;
