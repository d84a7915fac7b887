"""`/hands`: a player's poker hands as a text file for a tracker."""

import asyncio
import logging
import tempfile
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from data.records import SeatedRound
from engine.games.catalogue import GAMES
from engine.games.kinds.game import Sitting
from engine.ledger.jobs import Jobs
from engine.ledger.runner import Ledger
from engine.players.screen_names import screen_name, told_apart
from engine.request import Request
from engine.tables.replays import kept_hand
from engine.words.errors import Refusal
from engine.words.text import Code, Command, Number, counted

log = logging.getLogger(__name__)

DEFAULT_DAYS, MAX_DAYS = 30, 3650
MAX_SECONDS = 600  # An interaction can be answered for 15 minutes, and the upload takes some.
PAGE = 100
_DAY_SECONDS = 86_400


class HandFile(NamedTuple):
    name: str
    content: bytes
    hands: int
    first_at: int
    older_than: int  # If some were left out, the round to go on from. Otherwise 0.


class _Spool:
    """Takes hands newest first, and gives them back oldest first. Its file has no name."""

    def __init__(self, folder: Path, most_bytes: int) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._pages: list[tuple[int, int]] = []  # Where each starts, and its length.
        self._room = most_bytes

    def add(self, hands: Sequence[bytes]) -> int:
        """Returns how many of them fitted."""
        fitted = []
        for hand in hands:
            if len(hand) > self._room:
                break
            self._room -= len(hand)
            fitted.append(hand)
        self._pages.append((self._file.tell(), self._file.write(b"".join(reversed(fitted)))))
        return len(fitted)

    def read(self) -> bytes:
        return b"".join(self._page(*page) for page in reversed(self._pages))

    def close(self) -> None:
        with suppress(OSError):  # A full disk refuses the last of what is being thrown away.
            self._file.close()

    def _page(self, start: int, length: int) -> bytes:
        self._file.seek(start)
        return self._file.read(length)


class HandHistories:
    def __init__(self, ledger: Ledger, jobs: Jobs) -> None:
        self._ledger = ledger
        self._jobs = jobs
        self._replaying = asyncio.Lock()  # So that four exports slow play no more than one does.

    @asynccontextmanager
    async def export(
        self, request: Request, days: int, file_bytes: int, older_than: int = 0
    ) -> AsyncIterator[HandFile]:
        """The newest hands that fit the size and the time. The job's slot is held while in use."""
        if not 1 <= days <= MAX_DAYS:
            raise Refusal(
                "Give {days} as a number from 1 to {most}.",
                days=Code("days"),
                most=Number(MAX_DAYS),
            )
        # Beside the database, since the system's temporary folder may be in memory.
        folder = self._ledger.store.folder
        with self._jobs.slot(request):
            try:
                with closing(_Spool(folder, file_bytes)) as spool:
                    file = await self._write(request, days, older_than, spool)
            except OSError as error:
                log.warning("A player's hands could not be written in %s: %s", folder, error)
                raise Refusal("The host's disk would not take your copy. Try later.") from error
            yield file

    async def _write(self, request: Request, days: int, older_than: int, spool: _Spool) -> HandFile:
        began, names = self._ledger.clock(), dict[int, str]()
        since = int(began) - days * _DAY_SECONDS
        if not (page := await self._read(request, since, older_than, names)):
            raise _no_hands(days, older_than)
        newest, oldest, count = page[0].round, page[0].round, 0
        while page:
            async with self._replaying:
                texts = await asyncio.to_thread(self._replay, page, request.user.id, names)
            if fitted := await asyncio.to_thread(spool.add, texts):
                oldest, count = page[fitted - 1].round, count + fitted
            if fitted < len(page):
                break
            page = await self._read(request, since, oldest.id, names)
            if self._ledger.clock() - began >= MAX_SECONDS:
                break
        if not count:
            raise Refusal("The file is too large for Discord. Ask whoever hosts the bot for it.")
        name = f"bubkiss-play-money-hands-{oldest.id}-{newest.id}.txt"
        content = await asyncio.to_thread(spool.read)
        return HandFile(name, content, count, oldest.at, oldest.id if page else 0)

    async def _read(
        self, request: Request, since: int, older_than: int, names: dict[int, str]
    ) -> list[SeatedRound]:
        """The next page. Whoever is new in it joins `names`, and keeps that name for the file.

        Each page is a read of its own, since one that lasted minutes would hold up checkpoints.
        """
        guild_id = request.guild_id
        self._ledger.require_not_erasing(request)
        async with self._ledger.records() as records:
            page = await records.seated_rounds(guild_id, request.user.id, since, older_than, PAGE)
            new = {hand.user_id for each in page for hand in each.hands} - names.keys()
            found = await records.names(guild_id, new) if new else {}
        names |= {id_: screen_name(id_, name) for id_, name in found.items() if name}
        return page

    def _replay(
        self, page: Sequence[SeatedRound], user_id: int, names: Mapping[int, str]
    ) -> list[bytes]:
        """On a thread, which rests for as long as it works, or the loop would wait for the GIL."""
        texts = []
        for round_, hands in page:
            began = time.perf_counter()
            own = next(hand for hand in hands if hand.user_id == user_id)
            people = told_apart({h.seat: names[h.user_id] for h in hands if h.user_id in names})
            place = (own.table_id, own.host_id)
            sitting = Sitting(round_.id, _time(round_.at), *place, people, own.seat)
            write = GAMES[round_.game].write_hand
            assert write
            text = write(kept_hand(round_, hands, self._ledger.entropy), sitting)
            texts.append(f"{text}\n\n\n\n".encode())
            time.sleep(time.perf_counter() - began)
        return texts


def _time(at: int) -> str:
    """Trackers go by the time in New York."""
    utc, eastern = (datetime.fromtimestamp(at, z) for z in (UTC, ZoneInfo("America/New_York")))
    return f"{utc:%Y/%m/%d %H:%M:%S} UTC [{eastern:%Y/%m/%d %H:%M:%S} ET]"


def _no_hands(days: int, older_than: int) -> Refusal:
    if older_than:
        return Refusal("You have no older hands in those days.")
    return Refusal(
        counted(
            "You have no hold'em or Omaha hands from the last {n} day. {practice} deals you one.",
            "You have no hold'em or Omaha hands from the last {n} days. {practice} deals you one.",
            days,
            practice=Command("practice"),
        )
    )
