-- Poker nights, and who has asked to be called to each. data/rows.py explains the columns.

CREATE TABLE nights (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    parent_id INTEGER NOT NULL,
    schedule TEXT NOT NULL,
    buy_in INTEGER NOT NULL CHECK (buy_in >= 0),
    structure TEXT NOT NULL,
    starts_at INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    due_at INTEGER NOT NULL,
    notice_id INTEGER NOT NULL,
    lobby_id INTEGER NOT NULL,
    changed_at INTEGER NOT NULL
) STRICT;
CREATE INDEX nights_by_guild ON nights (guild_id);
CREATE INDEX nights_by_due ON nights (due_at);

CREATE TABLE night_guests (
    guild_id INTEGER NOT NULL,
    night_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (guild_id, night_id, user_id)
) STRICT, WITHOUT ROWID;
