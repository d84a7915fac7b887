"""Each table's clock. It runs only on what was shown, and while moves can arrive and be stored.

Everything here is on the monotonic clock, so setting the host's time changes no turn.
"""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from data.shards import Shards
from data.storage import Writes
from engine.games.kinds.terms import Pace
from engine.tables.view import TableView
from engine.timing.alarms import Alarms
from engine.words.errors import Unavailable

RETRY_SECONDS = 10
STALL_SECONDS = 300
HOSTED_STALL_SECONDS = 30 * 60  # An evening's play is not given up as soon as one round is.
LATE_SECONDS = 2  # Later than this, the countdown in a message is no longer true.


class Step(Enum):
    TIME_OUT = auto()
    FRESH_TURN = auto()
    GIVE_UP = auto()


class Due(NamedTuple):
    """What a clock asks for. It lapses if the table has left this turn and deadline."""

    step: Step
    guild_id: int
    table_id: int
    turn: int
    deadline: int


@dataclass(slots=True)
class _Clock:
    guild_id: int
    revision: int = -1
    unshown: dict[int, float] = field(default_factory=dict)  # Since when, by revision.
    started: TableView | None = None  # The view in which this turn's time began.
    seen: bool = False
    write_failures: int = 0  # As the turn began.
    late: bool = False  # Its message was late, so it is owed a fresh turn.
    may_be_late: bool = True  # Once a turn, or a slow channel would never let one end.
    refused_at: float | None = None
    failing_since: float | None = None  # When write failures first gave this turn more time.
    rang_at: float | None = None  # While it waits for the message.
    held: bool = False  # It rang while no press could arrive.
    cut_off_until: float = 0  # When presses could last begin to arrive again.


