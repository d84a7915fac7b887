-- The results of poker nights, their seasons and their winners' roles.
-- data/rows.py explains the columns.

CREATE TABLE played_nights (
    guild_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    night_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    channel_id INTEGER NOT NULL,
    round_id INTEGER NOT NULL,
    entrants INTEGER NOT NULL,
    season INTEGER NOT NULL,
    PRIMARY KEY (guild_id, at, night_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX played_nights_to_file ON played_nights (guild_id) WHERE season = 0;

CREATE TABLE night_results (
    guild_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    night_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    place INTEGER NOT NULL CHECK (place > 0),
    PRIMARY KEY (guild_id, at, night_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX night_results_by_player ON night_results (guild_id, user_id);

CREATE TABLE night_seasons (
    guild_id INTEGER NOT NULL,
    month INTEGER NOT NULL,
    months INTEGER NOT NULL CHECK (months BETWEEN 1 AND 3),
    ends_at INTEGER NOT NULL,
    crowned INTEGER NOT NULL,
    PRIMARY KEY (guild_id, month)
) STRICT, WITHOUT ROWID;
CREATE INDEX night_seasons_open ON night_seasons (ends_at) WHERE NOT crowned;

CREATE TABLE night_champions (
    guild_id INTEGER NOT NULL,
    season INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    points INTEGER NOT NULL,
    PRIMARY KEY (guild_id, season, user_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE night_roles (
    guild_id INTEGER NOT NULL,
    night_id INTEGER NOT NULL,
    role_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (guild_id, night_id)
) STRICT, WITHOUT ROWID;

ALTER TABLE role_holders ADD night_winner INTEGER NOT NULL DEFAULT 0;
