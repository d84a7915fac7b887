-- What a player has yet to be told. data/rows.py explains the columns.
CREATE TABLE mail (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    season_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    notice TEXT NOT NULL,
    table_id INTEGER NOT NULL,
    round_id INTEGER NOT NULL
) STRICT;
CREATE INDEX mail_by_player ON mail (guild_id, user_id);

INSERT INTO mail (guild_id, user_id, season_id, at, notice, table_id, round_id)
SELECT guild_id, user_id, season_id, CAST(strftime('%s') AS INTEGER),
    json_object('kind', 'visit', 'visit', json(report)), 0, 0
FROM players JOIN guilds ON guilds.id = guild_id WHERE report != '';
UPDATE players SET report = '' WHERE report != '';

-- Servers that have the commands but not the bot user, whose absence there is no removal.
CREATE TABLE botless_guilds (
    id INTEGER PRIMARY KEY
) STRICT;
