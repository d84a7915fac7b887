"""Reads the database from outside the bot."""

import shutil
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from bench.crash.backlog import OLD_GUILD
from bench.postgres import server_of
from data.postgres.connection import FAILURES
from data.rows import PlayedHand, Result, Round
from data.storage import UnusableDatabase
from engine.database import Address, Location
from engine.fairness.entropy import Entropy
from engine.games.cardroom.retelling import public_cards
from engine.games.kinds.terms import Pace
from engine.games.stored import decode
from engine.games.tournament.table import TournamentTable
from engine.tables.replays import kept_hand

UNREADABLE = (UnusableDatabase, *FAILURES)
_READING = """
    SELECT 'table', id, game, format, state, secret FROM tables
    UNION ALL SELECT 'receipt', id, '', 0, '', '' FROM receipts
    UNION ALL SELECT 'round', id, '', 0, '', secret
        FROM (SELECT id, secret FROM rounds ORDER BY id DESC LIMIT 500) latest
"""


class Played(NamedTuple):
    round: Round
    results: list[Result]


class Decision(NamedTuple):
    """What a stored table is waiting for. Nothing is at stake unless players are on the clock."""

    table_id: int
    turn: int
    game: str
    secret: str
    at_stake: int
    turn_seconds: int

    @property
    def key(self) -> tuple[int, int]:
        return self.table_id, self.turn


class Reading(NamedTuple):
    at: float
    tables: dict[int, Decision]
    receipts: frozenset[int]
    played: frozenset[str]  # The secrets of the latest rounds.


@contextmanager
def copy_of(db: Path) -> Iterator[Path]:
    """Opening the file itself would recover its log, which is the next start's job."""
    with TemporaryDirectory(dir=db.parent) as folder:
        for file in (db, Path(f"{db}-wal")):
            if file.exists():
                shutil.copy(file, folder)
        yield Path(folder, db.name)


def select(db: Location, query: str) -> list[Any]:
    if isinstance(db, Address):
        return server_of(db).query(db, query)
    # Read-only, so that it never tidies the log on the bot's behalf.
    with closing(sqlite3.connect(f"{db.resolve().as_uri()}?mode=ro", uri=True)) as connection:
        return connection.execute(query).fetchall()


def rounds(db: Location) -> dict[int, Played]:
    """Those that were played through Discord."""
    ours = f"rounds WHERE season_id NOT IN (SELECT id FROM seasons WHERE guild_id = {OLD_GUILD})"
    rows = select(db, f"SELECT {', '.join(Round._fields)} FROM {ours}")
    results = defaultdict(list)
    query = f"SELECT {', '.join(Result._fields)} FROM results"
    for row in select(db, f"{query} WHERE round_id IN (SELECT id FROM {ours})"):
        results[row[0]].append(Result(*row))
    found = {row[0]: Round(*row) for row in rows}
    shown = defaultdict(list)
    for row in select(db, f"SELECT {', '.join(PlayedHand._fields)} FROM hands WHERE shown"):
        shown[row[0]].append(PlayedHand(*row))
    for id_ in shown.keys() & found.keys():  # Its proof opens what was shown afterwards, too.
        drawn = public_cards(kept_hand(found[id_], shown[id_], Entropy()))
        found[id_] = found[id_]._replace(drawn=" ".join(map(str, drawn)))
    return {id_: Played(round_, results[id_]) for id_, round_ in found.items()}


def addressees(db: Location) -> list[tuple[int, int]]:
    """The guild and the id of each player who has a letter waiting."""
    query = f"SELECT DISTINCT guild_id, user_id FROM mail WHERE guild_id != {OLD_GUILD}"
    return [(guild_id, user_id) for guild_id, user_id in select(db, f"{query} AND NOT errand")]


def secrets(db: Path) -> set[str]:
    columns = [f"{name} FROM players" for name in ("secret", "next_secret", "last_secret")]
    columns += ["secret FROM rounds", "secret FROM tables"]
    query = " UNION ".join(f"SELECT {column}" for column in columns)
    return {secret for (secret,) in select(db, query) if secret}


def reading(db: Location) -> Reading:
    """All from one moment."""
    at = time.monotonic()
    rows = select(db, _READING)
    return Reading(
        at,
        {row[0]: _decision(*row) for kind, *row in rows if kind == "table"},
        frozenset(id_ for kind, id_, *_ in rows if kind == "receipt"),
        frozenset(secret for kind, *_, secret in rows if kind == "round"),
    )


def _decision(table_id: int, game: str, format_: int, state: str, secret: str) -> Decision:
    stored = decode(game, format_, state)
    table = stored.table
    stakes = table.stacks if isinstance(table, TournamentTable) else table.stakes()
    at_stake = sum(stakes.values()) if table.wait().pace is Pace.TURN else 0
    seconds = table.wait().seconds or stored.turn_seconds
    return Decision(table_id, table.turn, game, secret, at_stake, seconds)


def rounds_in_play(db: Path) -> set[tuple[int, str, int]]:
    """Each table with a clock running on a round: its id, its game and its last finished round."""
    found = set()
    query = "SELECT id, game, format, state FROM tables WHERE NOT closed AND id != host_id"
    for table_id, game, format_, state in select(db, query):
        stored = decode(game, format_, state)
        if stored.table.wait().pace is not Pace.IDLE:
            found.add((table_id, game, stored.recap.round_id if stored.recap else 0))
    return found
