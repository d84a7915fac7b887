"""The storage interface's reads and edits, each bound to the function that has its SQL."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from data.book import Book
from data.needs import Needs, Wanted
from data.rows import Keyed
from data.shards import EVERY, Shards
from data.sql import (
    audit,
    boards,
    botless,
    bulk,
    cooldowns,
    economy,
    hand_counts,
    hand_histories,
    history,
    jobs,
    league,
    mail,
    personal,
    queries,
    retention,
    rivals,
    runs,
)
from data.sql.connection import LAST_ID, Connection, to_json

P = ParamSpec("P")
T = TypeVar("T")
C = TypeVar("C", bound=Connection)
R = TypeVar("R", bound=Keyed)


def _method(function: Callable[Concatenate[Connection, P], T]) -> Callable[Concatenate[Any, P], T]:
    return lambda self, /, *args, **named: function(self._db, *args, **named)


def _for_its_shards(function: Callable[..., T]) -> Callable[..., T]:
    return lambda self, /, *args: function(self._db, *args, shards=self._shards)


class SqlRecords(ABC, Generic[C]):
    def __init__(self, db: C, shards: Shards = EVERY) -> None:
        self._db = db
        self._shards = shards

    @abstractmethod
    async def load(self, needs: Sequence[Needs]) -> Book: ...

    @abstractmethod
    async def damage(self) -> list[str]: ...

    def every(self, kind: type[R]) -> AsyncIterator[R]:
        return audit.every(self._db, kind)

    async def find(self, kind: type[R], most: int = LAST_ID, /, **wanted: Wanted) -> list[R]:
        return await league.find(self._db, kind, most, wanted)

    meta = _method(queries.meta)
    last_runs = _method(runs.every)
    solo_rounds = _for_its_shards(runs.solo_rounds)
    has_guilds = _method(queries.has_guilds)
    unfinished_jobs = _for_its_shards(jobs.unfinished)
    stored_tables = _for_its_shards(queries.stored_tables)
    players_away = _for_its_shards(queries.players_away)
    present_guilds = _for_its_shards(retention.present_guilds)
    guild_settings = _for_its_shards(queries.guild_settings)
    botless_guilds = _method(botless.guilds)

    seasons = _method(queries.seasons)
    season_size = _method(queries.season_size)
    season_points = _method(queries.season_points)
    season_movements = _method(queries.season_movements)
    admin_log = _method(queries.admin_log)
    whole_log = _method(queries.whole_log)
    last_logged = _method(queries.last_logged)
    names = _method(history.names)
    round_in = _method(history.round_in)
    results_of = _method(history.results_of)
    hands_around = _method(history.hands_around)
    hands_of = _method(history.hands_of)
    listed = _method(bulk.listed)
    export_pages = _method(queries.export_pages)
    ranking = _method(boards.Ranking)

    supply = _method(economy.supply)
    flows = _method(economy.flows)
    activity = _method(economy.activity)

    statement = _method(history.statement)
    bankroll_changes = _method(history.changes)
    personal_rows = _method(personal.rows)
    movement_pages = _method(history.pages)
    rivalry = _method(rivals.rivalry)
    last_hand = _method(history.last_hand)
    seated_rounds = _method(hand_histories.seated_rounds)
    hand_pages = _method(history.hand_pages)

    banned = _method(league.banned)
    next_due = _for_its_shards(league.next_due)
    guilds_due = _for_its_shards(league.guilds_due)
    away = _method(league.away)
    erased = _method(league.erased)
    stacks_of_day = _method(league.stacks_of_day)
    count_stacks = _method(league.count_stacks)
    champion_roles = _for_its_shards(league.champion_roles)
    gifts_of = _method(league.gifts_of)
    rounds_with_others = _method(league.rounds_with_others)

    count_totals = _method(hand_counts.totals)
    winnings = _method(hand_counts.winnings)
    count_pages = _method(hand_counts.pages)
    pending_hands = _method(hand_counts.pending)
    counts_to_gather = _for_its_shards(hand_counts.to_gather)

    addressees = _for_its_shards(mail.addressees)
    letters = _method(mail.letters)
    letters_of_tables = _for_its_shards(mail.of_stored_tables)
    errand_guilds = _for_its_shards(mail.errand_guilds)
    errands = _method(mail.errands)
    errand_ids = _method(mail.errand_ids)

    chip_differences = _method(audit.chip_differences)
    carried_tallies = _method(audit.carried_tallies)
    counted_results = _method(audit.counted_results)


class SqlEditor(SqlRecords[C]):
    """For use inside a write, on the writer's connection."""

    @abstractmethod
    async def save(self, book: Book) -> None: ...

    async def note_guilds(self, guild_ids: Collection[int], removed_at: int) -> None:
        ids = to_json(list(guild_ids))
        await retention.note_guilds(self._db, ids, removed_at)
        await botless.forget(self._db, ids)

    set_meta = _method(queries.set_meta)
    drop_meta = _method(queries.drop_meta)
    retire_secrets = _for_its_shards(runs.retire_secrets)
    disown_runs = _for_its_shards(runs.disown)
    drop_superseded_runs = _for_its_shards(runs.drop_superseded)
    move_champion_role = _method(league.move_champion_role)
    drop_prizes = _method(league.drop_prizes)
    release_cooldowns = _method(cooldowns.release)
    note_botless = _method(botless.note)

    begin_job = _method(jobs.begin)
    step_job = _method(jobs.step)
    stage_import = _method(bulk.stage)
    held_over = _method(bulk.held_over)
    accept_import = _method(jobs.accept_import)

    fill_in_counts = _method(hand_counts.fill_in)
    gather_counts = _method(hand_counts.gather)

    expire_markers = _for_its_shards(personal.expire_markers)
    drop_receipts = _method(retention.drop_receipts)
    drop_closed_tables = _for_its_shards(retention.drop_closed_tables)
    drop_guild = _for_its_shards(retention.drop_guild)
    drop_letters = _for_its_shards(mail.drop_old)
    drop_old_stacks = _for_its_shards(league.drop_old_stacks)
    fold_history = _for_its_shards(retention.fold)
