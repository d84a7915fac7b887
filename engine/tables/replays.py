"""`/hand`: a finished hand, told again with the caller's own cards and the shown ones only."""

from typing import NamedTuple

from data.needs import TableFilter
from data.rows import PlayedHand, Round
from engine.fairness.entropy import Entropy
from engine.games.catalogue import GAMES
from engine.games.kinds.game import KeptHand
from engine.games.kinds.terms import Retold
from engine.ledger.runner import Ledger
from engine.request import Request
from engine.tables.live import LiveTables
from engine.words.errors import Refusal
from engine.words.text import Command, ShortName


class Replayed(NamedTuple):
    round_id: int
    at: int
    told: Retold


class FoundHand(NamedTuple):
    round: Round
    hands: list[PlayedHand]
    names: dict[int, str]

    def told_to(self, user_id: int, entropy: Entropy) -> Replayed:
        people = {
            h.seat: ShortName(name) for h in self.hands if (name := self.names.get(h.user_id))
        }
        own_seat = next((hand.seat for hand in self.hands if hand.user_id == user_id), None)
        retell = GAMES[self.round.game].retell
        assert retell
        told = retell(kept_hand(self.round, self.hands, entropy), people, own_seat)
        return Replayed(self.round.id, self.round.at, told)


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
