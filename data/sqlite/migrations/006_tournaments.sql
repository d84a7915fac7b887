-- Tournaments and duels. data/rows.py explains the columns.

ALTER TABLE tables ADD host_id INTEGER NOT NULL DEFAULT 0;
CREATE INDEX tables_by_host ON tables (host_id) WHERE host_id > 0;

ALTER TABLE results ADD place INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD cashed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD firsts INTEGER NOT NULL DEFAULT 0;
ALTER TABLE carried_tallies ADD cashed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE carried_tallies ADD firsts INTEGER NOT NULL DEFAULT 0;

ALTER TABLE mail ADD errand INTEGER NOT NULL DEFAULT 0;
CREATE INDEX mail_errands ON mail (guild_id) WHERE errand;

CREATE TABLE challenge_waits (
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    other_id INTEGER NOT NULL,
    until INTEGER NOT NULL,
    PRIMARY KEY (guild_id, user_id, other_id)
) STRICT, WITHOUT ROWID;
