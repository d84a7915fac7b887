"""One table of a tournament. It deals when its host says so, and the host takes out the losers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from engine.games.cardroom import blinds, panel
from engine.games.cardroom.blinds import Lineup, Marks
from engine.games.cardroom.computer_seats import ComputerSeats
from engine.games.cardroom.dealing import NEXT_HAND
from engine.games.cardroom.hand import HoldemHand
from engine.games.cardroom.history import ForcedBet
from engine.games.dealer import Dealer, Deck
from engine.games.frozen import replace
from engine.games.kinds.host import MY_SEAT, HostedTable
from engine.games.kinds.table import LOOK, NOT_SEATED, excluding, including, omitting
from engine.games.kinds.terms import (
    Felt,
    Move,
    MoveIs,
    Mover,
    Option,
    Pace,
    Panel,
    Place,
    Tone,
    Wait,
)
from engine.games.tournament import wording
from engine.games.tournament.levels import FIRST_LEVEL, Levels
from engine.games.tournament.wording import Gone, Hold
from engine.words.errors import Refusal
from engine.words.text import NOTHING, Chips, Moment, Text, joined

FIRST_HAND_SECONDS, BETWEEN_HANDS_SECONDS = 15, 6
REBUY_SECONDS = 90  # Any longer, and one could sit out the others' mistakes for free.
HELD_SECONDS = 600  # The host ends a hold. This only has it look again.
BACK = Option("back", Text("I'm back"), tone=Tone.GO, row=panel.SEAT_ROW)
FINISH = Option("finish", Text("Finish…"), tone=Tone.QUIET, to_host=True, asks_first=True)


class Entrant(NamedTuple):
    """All that goes with a player from table to table."""

    player: int
    stack: int
    away: bool = False
    bank_used: int = 0
    moved: bool = False  # They come from another table.


def rebuy(price: int) -> Option:
    label = Text("Rebuy ({price})", price=Chips(price)) if price else Text("Rebuy (free)")
    return Option("rebuy", label, tone=Tone.GO, row=panel.SEAT_ROW, to_host=True)


@dataclass(frozen=True, kw_only=True)
class TournamentTable(ComputerSeats, HostedTable):
    key = "tournament table"
    moves = {
        **dict.fromkeys(("back", "queue", "auto", "unqueue"), MoveIs.TIMELESS),
        "show": ComputerSeats.moves["show"],
    }

    name: str = "table"  # See `wording.table_title`.
    hold: Hold | None = None  # Why it may not deal. Each deal sets it, and only the host lifts it.
    levels: Levels = FIRST_LEVEL
    big_ante: bool = False
    rebuy_price: int = 0
    away: tuple[int, ...] = ()
    busted: dict[int, int] = field(default_factory=dict)  # With what each began their last hand.
    gone: dict[int, Gone] = field(default_factory=dict)  # Since the last deal.
    moved_in: tuple[int, ...] = ()  # Since the last deal.
    offers: tuple[tuple[int, int], ...] = ()  # Who may rebuy, from any table, and until when.
    agreed: tuple[int, ...] = ()  # To finish the tournament now.
    quitters: tuple[int, ...] = ()  # They leave it when this hand ends.

    @property
    def title(self) -> Text:
        return wording.table_title(self.name, self.number)

    @property
    def named(self) -> tuple[int, ...]:
        return (*self.people, *(player for player in self.gone if player > 0), *dict(self.offers))

    def entrant(self, player: int) -> Entrant:
        bank_used = self.bank_used.get(player, 0)
        return Entrant(player, self.stacks[player], player in self.away, bank_used, moved=True)

    def due_the_big_blind(self) -> int:
        return self._lineup().big

    def with_entrant(self, entrant: Entrant) -> Self:
        """They take the seat that is next for the big blind, so that a move dodges nothing."""
        player, seats, marks = entrant.player, self._seats(), self.marks
        after = marks.big if marks else max(seats.values(), default=-1)

        def shifted(seat: int) -> int:
            return seat + 1 if seat > after else seat

        seats = {p: shifted(seat) for p, seat in seats.items()} | {player: after + 1}
        return replace(
            self,
            players=tuple(sorted(seats, key=seats.__getitem__)),
            seats=seats,
            marks=marks and Marks._make(map(shifted, marks)),
            last_big=0 if self.last_big == player and not entrant.moved else self.last_big,
            stacks=self.stacks | {player: entrant.stack},
            regulars=including(self.regulars, player),
            bank_used=self.bank_used | {player: entrant.bank_used},
            away=including(self.away, player) if entrant.away else self.away,
            gone=omitting(self.gone, player),
            moved_in=including(self.moved_in, player) if entrant.moved else self.moved_in,
        )

    def reseated(self, order: Sequence[int]) -> Self:
        """Before its first hand. `order` has at least its players."""
        players = tuple(player for player in order if player in self.players)
        return replace(self, players=players, seats={p: seat for seat, p in enumerate(players)})

    def without(self, player: int, gone: Gone) -> Self:
        return replace(
            self.unseat(player),
            away=excluding(self.away, player),
            busted=omitting(self.busted, player),
            moved_in=excluding(self.moved_in, player),
            gone=self.gone | {player: gone},
        )

    def stalled(self) -> Self | None:
        """A duel's loser would lose all on a count of stacks, so it is called off instead."""
        return None if self.name == "duel" else replace(self, has_stalled=True)

    def sent_away(self, player: int) -> Self:
        return replace(self._unqueued(player), away=including(self.away, player))

    def is_waited_for(self, player: int) -> bool:
        return player not in self.away

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        if (player := mover.id) not in self.players:
            raise Refusal("You are not at this table. Press My seat to see where you stand.")
        if move.action != "back":
            return super().play(mover, move, dealer)
        if player in self.quitters:
            raise Refusal(wording.QUITTING)
        if player not in self.away:
            raise Refusal("You were not away.")
        return replace(
            self, away=excluding(self.away, player), timeouts=omitting(self.timeouts, player)
        )

    def leave(self, player: int) -> Self:
        raise Refusal(NOT_SEATED)  # Its host is what is left.

    def timeout(self, dealer: Dealer) -> Self:
        return self.next_turn() if self.hold and not self.hand else super().timeout(dealer)

    def _deal(self, dealer: Dealer) -> Self:
        table = replace(self, hold=Hold.DEALT, gone={}, moved_in=())
        return super(TournamentTable, table)._deal(dealer)

    def _more_forced_bets(self, lineup: Lineup) -> tuple[ForcedBet, ...]:
        return blinds.antes(lineup, 0, self.big_blind if self.big_ante else 0)

    def _with(self, hand: HoldemHand, deck: Deck) -> Self:
        table = super()._with(hand, deck)
        began = zip(hand.players, hand.deal.stacks, strict=True)
        return replace(table, busted={p: stack for p, stack in began if not table.stacks[p]})

    def _walked_away(self, player: int) -> Self:
        return self.sent_away(player)

    def _unasked_action(self, hand: HoldemHand) -> int | None:
        return hand.absent_action if hand.actor in self.away else super()._unasked_action(hand)

    def stakes(self) -> Mapping[int, int]:
        return {}

    def _between_hands(self) -> Wait:
        if self.hold is Hold.REBUY:
            return Wait(
                wording.HOLDS[self.hold], Pace.HELD, (*dict(self.offers),), seconds=HELD_SECONDS
            )
        if self.hold:
            return Wait(wording.HOLDS[self.hold], Pace.HELD, seconds=HELD_SECONDS)
        if self.hands_dealt:
            return NEXT_HAND._replace(seconds=BETWEEN_HANDS_SECONDS)
        return Wait(Text("Waiting for the first hand"), Pace.PAUSE, seconds=FIRST_HAND_SECONDS)

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        second = BACK._replace(enabled=bool(self.away))  # Someone who is away also has a panel.
        seat = [LOOK, rebuy(self.rebuy_price) if self.offers else second]
        return *self.public_moves(), *(option._replace(row=panel.SEAT_ROW) for option in seat)

    def once_closed(self) -> tuple[Option, ...]:
        goes_on = any(not gone.place for gone in self.gone.values())
        return (MY_SEAT,) if goes_on else ()

    def _place(self, player: int) -> Place:
        place = Place(
            player, self.stacks[player], Text("next hand") if self.hand else NOTHING, out=True
        )
        if self.hand and player in self.hand.players:
            place = self.hand.place(player)
        if player in self.away:
            return place._replace(note=joined(", ", (Text("away"), place.note)), brief=Text("away"))
        return place

    def felt(self) -> Felt:
        gone = (
            Place(p, note=wording.went(gone), out=True, brief=wording.went(gone))
            for p, gone in self.gone.items()
        )
        felt = self._felt((*map(self._place, self.players), *gone), lambda: NOTHING)
        rise = wording.clock(self.levels)
        if self.hand and self.hand.deal.big_blind != self.big_blind and not self.levels.stop:
            rise = Text("Next hand: {blinds}", blinds=wording.blinds(self.big_blind))
        if self.hold is Hold.REBUY and self.offers and not self.hand:
            last = Moment(max(until for _, until in self.offers))
            rise = Text(
                "A rebuy has {seconds} s. The offer ends {when}.", seconds=REBUY_SECONDS, when=last
            )
        return felt._replace(facts=(*felt.facts, rise))

    def _what_next(self, player: int) -> Text:
        if player in self.away:
            return wording.QUITTING if player in self.quitters else wording.AWAY
        if self.levels.stop and not self.hand:
            return wording.clock(self.levels)
        moved = wording.you_went(Gone(moved=True)) if player in self.moved_in else NOTHING
        if self.hand and not self.in_round(player):
            return joined(" ", (moved, Text("You are dealt in from the next hand.")))
        return moved or panel.what_is_queued(self, player)

    def private(self, mover: Mover, dealer: Dealer) -> Text:
        holding = panel.holding(self, mover.id, self.deck(dealer))
        return joined("\n", (holding, self._what_next(mover.id)))

    def panel(self, mover: Mover, dealer: Dealer) -> Panel:
        if (player := mover.id) not in self.players:
            if not (gone := self.gone.get(player)):
                return Panel(NOT_SEATED, (MY_SEAT,))
            offers = [rebuy(self.rebuy_price)] if gone.rebuy_until else []
            return Panel(
                wording.you_went(gone), tuple(offers if gone.place else [*offers, MY_SEAT])
            )
        back = BACK._replace(enabled=player in excluding(self.away, *self.quitters))
        seat = [back, MY_SEAT]
        if self.agreed and player not in self.agreed:
            seat[1] = FINISH._replace(label=Text("Others want to finish…"), tone=Tone.MAIN)
        options = (*panel.moves(self, player), *(o._replace(row=panel.SEAT_ROW) for o in seat))
        return panel.of(self, player, self.deck(dealer), self._what_next(player), options)


@dataclass(frozen=True, kw_only=True)
class OmahaTournamentTable(TournamentTable):
    key = "omaha tournament table"
    counts_as = "omaha"


TABLE_FOR = {table.counts_as: table for table in (TournamentTable, OmahaTournamentTable)}
