-- Poker nights, and who has asked to be called to each. data/rows.py explains the columns.

CREATE TABLE nights (
    id bigint PRIMARY KEY,
    guild_id bigint NOT NULL,
    channel_id bigint NOT NULL,
    parent_id bigint NOT NULL,
    schedule text NOT NULL,
    buy_in bigint NOT NULL CHECK (buy_in >= 0),
    structure text NOT NULL,
    starts_at bigint NOT NULL,
    stage bigint NOT NULL,
    due_at bigint NOT NULL,
    notice_id bigint NOT NULL,
    lobby_id bigint NOT NULL,
    changed_at bigint NOT NULL
);
CREATE INDEX nights_by_guild ON nights (guild_id);
CREATE INDEX nights_by_due ON nights (due_at);

CREATE TABLE night_guests (
    guild_id bigint NOT NULL,
    night_id bigint NOT NULL,
    user_id bigint NOT NULL,
    at bigint NOT NULL,
    PRIMARY KEY (guild_id, night_id, user_id)
);
