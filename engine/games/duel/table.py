"""A duel, from the challenge to the result. Heads-up hold'em is a tournament for two."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from engine.games.dealer import Dealer
from engine.games.duel.throws import THROWS, Throw
from engine.games.frozen import replace
from engine.games.kinds.host import (
    ACCEPTED,
    CHALLENGE_SECONDS,
    DECLINED,
    LAPSED,
    MY_SEAT,
    WITHDRAWN,
    Challenge,
)
from engine.games.kinds.table import not_now
from engine.games.kinds.terms import (
    Ending,
    Felt,
    Move,
    MoveIs,
    Mover,
    Option,
    Pace,
    Place,
    Share,
    Tone,
    Wait,
)
from engine.games.tournament import structure
from engine.games.tournament.field import Field
from engine.games.tournament.seating import Tables, draw_seats
from engine.games.tournament.wording import LEFT_IN_PLAY
from engine.words.amounts import Amount
from engine.words.errors import Refusal
from engine.words.phrases import phrase
from engine.words.text import NOTHING, Chips, Code, Strong, Text, either

HOLDEM_MINUTES = 5  # As `python -m bench.tournaments` times it.
GAMES = {
    "coin": Text("A coin is tossed. The challenger has heads."),
    "dice": Text("Each rolls two dice, and the higher total wins."),
    "poker": Text("Each is dealt a four-card poker hand, and the better wins."),
    "holdem": Text(
        "Heads-up hold'em until one has all the chips: about {minutes} minutes.",
        minutes=HOLDEM_MINUTES,
    ),
}
_UNPLAYED = {
    DECLINED: Text("The challenge was declined."),
    WITHDRAWN: Text("The challenge was withdrawn."),
    LAPSED: Text("The challenge was not answered in time."),
}


@phrase("duel.holdem")
def _heads_up() -> Text:
    return Text("Heads-up hold'em")


@dataclass(frozen=True, kw_only=True)
class Duel(Challenge):
    key = counts_as = "duel"
    moves = {
        "accept": MoveIs.OPENING,
        "decline": MoveIs.NO_PLAY,
        "withdraw": MoveIs.NO_PLAY | MoveIs.REFUND,
    }

    game: str
    stake: int
    field: Field | None = None
    winner: int = 0

    @classmethod
    def issue(
        cls, mover: Mover, rival: int, record: tuple[int, int], amount: Amount, game: str
    ) -> Self:
        if game not in GAMES:
            raise Refusal("Choose {choices}.", choices=either(map(Code, GAMES)))
        return cls(
            players=(mover.id,),
            challenger=mover.id,
            challenged=rival,
            record=record,
            game=game,
            stake=mover.limits.stake(amount, mover.free),
        )

    @property
    def needs(self) -> tuple[str, ...]:
        return (
            (self.counts_as, self.game) if self.game in ("poker", "holdem") else (self.counts_as,)
        )

    @property
    def named(self) -> tuple[int, ...]:
        return tuple(filter(None, (self.challenger, self.challenged)))

    @property
    def under_way(self) -> bool:
        return bool(self.field) and not self.closing

    @property
    def announces_its_end(self) -> bool:
        return bool(self.field)

    def in_round(self, player: int) -> bool:
        return self.answer == ACCEPTED and player in self.players

    def stakes(self) -> Mapping[int, int]:
        return {} if self.winner else dict.fromkeys(self.players, self.stake)

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        match move.action:
            case _ if self.answer:
                raise not_now()
            case "accept" | "decline" if mover.id != self.challenged:
                raise Refusal("Only the one who is challenged can answer.")
            case "accept":
                return self._accept(mover, dealer)
            case "decline":
                return self._unplayed(DECLINED)
            case "withdraw" if mover.id != self.challenger:
                raise Refusal("Only the challenger can withdraw.")
            case "withdraw":
                return self._unplayed(WITHDRAWN)
        raise not_now()

    def _unplayed(self, answer: str) -> Self:
        return replace(self.next_turn(), answer=answer, closing=True)

    def _accept(self, mover: Mover, dealer: Dealer) -> Self:
        mover.limits.require_price(self.stake, mover.free)
        mover.limits.stake(Amount(self.stake), mover.free)
        duel = replace(self.seat(mover.id).next_turn(), answer=ACCEPTED)
        if self.game in THROWS:
            return duel._won(THROWS[self.game](dealer.chance()))
        field = Field.begin(structure.SPEEDS["duel"], duel.players, draw_seats(dealer.chance(), 2))
        return replace(duel, field=replace(field, is_duel=True))

    def _won(self, throw: Throw) -> Self:
        winner = self.players[throw.winner]
        shares = tuple(
            Share(
                player,
                self.stake,
                2 * self.stake if player == winner else 0,
                note=note,
                winner=player == winner,
            )
            for player, note in zip(self.players, throw.notes, strict=True)
        )
        ending = Ending(throw.headline, throw.recipe, throw.drawn, shares)
        return replace(self.finish(ending), winner=winner, closing=True)

    @property
    def hosted_tables(self) -> int:
        return 1 if self.game == "holdem" else 0

    def leave(self, player: int) -> Self:
        if self.field:
            return replace(self, field=self.field.with_leaver(player))
        return self._unplayed(WITHDRAWN)

    def unseat(self, player: int) -> Self:
        """For a break, which calls the challenge off."""
        return replace(super().unseat(player), closing=True)

    def forget(self, player: int) -> Self:
        return replace(self, challenged=0, record=(0, 0), closing=True)

    def timeout(self, dealer: Dealer) -> Self:
        if self.field:
            return replace(self.next_turn(), field=self.field.when_due())
        return self._unplayed(LAPSED)

    def direct(self, tables: Tables, now: int, dealer: Dealer) -> tuple[Self, Tables]:  # type: ignore[override]
        if not self.field:
            return self, tables
        field, tables = self.field.direct(tables, now, dealer.secret)
        duel = replace(self, field=field)
        if not field.over:
            return duel, tables
        winner = 0 if field.place(self.challenger) == 1 else 1
        seats = tuple(draw_seats(dealer.chance(), 2))
        return duel._won(Throw("seats:2", seats, winner, _heads_up(), (NOTHING, NOTHING))), tables

    def wait(self) -> Wait:
        if self.field:
            return Wait(Text("In play"), Pace.PAUSE, until=self.field.due_at)
        return Wait(Text("Waiting for an answer"), Pace.TURN, seconds=CHALLENGE_SECONDS)

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        if self.field:
            return (MY_SEAT,)
        return (
            Option("accept", Text("Accept ({price})", price=Chips(self.stake)), tone=Tone.GO),
            Option("decline", Text("Decline"), tone=Tone.DANGER),
            Option("withdraw", Text("Withdraw"), tone=Tone.QUIET, row=1),
        )

    def once_closed(self) -> tuple[Option, ...]:
        terms = f"{self.challenger} {self.challenged} {self.stake} {self.game}"
        label = Text("Rematch ({price})", price=Chips(self.stake))
        return (Option("rematch", label, terms),) if self.winner else ()

    def felt(self) -> Felt:
        """Its places are the challenger and the challenged, and its numbers the pair's record."""
        pair = (self.challenger, self.challenged)
        record = tuple(
            wins + 1 if player == self.winner != 0 else wins
            for player, wins in zip(pair, self.record, strict=True)
        )
        stakes = Text("{stake} each, and the winner takes both.", stake=Strong(Chips(self.stake)))
        facts = (
            (_UNPLAYED[self.answer],) if self.answer in _UNPLAYED else (GAMES[self.game], stakes)
        )
        return Felt(facts, tuple(map(Place, pair)), numbers=record)

    def on_leaving(self, player: int) -> Text:
        return LEFT_IN_PLAY if self.field else self.standing(player)

    def standing(self, player: int) -> Text:
        if self.answer in _UNPLAYED:
            return _UNPLAYED[self.answer]
        if player not in self.players:
            return Text("You are not in this duel.")
        return Text("You are in this duel until it ends.")
