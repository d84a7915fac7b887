"""Works out hands' chances on one thread, keeps recent ones, and says no rather than be late."""

import asyncio
import logging
import time
from concurrent.futures import ThreadPoolExecutor

from engine.games.catalogue import GAMES
from engine.games.kinds.terms import Matchup
from engine.timing.giving_way import Pauses

log = logging.getLogger(__name__)

MAX_KEPT = 2048
MAX_WAITING, MAX_WAITING_FOR_A_REPLAY = 24, 6  # So replays always leave room for the tables.
GIVE_UP_SECONDS = 6  # From being asked, with the time in the queue.

Chances = tuple[float, ...]  # One for each hand of a matchup. Empty if they are not known.
_Key = tuple[str, Matchup]  # With its game.


class _GivenUp(Exception):
    pass


class Odds:
    def __init__(self) -> None:
        self._kept: dict[_Key, Chances] = {}
        self._waiting: dict[_Key, asyncio.Future[Chances]] = {}
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="odds")
        self._stopped = False

    def known(self, game: str, matchup: Matchup) -> Chances:
        return self._kept.get((game, matchup), ())

    def ask(self, game: str, matchup: Matchup, *, for_table: bool) -> asyncio.Future[Chances]:
        """Whoever asks the same shares the future, so it is never to be cancelled."""
        key, loop = (game, matchup), asyncio.get_running_loop()
        if future := self._waiting.get(key):
            return future
        room = MAX_WAITING if for_table else MAX_WAITING_FOR_A_REPLAY
        if key in self._kept or len(self._waiting) >= room or self._stopped:
            (future := loop.create_future()).set_result(self.known(*key))
            return future
        future = loop.run_in_executor(self._worker, self._work_out, key, time.perf_counter())
        future.add_done_callback(lambda done: self._keep(key, done.result()))
        self._waiting[key] = future
        return future

    def stop(self) -> None:
        self._stopped = True
        self._worker.shutdown(wait=False)

    def _work_out(self, key: _Key, asked_at: float) -> Chances:
        game, matchup = key
        chances, give_way = GAMES[game].chances, Pauses()
        assert chances

        def pause() -> None:
            if self._stopped or time.perf_counter() - asked_at > GIVE_UP_SECONDS:
                raise _GivenUp
            give_way()

        try:
            return tuple(chances(matchup, pause))
        except _GivenUp:
            pass
        except Exception:
            log.exception("The chances in a hand of %s could not be worked out", game)
        return ()

    def _keep(self, key: _Key, chances: Chances) -> None:
        del self._waiting[key]
        if chances:
            self._kept[key] = chances
            if len(self._kept) > MAX_KEPT:
                del self._kept[next(iter(self._kept))]
