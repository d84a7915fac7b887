"""The storage interface's reads and edits, each bound to the function that has its SQL."""

import json
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar

from aiosqlite import Connection

from data.book import Book
from data.jobs import Job
from data.needs import Needs
from data.rows import Keyed
from data.sqlite import (
    audit,
    boards,
    book_rows,
    botless,
    bulk,
    cooldowns,
    history,
    jobs,
    league,
    mail,
    personal,
    queries,
    retention,
    rivals,
)

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R", bound=Keyed)


def _method(function: Callable[Concatenate[Connection, P], T]) -> Callable[Concatenate[Any, P], T]:
    return lambda self, /, *args, **named: function(self._db, *args, **named)


class SqliteRecords:
    def __init__(self, db: Connection) -> None:
        self._db = db

    async def load(self, needs: Sequence[Needs]) -> Book:
        return await book_rows.load(self._db, needs)

    def every(self, kind: type[R]) -> AsyncIterator[R]:
        return audit.every(self._db, kind)

    async def find(self, kind: type[R], /, **wanted: int | range) -> list[R]:
        return await league.find(self._db, kind, **wanted)

    meta = _method(queries.meta)
    unfinished_jobs = _method(jobs.unfinished)
    stored_tables = _method(queries.stored_tables)
    players_away = _method(queries.players_away)
    present_guilds = _method(retention.present_guilds)
    botless_guilds = _method(botless.guilds)

    seasons = _method(queries.seasons)
    season_size = _method(queries.season_size)
    season_points = _method(queries.season_points)
    season_movements = _method(queries.season_movements)
    admin_log = _method(queries.admin_log)
    names = _method(history.names)
    round_in = _method(history.round_in)
    results_of = _method(history.results_of)
    hands_of = _method(history.hands_of)
    listed = _method(bulk.listed)
    export_pages = _method(queries.export_pages)
    ranking = _method(boards.Ranking)

    statement = _method(history.statement)
    bankroll_changes = _method(history.changes)
    personal_rows = _method(personal.rows)
    movement_pages = _method(history.pages)
    rivalry = _method(rivals.rivalry)
    last_hand = _method(history.last_hand)
    hand_pages = _method(history.hand_pages)

    banned = _method(league.banned)
    next_due = _method(league.next_due)
    guilds_due = _method(league.guilds_due)
    guilds_owed_roles = _method(league.guilds_owed_roles)
    gifts_of = _method(league.gifts_of)
    rounds_with_others = _method(league.rounds_with_others)

    addressees = _method(mail.addressees)
    letters = _method(mail.letters)
    letters_of_tables = _method(mail.of_stored_tables)
    errand_guilds = _method(mail.errand_guilds)
    errands = _method(mail.errands)

    damage = _method(audit.damage)
    chip_differences = _method(audit.chip_differences)
    carried_tallies = _method(audit.carried_tallies)
    counted_results = _method(audit.counted_results)


class SqliteEditor(SqliteRecords):
    """For use inside a write, on the writer's connection."""

    def __init__(self, db: Connection, under_way: list[Job]) -> None:
        super().__init__(db)
        self._under_way = under_way

    async def load(self, needs: Sequence[Needs]) -> Book:
        await jobs.catch_up(self._db, self._under_way, needs)
        return await super().load(needs)

    async def note_guilds(self, guild_ids: Collection[int], removed_at: int) -> None:
        ids = json.dumps(list(guild_ids))
        await retention.note_guilds(self._db, ids, removed_at)
        await botless.forget(self._db, ids)

    save = _method(book_rows.save)
    set_meta = _method(queries.set_meta)
    retire_all_secrets = _method(queries.retire_all_secrets)
    release_cooldowns = _method(cooldowns.release)
    note_botless = _method(botless.note)

    begin_job = _method(jobs.begin)
    step_job = _method(jobs.step)
    stage_import = _method(bulk.stage)
    held_over = _method(bulk.held_over)
    accept_import = _method(jobs.accept_import)

    expire_markers = _method(personal.expire_markers)
    drop_receipts = _method(retention.drop_receipts)
    drop_closed_tables = _method(retention.drop_closed_tables)
    drop_guild = _method(retention.drop_guild)
    drop_letters = _method(mail.drop_old)
    drop_old_stacks = _method(league.drop_old_stacks)
    fold_history = _method(retention.fold)
