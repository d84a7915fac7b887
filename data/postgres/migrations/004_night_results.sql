-- The results of poker nights, their seasons and their winners' roles.
-- data/rows.py explains the columns.

CREATE TABLE played_nights (
    guild_id bigint NOT NULL,
    at bigint NOT NULL,
    night_id bigint NOT NULL,
    name text NOT NULL,
    channel_id bigint NOT NULL,
    round_id bigint NOT NULL,
    entrants bigint NOT NULL,
    season bigint NOT NULL,
    PRIMARY KEY (guild_id, at, night_id)
);
CREATE INDEX played_nights_to_file ON played_nights (guild_id) WHERE season = 0;

CREATE TABLE night_results (
    guild_id bigint NOT NULL,
    at bigint NOT NULL,
    night_id bigint NOT NULL,
    user_id bigint NOT NULL,
    place bigint NOT NULL CHECK (place > 0),
    PRIMARY KEY (guild_id, at, night_id, user_id)
);
CREATE INDEX night_results_by_player ON night_results (guild_id, user_id);

CREATE TABLE night_seasons (
    guild_id bigint NOT NULL,
    month bigint NOT NULL,
    months bigint NOT NULL CHECK (months BETWEEN 1 AND 3),
    ends_at bigint NOT NULL,
    crowned boolean NOT NULL,
    PRIMARY KEY (guild_id, month)
);
CREATE INDEX night_seasons_open ON night_seasons (ends_at) WHERE NOT crowned;

CREATE TABLE night_champions (
    guild_id bigint NOT NULL,
    season bigint NOT NULL,
    user_id bigint NOT NULL,
    points bigint NOT NULL,
    PRIMARY KEY (guild_id, season, user_id)
);

CREATE TABLE night_roles (
    guild_id bigint NOT NULL,
    night_id bigint NOT NULL,
    role_id bigint NOT NULL,
    at bigint NOT NULL,
    PRIMARY KEY (guild_id, night_id)
);

ALTER TABLE role_holders ADD night_winner boolean NOT NULL DEFAULT false;
