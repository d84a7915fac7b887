"""The crash test on PostgreSQL: two processes and their standbys, with play on both shards."""

import asyncio
import math
import random
import signal
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from bench.cluster import ONLOOKER, Cluster, channel_in, clustered, guild_on
from bench.crash import stored, writers
from bench.crash.crowd import PLAYERS, Crowd, bet
from bench.crash.evidence import ADMIN, RATES, READING_SECONDS, CountedFaults, Evidence, until
from bench.crash.rivals import ROOM
from bench.faults import refuse
from bench.payloads import Json, text_of
from bench.postgres import PASSWORD, Server
from bench.process import Process
from bench.relay import LOADED, SAVED, Relay, relayed
from bench.standin import CHANNEL, GUILD, Faults, Limits
from engine import database

SHARDS = 2
MISHAPS = {
    "kill -9": 25,
    "stop for an upgrade": 8,
    "long freeze": 8,
    "short freeze": 8,
    "cut connections": 12,
    "lost answer": 15,
    "lost request": 6,
    "pulled cable": 6,
    "database restart": 6,
    "database crash": 6,
}
PATIENCE_SECONDS, ENDING_SECONDS = 90, 400
IDENTIFY_SECONDS = 5
FAILING_SECONDS = 0.8  # It ends before a refused request's third try.


