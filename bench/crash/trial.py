"""The rounds of starting, playing and killing, and the quiet run that follows them."""

import asyncio
import math
import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bench.crash import checks, stored
from bench.crash.crowd import TABLES, Crowd
from bench.crash.rivals import ROOM
from bench.crash.shown import Shown, results_in
from bench.crash.timeouts import Timeouts
from bench.faults import drop, refuse
from bench.payloads import Json, user
from bench.process import Process, running
from bench.standin import CHANNEL, GUILD, Faults, Limits, Player, StandIn, standing_in
from engine.games.catalogue import HOSTS
from engine.games.catalogue import TABLES as RULES

ADMIN = Player(800_000_000_000_000_999, admin=True)
SETTINGS = {"starting_bankroll": "1000000000", "turn_seconds": "5"}
SOLO_GAMES = ("poker", "slots", "roulette", "craps", "guess", "blackjack")
# `Faults.strikes` is told only a rate, so no two of these may be equal.
RATES = {"rate_limited": 0.03, "server_error": 0.02, "slow": 0.04, "repeated": 0.1}
MOMENTS = {
    "in play": 56,
    "while starting": 12,
    "while resuming": 18,
    "after timeouts": 7,
    "after an outage": 7,
    "after several hands": 7,
}
FIRST_MOMENTS = {1: "in play", 2: "after an outage"}
OUTAGES = (refuse(502), refuse(503), refuse(429, retry_after=9), drop())
OUTAGE_SECONDS = 7  # With nobody playing. It outlasts a turn.
READING_SECONDS = 0.2
READY = "Ready in "
READY_SECONDS = 2  # How long discord.py waits for more guilds before `on_ready`.
EVENT = "INTERACTION_CREATE"
REDELIVERED = 15
THOROUGH_ROUNDS = 30  # From here on, a run that missed any game or fault proves too little.
PATIENCE_SECONDS = 60
ENDING_SECONDS = 300  # Sixty rolls of craps. One point in thirty million lasts longer.


@dataclass
class CountedFaults(Faults):
    struck: Counter[str] = field(default_factory=Counter)

    def strikes(self, rate: float) -> bool:
        if strikes := super().strikes(rate):
            self.struck.update(kind for kind in RATES if RATES[kind] == rate)
        return strikes


async def until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        await asyncio.sleep(0.1)
    return True


def _tally(counts: Counter[str]) -> str:
    parts = ", ".join(f"{name} {number:,}" for name, number in sorted(counts.items()))
    return f"{counts.total():,} ({parts})"


