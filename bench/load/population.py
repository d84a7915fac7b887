"""Fills a database as long use would, with books that balance."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from bench.load.rig import FIRST_USER
from bench.standin import CHANNEL, GUILD, Player
from data.sqlite.store import Store

SERVERS = 10
ROUNDS_EACH = 4
GUILDS = {GUILD + 2 * n: [CHANNEL + 2 * n] for n in range(SERVERS)}

# Player n is in server n % 10. Each has a start and four won spins: five ledger rows.
_FILL = f"""
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000; BEGIN;
    CREATE TEMP TABLE p AS
        WITH RECURSIVE c(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM c WHERE n + 1 < {{accounts}})
        SELECT n, n % {SERVERS} + 1 season, {GUILD} + 2 * (n % {SERVERS}) guild,
            {FIRST_USER} + n user, 1000000 + n * 7919 % 1000003 chips, 1 + n * 31 % 9973 win FROM c;
    CREATE TEMP VIEW r AS SELECT p.*, k.value * {{accounts}} + n + 1 id
        FROM json_each('{list(range(ROUNDS_EACH))}') k CROSS JOIN p;
    INSERT INTO guilds SELECT guild, season, '{{{{"pictures": false}}}}', 0, 0
        FROM p WHERE n < {SERVERS};
    INSERT INTO seasons SELECT season, guild, 1, 0, {{now}}, 0 FROM p WHERE n < {SERVERS};
    INSERT INTO players (guild_id, user_id, name, secret, next_secret, batch_size, welcomed)
        SELECT guild, user, 'player' || n, lower(hex(randomblob(32))), lower(hex(randomblob(32))),
            128, 1 FROM p;
    INSERT INTO accounts (season_id, user_id, free, wins, winnings, best_win)
        SELECT season, user, chips + {ROUNDS_EACH} * win, {ROUNDS_EACH}, {ROUNDS_EACH} * win, win
        FROM p;
    INSERT INTO tallies
        SELECT season, user, 'roulette', {ROUNDS_EACH}, 0, 0, {ROUNDS_EACH} * win, win, 0, 0, 0, 0
        FROM p;
    INSERT INTO ledger (season_id, user_id, at, reason, free, held, round_id)
        SELECT season, user, {{now}}, 'start', chips, 0, NULL FROM p;
    INSERT INTO ledger (season_id, user_id, at, reason, free, held, round_id)
        SELECT season, user, {{now}}, 'round', win, 0, id FROM r;
    INSERT INTO rounds
        SELECT id, season, 'roulette', {{now}}, 'roulette', '1', hex(zeroblob(32)), '', 0, user
        FROM r;
    INSERT INTO results SELECT id, user, win, 2 * win, 0, 0, '1 red', 0 FROM r;
    COMMIT; PRAGMA journal_mode = WAL;
"""

# More won spins for one of them. Each has a secret of its own, as at a table, which makes the
# history as hard to compress as a real one gets.
_ADD_ROUNDS = """
    PRAGMA synchronous = OFF; BEGIN;
    CREATE TEMP TABLE r AS
        WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < {rounds})
        SELECT n + (SELECT max(id) FROM rounds) id FROM c;
    INSERT INTO ledger (season_id, user_id, at, reason, free, held, round_id)
        SELECT {season}, {user}, {now}, 'round', 1, 0, id FROM r;
    INSERT INTO rounds SELECT id, {season}, 'roulette', {now}, 'roulette', '1',
        lower(hex(randomblob(32))), '', 0, {user} FROM r;
    INSERT INTO results SELECT id, {user}, 1, 2, 0, 0, '1 red', 0 FROM r;
    UPDATE tallies SET won = won + {rounds}, net = net + {rounds} WHERE user_id = {user};
    UPDATE accounts SET free = free + {rounds}, wins = wins + {rounds},
        winnings = winnings + {rounds} WHERE user_id = {user};
    COMMIT;
"""

# Contest days in the first server, whose rounds are no longer stored. The first `tied` players have
# the best stack on every day, and the others' stacks are scattered.
_ADD_DAYS = f"""
    PRAGMA synchronous = OFF; BEGIN;
    CREATE TEMP TABLE p AS
        WITH RECURSIVE c(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM c WHERE n + 1 < {{players}})
        SELECT n, {FIRST_USER} + n * {SERVERS} user FROM c;
    CREATE TEMP VIEW d AS SELECT value day FROM json_each('{{days}}');
    INSERT OR IGNORE INTO players (guild_id, user_id, name, welcomed)
        SELECT {GUILD}, user, 'player' || (n * {SERVERS}), 1 FROM p;
    INSERT INTO contest_days SELECT {GUILD}, day, {{stage}} FROM d;
    INSERT INTO contest_stacks SELECT {GUILD}, day, user, chips, 10, 10, chips - 1000 FROM (
        SELECT day, user, iif(n < {{tied}}, 50000, (n + day) * (n + 7919) % 49999) chips
        FROM d CROSS JOIN p
    );
    COMMIT;
"""


def player(number: int) -> Player:
    offset = 2 * (number % SERVERS)
    return Player(FIRST_USER + number, GUILD + offset, CHANNEL + offset)


async def populate(path: Path, accounts: int, now: int) -> None:
    await (await Store.open(path)).close()
    write_history(path, _FILL.format(accounts=accounts, now=now))


def add_rounds(path: Path, number: int, rounds: int, now: int) -> None:
    whose = {"season": number % SERVERS + 1, "user": player(number).id}
    write_history(path, _ADD_ROUNDS.format(rounds=rounds, now=now, **whose))


def add_contest_days(path: Path, days: range, stage: int, players: int, tied: int) -> None:
    write(path, _ADD_DAYS.format(days=list(days), stage=stage, players=players, tied=tied))


def write_history(path: Path, script: str) -> None:
    """The rounds that it adds count as shown. Otherwise a start would write a letter for each."""
    write(path, f"{script} UPDATE runs SET shown_through = (SELECT max(id) FROM rounds);")


def write(path: Path, script: str) -> None:
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript(script)
    with path.open("rb+") as file:  # So that writing it out does not slow the measurement.
        os.fsync(file.fileno())
