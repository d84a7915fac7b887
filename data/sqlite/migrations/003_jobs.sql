-- Work that is done in steps, and outlives a crash. data/jobs.py explains the columns.

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    at INTEGER NOT NULL
) STRICT;

-- The rows of an import that have yet to be applied. A guild has one import at a time.
CREATE TABLE import_rows (
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    chips INTEGER NOT NULL CHECK (chips <= 1000000000000),
    PRIMARY KEY (guild_id, user_id)
) STRICT, WITHOUT ROWID;
