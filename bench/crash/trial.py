"""The rounds of starting, playing and killing, and the quiet run that follows them."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.crash import checks, stored
from bench.crash.backlog import OLD_CHANNEL, OLD_GUILD
from bench.crash.crowd import TABLES
from bench.crash.evidence import (
    ADMIN,
    RATES,
    READING_SECONDS,
    CountedFaults,
    Evidence,
    tally,
    until,
)
from bench.crash.gaps import DOWN, SILENT, cut_off
from bench.crash.home import SIGNS as HOME_SIGNS
from bench.crash.housekeeping import (
    BACKUP,
    KEEPING_HISTORY,
    SIGNALS,
    STEP_SECONDS,
    STOPS,
    TO_THE_END,
    Housekeeping,
    Stop,
)
from bench.crash.rivals import ROOM, SIGNS
from bench.faults import drop, refuse
from bench.payloads import Json
from bench.process import BUBKISS, Process, running
from bench.standin import CHANNEL, GUILD, Faults, Limits, StandIn, standing_in
from engine.games.catalogue import HOSTS
from engine.games.catalogue import TABLES as RULES

SOLO_GAMES = ("poker", "slots", "roulette", "craps", "guess", "blackjack", "hilo")
GAPS = {"after the gateway was down": DOWN, "after the gateway was silent": SILENT}
HOUSEKEEPING = "in housekeeping"
MOMENTS = {
    "in play": 50,
    "while starting": 12,
    "while resuming": 18,
    "after timeouts": 7,
    "after an outage": 7,
    "after several hands": 7,
    HOUSEKEEPING: 6,
    **dict.fromkeys(GAPS, 3),
}
FIRST_MOMENTS = dict(
    enumerate(["in play", "after an outage", HOUSEKEEPING, *GAPS, *[HOUSEKEEPING] * 5], start=1)
)
OUTAGES = (refuse(502), refuse(503), refuse(429, retry_after=9), drop())
OUTAGE_SECONDS = 7  # With nobody playing. It outlasts a turn.
OPENED, READY = "Invite the bot", "Ready in "
READY_SECONDS = 2  # How long discord.py waits for more guilds before `on_ready`.
EVENT = "INTERACTION_CREATE"
REDELIVERED = 15
THOROUGH_ROUNDS = 30  # From here on, a run that missed any game or fault proves too little.
MAX_HISTORY_STEPS = 24  # Of folding. Every check of the books reads what is left of them.
PATIENCE_SECONDS = 60
ENDING_SECONDS = 300  # Sixty rolls of craps. One point in thirty million lasts longer.


class Trial(Evidence):
    def __init__(self, discord: StandIn, db: Path, seed: int, entrants: int = 3) -> None:
        super().__init__(discord, seed, entrants)
        self.db = db
        self.kills = 0  # With SIGTERM too.
        self.restarts = 0  # Those that got as far as judging whether the database is a copy.
        self.housekeeping = Housekeeping(db)
        self._last_events: list[Json] = []
        self._start_seconds = 0.0
        self._killed_at = 0.0  # By Discord's clock.

    async def crash(self) -> None:
        """One round. The first also sets the server up, and lasts until a table has a result."""
        plan, started = self._plan, time.monotonic()
        [moment] = plan.choices(list(MOMENTS), list(MOMENTS.values()))
        when, drops, resumes = plan.random(), plan.random() < 0.25, plan.random() < 0.6
        self.rounds += 1
        moment = FIRST_MOMENTS.get(self.rounds, moment)
        stop = await self.housekeeping.prepare() if moment == HOUSEKEEPING else None
        settings, under_way = stop.settings if stop else KEEPING_HISTORY, False
        if self._last_events and plan.random() < 0.5:
            self._turn_clock_back()
        async with running(self.discord, self.db, BUBKISS, **settings) as bot:
            if moment == "while starting":
                await asyncio.sleep(self._start_seconds * (0.5 + when / 2))
                await self._kill(bot)
            else:
                self._start_seconds = await bot.connected()
                if self.rounds == 1:
                    await self.set_up(ADMIN)
                self.discord.faults = CountedFaults(
                    **RATES, dice=self._fault_dice, struck=self.faults
                )
                async with asyncio.TaskGroup() as group:
                    playing = group.create_task(self.crowd.play())
                    watching = group.create_task(self._watch())
                    await self._redeliver()
                    if stop:
                        under_way = await self._wait_for_work(stop, when)
                    elif moment in GAPS:
                        await bot.logged(READY)
                        await asyncio.sleep(1 + when * 3)
                        await cut_off(self, GAPS[moment])
                    else:
                        await self._wait(moment, when, drops, resumes)
                    watching.cancel()
                    await self._kill(bot, stop.how if stop else "kill -9")
                    playing.cancel()
                self._killed_at = self.discord.clock.now()
                self._last_events = self.discord.gateway.recent(GUILD, EVENT)[-REDELIVERED:]
        what = f"killed {moment}"
        if stop:
            what = f"{stop}, {'part-way' if self.housekeeping.note(stop, under_way) else 'missed'}"
        await self._check(bot.log)
        self.timeouts.gap = None
        print(
            f"Round {self.rounds}: {what}, {self.results_shown:,} results shown so far,"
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
        last_run = running(self.discord, self.db, BUBKISS, **TO_THE_END)
        async with last_run as bot, asyncio.TaskGroup() as group:
            await bot.connected()
            watching = group.create_task(self._watch())
            await bot.logged(READY)
            shooter = group.create_task(self._shoot(ENDING_SECONDS * shooter_stays))
            rivals = group.create_task(self.crowd.rivals.play())
            if not await until(lambda: not left & stored.rounds_in_play(self.db), ENDING_SECONDS):
                stuck = left & stored.rounds_in_play(self.db)
                self.report(f"tables: {game} table {n} never timed out" for n, game, _ in stuck)
            for channel_id in CHANNEL, ROOM:
                await self.discord.slash(ADMIN._replace(channel_id=channel_id), "admin close")
            await until(lambda: not stored.select(self.db, "SELECT 1 FROM tables"), ENDING_SECONDS)
            shooter.cancel()
            rivals.cancel()
            watching.cancel()
            await self.require_all_told(self.db)
            await until(lambda: not any(self.housekeeping.left_undone()), PATIENCE_SECONDS)
            bot.handle.terminate()
            await bot.ended()
        await self._check(bot.log)
        self.require_nothing_left(self.db)
        self.report(f"housekeeping: {what}" for what in self.housekeeping.left_undone())
        for backup in self.housekeeping.backups():
            with stored.copy_of(backup) as copy:
                self.report(f"{fault}, in {backup.name}" for fault in await checks.unbalanced(copy))
        async with running(self.discord, self.db, ("bot", "check")) as check:
            if code := await check.ended():
                self.report([f"books: `bubkiss check` exited with {code}. {check.log}"])
        self.report(f"vacuous: there was no {what}" for what in self._missed())

    def summary(self) -> str:
        stops = Counter({str(stop): n for stop, n in self.housekeeping.part_way.items()})
        return (
            f"{self.rounds} rounds, {self.kills} kills; stops part-way {tally(stops)};"
            f" turns held for the gateway and then given whole {tally(self.timeouts.turns_after)};"
            f" {super().summary()}"
        )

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
            await until(self.saw_both_kinds, PATIENCE_SECONDS)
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
                self.report(["gateway: the bot did not resume its session"])
        await asyncio.sleep(seconds / 2)

    async def _wait_for_work(self, stop: Stop, when: float) -> bool:
        """Returns whether it is under way. A backup lasts only a moment, so it looks often."""
        is_under_way = partial(self.housekeeping.is_under_way, stop.job, self.db)
        found = await until(is_under_way, PATIENCE_SECONDS, 0.005 if stop.job == BACKUP else 0.05)
        if stop.job != BACKUP:
            await asyncio.sleep(when * STEP_SECONDS / 2)
        return found

    async def _outage(self, when: float) -> None:
        """Nothing can be shown. The players move once more, and then wait for their tables."""
        await asyncio.sleep(READY_SECONDS + 1)
        rule = self.discord.script.add("*", "*", self._plan.choice(OUTAGES), times=math.inf)
        self.faults["outage"] += 1
        await asyncio.sleep(2)
        self.crowd.idle = self.crowd.rivals.idle = self.crowd.home.idle = True
        await asyncio.sleep(OUTAGE_SECONDS)
        rule.lift()
        await asyncio.sleep(when * OUTAGE_SECONDS)
        self.crowd.idle = self.crowd.rivals.idle = self.crowd.home.idle = False

    async def _watch(self) -> None:
        while True:
            self.report(self.timeouts.judge(stored.reading(self.db)))
            await asyncio.sleep(READING_SECONDS)

    async def _kill(self, bot: Process, how: str = "kill -9") -> None:
        if not bot.is_alive:
            self.report([f"process: it ended by itself. {bot.log[-1000:]}"])
            return
        self.kills += 1
        bot.handle.send_signal(SIGNALS[how])
        if (code := await bot.ended()) and how == "SIGTERM":
            self.report([f"process: SIGTERM ended it with {code}. {bot.log[-1000:]}"])

    async def _shoot(self, times: int) -> None:
        for _ in range(times):
            await self.crowd.roll()
            await asyncio.sleep(0.5)

    async def _check(self, log: str) -> None:
        self.restarts += self.rounds > 1 and OPENED in log
        with stored.copy_of(self.db) as copy:
            await self.weigh(copy, self.seen, log)
            self.report(self.timeouts.judge(stored.reading(copy)))

    def _missed(self) -> Iterator[str]:
        wanted: dict[str, object] = {
            "result shown both alone and at a table": self.saw_both_kinds(),
            "solo round": self.solo,
            "table round": self.shared,
            "fault": self.faults,
            "timeout with chips at stake": self.timeouts.judged,
        }
        planned = {moment for n, moment in FIRST_MOMENTS.items() if n <= self.rounds}
        if "after an outage" in planned:
            wanted["restart that could have been taken for a copy"] = self.restarts
            wanted["solo result that only a letter told"] = self.only_in_letters
        if HOUSEKEEPING in planned:
            wanted["stop part-way through housekeeping"] = self.housekeeping.part_way
        for kind in (GAPS[moment] for moment in GAPS if moment in planned):
            wanted[f"turn held while the gateway was {kind}"] = self.timeouts.turns_after[kind]
        if self.rounds >= THOROUGH_ROUNDS:
            wanted |= {f"{stop}, part-way": self.housekeeping.part_way[stop] for stop in STOPS}
            wanted["solo result that only a start told"] = self.only_after_a_start
            wanted |= {f"solo {game}": self.solo[game] for game in SOLO_GAMES}
            wanted |= {f"{game} table round": self.shared[RULES[game].counts_as] for game in TABLES}
            wanted |= {f"{game} played to its end": self.shared[game] for game in HOSTS}
            wanted |= {
                f"lobby that said '{sign}'": sign in self.crowd.rivals.signs for sign in SIGNS
            }
            wanted |= {
                f"private table that said '{s}'": s in self.crowd.home.signs for s in HOME_SIGNS
            }
            wanted |= {f"{kind} fault": self.faults[kind] for kind in RATES}
            wanted["decision unseen for over a turn"] = self.timeouts.waited_for
            wanted["result told late"] = self.told_late
            wanted["gateway resume"] = self.discord.gateway.resumes
        return (what for what, happened in wanted.items() if not happened)


async def crash_test(db: Path, rounds: int, seed: int, *, shooter_stays: bool = False) -> Trial:
    """With `shooter_stays`, the last craps point is rolled out: its clock can take minutes."""
    guilds = {GUILD: [CHANNEL, ROOM], OLD_GUILD: [OLD_CHANNEL]}
    async with standing_in(guilds, limits=Limits()) as discord:
        trial = Trial(discord, db, seed, entrants=10 if rounds >= THOROUGH_ROUNDS else 3)
        await trial.housekeeping.backlog.write_history(min(1 + rounds, MAX_HISTORY_STEPS))
        for _ in range(rounds):
            await trial.crash()
        await trial.wind_down(shooter_stays)
    return trial
