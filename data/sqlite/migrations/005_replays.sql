-- Who sat where in a hold'em hand, and what was bet. data/rows.py explains the columns.
CREATE TABLE hands (
    round_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (round_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX hands_by_player ON hands (guild_id, user_id, round_id);
