"""All that the engine may ask of storage, whichever database is behind it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, TypeVar

from platformdirs import user_data_path

from data.book import Book
from data.jobs import Job, Work
from data.needs import Needs, Wanted
from data.records import (
    Activity,
    ExportRow,
    HourlyFlow,
    Line,
    Listed,
    LogLine,
    Movement,
    PendingHand,
    Rivalry,
    Score,
    SeasonSize,
    SeatedRound,
    Series,
    Share,
    Standing,
    Supply,
)
from data.rows import (
    HandCounts,
    Keyed,
    Letter,
    LogEntry,
    PlayedHand,
    Player,
    Result,
    Round,
    Run,
    Season,
    TableRow,
    Tally,
)
from data.shards import EVERY, Shards

T = TypeVar("T")
R = TypeVar("R", bound=Keyed)
BACKUP = "backup"
"""The key in `meta` by which every backup says that it is one."""
MOVED_TO = "moved_to"
"""The key in `meta` by which the source of a move says where its casino has gone."""
FOLDED_BEFORE = "folded_before"
"""The key in `meta` for the latest time up to which any history has been folded."""


def own_folder() -> Path:
    """For the default database, and for the files of one that is on a server."""
    return user_data_path("bubkiss", appauthor=False)


class StorageError(Exception):
    """The database is locked, full or failing. Nothing was written."""


class Unconfirmed(StorageError):
    """Unlike its parent, it cannot say that: a commit's answer, or the shards, may be lost."""


class UnusableDatabase(Exception):
    """The database cannot be used, and has been left as it was."""

    @property
    def may_pass(self) -> bool:
        """Whether the cause is a lock, a full disk or a failing one, and not the database."""
        return False


@dataclass(slots=True)
class Writes:
    """How the writer has fared since the start."""

    actions: int = 0
    commits: int = 0
    failures: int = 0
    failing: bool = False
    retries: int = 0  # Commits that had to be decided again.
    away_until: float = 0  # When its server was last out of reach, by the monotonic clock.


@dataclass
class Claim:
    """The shards that a running bot wants of a database which processes can share."""

    shards: Shards = EVERY
    waiting: bool = False  # As a standby.
    keeps_backups: bool = True  # And so one is made before a migration.
    cut_off: bool = False  # While it waits, it cannot reach the database.
    reached: bool = False  # It has, so its address is right, and a failure will pass.
    lost: asyncio.Event = field(default_factory=asyncio.Event)  # Another process has taken over.


class Ranking(Protocol):
    """One board of one season, over all games or one. Nobody who has left or is banned is on it."""

    @property
    def season_id(self) -> int: ...
    @property
    def board(self) -> str: ...
    @property
    def game(self) -> str | None: ...
    async def is_quick(self, skip: int) -> bool: ...
    async def page(self, skip: int, size: int) -> list[Standing]: ...
    async def standing(self, user_id: int, name: str) -> Standing | None: ...
    async def leaders(self, places: int) -> list[Standing]: ...
    async def everyone(self) -> tuple[list[int], list[int]]: ...
    async def scores_of(self, user_ids: Collection[int]) -> dict[int, Score]: ...