class Clocks:
    def __init__(self, writes: Writes, run: Callable[[Due], Awaitable[None]]) -> None:
        self.watched = False  # Whether anyone reports what has been shown.
        self._writes = writes
        self._run = run
        self._alarms = Alarms(time.monotonic)
        self._clocks: dict[int, _Clock] = {}
        self._cut_off: dict[Shards, float] = {}  # Since when.
        # Awaited before anyone is timed out in a guild. It may `hold` that guild's shard.
        self.check_gateway: Callable[[int], Awaitable[None]] | None = None

    def __len__(self) -> int:
        return len(self._clocks)

    def __contains__(self, table_id: int) -> bool:
        return table_id in self._clocks

    @property
    def stopped(self) -> bool:
        return self._alarms.stopped

    async def stop(self) -> None:
        await self._alarms.stop()

    def owes_fresh_turn(self, table_id: int) -> bool:
        clock = self._clocks.get(table_id)
        return not (clock and clock.started) or clock.late or clock.refused_at is not None

    def hold(self, shard: Shards) -> None:
        """No press can arrive from this shard's guilds, so none of their clocks runs out."""
        self._cut_off.setdefault(shard, time.monotonic())

    def release(self, shard: Shards) -> None:
        """Turns start afresh, unless the gap was so short that its presses still come in time."""
        if (since := self._cut_off.pop(shard, None)) is None:
            return
        now = time.monotonic()
        for table_id, clock in self._clocks.items():
            if shard.has(clock.guild_id) and (clock.held or now - since > LATE_SECONDS):
                clock.held, clock.late, clock.cut_off_until = False, True, now
                self._ring_in(table_id, 0)

    async def resume(self, guild_id: int, table_id: int) -> None:
        """Start the clock of a table from before a restart, unless a move already has."""
        if table_id not in self._clocks:
            self._clocks[table_id] = _Clock(guild_id)
            await self._ring(table_id)

    def changed(self, view: TableView) -> None:
        if view.closed:
            self.drop(view.id)
            return
        clock = self._clocks.setdefault(view.id, _Clock(view.guild_id))
        if view.revision > clock.revision:
            clock.revision = view.revision
            if self.watched and not view.wait.until:  # A set time waits for no message.
                clock.unshown[view.revision] = time.monotonic()
        if view.seconds and not (clock.started and clock.started.revision >= view.revision):
            if clock.started and clock.started.turn != view.turn:
                clock.failing_since = None
            clock.started, clock.seen = view, False
            if view.wait.until:
                clock.unshown = {}
            clock.write_failures = self._writes.failures
            clock.may_be_late, clock.late = not clock.late, False
            clock.refused_at = clock.rang_at = None
            self._ring_in(view.id, view.seconds)

    def shown(self, table_id: int, revision: int) -> None:
        """The message now has this revision, which is an older one if an edit landed late."""
        if not (clock := self._clocks.get(table_id)):
            return
        if clock.started and clock.started.wait.until:
            return
        now = time.monotonic()
        waited = max((now - at for r, at in clock.unshown.items() if r <= revision), default=0)
        clock.unshown = {r: at for r, at in clock.unshown.items() if r > revision}
        if revision < clock.revision and not clock.unshown:
            clock.unshown[clock.revision] = now
        if not clock.started or revision < clock.started.revision:
            return
        if waited > LATE_SECONDS and clock.may_be_late:
            clock.late = True
            self._ring_in(table_id, 0)
        elif not clock.seen and (waited > LATE_SECONDS or not _is_a_pause(clock.started)):
            clock.rang_at = None
            self._ring_in(table_id, clock.started.seconds)
        elif clock.rang_at is not None:
            self._ring_in(table_id, 0)
        clock.seen = True

    def drop(self, table_id: int) -> None:
        self._alarms.cancel(table_id)
        self._clocks.pop(table_id, None)

    def _ring_in(self, table_id: int, seconds: float) -> None:
        self._alarms.after(table_id, seconds, self._ring, table_id)

    async def _ring(self, table_id: int) -> None:
        if not (clock := self._clocks.get(table_id)):
            return
        step, started = self._step(table_id, clock), clock.started
        if step is Step.TIME_OUT and self.check_gateway and started and _waits_for_people(started):
            await self.check_gateway(clock.guild_id)
            if self._clocks.get(table_id) is not clock or clock.started is not started:
                return
            step = self._step(table_id, clock)
        if not step:
            return
        clock.rang_at = None
        turn = (started.turn, started.deadline) if started else (0, 0)
        try:
            await self._run(Due(step, clock.guild_id, table_id, *turn))
        except Unavailable:
            if clock.refused_at is None:
                clock.refused_at = time.monotonic()
            self._ring_in(table_id, RETRY_SECONDS)
        else:
            if step is Step.TIME_OUT and clock.started is started and table_id in self._clocks:
                self._ring_in(table_id, 0)  # That step only tidied the table.

    def _step(self, table_id: int, clock: _Clock) -> Step | None:
        """None while it has to wait for the message, or for its shard."""
        if any(shard.has(clock.guild_id) for shard in self._cut_off):
            clock.held = True
            return None
        now, stalls = time.monotonic(), [*clock.unshown.values()]
        if clock.refused_at is not None:
            stalls.append(clock.refused_at)
        failing = clock.started and clock.write_failures != self._writes.failures
        if not failing:
            clock.failing_since = None
        elif clock.failing_since is None:
            clock.failing_since = now
        else:
            stalls.append(clock.failing_since)
        allowed = HOSTED_STALL_SECONDS if clock.started and clock.started.host_id else STALL_SECONDS
        # The time without a database's server or the gateway does not count, as a stop's does not.
        since = max(
            min(stalls, default=now), min(self._writes.away_until, now), clock.cut_off_until
        )
        patience = since + allowed - now
        if patience <= 0:
            return Step.GIVE_UP
        if self.owes_fresh_turn(table_id) or failing:
            return Step.FRESH_TURN
        if clock.rang_at is None:
            clock.rang_at = now
        # Later changes do not count, or a busy table could put its timeout off for ever.
        if any(at <= clock.rang_at for at in clock.unshown.values()):
            self._ring_in(table_id, patience)
            return None
        return Step.TIME_OUT


def _is_a_pause(view: TableView) -> bool:
    """It ends when its message says, since no turn is lost by it."""
    return view.wait.pace is Pace.PAUSE


def _waits_for_people(view: TableView) -> bool:
    return view.wait.pace is Pace.TURN
