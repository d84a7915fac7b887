"""A hold'em hand at a table: who is in it, what they may do, and how it is told."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from engine.amounts import Amount
from engine.errors import Refusal
from engine.games.cards import card_names, faces
from engine.games.holdem import wording
from engine.games.holdem.rules import (
    CALL,
    FOLD,
    Position,
    best_hand,
    board_positions,
    hole_positions,
    replay,
)
from engine.games.kinds.table import not_now
from engine.games.kinds.terms import Cards, Ending, Move, Option, Place, Share, Tone
from engine.phrases import parts
from engine.text import (
    NOTHING,
    Chips,
    Strong,
    Text,
    joined,
)

Deck = Sequence[int]


@dataclass(frozen=True)
class HoldemHand:
    players: tuple[int, ...]  # The button is last.
    stacks: tuple[int, ...]  # As the hand began.
    big_blind: int
    actions: tuple[int, ...]
    position: Position

    @classmethod
    def dealt(cls, stacks: dict[int, int], big_blind: int, deck: Deck) -> Self:
        chips = tuple(stacks.values())
        return cls(tuple(stacks), chips, big_blind, (), replay(deck, chips, big_blind, ()))

    def after(self, action: int, deck: Deck) -> Self:
        actions = (*self.actions, action)
        position = replay(deck, self.stacks, self.big_blind, actions)
        return replace(self, actions=actions, position=position)

    @property
    def actor(self) -> int | None:
        return None if self.position.actor is None else self.players[self.position.actor]

    @property
    def idle_action(self) -> int:
        return FOLD if self.position.to_call else CALL

    def action_for(self, move: Move) -> int:
        position = self.position
        match move.action:
            case "call":
                return CALL
            case "fold" if position.to_call:
                return FOLD
            case "raise" if position.raises:
                least, most = position.raises
                chips = (move.amount or Amount(int(move.words[0]))).of(most, most)
                if not least <= chips <= most:
                    raise Refusal(
                        Text(
                            "Raise to between {low} and {high}.", low=Chips(least), high=Chips(most)
                        )
                    )
                return chips
        raise not_now()

    def options(self) -> list[Option]:
        position = self.position
        options = [Option("call", Text("Check"))]
        if position.to_call:
            call = Option("call", Text("Call {chips}", chips=Chips(position.to_call)))
            options = [call, Option("fold", Text("Fold"), tone=Tone.DANGER)]
        if position.raises:
            least, most = position.raises
            half, pot = position.pot_raise(1, 2), position.pot_raise(1, 1)
            labels = {
                half: Text("Half pot {chips}", chips=Chips(half)),
                pot: Text("Pot {chips}", chips=Chips(pot)),
                least: Text("Minimum {chips}", chips=Chips(least)),
                most: Text("All-in {chips}", chips=Chips(most)),
            }
            options += [
                Option("raise", label, str(chips))
                for chips, label in sorted(labels.items())
                if least <= chips <= most
            ]
            if least < most:
                options.append(Option("raise", Text("Raise to…"), asks=("raise",)))
        return options

    def facts(self) -> list[Text]:
        pots, whole = self.position.pots, Chips(self.position.pot_with_bets)
        facts = [wording.pot_line(index, len(pots), pot) for index, pot in enumerate(pots)]
        if any(self.position.bets):
            facts.append(Text("Pot with bets: {chips}", chips=whole))
        return facts

    def place(self, player: int) -> Place:
        seat, position = self.players.index(player), self.position
        button, stack, bet = player == self.players[-1], position.stacks[seat], position.bets[seat]
        notes = [
            Text("button") if button else NOTHING,
            wording.ACTIONS[position.last_actions[seat]] if stack else Text("all-in"),
            Text("{chips} in", chips=Chips(bet)) if bet else NOTHING,
        ]
        return Place(player, stack, joined(", ", notes), out=seat in position.folded, button=button)

    def _hole(self, seat: int, deck: Deck) -> Cards:
        return card_names(deck[at] for at in hole_positions(seat, len(self.players)))

    def private(self, player: int, deck: Deck) -> Text:
        hole = self._hole(self.players.index(player), deck)
        name, cards = best_hand(hole, self.position.board)
        return Text(
            "Your cards: {hole}\nBest so far: {name} {cards}",
            hole=faces(hole),
            name=Strong(name),
            cards=faces(cards),
        )

    def ending(self, deck: Deck) -> Ending:
        """Every hand that reaches a showdown is shown. No other ever is."""
        position, seats = self.position, len(self.players)
        live = [seat for seat in range(seats) if seat not in position.folded]
        shown = {seat: self._hole(seat, deck) for seat in live if len(live) > 1}
        names = {seat: best_hand(hole, position.board)[0] for seat, hole in shown.items()}
        shares = []
        for seat, player in enumerate(self.players):
            wins = [
                wording.award(index, len(position.awards), award[seat], award[seat] == sum(award))
                for index, award in enumerate(position.awards)
                if award[seat]
            ]
            payout = sum(award[seat] for award in position.awards)
            stake = self.stacks[seat] + payout - position.stacks[seat]
            told = [names.get(seat, NOTHING if seat in live else wording.folded()), *wins]
            hands = (shown[seat],) if seat in shown else ()
            shares.append(
                Share(player, stake, payout, note=parts(", ", *filter(None, told)), hands=hands)
            )
        main = position.awards[0]
        headline = wording.won(names.get(main.index(max(main))))
        public = [at for seat in shown for at in hole_positions(seat, seats)]
        public += board_positions(seats)[: len(position.board)]
        drawn = tuple(n for at in public for n in (at, deck[at]))
        return Ending(headline, "holdem", drawn, tuple(shares), position.board)
