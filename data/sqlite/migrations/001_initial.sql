-- Times are Unix seconds, and 0 means never. Secrets are hex. data/rows.py explains the columns.

CREATE TABLE meta (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE guilds (
    id INTEGER PRIMARY KEY,
    season_id INTEGER NOT NULL,
    settings TEXT NOT NULL,
    removed_at INTEGER NOT NULL
) STRICT;

CREATE TABLE seasons (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    previous_id INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    undone INTEGER NOT NULL
) STRICT;
CREATE INDEX seasons_by_guild ON seasons (guild_id);

CREATE TABLE players (
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    secret TEXT NOT NULL DEFAULT '',
    next_secret TEXT NOT NULL DEFAULT '',
    last_secret TEXT NOT NULL DEFAULT '',
    seed TEXT NOT NULL DEFAULT '',
    counter INTEGER NOT NULL DEFAULT 0,
    batch_size INTEGER NOT NULL DEFAULT 0,
    welcomed INTEGER NOT NULL DEFAULT 0,
    report TEXT NOT NULL DEFAULT '',
    away INTEGER NOT NULL DEFAULT 0,
    daily_at INTEGER NOT NULL DEFAULT 0,
    rebuy_at INTEGER NOT NULL DEFAULT 0,
    gift_at INTEGER NOT NULL DEFAULT 0,
    gifted INTEGER NOT NULL DEFAULT 0,
    break_until INTEGER NOT NULL DEFAULT 0,
    erased_until INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (guild_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX players_away ON players (guild_id, user_id) WHERE away;
CREATE INDEX players_with_report ON players (guild_id, user_id) WHERE report != '';
CREATE INDEX players_erased ON players (erased_until) WHERE erased_until > 0;

CREATE TABLE accounts (
    season_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    free INTEGER NOT NULL CHECK (free >= 0),
    held INTEGER NOT NULL DEFAULT 0 CHECK (held >= 0),
    points INTEGER NOT NULL DEFAULT 0,
    wins INTEGER NOT NULL DEFAULT 0,
    winnings INTEGER NOT NULL DEFAULT 0,
    best_win INTEGER NOT NULL DEFAULT 0,
    since_round INTEGER NOT NULL DEFAULT 0,
    visit_start INTEGER,
    visit_won INTEGER NOT NULL DEFAULT 0,
    visit_lost INTEGER NOT NULL DEFAULT 0,
    visit_pushed INTEGER NOT NULL DEFAULT 0,
    visit_net INTEGER NOT NULL DEFAULT 0,
    visit_points INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (season_id, user_id),
    CHECK (free + held <= 1000000000000)
) STRICT, WITHOUT ROWID;
-- With free and held in it, a rank is counted without visiting the table. The other boards have no
-- index, because each would slow every bet.
CREATE INDEX accounts_by_bankroll ON accounts (season_id, free + held DESC, user_id, free, held);

CREATE TABLE tallies (
    season_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    game TEXT NOT NULL,
    won INTEGER NOT NULL,
    lost INTEGER NOT NULL,
    pushed INTEGER NOT NULL,
    net INTEGER NOT NULL,
    best_win INTEGER NOT NULL,
    points INTEGER NOT NULL,
    PRIMARY KEY (season_id, user_id, game)
) STRICT, WITHOUT ROWID;

CREATE TABLE ledger (
    id INTEGER PRIMARY KEY,
    season_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    reason TEXT NOT NULL,
    free INTEGER NOT NULL,
    held INTEGER NOT NULL,
    round_id INTEGER
) STRICT;
CREATE INDEX ledger_by_account ON ledger (season_id, user_id);

-- What the ledger rows and results that were folded away came to.
CREATE TABLE carried_chips (
    season_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    free INTEGER NOT NULL,
    held INTEGER NOT NULL,
    PRIMARY KEY (season_id, user_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE carried_tallies (
    season_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    game TEXT NOT NULL,
    won INTEGER NOT NULL,
    lost INTEGER NOT NULL,
    pushed INTEGER NOT NULL,
    net INTEGER NOT NULL,
    best_win INTEGER NOT NULL,
    points INTEGER NOT NULL,
    through_round INTEGER NOT NULL,
    PRIMARY KEY (season_id, user_id, game)
) STRICT, WITHOUT ROWID;

CREATE TABLE rounds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    season_id INTEGER NOT NULL,
    game TEXT NOT NULL,
    at INTEGER NOT NULL,
    recipe TEXT NOT NULL,
    drawn TEXT NOT NULL,
    secret TEXT NOT NULL,
    seed TEXT NOT NULL,
    counter INTEGER NOT NULL,
    owner_id INTEGER NOT NULL
) STRICT;

CREATE TABLE results (
    round_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    stake INTEGER NOT NULL CHECK (stake >= 0),
    payout INTEGER NOT NULL CHECK (payout >= 0),
    excess INTEGER NOT NULL CHECK (excess >= 0),
    points INTEGER NOT NULL CHECK (points >= 0),
    note TEXT NOT NULL,
    PRIMARY KEY (round_id, user_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    parent_id INTEGER NOT NULL,
    game TEXT NOT NULL,
    owner_id INTEGER NOT NULL,
    format INTEGER NOT NULL,
    state TEXT NOT NULL,
    secret TEXT NOT NULL,
    deadline INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    closed INTEGER NOT NULL,
    message_id INTEGER NOT NULL,
    ping_id INTEGER NOT NULL
) STRICT;
CREATE INDEX tables_by_guild ON tables (guild_id);

CREATE TABLE seats (
    table_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    held INTEGER NOT NULL CHECK (held >= 0),
    PRIMARY KEY (table_id, user_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE receipts (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL
) STRICT;

CREATE TABLE admin_log (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    admin_id INTEGER NOT NULL,
    action TEXT NOT NULL,
    target_id INTEGER NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    reason TEXT NOT NULL
) STRICT;
CREATE INDEX admin_log_by_guild ON admin_log (guild_id);
