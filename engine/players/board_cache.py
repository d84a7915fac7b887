"""The order of large boards, kept for a few seconds so that not every look is a scan.

Only ids and scores are kept. The caller and everyone shown are read again for each page and moved
to their true place, so all that can be late is the rise or fall of somebody else.
"""

from array import array
from bisect import bisect_left
from operator import neg
from typing import NamedTuple

from data.records import Standing
from data.storage import Ranking

KEPT_SECONDS = 5
MAX_LINES = 1_000_000  # Over all boards, at 16 bytes each.
MAX_READS = 3  # Each player who turns out to have fallen brings a new one onto the page.


class Lines(NamedTuple):
    standings: list[Standing]
    caller: Standing | None


class Order:
    """A whole board: the highest score first, and the lowest id first in a tie."""

    def __init__(self, user_ids: list[int], scores: list[int]) -> None:
        self._user_ids = array("q", user_ids)
        self._scores = array("q", scores)

    def __len__(self) -> int:
        return len(self._scores)

    async def lines(self, ranking: Ranking, skip: int, size: int, caller_id: int) -> Lines | None:
        """None if so much has changed that it is quicker to start again."""
        page = slice(skip, skip + size)
        for _ in range(MAX_READS):
            asked = {caller_id, *self._user_ids[page]}
            fresh = await ranking.scores_of(asked)
            for user_id in asked:
                self._move(user_id, fresh[user_id].score if user_id in fresh else None)
            if asked.issuperset(shown := self._user_ids[page]):
                ranked = {
                    user_id: Standing(self._above(score) + 1, user_id, name, score)
                    for user_id, (name, score) in fresh.items()
                }
                return Lines([ranked[user_id] for user_id in shown], ranked.get(caller_id))
        return None

    def _above(self, score: int) -> int:
        return bisect_left(self._scores, -score, key=neg)

    def _place(self, user_id: int, score: int) -> int:
        return bisect_left(self._user_ids, user_id, self._above(score), self._above(score - 1))

    def _has(self, user_id: int, score: int) -> bool:
        at = self._place(user_id, score)
        return at < len(self) and (self._user_ids[at], self._scores[at]) == (user_id, score)

    def _find(self, user_id: int) -> int | None:
        """`index` would make an object of every id, and take 5 ms over 100,000."""
        packed, wanted = self._user_ids.tobytes(), array("q", [user_id]).tobytes()
        start = -1
        while (start := packed.find(wanted, start + 1)) >= 0:
            if start % len(wanted) == 0:  # Otherwise it straddles two ids.
                return start // len(wanted)
        return None

    def _move(self, user_id: int, score: int | None) -> None:
        """Without a score, they come off the board."""
        if score is not None and self._has(user_id, score):
            return
        if (at := self._find(user_id)) is not None:
            del self._user_ids[at], self._scores[at]
        if score is not None:
            at = self._place(user_id, score)
            self._user_ids.insert(at, user_id)
            self._scores.insert(at, score)


Key = tuple[int, str, str | None]


def _key(ranking: Ranking) -> Key:
    """No two seasons ever share an id, so a reset or an undo needs no clearing."""
    return ranking.season_id, ranking.board, ranking.game


class BoardCache:
    def __init__(self) -> None:
        self._orders: dict[Key, tuple[int, Order]] = {}  # With when it was read; oldest first.

    def get(self, ranking: Ranking, now: int) -> Order | None:
        self._orders = {
            key: (read_at, order)
            for key, (read_at, order) in self._orders.items()
            if read_at <= now < read_at + KEPT_SECONDS  # The clock can go back too.
        }
        _, order = self._orders.get(_key(ranking), (0, None))
        return order

    def put(self, ranking: Ranking, now: int, order: Order) -> None:
        self._orders.pop(_key(ranking), None)
        while self._orders and self.size + len(order) > MAX_LINES:
            del self._orders[next(iter(self._orders))]
        self._orders[_key(ranking)] = (now, order)

    @property
    def size(self) -> int:
        return sum(len(order) for _, order in self._orders.values())