class Records(Protocol):
    """Reads that all see one committed state: the one at the first of them.

    Those that name no guild cover the process's own shards, but for the evidence, which covers all.
    """

    async def load(self, needs: Sequence[Needs], /) -> Book: ...
    async def meta(self, key: str) -> str | None: ...
    async def last_runs(self) -> list[Run]: ...
    async def solo_rounds(
        self, of: Shards, after: int, also: Collection[int], /
    ) -> list[tuple[int, Round, Result]]: ...
    async def unfinished_jobs(self) -> list[Job]: ...
    async def stored_tables(self) -> list[TableRow]: ...
    async def players_away(self) -> set[tuple[int, int]]: ...
    async def present_guilds(self) -> set[int]: ...
    async def guild_settings(self) -> dict[int, str]: ...
    async def botless_guilds(self) -> set[int]: ...

    # A guild.
    async def seasons(self, guild_id: int) -> list[Season]: ...
    async def season_size(self, season_id: int) -> SeasonSize: ...
    async def season_points(self, season_id: int) -> int: ...
    async def season_movements(self, season_id: int) -> dict[str, int]: ...
    async def admin_log(self, guild_id: int, skip: int, size: int) -> list[LogLine]: ...
    async def whole_log(self, guild_id: int) -> list[LogEntry]: ...
    async def last_logged(self, guild_id: int, action: str, after: str) -> LogEntry | None: ...
    async def away(self, guild_id: int) -> set[int]: ...
    async def erased(self, guild_id: int) -> list[Player]: ...
    async def names(self, guild_id: int, user_ids: Collection[int]) -> dict[int, str]: ...
    async def round_in(self, guild_id: int, round_id: int) -> Round | None: ...
    async def results_of(self, round_id: int) -> list[Result]: ...
    async def hands_around(self, guild_id: int, user_id: int, round_id: int) -> tuple[int, int]: ...
    async def hands_of(self, round_id: int) -> list[PlayedHand]: ...
    async def listed(
        self, guild_id: int, season_id: int, user_ids: Sequence[int]
    ) -> list[Listed]: ...
    def export_pages(self, guild_id: int, season_id: int) -> AsyncIterator[list[ExportRow]]: ...
    def ranking(
        self,
        guild_id: int,
        season_id: int,
        board: str,
        game: str | None = None,
        counted: tuple[str, ...] | None = None,
        now: int = 0,
    ) -> Ranking: ...

    # A season's economy.
    async def supply(self, season_id: int, richest: int) -> Supply: ...
    async def flows(self, season_id: int, since: int, now: int) -> list[HourlyFlow]: ...
    async def activity(self, season_id: int, since: int, now: int) -> list[Activity]: ...

    # A player.
    async def statement(self, guild_id: int, user_id: int, skip: int, size: int) -> list[Line]: ...
    async def bankroll_changes(
        self, season_id: int, user_id: int, most: int
    ) -> list[tuple[int, int]]: ...
    async def personal_rows(
        self, guild_id: int, user_id: int
    ) -> dict[str, list[dict[str, object]]]: ...
    def movement_pages(self, guild_id: int, user_id: int) -> AsyncIterator[list[Movement]]: ...
    async def rivalry(
        self, guild_id: int, season_id: int, user_id: int, other_id: int
    ) -> Rivalry: ...
    async def last_hand(self, guild_id: int, user_id: int) -> int | None: ...
    async def seated_rounds(
        self, guild_id: int, user_id: int, since: int, older_than: int, size: int
    ) -> list[SeatedRound]: ...
    def hand_pages(self, guild_id: int, user_id: int) -> AsyncIterator[list[PlayedHand]]: ...

    # The contest, the shop and cheats.
    async def find(self, kind: type[R], most: int = ..., /, **wanted: Wanted) -> list[R]: ...
    async def banned(self, guild_id: int, now: int) -> set[int]: ...
    async def next_due(self) -> int | None: ...
    async def guilds_due(self, now: int) -> set[int]: ...
    async def stacks_of_day(self, guild_id: int, day: int) -> dict[int, int]: ...
    async def count_stacks(self, guild_id: int, day: int, but: Collection[int]) -> int: ...
    async def champion_roles(self) -> dict[tuple[int, int], set[int]]: ...
    async def gifts_of(self, season_id: int, user_id: int) -> list[tuple[int, int]]: ...
    def rounds_with_others(
        self, season_id: int, user_id: int, games: Collection[str]
    ) -> AsyncIterator[list[Share]]: ...

    # Poker statistics.
    async def count_totals(self, season_id: int, user_id: int) -> list[HandCounts]: ...
    async def winnings(self, series: Series, most: int) -> list[tuple[int, int, int]]: ...
    def count_pages(self, guild_id: int, user_id: int) -> AsyncIterator[list[HandCounts]]: ...
    async def pending_hands(
        self, season_id: int, user_id: int, through: int, most: int
    ) -> list[PendingHand]: ...
    async def counts_to_gather(self, before: int, future: int, /) -> dict[Series, int]: ...

    # Mail.
    async def addressees(self) -> set[tuple[int, int]]: ...
    async def letters(self, guild_id: int, user_id: int) -> list[Letter]: ...
    async def letters_of_tables(self) -> list[Letter]: ...
    async def errand_guilds(self) -> set[int]: ...
    async def errands(self, guild_id: int) -> list[Letter]: ...
    async def errand_ids(self, guild_id: int) -> set[int]: ...

    # The evidence for `bubkiss check`.
    async def damage(self) -> list[str]: ...
    async def chip_differences(self) -> list[str]: ...
    async def carried_tallies(self) -> list[Tally]: ...
    def counted_results(self) -> AsyncIterator[tuple[int, str, Result]]: ...
    def every(self, kind: type[R]) -> AsyncIterator[R]: ...


