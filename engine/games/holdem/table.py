"""The hold'em cash table: stacks, the button, sitting out, and one hand after another."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from engine.amounts import Amount
from engine.errors import Refusal
from engine.fairness.chance import Chance, shuffled
from engine.games.cards import DECK_SIZE
from engine.games.holdem.hand import HoldemHand
from engine.games.holdem.rules import load_rules
from engine.games.kinds.table import (
    A_MOVE,
    FREE,
    JOIN,
    LEAVE,
    LOOK,
    NOT_YOUR_TURN,
    READY,
    SECOND_PLAYER,
    TWO_PLAYERS,
    Table,
    excluding,
    including,
    not_now,
    omitting,
)
from engine.games.kinds.terms import Dealer, Felt, Move, Mover, Option, Pace, Place, Tone, Wait, Why
from engine.text import (
    NOTHING,
    Chips,
    Text,
    joined,
)

MIN_BLINDS, MAX_BLINDS = 20, 200
MAX_BIG_BLIND = 1_000_000_000
MAX_TIMEOUTS = 2
MAX_HANDS_OUT = 10


@dataclass(frozen=True, kw_only=True)
class HoldemTable(Table):
    key = counts_as = "holdem"
    max_players = 9
    deals_cards = seals_deck = keeps_stacks = True
    timeless_moves = ("join", "bet", "sit")

    big_blind: int
    stacks: dict[int, int] = field(default_factory=dict)  # As the hand began, plus any top-up.
    sitting_out: dict[int, int] = field(default_factory=dict)  # For how many hands so far.
    timeouts: dict[int, int] = field(default_factory=dict)  # How many in a row.
    next_button: int = 0  # A place among the players.
    hand: HoldemHand | None = None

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

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        seated = mover.id in self.players
        match move.action:
            case "bet" if move.amount:
                return self._buy_in(mover, move.amount)
            case "join" if not seated and FREE not in move.words:
                return self._buy_in(mover, Amount(MIN_BLINDS * self.big_blind))
            case _ if not seated:
                raise Refusal(Text("You are not at this table. Buy in to play."))
            case "join":
                return self._sit_in(mover.id)
            case "ready" if not self.hand:
                return self._sit_in(mover.id).set_ready(mover.id)
            case "sit":
                return replace(self, sitting_out={mover.id: 0} | self.sitting_out)
            case _ if self.hand:
                if mover.id != self.hand.actor:
                    raise Refusal(NOT_YOUR_TURN)
                table = replace(self, timeouts=omitting(self.timeouts, mover.id))
                return table._act(self.hand, self.hand.action_for(move), dealer)
        raise not_now()

    def _buy_in(self, mover: Mover, amount: Amount) -> Self:
        """Chips added during a hand play from the next one."""
        stack = self.stacks.get(mover.id, 0) + self.price(mover, amount)
        return self._sit_in(mover.id).with_stack(mover.id, stack)

    def price(self, mover: Mover, amount: Amount) -> int:
        stack, most = self.stacks.get(mover.id, 0), MAX_BLINDS * self.big_blind
        low, high = 1 if stack else MIN_BLINDS * self.big_blind, min(mover.free, most - stack)
        if stack >= most:
            raise Refusal(
                Text("A stack can be topped up to {most}, and yours is there.", most=Chips(most))
            )
        if high < low:
            raise Refusal(
                Text(
                    "You need at least {low}, and have {free} free.",
                    low=Chips(low),
                    free=Chips(mover.free),
                )
            )
        if not low <= (chips := amount.of(mover.free, high)) <= high:
            limits = {"low": Chips(low), "high": Chips(high)}
            if stack:
                raise Refusal(Text("Top up for between {low} and {high}.", **limits))
            raise Refusal(Text("Buy in for between {low} and {high}.", **limits))
        return chips

    def _sit_in(self, player: int) -> Self:
        sitting_out, timeouts = omitting(self.sitting_out, player), omitting(self.timeouts, player)
        return replace(self.seat(player), sitting_out=sitting_out, timeouts=timeouts)

    def with_stack(self, player: int, chips: int) -> Self:
        table = replace(self, stacks=self.stacks | {player: chips})
        return table if chips else table._cash_out(player)

    def _cash_out(self, player: int) -> Self:
        return replace(self, leaving=including(self.leaving, player))

    def _act(self, hand: HoldemHand, action: int, dealer: Dealer) -> Self:
        deck = self.sealed_deck(dealer())
        return self._with(hand.after(action, deck), deck)

    def _with(self, hand: HoldemHand, deck: list[int]) -> Self:
        if hand.actor is not None:
            return replace(self.next_turn(), hand=hand)
        ending = hand.ending(deck)
        table = replace(self, hand=None)
        for share in ending.shares:
            stack = self.stacks[share.player] + share.payout - share.stake
            table = table.with_stack(share.player, stack)
        seated = sorted(ending.shares, key=lambda share: self.players.index(share.player))
        return table.finish(replace(ending, shares=tuple(seated)))

    def _deal(self, dealer: Dealer) -> Self:
        at = self.next_button % len(self.players)
        circle = excluding(self.players[at:] + self.players[:at], *self.sitting_out)
        button, *others = circle
        table = replace(
            self,
            next_button=(self.players.index(button) + 1) % len(self.players),
            sitting_out={player: hands + 1 for player, hands in self.sitting_out.items()},
        )
        for player, hands in table.sitting_out.items():
            table = table._cash_out(player) if hands > MAX_HANDS_OUT else table
        deck = self.sealed_deck(dealer())
        stacks = {player: self.stacks[player] for player in (*others, button)}
        return table._with(HoldemHand.dealt(stacks, self.big_blind, deck), deck)

    def proceed(self, dealer: Dealer) -> Self:
        if not self.hand:
            everyone = len(self.playing) > 1 and not excluding(self.playing, *self.ready)
            return self._deal(dealer) if everyone else self
        table = self
        while table.hand and table.hand.actor in table.leaving:
            table = table._act(table.hand, table.hand.idle_action, dealer)
        return table

    def timeout(self, dealer: Dealer) -> Self:
        if not (self.hand and (player := self.hand.actor)):
            return self._deal(dealer)
        missed = self.timeouts.get(player, 0) + 1
        table = replace(self, timeouts=self.timeouts | {player: missed})
        table = table._cash_out(player) if missed >= MAX_TIMEOUTS else table
        return table._act(self.hand, self.hand.idle_action, dealer)

    def stakes(self) -> Mapping[int, int]:
        return self.stacks

    def in_round(self, player: int) -> bool:
        return bool(self.hand and player in self.hand.players)

    def hides(self, move: Move) -> bool:
        return self.under_way and move.action in ("bet", "sit", "join")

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
            sitting_out=omitting(self.sitting_out, player),
            timeouts=omitting(self.timeouts, player),
            next_button=self.next_button - (self.players.index(player) < self.next_button),
        )

    def wait(self) -> Wait:
        if self.hand and self.hand.actor:
            return Wait(A_MOVE, Pace.TURN, (self.hand.actor,), ping=True)
        if len(self.playing) > 1:
            return Wait(Text("Waiting for the next hand"), Pace.PAUSE)
        return Wait(SECOND_PLAYER if self.playing else TWO_PLAYERS, Pace.IDLE)

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        buy_in = Option("bet", Text("Buy in"), asks=("buy_in",))
        always = buy_in, Option("sit", Text("Sit out"), tone=Tone.QUIET), LEAVE
        if self.hand:
            back = (JOIN._replace(label=Text("Sit in"), word=FREE),) if self.sitting_out else ()
            return LOOK, *self.hand.options(), *back, *always
        price = Chips(MIN_BLINDS * self.big_blind)
        return JOIN._replace(label=Text("Join ({price})", price=price)), READY, *always

    def felt(self) -> Felt:
        def place(player: int) -> Place:
            if self.hand and player in self.hand.players:
                return self.hand.place(player)
            note = Text("next hand") if self.hand else NOTHING
            note = Text("sitting out") if player in self.sitting_out else note
            return Place(player, self.stacks[player], note, out=True)

        places, big = tuple(map(place, self.players)), self.big_blind
        blinds = Text("Blinds: {small}/{big}", small=Chips(big // 2), big=Chips(big))
        if self.hand:
            position = self.hand.position
            return Felt(
                (blinds, *self.hand.facts()), places, position.board, position.pot_with_bets
            )
        low, high = Chips(MIN_BLINDS * big), Chips(MAX_BLINDS * big)
        return Felt((blinds, Text("Buy in for {low} to {high}", low=low, high=high)), places)

    def private(self, mover: Mover, dealer: Dealer) -> Text:
        hand, player = self.hand, mover.id
        out, stack = player in self.sitting_out, self.stacks[player]
        cards, notes = NOTHING, []
        if hand and player in hand.players:
            cards = hand.private(player, self.sealed_deck(dealer()))
            if added := Chips(stack - hand.stacks[hand.players.index(player)]):
                notes.append(Text("Your top-up of {added} plays from the next hand.", added=added))
            if out:
                notes.append(Text("After this hand you sit out, until you press Sit in or Ready."))
            stack = hand.place(player).chips
        elif out:
            notes.append(Text("You sit out until you press Sit in or Ready."))
        elif hand:
            notes.append(Text("You are dealt in from the next hand."))
        return joined(
            "\n", (cards, Text("You have {stack} at this table.", stack=Chips(stack)), *notes)
        )
