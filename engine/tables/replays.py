"""`/hand`: a finished hand, told again with the caller's own cards and the shown ones only."""

from typing import NamedTuple

from data.rows import PlayedHand, Round
from engine.fairness.entropy import Entropy
from engine.games.catalogue import GAMES
from engine.games.kinds.terms import Retold
from engine.ledger.runner import Ledger
from engine.request import Request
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
        dealer = entropy.dealer(self.round.secret, self.round.seed)
        told = retell(self.hands[0].record, dealer, people, own_seat)
        return Replayed(self.round.id, self.round.at, told)


async def find_hand(ledger: Ledger, request: Request, round_id: int | None) -> FoundHand:
    guild_id = request.guild_id
    async with ledger.read_for(request) as (_, records):
        if round_id is None and not (
            round_id := await records.last_hand(guild_id, request.user.id)
        ):
            raise Refusal(
                "You have no hold'em hand to replay yet. {practice} deals you one.",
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
        return FoundHand(round_, hands, await records.names(guild_id, [h.user_id for h in hands]))