class Editor(Records, Protocol):
    """What a write that runs alone may do. A step that returns `True` may have more to do."""

    async def save(self, book: Book) -> None: ...
    async def set_meta(self, key: str, value: str) -> None: ...
    async def drop_meta(self, key: str) -> None: ...
    async def retire_secrets(self, after: tuple[int, int], /) -> tuple[int, int] | None: ...
    async def disown_runs(self) -> None: ...
    async def drop_superseded_runs(self) -> None: ...
    async def move_champion_role(self, guild_id: int, role_id: int) -> None: ...
    async def drop_prizes(self, season_id: int) -> None: ...
    async def release_cooldowns(
        self, dropped: Season, now: int, rebuy_seconds: int
    ) -> list[Player]: ...
    async def note_guilds(self, guild_ids: Collection[int], removed_at: int) -> None: ...
    async def note_botless(self, guild_id: int) -> None: ...

    # Erasures and imports.
    async def begin_job(self, kind: Work, guild_id: int, user_id: int, now: int) -> Job: ...
    async def step_job(self, job_id: int) -> bool: ...
    async def stage_import(self, guild_id: int, rows: Sequence[tuple[int, str, int]]) -> None: ...
    async def held_over(self, guild_id: int, season_id: int) -> int: ...
    async def accept_import(self, staged: Job, now: int) -> None: ...

    # Poker statistics.
    async def fill_in_counts(self, rows: Sequence[HandCounts]) -> None: ...
    async def gather_counts(self, series: Series, through: int) -> bool: ...

    # Retention.
    async def expire_markers(self, now: int) -> None: ...
    async def drop_receipts(self, before: int) -> bool: ...
    async def drop_closed_tables(self, before: int) -> bool: ...
    async def drop_guild(self, removed_before: int) -> bool: ...
    async def drop_letters(self, before: int) -> bool: ...
    async def drop_old_stacks(self, before: int) -> bool: ...
    async def fold_history(
        self,
        before: int,
        add: Callable[[Tally, Result], Tally],
        now: int,
        places: dict[str, int] = ...,
    ) -> bool: ...


class Storage(Protocol):
    """The open database. A write returns once it is durable, or raises `StorageError`.

    Its `then` is given the result after the commit, once, even if the caller has been cancelled.
    """

    writes: Writes
    shards: Shards  # Whose guilds it writes.
    name: str  # What its backups are called after.

    @property
    def jobs(self) -> list[Job]:
        """The unfinished ones, as of the last commit."""

    @property
    def folder(self) -> Path:
        """On the host's disk, for backups and for files on their way out."""

    def read(self, *, at_length: bool = False) -> AbstractAsyncContextManager[Records]:
        """No short read waits for one that is `at_length`."""

    async def load(self, needs: Sequence[Needs]) -> Book:
        """As `read` would give it, but sooner where the database allows."""

    async def write(
        self, needs: Needs, decide: Callable[[Book], T], then: Callable[[T], object] | None = None
    ) -> T:
        """Run `decide` on the rows it needs, in a commit shared with whatever else is waiting."""

    async def edit(
        self, script: Callable[[Editor], Awaitable[T]], then: Callable[[T], object] | None = None
    ) -> T:
        """Run `script` in a transaction of its own, for work that a book cannot express."""

    async def note_runs(self, noted: Sequence[Run]) -> None:
        """Store these with the database's own place, which no copy of it will have."""

    async def recognises(self, place: str, /) -> bool:
        """Whether a run with this place was in this very database, and nothing has been lost."""

    async def running_shards(self) -> set[int]:
        """Its own, and those that other processes have."""

    async def take_turn(self, name: str, gap_seconds: float) -> float:
        """How long to wait, so as to be this far behind whichever process asked last."""

    async def purge(self) -> None:
        """Get rid of any trace of erased rows that can go now."""

    async def backup_bytes(self) -> int:
        """The most that a backup would take."""

    async def back_up(self, target: Path) -> None: ...
    def stop_waiting(self) -> None:
        """Ahead of closing: a write no longer waits for a database that has gone away."""

    async def close(self) -> None: ...
