"""What a crash test has seen on Discord, and how it weighs that against what is stored."""

import asyncio
import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from bench.cluster import channel_in
from bench.crash import checks, stored
from bench.crash.crowd import Crowd
from bench.crash.shown import Shown, results_in
from bench.crash.timeouts import Timeouts
from bench.payloads import Json, user
from bench.standin import Faults, Player, StandIn
from engine.database import Location

ADMIN = Player(800_000_000_000_000_999, admin=True)
SETTINGS = {"starting_bankroll": "1000000000", "turn_seconds": "5"}
# `Faults.strikes` is told only a rate, so no two of these may be equal.
RATES = {"rate_limited": 0.03, "server_error": 0.02, "slow": 0.04, "repeated": 0.1}
READING_SECONDS = 0.2
MAIL_SECONDS = 90


@dataclass
class CountedFaults(Faults):
    struck: Counter[str] = field(default_factory=Counter)

    def strikes(self, rate: float) -> bool:
        if strikes := super().strikes(rate):
            self.struck.update(kind for kind in RATES if RATES[kind] == rate)
        return strikes


async def until(condition: Callable[[], object], seconds: float, every: float = 0.1) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        await asyncio.sleep(every)
    return True


def tally(counts: Counter[str]) -> str:
    parts = ", ".join(f"{name} {number:,}" for name, number in sorted(counts.items()))
    return f"{counts.total():,} ({parts})"


class Evidence:
    def __init__(self, discord: StandIn, seed: int, entrants: int) -> None:
        self.discord = discord
        self.crowd = Crowd(discord, random.Random(f"{seed} crowd"), entrants)
        self.timeouts = Timeouts(self.crowd.presses)
        self.seen: set[Shown] = set()
        self.violations: list[str] = []
        self.rounds = 0
        self.only_in_letters = 0  # Solo rounds.
        self.only_after_a_start = 0  # Those of them whose letter a start surely wrote.
        self.faults: Counter[str] = Counter()
        self.solo: Counter[str] = Counter()
        self.shared: Counter[str] = Counter()
        self._plan = random.Random(seed)
        self._fault_dice = random.Random(f"{seed} faults")
        self._secrets: set[str] = set()
        discord.on_shown = self.witness

    @property
    def results_shown(self) -> int:
        return len({shown.round_id for shown in self.seen})

    @property
    def told_late(self) -> int:
        return sum(shown.copy for shown in self.seen)

    def summary(self) -> str:
        return (
            f"{self.results_shown:,} results shown, {self.told_late:,} in private copies;"
            f" {self.only_in_letters:,} solo results only in a letter,"
            f" at least {self.only_after_a_start:,} of them written by a start;"
            f" stored: solo {tally(self.solo)}, table {tally(self.shared)};"
            f" faults {tally(self.faults)}; {self.discord.gateway.resumes} gateway resumes;"
            f" {self.timeouts.judged:,} timeouts judged,"
            f" {len(self.timeouts.waited_for):,} decisions unseen for over a turn;"
            f" {len(self.violations)} violations"
        )

    async def set_up(self, admin: Player) -> None:
        for name, value in SETTINGS.items():
            await self.discord.slash(admin, "admin set", name=name, value=value)

    def witness(self, message: Json, interaction_id: int | None) -> None:
        self.crowd.notice(message, interaction_id)
        self.note(message, interaction_id)

    def note(self, message: Json, interaction_id: int | None) -> None:
        self.timeouts.see(message, time.monotonic())
        answered = self.discord.interactions.get(interaction_id or 0)
        reader = user(answered.player.id)["username"] if answered else ""
        try:
            self.seen.update(results_in(message, reader))
        except (LookupError, ValueError) as error:  # Raised here, it would pass for a 500.
            self.report([f"unreadable: {error!r} in {message['embeds']}"])

    def saw_both_kinds(self) -> bool:
        """A solo result and a table's. One with cards could be a hand of solo blackjack."""
        public = [shown for shown in self.seen if not shown.copy]
        solo = any(shown.draw for shown in public)
        return solo and any(shown.headline and not shown.cards for shown in public)

    async def weigh(self, copy: Path, seen: Iterable[Shown], log: str) -> None:
        """`seen` is what had been shown before the copy was made."""
        self.report(await checks.unbalanced(copy))
        rounds = stored.rounds(copy)
        self._secrets |= stored.secrets(copy)
        self.report(checks.lost_or_altered(seen, rounds))
        self.report(checks.doubled(self.crowd.asked, rounds))
        self.report(checks.leaks(log, self._secrets))
        self.report(checks.taken_for_a_copy(log))
        self.solo = Counter(p.round.game for p in rounds.values() if checks.is_solo(p))
        self.shared = Counter(p.round.game for p in rounds.values()) - self.solo

    async def require_all_told(self, db: Location) -> None:
        """Players ask for their balance until their mail is empty. No new bet may be made."""
        deadline = time.monotonic() + MAIL_SECONDS
        while True:
            rounds, waiting = stored.rounds(db), stored.addressees(db)
            untold = list(checks.untold(self.seen, rounds))  # A reply may still be on its way.
            if not (untold or waiting) or time.monotonic() > deadline:
                break
            for guild_id, user_id in waiting:
                player = Player(user_id, guild_id, channel_in(guild_id))
                await self.discord.send_slash(player, "balance")
            await asyncio.sleep(0.5)
        self.report(untold)
        for _, user_id in waiting:
            left = stored.select(db, f"SELECT notice FROM mail WHERE user_id = {user_id}")
            self.report([f"untold: player {user_id} is never given their mail: {left}"])
        late = {id_ for id_, played in rounds.items() if played.round.owner_id}
        late -= {shown.round_id for shown in self.seen if not shown.copy}
        self.only_in_letters = len(late & {shown.round_id for shown in self.seen})
        self.only_after_a_start = len(late & {s.round_id for s in self.seen if s.from_rows})

    def require_nothing_left(self, db: Location) -> None:
        for what in ("tables", "seats", "accounts WHERE held != 0", "mail WHERE errand"):
            if rows := stored.select(db, f"SELECT 1 FROM {what}"):
                self.report([f"tables: {len(rows)} rows are left in {what}"])

    def report(self, violations: Iterable[str]) -> None:
        for violation in violations:
            if violation not in self.violations:
                self.violations.append(violation)
                print(f"VIOLATION in round {self.rounds}: {violation}", file=sys.stderr)
