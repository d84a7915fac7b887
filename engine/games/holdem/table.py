"""The hold'em cash table: seats, stacks, sitting out, and one hand after another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Self

from engine.amounts import Amount
from engine.errors import Refusal, Stale
from engine.fairness.chance import Chance, shuffled
from engine.games.cards import DECK_SIZE
from engine.games.holdem import buy_ins, panel, record, wording
from engine.games.holdem.blinds import Lineup, Marks, first_lineup, next_lineup, without_waiting
from engine.games.holdem.buy_ins import MAX_BLINDS as MAX_BLINDS
from engine.games.holdem.buy_ins import MIN_BLINDS as MIN_BLINDS
from engine.games.holdem.hand import HoldemHand
from engine.games.holdem.rules import load_rules
from engine.games.kinds.table import (
    A_MOVE,
    FREE,
    JOIN,
    LOOK,
    NOT_YOUR_TURN,
    SECOND_PLAYER,
    TWO_PLAYERS,
    Table,
    excluding,
    including,
    not_now,
    omitting,
)
from engine.games.kinds.terms import (
    Dealer,
    Felt,
    Move,
    Mover,
    Option,
    Pace,
    Panel,
    Place,
    Replay,
    Retold,
    Wait,
    Why,
    is_computer,
)
from engine.text import NOTHING, Chips, Text, joined

MAX_BIG_BLIND = 1_000_000_000
MAX_TIMEOUTS = 2
MAX_HANDS_OUT = 10
STREET_SECONDS = 3  # Of an all-in.
_TO_COME = {
    0: Text("All-in. Here comes the flop"),
    3: Text("All-in. Here comes the turn"),
    4: Text("All-in. Here comes the river"),
}


@dataclass(frozen=True, kw_only=True)
class HoldemTable(Table):
    key = counts_as = "holdem"
    max_players = 9
    deals_cards = seals_deck = keeps_stacks = has_panels = True
    timeless_moves = ("join", "bet", "sit", "post", "wait", "queue", "unqueue")

    big_blind: int
    stacks: dict[int, int] = field(default_factory=dict)  # As the hand began, plus any top-up.
    sitting_out: dict[int, int] = field(default_factory=dict)  # For how many hands so far.
    timeouts: dict[int, int] = field(default_factory=dict)  # How many in a row.
    next_button: int = 0  # A place among the players, until there are `marks`.
    hand: HoldemHand | None = None
    seats: dict[int, int] = field(default_factory=dict)
    marks: Marks | None = None  # Of the last hand dealt, as are the next two.
    last_big: int = 0  # The player.
    regulars: tuple[int, ...] = ()  # Anyone else waits for the big blind, or posts one.
    posting: tuple[int, ...] = ()
    queued: tuple[int, ...] = ()  # To check or fold, on this street.
    hands_dealt: int = 0

    def __post_init__(self) -> None:
        if not 2 <= self.big_blind <= MAX_BIG_BLIND:
            raise Refusal(
                Text(
                    "The big blind is between {low} and {high}.",
                    low=Chips(2),
                    high=Chips(MAX_BIG_BLIND),
                )
            )

    @staticmethod
    def sealed_deck(chance: Chance) -> list[int]:
        return list(shuffled(DECK_SIZE, chance))

    @staticmethod
    def warm_up() -> None:
        load_rules()

    @property
    def under_way(self) -> bool:
        return self.hand is not None

    @property
    def playing(self) -> tuple[int, ...]:
        return excluding(self.players, *self.sitting_out)

    @property
    def can_deal(self) -> bool:
        return len(self.playing) > 1

    @property
    def street(self) -> str:
        """Names the betting round, for a move that is queued."""
        return f"{self.hands_dealt}.{len(self.hand.board) if self.hand else ''}"

    def chips(self, chips: int) -> int:
        return wording.amount(chips, self.own_chips)

    def must_wait(self, player: int) -> bool:
        """Whether it would take a big blind for them to be dealt the next hand."""
        willing = including(excluding(self.playing, *self.leaving), player)
        return bool(self.marks) and player not in without_waiting(willing, self.regulars)

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        player, hand = mover.id, self.hand
        match move.action:
            case "bet" if move.amount:
                return self._buy_in(mover, move.amount)
            case "join" if player not in self.players and FREE not in move.words:
                shown = "".join(move.words)  # The price on the button.
                return self._buy_in(mover, Amount(int(shown or MIN_BLINDS * self.big_blind)))
            case _ if player not in self.players:
                raise Refusal(Text("You are not at this table. Press Join to play."))
            case "join":
                return self._sit_in(player)
            case "ready" if not hand:
                return self._sit_in(player).set_ready(player)
            case "sit":
                sitting_out, posting = (
                    {player: 0} | self.sitting_out,
                    excluding(self.posting, player),
                )
                return replace(self, sitting_out=sitting_out, posting=posting)
            case "post":
                return replace(self._sit_in(player), posting=including(self.posting, player))
            case "wait":
                return replace(self, posting=excluding(self.posting, player))
            case "queue" if hand and hand.is_live(player) and move.words == (self.street,):
                timeouts = omitting(self.timeouts, player)
                return replace(self, queued=including(self.queued, player), timeouts=timeouts)
            case "queue":
                raise Stale(Text("There are new cards since that button. Nothing was done."))
            case "unqueue" if player in self.queued:
                return replace(self, queued=excluding(self.queued, player))
            case "call" | "fold" | "raise" if hand:
                if player != hand.actor:
                    raise Refusal(NOT_YOUR_TURN)
                table = replace(self, timeouts=omitting(self.timeouts, player))
                return table._act(hand, hand.action_for(move), dealer)
        raise not_now()

    def _buy_in(self, mover: Mover, amount: Amount) -> Self:
        """Chips added during a hand play from the next one."""
        table = self._sit_in(mover.id)
        return table.with_stack(mover.id, self.stacks.get(mover.id, 0) + self.price(mover, amount))

    def price(self, mover: Mover, amount: Amount) -> int:
        return buy_ins.price(mover, amount, self.big_blind, self.stacks.get(mover.id, 0))

    def _seats(self) -> dict[int, int]:
        """Anyone without a seat takes the lowest that is empty."""
        empty = (seat for seat in count() if seat not in self.seats.values())
        return {p: self.seats[p] if p in self.seats else next(empty) for p in self.players}

    def _sit_in(self, player: int) -> Self:
        table = self.seat(player)
        seats = table._seats()
        return replace(
            table,
            players=tuple(sorted(seats, key=seats.__getitem__)),
            seats=seats,
            sitting_out=omitting(self.sitting_out, player),
            timeouts=omitting(self.timeouts, player),
        )

    def with_stack(self, player: int, chips: int) -> Self:
        table = replace(self, stacks=self.stacks | {player: chips})
        return table if chips else table._cash_out(player)

    def _cash_out(self, player: int) -> Self:
        return replace(self, leaving=including(self.leaving, player))

    def _act(self, hand: HoldemHand, action: int, dealer: Dealer) -> Self:
        deck = self.sealed_deck(dealer())
        table = replace(self, queued=excluding(self.queued, hand.actor or 0))
        return table._with(hand.after(action, deck), deck)

    def _with(self, hand: HoldemHand, deck: list[int]) -> Self:
        same_street = hand.actor is not None and self.hand and self.hand.board == hand.board
        table = replace(self, queued=self.queued if same_street else ())
        if not hand.over:
            return replace(table.next_turn(), hand=hand)
        ending = hand.ending(deck)
        table = replace(table, hand=None)
        for share in ending.shares:
            stack = self.stacks[share.player] + share.payout - share.stake
            table = table.with_stack(share.player, stack)
        seated = tuple(sorted(ending.shares, key=lambda share: self.players.index(share.player)))
        replay = Replay(hand.players, record.record(hand))
        return table.finish(replace(ending, shares=seated, replay=replay))

    def _lineup(self) -> Lineup:
        seats = {player: seat for player, seat in self._seats().items() if player in self.playing}
        if self.marks:
            known = {"regulars": self.regulars, "posting": self.posting}
            return next_lineup(seats, self.marks, self.big_blind, last_big=self.last_big, **known)
        at = self.next_button % len(self.players)
        button = next(p for p in self.players[at:] + self.players[:at] if p in seats)
        return first_lineup(seats, seats[button], self.big_blind)

    def _deal(self, dealer: Dealer) -> Self:
        players, blinds, marks, dead_button = self._lineup()
        table = replace(
            self,
            seats=self._seats(),
            marks=marks,
            last_big=players[blinds.index(self.big_blind)],
            regulars=players,
            posting=(),
            hands_dealt=self.hands_dealt + 1,
            sitting_out={player: hands + 1 for player, hands in self.sitting_out.items()},
        )
        for player, hands in table.sitting_out.items():
            table = table._cash_out(player) if hands > MAX_HANDS_OUT else table
        deck, stacks = self.sealed_deck(dealer()), {p: self.stacks[p] for p in players}
        hand = HoldemHand.dealt(
            stacks, self.big_blind, deck, blinds, dead_button=dead_button, own_chips=self.own_chips
        )
        return table._with(hand, deck)

    def proceed(self, dealer: Dealer) -> Self:
        if not self.hand:
            everyone = self.can_deal and not excluding(self.playing, *self.ready)
            return self._deal(dealer) if everyone else self
        table = self
        while (hand := table.hand) and hand.actor in (*table.queued, *table._people_leaving):
            table = table._act(hand, hand.idle_action, dealer)
        return table

    @property
    def _people_leaving(self) -> tuple[int, ...]:
        return tuple(player for player in self.leaving if not is_computer(player))

    def timeout(self, dealer: Dealer) -> Self:
        if not (hand := self.hand):
            return self._deal(dealer)
        if not (player := hand.actor):
            return self._with(hand.next_street(), self.sealed_deck(dealer()))
        missed = 0 if is_computer(player) else self.timeouts.get(player, 0) + 1
        table = replace(self, timeouts=self.timeouts | {player: missed})
        table = table._cash_out(player) if missed >= MAX_TIMEOUTS else table
        return table._act(hand, hand.idle_action, dealer)

    def stakes(self) -> Mapping[int, int]:
        return self.stacks

    def in_round(self, player: int) -> bool:
        return bool(self.hand and player in self.hand.players)

    def hides(self, move: Move) -> bool:
        return bool(self.hand or self.marks) and move.action in ("bet", "sit", "join")

    def why_leaving(self, player: int) -> Why:
        if not self.stacks[player]:
            return Why.BROKE
        if self.timeouts.get(player, 0) >= MAX_TIMEOUTS:
            return Why.IDLE
        return Why.SAT_OUT if self.sitting_out.get(player, 0) > MAX_HANDS_OUT else Why.LEFT

    def unseat(self, player: int) -> Self:
        return replace(
            super().unseat(player),
            stacks=omitting(self.stacks, player),
            seats=omitting(self._seats(), player),
            sitting_out=omitting(self.sitting_out, player),
            timeouts=omitting(self.timeouts, player),
            regulars=excluding(self.regulars, player),
            posting=excluding(self.posting, player),
            queued=excluding(self.queued, player),
            next_button=self.next_button - (self.players.index(player) < self.next_button),
        )

    def forget(self, player: int) -> Self:
        return replace(self, last_big=0) if player == self.last_big else self

    def reopen(self, player: int, build: Callable[[], Self]) -> Self:
        """An empty table takes the new blinds."""
        if self.players or (asked := build()).big_blind == self.big_blind:
            return self
        return replace(asked, turn=self.turn + 1, hands_dealt=self.hands_dealt)

    def wait(self) -> Wait:
        if self.hand and self.hand.actor:
            return Wait(A_MOVE, Pace.TURN, (self.hand.actor,), ping=True)
        if self.hand:
            return Wait(_TO_COME[len(self.hand.board)], Pace.PAUSE, seconds=STREET_SECONDS)
        if self.can_deal:
            return Wait(Text("Waiting for the next hand"), Pace.PAUSE)
        return Wait(SECOND_PLAYER if self.playing else TWO_PLAYERS, Pace.IDLE)

    def way_in(self, mover: Mover | None = None) -> Option:
        price = buy_ins.least(mover or Mover(0, 0), self.big_blind)
        return JOIN._replace(label=Text("Join ({price})", price=Chips(price)), word=str(price))

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        always = (option._replace(row=panel.SEAT_ROW) for option in (LOOK, self.way_in()))
        return *(self.hand.options() if self.hand else ()), *always

    def _place(self, player: int) -> Place:
        if self.hand and player in self.hand.players:
            return self.hand.place(player)
        note = Text("next hand") if self.hand else NOTHING
        if player in self.sitting_out:
            note = Text("sitting out")
        elif self.must_wait(player) and player not in self.posting:
            note = Text("waits for the blind")
        return Place(player, self.stacks[player], note, out=True)

    def _terms(self) -> Text:
        low, high = Chips(MIN_BLINDS * self.big_blind), Chips(MAX_BLINDS * self.big_blind)
        return Text("Buy in for {low} to {high}", low=low, high=high)

    def felt(self) -> Felt:
        places, hand, big = tuple(map(self._place, self.players)), self.hand, self.big_blind
        blinds = Text("Blinds: {small}/{big}", small=self.chips(big // 2), big=self.chips(big))
        if not hand:
            return Felt((joined(" · ", (blinds, self._terms())),), places)
        pot, *side_pots = hand.facts()
        dead = Text("dead button") if hand.dead_button else NOTHING
        facts = (joined(" · ", (pot, blinds, dead)), *side_pots)
        return Felt(facts, places, hand.board, hand.pot, hand_number=self.hands_dealt)

    def private(self, mover: Mover, dealer: Dealer) -> Text:
        return panel.standing(self, mover.id, self._deck_in_play(dealer))

    def panel(self, mover: Mover, dealer: Dealer) -> Panel:
        return panel.panel(self, mover, self._deck_in_play(dealer))

    def _deck_in_play(self, dealer: Dealer) -> list[int]:
        return self.sealed_deck(dealer()) if self.hand else []

    @classmethod
    def retell(
        cls, stored: str, chance: Chance, people: Mapping[int, object], own_seat: int | None
    ) -> Retold:
        return record.retell(stored, cls.sealed_deck(chance), people, own_seat)