class Trial:
    def __init__(self, discord: StandIn, db: Path, seed: int, entrants: int = 3) -> None:
        self.discord = discord
        self.db = db
        self.crowd = Crowd(discord, random.Random(f"{seed} crowd"), entrants)
        self.timeouts = Timeouts(self.crowd.presses)
        self.seen: set[Shown] = set()
        self.violations: list[str] = []
        self.rounds = self.kills = 0
        self.faults: Counter[str] = Counter()
        self.solo: Counter[str] = Counter()
        self.shared: Counter[str] = Counter()
        self._plan = random.Random(seed)
        self._fault_dice = random.Random(f"{seed} faults")
        self._secrets: set[str] = set()
        self._last_events: list[Json] = []
        self._start_seconds = 0.0
        self._killed_at = 0.0  # By Discord's clock.
        discord.on_shown = self._witness

    async def crash(self) -> None:
        """One round. The first also sets the server up, and lasts until a table has a result."""
        plan, started = self._plan, time.monotonic()
        [moment] = plan.choices(list(MOMENTS), list(MOMENTS.values()))
        when, drops, resumes = plan.random(), plan.random() < 0.25, plan.random() < 0.6
        self.rounds += 1
        moment = FIRST_MOMENTS.get(self.rounds, moment)
        if self._last_events and plan.random() < 0.5:
            self._turn_clock_back()
        async with running(self.discord, self.db) as bot:
            if moment == "while starting":
                await asyncio.sleep(self._start_seconds * (0.5 + when / 2))
                await self._kill(bot)
            else:
                self._start_seconds = await bot.connected()
                if self.rounds == 1:
                    await self._set_up()
                self.discord.faults = CountedFaults(
                    **RATES, dice=self._fault_dice, struck=self.faults
                )
                async with asyncio.TaskGroup() as group:
                    playing = group.create_task(self.crowd.play())
                    watching = group.create_task(self._watch())
                    await self._redeliver()
                    await self._wait(moment, when, drops, resumes)
                    watching.cancel()
                    await self._kill(bot)
                    playing.cancel()
                self._killed_at = self.discord.clock.now()
                self._last_events = self.discord.gateway.recent(GUILD, EVENT)[-REDELIVERED:]
        await self._check(bot.log)
        print(
            f"Round {self.rounds}: killed {moment}, {self.results_shown:,} results shown so far,"
            f" {time.monotonic() - started:.1f} s",
            flush=True,
        )

    async def wind_down(self, shooter_stays: bool) -> None:
        """With no faults and no players, every table has to end and give back what it holds.

        Only a tournament or a duel is played on, since its blinds take many minutes to end it.
        """
        self.crowd.rivals.last_orders = True
        self.discord.faults = Faults()
        with stored.copy_of(self.db) as copy:
            left = stored.rounds_in_play(copy)
        print(f"Leaving {len(left)} rounds in play to their clocks", flush=True)
        async with running(self.discord, self.db) as bot, asyncio.TaskGroup() as group:
            await bot.connected()
            watching = group.create_task(self._watch())
            await bot.logged(READY)
            shooter = group.create_task(self._shoot(ENDING_SECONDS * shooter_stays))
            rivals = group.create_task(self.crowd.rivals.play())
            if not await until(lambda: not left & stored.rounds_in_play(self.db), ENDING_SECONDS):
                stuck = left & stored.rounds_in_play(self.db)
                self._report(f"tables: {game} table {n} never timed out" for n, game, _ in stuck)
            for channel_id in CHANNEL, ROOM:
                await self.discord.slash(ADMIN._replace(channel_id=channel_id), "admin close")
            await until(lambda: not stored.select(self.db, "SELECT 1 FROM tables"), ENDING_SECONDS)
            shooter.cancel()
            rivals.cancel()
            watching.cancel()
            bot.handle.terminate()
            await bot.ended()
        await self._check(bot.log)
        for what in ("tables", "seats", "accounts WHERE held", "mail WHERE errand"):
            if rows := stored.select(self.db, f"SELECT 1 FROM {what}"):
                self._report([f"tables: {len(rows)} rows are left in {what}"])
        async with running(self.discord, self.db, ("bot", "check")) as check:
            if code := await check.ended():
                self._report([f"books: `bubkiss check` exited with {code}. {check.log}"])
        self._report(f"vacuous: there was no {what}" for what in self._missed())

    @property
    def results_shown(self) -> int:
        return len({shown.round_id for shown in self.seen})

    @property
    def told_late(self) -> int:
        return sum(shown.copy for shown in self.seen)

    def summary(self) -> str:
        return (
            f"{self.rounds} rounds, {self.kills} kills; {self.results_shown:,} results shown,"
            f" {self.told_late:,} in private copies;"
            f" stored: solo {_tally(self.solo)}, table {_tally(self.shared)};"
            f" faults {_tally(self.faults)}; {self.discord.gateway.resumes} gateway resumes;"
            f" {self.timeouts.judged:,} timeouts judged,"
            f" {len(self.timeouts.waited_for):,} decisions unseen for over a turn;"
            f" {len(self.violations)} violations"
        )

    def _witness(self, message: Json, interaction_id: int | None) -> None:
        self.crowd.notice(message, interaction_id)
        self.timeouts.see(message, time.monotonic())
        answered = self.discord.interactions.get(interaction_id or 0)
        reader = user(answered.player.id)["username"] if answered else ""
        try:
            self.seen.update(results_in(message, reader))
        except (LookupError, ValueError) as error:  # Raised here, it would pass for a 500.
            self._report([f"unreadable: {error!r} in {message['embeds']}"])

    def _saw_both_kinds(self) -> bool:
        """A solo result and a table's. One with cards could be a hand of solo blackjack."""
        public = [shown for shown in self.seen if not shown.copy]
        solo = any(shown.draw for shown in public)
        return solo and any(shown.headline and not shown.cards for shown in public)

    async def _set_up(self) -> None:
        for name, value in SETTINGS.items():
            await self.discord.slash(ADMIN, "admin set", name=name, value=value)

    def _turn_clock_back(self) -> None:
        """No time passes at Discord during this restart, so only a receipt stops a repeat."""
        clock = self.discord.clock
        clock.ahead_seconds -= clock.now() - self._killed_at + self._start_seconds
        self.faults["clock_turned_back"] += 1

    async def _redeliver(self) -> None:
        """What the last process heard comes again."""
        for event in self._last_events:
            await self.discord.gateway.dispatch(GUILD, EVENT, event)
            self.faults["repeated_after_kill"] += 1

    async def _wait(self, moment: str, when: float, drops: bool, resumes: bool) -> None:
        gateway = self.discord.gateway
        if moment == "while resuming":
            await asyncio.sleep(READY_SECONDS + when * 0.15)
            return
        if moment == "after an outage":
            await self._outage(when)
            return
        if self.rounds == 1:
            await until(self._saw_both_kinds, PATIENCE_SECONDS)
        seconds = 7.5 + when * 2 if moment == "after timeouts" else 0.2 + when * 3.6
        if moment == "after several hands":
            seconds = 15 + when * 10
        await asyncio.sleep(seconds / 2)
        if drops:
            before = gateway.resumes
            await gateway.drop_connections()
            self.faults["dropped"] += 1
            if not resumes:
                return
            if not await until(lambda: gateway.resumes > before, PATIENCE_SECONDS):
                self._report(["gateway: the bot did not resume its session"])
        await asyncio.sleep(seconds / 2)

    async def _outage(self, when: float) -> None:
        """Nothing can be shown. The players move once more, and then wait for their tables."""
        await asyncio.sleep(READY_SECONDS + 1)
        rule = self.discord.script.add("*", "*", self._plan.choice(OUTAGES), times=math.inf)
        self.faults["outage"] += 1
        await asyncio.sleep(2)
        self.crowd.idle = self.crowd.rivals.idle = True
        await asyncio.sleep(OUTAGE_SECONDS)
        rule.lift()
        await asyncio.sleep(when * OUTAGE_SECONDS)
        self.crowd.idle = self.crowd.rivals.idle = False

    async def _watch(self) -> None:
        while True:
            self._report(self.timeouts.judge(stored.reading(self.db)))
            await asyncio.sleep(READING_SECONDS)

    async def _kill(self, bot: Process) -> None:
        if bot.handle.returncode is None:
            self.kills += 1
        else:
            self._report([f"process: it ended by itself. {bot.log[-1000:]}"])
        await bot.kill()

    async def _shoot(self, times: int) -> None:
        for _ in range(times):
            await self.crowd.roll()
            await asyncio.sleep(0.5)

    async def _check(self, log: str) -> None:
        with stored.copy_of(self.db) as copy:
            self._report(await checks.unbalanced(copy))
            rounds = stored.rounds(copy)
            self._secrets |= stored.secrets(copy)
            self._report(self.timeouts.judge(stored.reading(copy)))
        self._report(checks.lost_or_altered(self.seen, rounds))
        self._report(checks.doubled(self.crowd.asked, rounds))
        self._report(checks.leaks(log, self._secrets))
        self.solo = Counter(p.round.game for p in rounds.values() if checks.is_solo(p))
        self.shared = Counter(p.round.game for p in rounds.values()) - self.solo

    def _missed(self) -> Iterator[str]:
        wanted: dict[str, object] = {
            "result shown both alone and at a table": self._saw_both_kinds(),
            "solo round": self.solo,
            "table round": self.shared,
            "fault": self.faults,
            "timeout with chips at stake": self.timeouts.judged,
        }
        if self.rounds >= THOROUGH_ROUNDS:
            wanted |= {f"solo {game}": self.solo[game] for game in SOLO_GAMES}
            wanted |= {f"{game} table round": self.shared[RULES[game].counts_as] for game in TABLES}
            wanted |= {f"{game} played to its end": self.shared[game] for game in HOSTS}
            wanted |= {f"{kind} fault": self.faults[kind] for kind in RATES}
            wanted["decision unseen for over a turn"] = self.timeouts.waited_for
            wanted["result told late"] = self.told_late
            wanted["gateway resume"] = self.discord.gateway.resumes
        return (what for what, happened in wanted.items() if not happened)

    def _report(self, violations: Iterable[str]) -> None:
        for violation in violations:
            if violation not in self.violations:
                self.violations.append(violation)
                print(f"VIOLATION in round {self.rounds}: {violation}", file=sys.stderr)


async def crash_test(db: Path, rounds: int, seed: int, *, shooter_stays: bool = False) -> Trial:
    """With `shooter_stays`, the last craps point is rolled out: its clock can take minutes."""
    async with standing_in({GUILD: [CHANNEL, ROOM]}, limits=Limits()) as discord:
        trial = Trial(discord, db, seed, entrants=10 if rounds >= THOROUGH_ROUNDS else 3)
        for _ in range(rounds):
            await trial.crash()
        await trial.wind_down(shooter_stays)
    return trial
