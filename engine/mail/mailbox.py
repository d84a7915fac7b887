"""Keeps what a player has not seen until they have, through restarts too.

A letter is dropped only after it has arrived, so a crash may repeat one but never loses one.
"""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress

from data.needs import Needs
from data.rows import Letter
from data.storage import Records
from engine.ledger.draft import Draft
from engine.ledger.letters import tell
from engine.ledger.notices import Notice, RoleRefused, Welcome, decode
from engine.ledger.runner import Ledger, Member
from engine.request import Request
from engine.words.errors import Unavailable

log = logging.getLogger(__name__)
TRIES, RETRY_SECONDS = 30, 10


class Mailbox:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        # Who has a letter due is kept in memory, so that nobody else pays for a look.
        self._to_welcome: set[Member] = set()
        self._to_tell: set[Member] = set()
        self._taken: set[int] = set()  # Letters that are on their way, or there already.
        self._undropped: set[int] = set()  # Of those, the ones that the database would not drop.
        ledger.listeners.append(self._note)

    async def load(self, records: Records) -> None:
        self._to_tell = await records.addressees()

    def has_mail(self, guild_id: int, user_id: int) -> bool:
        member = (guild_id, user_id)
        return member in self._to_welcome or member in self._to_tell

    def has_missed(self, guild_id: int, user_id: int) -> bool:
        """Whether there is more than a welcome, which can as well follow a result."""
        return (guild_id, user_id) in self._to_tell

    def make_due(self, letters: Sequence[Letter]) -> None:
        self._to_tell.update((letter.guild_id, letter.user_id) for letter in letters)

    async def keep(self, guild_id: int, user_id: int, notice: Notice) -> bool:
        """Store what a reply failed to tell, waiting for the database if that is failing too."""
        needs = Needs(guild_id, (user_id,))
        for _ in range(TRIES):
            with suppress(Unavailable):
                await self._ledger.write(needs, lambda draft: _tell(draft, user_id, notice))
                return True
            await asyncio.sleep(RETRY_SECONDS)
        log.warning("A lost reply could not be stored. Its result is told after the next start")
        return False

    def hold(self, letters: Sequence[Letter]) -> None:
        """Keep these from being collected. Each must be `delivered` or `put_back`."""
        self._taken.update(letter.id for letter in letters)

    async def collect(self, request: Request) -> list[Letter]:
        """The caller's letters, oldest first. Each must be `delivered` or `put_back`."""
        member = (request.guild_id, request.user.id)
        self._to_welcome.discard(member)
        self._to_tell.discard(member)
        taken = set(self._taken)  # One dropped during the read must not come back.
        try:
            async with self._ledger.read_for(request) as (draft, records):
                stored = await records.letters(*member)
        except Unavailable:
            self._to_tell.add(member)
            raise
        letters = [x for x in stored if x.id not in taken and x.id not in self._taken]
        self.hold(letters)
        outdated = [letter for letter in letters if _outdated(letter, draft.season.id)]
        await self.delivered([*outdated, *(x for x in stored if x.id in self._undropped)])
        return [letter for letter in letters if letter not in outdated]

    def put_back(self, letters: Sequence[Letter]) -> None:
        self._taken.difference_update(letter.id for letter in letters)
        self.make_due(letters)

    async def delivered(self, letters: Sequence[Letter]) -> None:
        """All of one guild. If the database refuses, their owner's next interaction drops them."""
        ids = [letter.id for letter in letters]

        def drop(draft: Draft) -> None:
            for letter in letters:
                draft.book.drop(letter)
            draft.after_commit.append(lambda: self._taken.difference_update(ids))
            draft.after_commit.append(lambda: self._undropped.difference_update(ids))

        try:
            if letters:
                await self._ledger.write(Needs(letters[0].guild_id), drop)
        except Unavailable:
            self._undropped.update(ids)
            self.make_due(letters)

    def _note(self, draft: Draft) -> None:
        for user_id in draft.outbox.to_welcome:
            self._to_welcome.add((draft.guild.id, user_id))
        for user_id in draft.outbox.to_tell:
            self._to_tell.add((draft.guild.id, user_id))


def _tell(draft: Draft, user_id: int, notice: Notice) -> None:
    player = draft.player(user_id)
    if player.name or not player.erased_until:
        tell(draft, user_id, notice)


def _outdated(letter: Letter, season_id: int) -> bool:
    """After a reset or an undo, the chips that it speaks of are no longer theirs."""
    if letter.season_id == season_id or _is_welcome(letter):
        return False
    return not (isinstance(notice := decode(letter.notice), RoleRefused) and not notice.refund)


def _is_welcome(letter: Letter) -> bool:
    return isinstance(decode(letter.notice), Welcome)