class ClusterTrial(Evidence):
    def __init__(
        self, cluster: Cluster, server: Server, relay: Relay, folder: Path, seed: int, entrants: int
    ) -> None:
        super().__init__(cluster.discord, seed, entrants)
        self.mishaps: Counter[str] = Counter()
        self._cluster, self._server, self._folder = cluster, server, folder
        self._relay = relay
        self._db = server.new_database()
        self._refused: set[int] = set()  # Interactions that were told that nothing was taken.
        self._other_shard = 1 - self.discord.gateway.shard_of(GUILD)
        players = [cluster.player(player.id + 500, self._other_shard) for player in PLAYERS[:6]]
        self._others = Crowd(self.discord, random.Random(f"{seed} others"), 0, players)
        self._others.asked, self._others.presses = self.crowd.asked, self.crowd.presses
        self._relayed: set[Process] = set()
        self._ended: set[Process] = set()
        self._handovers = 0

    async def run(self, mishaps: Sequence[str], *, to_the_end: bool) -> None:
        for shard in [*range(SHARDS)] * 2:
            await self._start(shard)
        for shard in range(SHARDS):
            await self._cluster.answers(shard)
            await self.set_up(self._cluster.player(ADMIN.id, shard)._replace(admin=True))
        writers.watch(self._server, self._db, SHARDS)
        self.discord.faults = CountedFaults(**RATES, dice=self._fault_dice, struck=self.faults)
        async with asyncio.TaskGroup() as group:
            watching = group.create_task(self._watch())
            for mishap in mishaps:
                playing = [group.create_task(crowd.play()) for crowd in (self.crowd, self._others)]
                await self._round(mishap)
                for task in playing:
                    task.cancel()
                await self._check()
            if to_the_end:
                await self._wind_down()
            self.discord.faults = Faults()
            await self.require_all_told(self._db)
            await self._check()
            watching.cancel()
        if to_the_end:
            self.require_nothing_left(self._db)
            self.report(f"vacuous: there was no {what}" for what in self._missed())
        self.report(self._hasty_identifies())

    def summary(self) -> str:
        mishaps = ", ".join(f"{name} {number}" for name, number in sorted(self.mishaps.items()))
        return (
            f"{self.mishaps.total()} mishaps ({mishaps}); {self._handovers} changes of writer;"
            f" {len(self._refused):,} refusals said that nothing was taken; {super().summary()}"
        )

    def witness(self, message: Json, interaction_id: int | None) -> None:
        if interaction_id and "nothing was taken" in text_of(message):
            self._refused.add(interaction_id)
        theirs = int(message["channel_id"]) == channel_in(guild_on(self._other_shard, SHARDS))
        (self._others if theirs else self.crowd).notice(message, interaction_id)
        self.note(message, interaction_id)

    async def _start(self, shard: int) -> None:
        """Of a shard's two processes, one reaches the database through the relay."""
        alive = [p for p, s in self._cluster.processes.items() if s == shard and p.is_alive]
        through = not self._relayed.intersection(alive)
        db = self._server.address(self._db.name, self._relay.port if through else None)
        process = await self._cluster.start(db, shard)
        if through:
            self._relayed.add(process)

    async def _round(self, mishap: str) -> None:
        started, shard = time.monotonic(), self._plan.randrange(SHARDS)
        await asyncio.sleep(2 + self._plan.random() * 4)
        self.rounds += 1
        self.mishaps[mishap] += 1
        await self._strike(mishap, shard)
        for each in range(SHARDS):
            await self._cluster.answers(each)
        if not await until(self._each_shard_has_one_owner, PATIENCE_SECONDS):
            self.report(["process: a shard does not have exactly one owner"])
        for process in set(self._cluster.processes) - self._ended:
            if not process.is_alive:
                self.report([f"process: one ended by itself. {process.log[-1000:]}"])
        print(
            f"Round {self.rounds}: {mishap}, {self.results_shown:,} results shown so far,"
            f" {time.monotonic() - started:.1f} s",
            flush=True,
        )

    def _each_shard_has_one_owner(self) -> bool:
        return all(len(self._cluster.owners(shard)) == 1 for shard in range(SHARDS))

    async def _strike(self, mishap: str, shard: int) -> None:
        relay, [owner] = self._relay, self._cluster.owners(shard)
        match mishap:
            case "kill -9" | "stop for an upgrade":
                if mishap == "kill -9":  # So that it dies with results that it has yet to tell.
                    failing = self.discord.script.add("*", "*", refuse(502), times=math.inf)
                    await asyncio.sleep(FAILING_SECONDS)
                    failing.lift()
                owner.handle.send_signal(signal.SIGKILL if mishap == "kill -9" else signal.SIGTERM)
                self._ended.add(owner)
                await owner.ended()
                await self._cluster.answers(shard)
                await self._start(shard)
            case "long freeze" | "short freeze":
                owner.handle.send_signal(signal.SIGSTOP)
                await (
                    self._cluster.answers(shard) if mishap == "long freeze" else asyncio.sleep(4)
                )
                await asyncio.sleep(self._plan.random() * 2)
                if owner.is_alive:  # If not, the round reports that with its log.
                    owner.handle.send_signal(signal.SIGCONT)
            case "cut connections":
                query = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                self._server.query(self._db, f"{query} WHERE application_name LIKE 'bubkiss%'")
            case "lost answer" | "lost request":
                for _ in range(10):
                    if mishap == "lost answer":
                        relay.lose_answer(SAVED)
                    else:
                        relay.lose_request_after(LOADED)
                    await asyncio.sleep(0.5)
                self.faults["commits_cut_off"] = relay.sprung
            case "pulled cable":
                relay.is_open.clear()
                await asyncio.sleep(self._plan.choice((5, 30)))
                relay.is_open.set()
            case _:
                await asyncio.to_thread(self._server.stop, crash=mishap == "database crash")
                await asyncio.sleep(1 + self._plan.random() * 8)
                await asyncio.to_thread(self._server.start)

    async def _watch(self) -> None:
        while True:
            with suppress(*stored.UNREADABLE):
                reading = await asyncio.to_thread(stored.reading, self._db)
                self.report(self.timeouts.judge(reading))
            await asyncio.sleep(READING_SECONDS)

    async def _check(self) -> None:
        """On a backup, made while the processes go on."""
        seen, refused, copy = set(self.seen), set(self._refused), self._folder / "copy.db"
        await database.copy(self._db, copy)
        self.crowd.asked[bet(ONLOOKER, "guess", 0)] = self._cluster.tries
        log = "".join(process.log for process in self._cluster.processes)
        await self.weigh(copy, seen, log)
        taken = refused & stored.reading(copy).receipts
        self.report(f"untrue: interaction {id_} was told that nothing was taken" for id_ in taken)
        if PASSWORD in log:
            self.report(["log: it holds the database's password"])
        changes = writers.changes(self._server, self._db)
        self._handovers = len(changes) - SHARDS
        self.report(writers.overlaps(changes))

    async def _wind_down(self) -> None:
        """With no faults and no players, every table has to end and give back what it holds."""
        self.crowd.rivals.last_orders = True
        self.discord.faults = Faults()
        rivals = asyncio.create_task(self.crowd.rivals.play())
        rooms = (ADMIN._replace(channel_id=id_) for id_ in (CHANNEL, ROOM))
        other = self._cluster.player(ADMIN.id, self._other_shard)._replace(admin=True)
        for admin in (*rooms, other):
            await self.discord.slash(admin, "admin close")
        await until(lambda: not stored.select(self._db, "SELECT 1 FROM tables"), ENDING_SECONDS)
        rivals.cancel()

    def _missed(self) -> Iterator[str]:
        wanted = {
            "result shown both alone and at a table": self.saw_both_kinds(),
            "timeout with chips at stake": self.timeouts.judged,
            "change of writer": self._handovers,
            "takeover that could have been taken for a copy": any(
                "Taking over" in process.log for process in self._cluster.processes
            ),
            "solo result that only a letter told": self.only_in_letters,
            "commit that was cut off": self._relay.sprung,
            "refusal while the database was away": self._refused,
        }
        return (what for what, happened in wanted.items() if not happened)

    def _hasty_identifies(self) -> Iterator[str]:
        for earlier, later in pairwise(self.discord.gateway.identified_at):
            if later - earlier < IDENTIFY_SECONDS:
                yield f"gateway: two sessions were opened {later - earlier:.2f} s apart"


def plan(rounds: int, seed: int) -> list[str]:
    """Each kind once, and then by chance."""
    more = max(0, rounds - len(MISHAPS))
    return [*MISHAPS, *random.Random(seed).choices([*MISHAPS], [*MISHAPS.values()], k=more)][
        :rounds
    ]


async def cluster_test(
    server: Server, folder: Path, mishaps: Sequence[str], seed: int
) -> ClusterTrial:
    """Only a run with every kind of mishap waits for its tables to end."""
    thorough = set(mishaps) == set(MISHAPS)
    async with relayed(server.port) as relay, clustered(SHARDS, Limits()) as cluster:
        trial = ClusterTrial(cluster, server, relay, folder, seed, 10 if thorough else 3)
        await trial.run(mishaps, to_the_end=thorough)
    return trial
