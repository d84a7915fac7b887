"""`/hand`: a finished hand, told again with the caller's own cards and the shown ones only."""

import asyncio
from collections.abc import Iterable
from typing import NamedTuple

from data.needs import TableFilter
from data.rows import PlayedHand, Round
from engine.fairness.entropy import Entropy
from engine.games.catalogue import GAMES
from engine.games.kinds.game import KeptHand
from engine.games.kinds.retold import Retold
from engine.games.kinds.terms import Matchup
from engine.ledger.admission import objection_to_channel, require_no_ban
from engine.ledger.draft import Draft
from engine.ledger.runner import Ledger
from engine.request import Request
from engine.tables.live import LiveTables
from engine.tables.odds import Chances
from engine.tables.running import RunningTables
from engine.words.errors import Refusal, Repeated, Stale
from engine.words.text import Command, ShortName

PATIENCE_SECONDS = 3  # For the chances. A replay then goes without them.


class Replayed(NamedTuple):
    round_id: int
    game: str
    at: int
    told: Retold
    previous: int  # The round of the reader's own hand before this one, or 0.
    next: int
    may_be_shared: bool = True


class FoundHand(NamedTuple):
    round: Round
    hands: list[PlayedHand]
    names: dict[int, str]

    def told_to(self, user_id: int | None, entropy: Entropy) -> Retold:
        people = {
            h.seat: ShortName(name) for h in self.hands if (name := self.names.get(h.user_id))
        }
        own_seat = next((hand.seat for hand in self.hands if hand.user_id == user_id), None)
        retell = GAMES[self.round.game].retell
        assert retell
        return retell(kept_hand(self.round, self.hands, entropy), people, own_seat)


class Replays:
    def __init__(self, ledger: Ledger, running: RunningTables) -> None:
        self._ledger = ledger
        self._running = running
        self._odds = running.live.odds

    async def look(self, request: Request, round_id: int | None) -> Replayed:
        """A finished hand, or the caller's last one, as the caller may see it."""
        found = await find_hand(self._ledger, self._running.live, request, round_id)
        return await self._retell(request, found, request.user.id)

    async def to_share(self, request: Request, round_id: int, *, own_cards: bool) -> Replayed:
        """The hand as the caller would post it here. Refuses if they may not."""
        found = await find_hand(self._ledger, self._running.live, request, round_id)
        if found.hands[0].private:
            raise Refusal("A private table's hands stay among its guests, so they are not shared.")
        async with self._ledger.read_for(request) as (draft, _):
            _require_may_post(draft, request)
        return await self._retell(request, found, request.user.id if own_cards else None)

    async def note_shared(self, request: Request, asked_id: int) -> None:
        """The receipt is that of the press which asked, so its question has only one answer."""
        try:
            await self._ledger.write_for(
                request._replace(id=asked_id), lambda draft: _require_may_post(draft, request)
            )
        except Repeated:
            raise Stale("You have answered that already, so nothing more was posted.") from None

    def is_ready(self, game: str, matchup: Matchup) -> bool:
        return bool(self._odds.known(game, matchup))

    async def chances(self, game: str, matchups: Iterable[Matchup]) -> dict[Matchup, Chances]:
        """Of as many as there is room and time for."""
        asked = {each: self._odds.ask(game, each, for_table=False) for each in matchups}
        if asked:
            await asyncio.wait(asked.values(), timeout=PATIENCE_SECONDS)
        return {each: found for each in asked if (found := self._odds.known(game, each))}

    async def _retell(self, request: Request, found: FoundHand, user_id: int | None) -> Replayed:
        round_ = found.round
        await self._running.warm_up(round_.game)
        async with self._ledger.records() as records:
            around = await records.hands_around(request.guild_id, request.user.id, round_.id)
        # A hand may have hundreds of raises.
        told = await asyncio.to_thread(found.told_to, user_id, self._ledger.entropy)
        return Replayed(
            round_.id, round_.game, round_.at, told, *around, not found.hands[0].private
        )


def _require_may_post(draft: Draft, request: Request) -> None:
    require_no_ban(draft, request.user.id)
    if objection := objection_to_channel(draft, request.channel_id, request.parent_id):
        raise objection


def kept_hand(round_: Round, hands: list[PlayedHand], entropy: Entropy) -> KeptHand:
    volunteered = tuple(hand.seat for hand in hands if hand.shown)
    return KeptHand(hands[0].record, entropy.dealer(round_.secret, round_.seed), volunteered)


async def require_insider(
    ledger: Ledger, tables: LiveTables, request: Request, hands: list[PlayedHand]
) -> None:
    """A private table's hand is for those who were dealt it and, while it is open, its guests."""
    user_id = request.user.id
    if not (hands and hands[0].private) or any(hand.user_id == user_id for hand in hands):
        return
    pick = TableFilter(id=hands[0].table_id)
    async with ledger.read_for(request, tables=pick) as (draft, _):
        if not any(live.table.is_open_to(user_id) for live in tables.open(draft, pick)):
            raise Refusal("That hand was played at a private table, without you.")


async def find_hand(
    ledger: Ledger, tables: LiveTables, request: Request, round_id: int | None
) -> FoundHand:
    guild_id = request.guild_id
    async with ledger.read_for(request) as (_, records):
        if round_id is None and not (
            round_id := await records.last_hand(guild_id, request.user.id)
        ):
            raise Refusal(
                "You have no hand to replay yet. {practice} deals you one.",
                practice=Command("practice"),
            )
        if not (round_ := await records.round_in(guild_id, round_id)):
            raise Refusal(
                "This server has no round {id}. {history} lists yours.",
                id=round_id,
                history=Command("history"),
            )
        if not (hands := await records.hands_of(round_id)):
            raise Refusal(
                "Round {id} ({game}) has no replay. {verify} shows how it ended.",
                id=round_id,
                game=GAMES[round_.game].title,
                verify=Command("fair verify"),
            )
        names = await records.names(guild_id, [hand.user_id for hand in hands])
    await require_insider(ledger, tables, request, hands)
    return FoundHand(round_, hands, names)
